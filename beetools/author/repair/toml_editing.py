"""Changes a value in TOML text.

tomlkit edits one statement at a time here. Given a whole file, it drops the comments of a table that it
replaces, and fails on some dotted keys.
"""

from __future__ import annotations

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

import tomlkit
from tomlkit.items import Array, InlineTable, Item

from beetools.author.toml_text import toml_key, toml_value

Path = tuple[str | int, ...]

_DEPTH_OF_A_FIELD = 4  # miner.NAME.fields.FIELD
_KEY = r"""(?:[\w \t.-]|"(?:\\.|[^"\\])*"|'[^']*')+"""
_HEADER = re.compile(rf"[ \t]*(\[\[?)({_KEY})\]\]?")
_ASSIGNMENT = re.compile(rf"({_KEY})=")


@dataclass
class _Statement:
    """A header, or a key with its value, or else a blank or comment line, which has no path."""

    head: str
    rest: str  # after the "=" or the header, with any comment
    path: Path = ()
    table: Path | None = None  # that it stands in; None for a header

    def with_value(self, path: Path, value: Any) -> str:
        document = tomlkit.parse(f"value ={self.rest}")
        parent: Any = document
        *keys, last = ("value", *path)
        for key in keys:
            parent = parent[key]
        if isinstance(parent[last], Array) and isinstance(value, list):
            _update_list(parent[last], value)
        else:
            parent[last] = tomlkit.value(_spelt(value, parent[last], (*self.path, *path)[-1] == "regex"))
        return self.head + document.as_string().removeprefix("value =")

    @property
    def comment(self) -> str:
        """With the space before it."""
        if self.table is None:
            return self.rest.rstrip()
        trivia = tomlkit.parse(f"value ={self.rest}").body[0][1].trivia
        return trivia.comment_ws + trivia.comment if trivia.comment else ""


def at_path(data: Any, path: Path) -> Any:
    for key in path:
        data = data[key]
    return data


def put_in_toml(text: str, path: Path, value: Any) -> str:
    if not text.endswith("\n"):
        return put_in_toml(f"{text}\n", path, value).removesuffix("\n")
    statements = list(_statements(text))
    lines = [each.head + each.rest for each in statements]
    for at, each in enumerate(statements):
        if each.table is not None and path[: len(each.path)] == each.path:
            lines[at] = each.with_value(path[len(each.path) :], value)
            return "".join(lines)
    parts = {at: each for at, each in enumerate(statements) if each.path[: len(path)] == path}
    for at, line in zip(parts, _rewritten(list(parts.values()), path, value), strict=True):
        lines[at] = line
    return "".join(lines)


def add_in_toml(text: str, path: Path, value: Any) -> str:
    """Adds a value that the text lacks: after its last sibling, or else under a new header."""
    text = text if text.endswith("\n") else f"{text}\n"
    statements, parent = list(_statements(text)), path[:-1]
    lines = [each.head + each.rest for each in statements]
    for at, each in reversed(list(enumerate(statements))):
        table = each.path if each.table is None else each.table
        if (
            each.table is not None and parent[: len(each.path)] == each.path
        ):  # an inline table holds the parent
            return put_in_toml(text, parent, at_path(tomllib.loads(text), parent) | {path[-1]: value})
        if parent and each.path[: len(parent)] == parent and len(table) <= len(parent):
            name = ".".join(toml_key(str(key)) for key in path[len(table) :])
            lines.insert(at + 1, f"{name} = {toml_value(value)}\n")
            return "".join(lines)
    while len(path) < _DEPTH_OF_A_FIELD:
        ((key, value),) = value.items()
        path += (key,)
    header = ".".join(toml_key(str(key)) for key in path[:-1])
    return f"{text}\n[{header}]\n{toml_key(str(path[-1]))} = {toml_value(value)}\n"


def _statements(text: str) -> Iterator[_Statement]:
    table: Path = ()
    lengths: Counter[Path] = Counter()  # of the lists of tables so far
    lines = iter(re.findall(r"[^\n]*\n", text))
    for line in lines:
        if header := _HEADER.match(line):
            table = ()
            for key in _keys(header[2]):
                table = (*table, lengths[table] - 1, key) if lengths[table] else (*table, key)
            if header[1] == "[[":
                lengths[table] += 1
                table = (*table, lengths[table] - 1)
            yield _Statement(header[0], line[header.end() :], table)
        elif key_part := _ASSIGNMENT.match(line):
            while not _is_complete(line):
                line += next(lines)
            yield _Statement(key_part[0], line[key_part.end() :], (*table, *_keys(key_part[1])), table)
        else:
            yield _Statement("", line)


def _keys(dotted: str) -> Iterator[str]:
    data: Any = tomllib.loads(f"{dotted} = 0")
    while data:
        ((key, data),) = data.items()
        yield key


def _is_complete(statement: str) -> bool:
    try:
        return bool(tomllib.loads(statement))
    except tomllib.TOMLDecodeError:
        return False


def _rewritten(old: list[_Statement], path: Path, value: Any) -> list[str]:
    """A text for each of the statements that together spell the old value."""
    new = list(_statements(_in_the_style_of(old[0], path, value)))
    margin = re.split(r"\S", old[0].head)[0]
    texts = [""] * len(old)
    matcher = SequenceMatcher(None, [*map(_meaning, old)], [*map(_meaning, new)], autojunk=False)
    for change, start, end, new_start, new_end in matcher.get_opcodes():
        for at, fresh in zip_longest(range(start, end), new[new_start:new_end]):
            if at is None:
                texts[max(end - 1, 0)] += margin + fresh.head + fresh.rest
            elif change == "equal":
                texts[at] += old[at].head + old[at].rest
            elif line := (fresh.head + fresh.rest.rstrip() if fresh else "") + old[at].comment:
                texts[at] += f"{margin}{line.lstrip()}\n"
    return texts


def _meaning(statement: _Statement) -> str:
    head = statement.head.replace(" ", "")
    return head if statement.table is None else f"{head}{tomllib.loads(f'value ={statement.rest}')}"


def _in_the_style_of(first: _Statement, path: Path, value: Any) -> str:
    """Under a header or with dotted keys, as it was."""
    if first.table is not None:
        name = ".".join(toml_key(str(key)) for key in path[len(first.table) :])
        return (
            _assignments(value, f"{name}.") if isinstance(value, dict) else f"{name} = {toml_value(value)}\n"
        )
    name = ".".join(toml_key(key) for key in path if isinstance(key, str))
    if isinstance(value, dict):
        return f"[{name}]\n{_assignments(value)}"
    return "".join(f"[[{name}]]\n{_assignments(table)}" for table in value)


def _assignments(table: dict[str, Any], prefix: str = "") -> str:
    spelt = {key: toml_value(value, is_regex=key == "regex") for key, value in table.items()}
    return "".join(f"{prefix}{toml_key(key)} = {text}\n" for key, text in spelt.items())


def _update_list(items: Array, value: list[Any]) -> None:
    """Items that stay keep their lines and comments."""
    for at, each in enumerate(value):
        if at < len(items) and items[at] not in value[at:]:
            items[at] = tomlkit.value(_spelt(each, items[at]))
        elif at >= len(items) or items[at] != each:
            items.insert(at, tomlkit.value(toml_value(each)))
    while len(items) > len(value):
        items.pop()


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
