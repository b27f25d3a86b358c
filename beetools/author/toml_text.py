"""Rules as a person would write them in TOML."""

import re
from dataclasses import asdict
from typing import Any

from beetools.rules.model import Reading, Source

MINER = "item"  # the name by which the drafts of `suggest` and `learn` fit together

# Also those that would steer a terminal, so that they are written as escapes.
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\xa0\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_QUOTE = 60


def keys_of(reading: Reading) -> dict[str, Any]:
    """Its keys in a rules file, in the order of reading."""
    keys = {
        **asdict(reading.source),
        "from": "url" if reading.from_url else None,
        "regex": reading.regex and reading.regex.pattern,
        **{name: getattr(reading, name) for name in ("map", "type", "decimal", "minor_unit")},
        "all": reading.all or None,
    }
    return {name: literal(value) for name, value in keys.items() if value is not None}


def shortest(keys: dict[str, Any]) -> Any:
    """A lone CSS selector needs no table."""
    return keys["css"] if keys.keys() == {"css"} else keys


def each_value(source: Source) -> Any:
    return shortest(keys_of(Reading(source)))


def literal(value: Any) -> Any:
    """A page's text must not be taken for a variable."""
    if isinstance(value, dict):
        return {literal(key): literal(each) for key, each in value.items()}
    if isinstance(value, list):
        return [*map(literal, value)]
    return value.replace("${", "$${") if isinstance(value, str) else value


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_value(name)


def toml_value(value: Any, *, is_regex: bool = False) -> str:
    if isinstance(value, dict):
        pairs = (
            f"{toml_key(key)} = {toml_value(each, is_regex=key == 'regex')}"
            for key, each in value.items()
            if each is not None
        )
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    if not isinstance(value, str):
        return str(value).lower()
    if (is_regex or re.search(r'["\\]', value)) and "'" not in value and not _UNWRITABLE.search(value):
        return f"'{value}'"
    return '"{}"'.format(_escaped(re.sub(r'(["\\])', r"\\\1", value)))


def _escaped(text: str) -> str:
    return _UNWRITABLE.sub(lambda found: f"\\u{ord(found[0]):04X}", text)


def comment(text: str) -> str:
    return f"# {_escaped(text)}".rstrip()


def quote(value: Any) -> str:
    """A value in a message or a comment."""
    text = " ".join(str(value).split())
    text = text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 3]}..."
    return f'"{text}"' if isinstance(value, str) else text
