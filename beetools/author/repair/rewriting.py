"""Changes one value of a rules file, and leaves its comments, order and layout alone."""

from __future__ import annotations

import contextlib
import copy
import json
import pathlib
import re
from collections.abc import Iterator
from typing import Any

from beetools.author.repair.toml_editing import Path, add_in_toml, at_path, put_in_toml
from beetools.author.toml_text import toml_value
from beetools.core.errors import BeeError
from beetools.core.saved_text import decode_saved, read_saved_bytes
from beetools.rules.extending import read_extended
from beetools.rules.syntax import parse

_JSON_GAP = re.compile(r"[\s,:]*")


class RulesFile:
    """The text of a rules file, in TOML or JSON, in which single values are replaced."""

    def __init__(self, path: pathlib.Path) -> None:
        saved = decode_saved(read_saved_bytes(path))
        self._line_end = "\r\n" if "\r\n" in saved else "\n"
        self._text = re.sub("\r\n?", "\n", saved)
        self._data = parse(self._text)
        self._merged = read_extended(self._text, str(path), path).value

    @property
    def text(self) -> str:
        return self._text.replace("\n", self._line_end)

    def value_at(self, path: Path) -> Any:
        """As it is written, here or in an extended file, with no variable filled in."""
        return at_path(self._merged, _as_written(self._merged, path))

    def is_inherited(self, path: Path) -> bool:
        """Does any part of the value come from an extended file?"""
        with contextlib.suppress(KeyError):
            return bool(at_path(self._data, _as_written(self._merged, path)) != self.value_at(path))
        return True

    def put(self, path: Path, value: Any) -> None:
        path, target = _as_written(self._data, path), copy.deepcopy(self._data)
        at_path(target, path[:-1])[path[-1]] = value
        is_json = self._text.lstrip().startswith("{")
        text = _put_in_json(self._text, path, value) if is_json else put_in_toml(self._text, path, value)
        if parse(text) != target:
            raise BeeError(
                f"cannot change {'.'.join(map(str, path))} in this layout; set it to {toml_value(value)}"
            )
        self._text, self._data = text, target

    def put_field(self, miner: str, name: str, value: Any) -> None:
        """Sets a miner's field, which the file may have, inherit or lack."""
        path: Path = ("miner", miner, "fields", name)
        with contextlib.suppress(KeyError, StopIteration):
            # A table would be merged with the inherited one, and a list replaces it.
            value = (
                [value]
                if self.is_inherited(path) and self.value_at(path) and isinstance(value, dict)
                else value
            )
        there: Any = self._data
        known = 0
        while known < len(path) and path[known] in there:
            there, known = there[path[known]], known + 1
        if known == len(path):
            return self.put(path, value)
        for key in reversed(path[known + 1 :]):
            value = {key: value}
        if self._text.lstrip().startswith("{"):
            there[path[known]] = value
            self._text = json.dumps(self._data, ensure_ascii=False, indent=2) + "\n"
        else:
            self._text = add_in_toml(self._text, path[: known + 1], value)
            self._data = parse(self._text)
        return None


def _as_written(data: Any, path: Path) -> Path:
    """A name in the file may hold a variable."""
    written: Path = ()
    for key in path:
        table = at_path(data, written)
        if isinstance(key, str) and key not in table:
            key = next(name for name in table if re.fullmatch(_any_filling_of(name), str(key)))
        written += (key,)
    return written


def _any_filling_of(name: str) -> str:
    return ".*".join(map(re.escape, re.split(r"\$?\$\{[^}]*\}", name)))


def _put_in_json(text: str, path: Path, value: Any) -> str:
    start, end = text.index("{"), len(text)
    for key in path:
        start, end = next(span for name, span in _json_members(text, start) if name == key)
    if "\n" not in text[start:end]:
        return text[:start] + json.dumps(value, ensure_ascii=False) + text[end:]
    margin, inner = (re.findall(r"\n([ \t]*)", text[start:end])[at] for at in (-1, 0))
    lines = json.dumps(value, ensure_ascii=False, indent=inner.removeprefix(margin))
    return text[:start] + lines.replace("\n", f"\n{margin}") + text[end:]


def _json_members(text: str, start: int) -> Iterator[tuple[str | int, tuple[int, int]]]:
    """The keys or indexes of the object or list at `start`, each with the span of its value."""

    def read(at: int) -> tuple[Any, int, int]:
        begin = _JSON_GAP.match(text, at).end()  # type: ignore[union-attr]
        value, end = json.JSONDecoder().raw_decode(text, begin)
        return value, begin, end

    at = start + 1
    for index in range(len(read(start)[0])):
        key, _, at = read(at) if text[start] == "{" else (index, at, at)
        _, begin, at = read(at)
        yield key, (begin, at)
