"""Reads a table of fields from a page: a miner's, or the `context` of a seeker's rule."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any
from urllib.parse import quote

from lxml.etree import _Element

from beetools.extract.sources import data_in, find, items_of, matches
from beetools.extract.value_types import as_text
from beetools.extract.values import value_of
from beetools.parse.page import Page
from beetools.parse.values.price_markup import is_struck
from beetools.rules.model import PLACEHOLDER, Field, Fields, Reading
from beetools.shop.fields import has_value

__all__ = ["Row", "find", "read_fields"]


def read_fields(fields: Fields, page: Page, outer: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Each field's value, or None. `format` may name `outer` values, and "url"."""
    return Row(fields, page, {"url": page.url, **(outer or {})}.get).values()


class Row:
    """The fields of a page, or of the `node` that `each` found in it. A field is read when first needed."""

    def __init__(self, fields: Fields, page: Page, outer: Callable[[str], Any], node: Any = None) -> None:
        self.fields = fields
        self.page = page
        self.node = node
        self.nested: dict[str, list[Row]] = {}  # with the rows that lack a required field
        self.defaulted: list[str] = []
        self._outer = outer
        self._values: dict[str, Any] = {}
        self._begun: set[str] = set()

    def values(self) -> dict[str, Any]:
        return {name: self.get(name) for name in self.fields}

    def missing(self) -> list[str]:
        """The required fields that have no value."""
        return [name for name, field in self.fields.items() if field.required and self.get(name) is None]

    def get(self, name: str) -> Any:
        """Inside a field's own `format`, its name means the outer value."""
        if name not in self._values:
            if name not in self.fields or name in self._begun:
                return self._outer(name)
            self._begun.add(name)
            self._values[name] = self._read(name, self.fields[name])
        return self._values[name]

    def matches(self, reading: Reading) -> Iterable[Any]:
        """What the reading's source finds, before `regex`, `map` and `type`."""
        source = reading.source
        if reading.each:
            return find(reading.each, self.page, self.node)
        if reading.from_url:
            given: Any = self.page.url
        elif reading.format is not None:
            given = self._formatted(reading.format, reading.type == "url")
        elif (given := reading.value) is None:
            return _itemised(matches(source, self.page, self.node), reading)
        found: Iterable[Any] = [] if given is None else [given]
        return _itemised(data_in(found, source, self.page) if source.js or source.json else found, reading)

    def _read(self, name: str, field: Field) -> Any:
        for reading in field.readings:
            value = self._rows(name, reading) if reading.each else self.value(reading, field)
            if value is not None:
                return value
        if field.default is not None:
            self.defaulted.append(name)
        return copy.copy(field.default)

    def value(self, reading: Reading, field: Field) -> Any:
        has_default = field.default is not None
        found = self.matches(reading)
        if reading.type == "price" and not reading.all:
            found = _struck_last(found)
        values = (value_of(match, reading, self.page, has_default) for match in found)
        present = (value for value in values if value is not None)
        return (list(present) or None) if reading.all else next(present, None)

    def _rows(self, name: str, reading: Reading) -> list[dict[str, Any]] | None:
        rows = [Row(reading.fields, self.page, self.get, node) for node in self.matches(reading)]
        rows = [row for row in rows if any(map(has_value, row.values().values()))]
        if rows:
            self.nested[name] = rows
        return [row.values() for row in rows if not row.missing()] or None

    def _formatted(self, template: str, is_url: bool) -> str | None:
        """None if a value that it names is missing: half an address is worse than none."""
        if any(found[1] and self.get(found[1]) is None for found in PLACEHOLDER.finditer(template)):
            return None

        def fill(found: re.Match[str]) -> str:
            if found[1] is None:
                return found[0][0]
            text = as_text(self.get(found[1]))
            return quote(text, safe="") if is_url and "?" in template[: found.start()] else text

        return PLACEHOLDER.sub(fill, template)


def _itemised(found: Iterable[Any], reading: Reading) -> Iterable[Any]:
    """A JSON list is one value as it is, but its items are what can be converted or collected."""
    if not (reading.all or reading.type or reading.regex or reading.map is not None):
        return found
    return _items(found)


def _struck_last(found: Iterable[Any]) -> Iterator[Any]:
    """Puts struck-out matches last. They stay, as a field may be meant to read the former price."""
    struck = []
    for match in found:
        if isinstance(match, _Element) and any(map(is_struck, (match, *islice(match.iterancestors(), 3)))):
            struck.append(match)
        else:
            yield match
    yield from struck


def _items(found: Iterable[Any]) -> Iterator[Any]:
    for match in found:
        yield from items_of(match)
