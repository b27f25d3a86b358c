"""TOML or JSON text to plain data. No message quotes the text, which may hold a password."""

import re
import tomllib
from datetime import date, time
from typing import Any

from beetools.core.json_text import without_surrogates

_DEEPEST_NESTING = 40
_JSON_START = re.compile(r"(?>\s|//.*)*+\{")
# What a line that cannot be read may show, mostly from having been pasted.
_SLIPS = (
    (r"^\s*```", "remove the lines with ```, which belong to Markdown"),
    ("[“”‘’]", "use straight quotes"),
    (
        "[\u00a0\u2000-\u200b\u202f\u3000\ufeff]",
        "the line has a no-break or invisible space; use a plain one",
    ),
    (r"^\s*//", "a comment starts with #"),
    (r"[{,]\s*$", "a table in { } must fit on one line"),
)


def parse(text: str) -> dict[str, Any]:
    """Raises ValueError. No TOML document starts with a brace, so the text tells which it is."""
    try:
        data = _parse_json(text) if _JSON_START.match(text) else _parse_toml(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    return dict(_as_json(data, 0))


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        last_line = text.rstrip().count("\n") + 1
        message = str(error).replace("at end of document", f"at line {last_line}, the end of the file")
        raise ValueError(f"not valid TOML: {message}{_advice(message, text)}") from None


def _advice(message: str, text: str) -> str:
    if "Unescaped '\\'" in message or "Invalid hex value" in message:
        return "; put a regex or a Windows path in 'single quotes'"
    place = re.search(r"at line (\d+)", message)
    line = "".join(text.split("\n")[int(place[1]) - 1 :][:1]) if place else ""
    return next((f"; {advice}" for sign, advice in _SLIPS if re.search(sign, line)), "")


def _parse_json(text: str) -> Any:
    import json

    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"at line {error.lineno}, column {error.colno}"
        raise ValueError(f"not valid JSON: {error.msg} ({place}){_json_advice(text, error.pos)}") from None


def _json_advice(text: str, position: int) -> str:
    before, after = text[:position].rstrip(), text[position:]
    if after.startswith(("//", "/*", "#")):
        return "; JSON has no comments, but TOML does"
    return (
        "; remove the comma after the last item" if before.endswith(",") and after[:1] in ("}", "]") else ""
    )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f'the key "{key}" is given twice in one object; remove one')
        table[key] = value
    return table


def _as_json(value: Any, depth: int) -> Any:
    """TOML's dates become text, as they would be written in JSON."""
    if depth > _DEEPEST_NESTING:
        raise ValueError("nested too deeply")
    if isinstance(value, dict):
        return {without_surrogates(key): _as_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_json(item, depth + 1) for item in value]
    if isinstance(value, str):
        return without_surrogates(value)
    return value.isoformat() if isinstance(value, date | time) else value
