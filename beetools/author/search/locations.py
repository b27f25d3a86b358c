"""Every location in a page or row that can hold a value: texts, attributes, data and code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any

from lxml.etree import _Element

from beetools.author.search.context import FieldContext
from beetools.author.search.targets import loosely
from beetools.extract.value_types import as_text
from beetools.parse.text import is_in_template, single_spaced, visible_text
from beetools.parse.values.js_literal import assigned_value, lenient_json
from beetools.rules.model import Source

Path = tuple[str | int, ...]

_ASSIGNED = re.compile(
    r"""(?<![\w$.])(?:([A-Za-z_$][\w$.]{1,80})|window\[["']([\w$]+)["']\])\s*=\s*(?:\{\s*[\w"']|\[\s*[{"']|JSON\.parse)"""
)
_FOR_THE_BROWSER = re.compile(
    r"style|width|height|tabindex|(?:col|row)span|(?:max|min)(?:length)?|sizes?|on\w+"
)
_PLAIN_NAME = re.compile(r"[\w-]+")
_MOST_ASSIGNMENTS = 40
_LARGEST_WRAPPER = 400  # elements inside one that is still taken for a single text
_DEEPEST_DATA = 40


class LocationKind(Enum):
    TEXT = auto()  # all of an element's
    OWN_TEXT = auto()  # one piece between an element's children
    ATTRIBUTE = auto()
    DATA = auto()
    CODE = auto()  # a script, for a regex to search
    ADDRESS = auto()


@dataclass
class Location:
    """One text, attribute, JSON value or script, and how a source gets there."""

    kind: LocationKind
    match: Any  # what a source that leads here finds
    text: str
    element: _Element | None = None
    source: Source = field(default_factory=Source)  # the steps after the selector, but for `json`
    document: Any = None  # the data in which `path` leads to the match
    path: Path = ()
    after: _Element | None = None  # the child that an own text follows

    @cached_property
    def loose_text(self) -> str:
        return loosely(self.text)


def locations_in(context: FieldContext) -> list[Location]:
    # The row is kept with the result, so that no other object can take its id.
    return context.page.remember(
        ("locations", id(context.node)), lambda: (context.node, list(_locations(context)))
    )[1]


def _locations(context: FieldContext) -> Iterator[Location]:
    page, node = context.page, context.node
    if node is None and page.url.startswith("http"):
        yield Location(LocationKind.ADDRESS, page.url, page.url)
    if isinstance(node, dict | list) or (node is None and page.is_json):
        yield from _data(page.json() if node is None else node, None, Source())
        return
    if node is None or isinstance(node, _Element):
        root = page.doc if node is None else node
    else:
        root = page.fragment(as_text(node)).doc
    for element in root.iter("*"):
        if element.tag == "script":
            yield from _in_script(element)
        elif element.tag != "style" and not (is_in_template(element) or _is_drawing(element)):
            yield from _texts(element)
            yield from _attributes(element)


def _is_drawing(element: _Element) -> bool:
    return element.tag == "svg" or next(element.iterancestors("svg"), None) is not None


def _texts(element: _Element) -> Iterator[Location]:
    if element.tag in ("html", "head"):
        return
    is_small = not any(number > _LARGEST_WRAPPER for number, _ in enumerate(element.iter()))
    text = visible_text(element) if is_small and not (element.tag == "body" and len(element)) else ""
    if text:
        yield Location(LocationKind.TEXT, element, text, element)
    for after, piece in [(None, element.text), *((child, child.tail) for child in element)]:
        if piece and (own := single_spaced(piece)) and own != text:
            yield Location(LocationKind.OWN_TEXT, own, own, element, after=after)


def _attributes(element: _Element) -> Iterator[Location]:
    for name, value in element.items():
        if not _PLAIN_NAME.fullmatch(name) or _FOR_THE_BROWSER.fullmatch(name):
            continue
        if value.startswith(("{", "[")) and (document := lenient_json(value)):
            yield from _data(document, element, Source(attr=name))
        elif text := single_spaced(value):
            yield Location(LocationKind.ATTRIBUTE, text, text, element, Source(attr=name))


def _in_script(script: _Element) -> Iterator[Location]:
    code = script.text or ""
    if (code.lstrip()[:1] in ("{", "[") or "json" in script.get("type", "")) and (data := lenient_json(code)):
        yield from _data(data, script, Source())
        return
    names = list(dict.fromkeys(dotted or quoted for dotted, quoted in _ASSIGNED.findall(code)))
    for name in names[:_MOST_ASSIGNMENTS]:
        if data := assigned_value(code, name):
            yield from _data(data, None, Source(js=name))
    if code.strip():
        yield Location(LocationKind.CODE, script, single_spaced(code), script)


def _data(document: Any, element: _Element | None, source: Source) -> Iterator[Location]:
    root = Location(LocationKind.DATA, document, "", element, source, document)
    todo: list[tuple[Any, Path]] = [(document, ())]
    while todo:
        value, path = todo.pop()
        if isinstance(value, dict | list):
            yield replace(root, match=value, path=path)
            members = list(value.items() if isinstance(value, dict) else enumerate(value))
            todo += [(member, (*path, key)) for key, member in members[::-1] if len(path) < _DEEPEST_DATA]
        elif value is not None:
            yield Location(LocationKind.DATA, value, as_text(value), element, source, document, path)
