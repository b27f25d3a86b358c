"""Changes one value of a rules file, and leaves its comments, order and layout alone."""

from __future__ import annotations

import copy
import json
import pathlib
import re
from collections.abc import Iterator
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, InlineTable, Item

from beetools.author.toml_text import toml_key, toml_value
from beetools.core.errors import BeeError
from beetools.core.saved_text import decode_saved, read_saved_bytes
from beetools.rules.syntax import parse

Path = tuple[str | int, ...]

_JSON_GAP = re.compile(r"[\s,:]*")


class RulesFile:
    def __init__(self, path: pathlib.Path) -> None:
        saved = decode_saved(read_saved_bytes(path))
        self._line_end = "\r\n" if "\r\n" in saved else "\n"
        self._text = re.sub("\r\n?", "\n", saved)
        self._data = parse(self._text)

    @property
    def text(self) -> str:
        return self._text.replace("\n", self._line_end)

    def value_at(self, path: Path) -> Any:
        """As it is written, with no variable filled in."""
        return _at(self._data, self._as_written(path))

    def put(self, path: Path, value: Any) -> None:
        path, wanted = self._as_written(path), copy.deepcopy(self._data)
        _at(wanted, path[:-1])[path[-1]] = value
        is_json = self._text.lstrip().startswith("{")
        text = _put_in_json(self._text, path, value) if is_json else _put_in_toml(self._text, path, value)
        if parse(text) != wanted:
            raise BeeError(
                f"cannot change {'.'.join(map(str, path))} in this layout; set it to {toml_value(value)}"
            )
        self._text, self._data = text, wanted

    def _as_written(self, path: Path) -> Path:
        """A name in the file may hold a variable."""
        written: Path = ()
        for key in path:
            table = _at(self._data, written)
            if isinstance(key, str) and key not in table:
                key = next(name for name in table if re.fullmatch(_any_filling_of(name), str(key)))
            written += (key,)
        return written


def _any_filling_of(name: str) -> str:
    return ".*".join(map(re.escape, re.split(r"\$?\$\{[^}]*\}", name)))


def _at(data: Any, path: Path) -> Any:
    for key in path:
        data = data[key]
    return data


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


def _put_in_toml(text: str, path: Path, value: Any) -> str:
    document = tomlkit.parse(text)
    _put(_at(document, path[:-1]), path[-1], value)
    return document.as_string()


def _put(parent: Any, key: str | int, value: Any) -> None:
    old = parent[key]
    if isinstance(old, dict) and not isinstance(old, InlineTable):
        if isinstance(value, dict):
            _update(old, value)
        else:
            _replace_table(parent, key, value)
    elif isinstance(old, AoT | Array) and isinstance(value, list):
        _update_list(old, value)
    else:
        parent[key] = _item(value, old, is_regex=key == "regex")


def _update(table: Any, value: dict[str, Any]) -> None:
    """A table of one key to a line, where each line may have a comment."""
    gone = [table[key] for key in table if key not in value]
    notes = [item.trivia for item in gone if isinstance(item, Item) and item.trivia.comment]
    for key in [key for key in value if key not in table]:
        item = _item(value[key], None, is_regex=key == "regex")
        if notes:
            item.trivia.comment_ws, item.trivia.comment = notes[0].comment_ws, notes.pop(0).comment
        table[key] = item
    for key in list(table):
        if key not in value:
            del table[key]
        elif table[key] != value[key]:
            _put(table, key, value[key])


def _replace_table(parent: Any, key: str | int, alternatives: list[Any]) -> None:
    """A table under a header becomes the first of a list of such tables."""
    table = parent[key]
    if parent_is_dotted := not hasattr(table, "is_super_table") or table.is_super_table():
        del parent[key]
    tables = AoT([table] if not parent_is_dotted else [])
    _update_list(tables, alternatives)
    parent[key] = _item(alternatives, None) if parent_is_dotted else tables


def _update_list(items: Any, value: list[Any]) -> None:
    """Items that stay keep their lines and comments."""
    is_inline = isinstance(items, Array)
    wanted = [each if is_inline or isinstance(each, dict) else {"css": each} for each in value]
    for at in reversed(range(len(items))):
        if items[at] not in wanted:
            del items[at]
    for at, each in enumerate(wanted):
        if at >= len(items) or items[at] != each:
            items.insert(at, _item(each, None) if is_inline else each)


def _item(value: Any, old: Any, *, is_regex: bool = False) -> Item:
    return tomlkit.value(_spelt(value, old, is_regex))


def _spelt(value: Any, old: Any, is_regex: bool = False) -> str:
    """What `old` already says keeps its spelling."""
    if isinstance(old, Item) and old == value:
        return old.as_string()
    if isinstance(value, dict) and isinstance(old, InlineTable):
        pairs = (
            f"{toml_key(key)} = {_spelt(each, old.get(key), key == 'regex')}" for key, each in value.items()
        )
        return f"{{ {', '.join(pairs)} }}"
    return toml_value(value, is_regex=is_regex)
