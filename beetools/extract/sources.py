"""What a `Source` finds: elements, strings or JSON values, in the order of the page.

A `row` confines the search to one of the things that `each` found. None stands for the whole page.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from lxml.etree import _Element

from beetools.core import json_text
from beetools.parse.limits import too_many_values
from beetools.parse.page import Page
from beetools.parse.select.selectors import compiled_css, compiled_jmespath, compiled_xpath
from beetools.rules.model import Source


def find(source: Source, page: Page, row: Any = None) -> list[Any]:
    """Every match, a JSON list as its items. Raises ValueError, as a regex inside XPath may be bad."""
    return [item for match in matches(source, page, row) for item in items_of(match)]


def items_of(match: Any) -> list[Any]:
    return [item for item in match if item is not None] if isinstance(match, list) else [match]


def matches(source: Source, page: Page, row: Any = None) -> Iterable[Any]:
    """Every match, a JSON list as one."""
    found = _selected(source, page, row)
    if source.attr:
        found = _attributes(found, source.attr)
    return data_in(found, source, page) if source.js or source.json else found


def _selected(source: Source, page: Page, row: Any) -> Iterable[Any]:
    if not (source.css or source.xpath):
        if row is None and source.js:
            return [*page.doc.iter("script")] or [page]
        return [page if row is None else row]
    if isinstance(row, str):  # a piece of HTML inside JSON
        return _selected(source, page.fragment(row), None)
    if row is None or isinstance(row, _Element):
        return _elements(source, page, row)
    # A row of JSON has no elements, so the selector is meant for the page around it.
    return page.remember((source.css, source.xpath), lambda: list(_elements(source, page, None)))


def _elements(source: Source, page: Page, row: _Element | None) -> Iterable[Any]:
    if source.xpath:
        return compiled_xpath(source.xpath, page.is_xml, row is not None)(page.doc if row is None else row)
    css = compiled_css(source.css, page.is_xml, row is not None)
    found = css.lazily(page.doc) if row is None else css(row)
    return _attributes(found, css.attr) if css.attr else found


def _attributes(found: Iterable[Any], name: str) -> Iterator[str]:
    for match in found:
        value = attribute(match, name) if isinstance(match, _Element) else None
        if value is not None:
            yield value


def attribute(element: _Element, name: str) -> str | None:
    """HTML's names have no case, and XML's prefixes are the document's own."""
    value = element.get(name)
    if value is not None:
        return value
    prefix, colon, local_name = name.partition(":")
    if colon and (namespace := element.nsmap.get(prefix)):
        return element.get(f"{{{namespace}}}{local_name}")
    return element.get(name.lower())


def data_in(found: Iterable[Any], source: Source, page: Page) -> Iterator[Any]:
    """The `js` and `json` steps."""
    for match in found:
        data = match if isinstance(match, dict | list) else _parsed(match, source, page)
        if source.json and data is not None:
            data = compiled_jmespath(source.json)(data)
        if data is not None:
            yield data


def _parsed(match: Any, source: Source, page: Page) -> Any:
    if match is page and not source.js and page.is_json:
        return page.json()
    if not isinstance(match, Page | _Element | str) or (source.json == "@" and _is_bare_text(match, source)):
        return match
    return page.remember((match, source.js), lambda: _data(_code_of(match), source.js, page))


def _is_bare_text(match: Any, source: Source) -> bool:
    return isinstance(match, str) and not (source.css or source.xpath or source.attr or source.js)


def _code_of(match: Page | _Element | str) -> str:
    if isinstance(match, _Element):
        return "".join(map(str, match.itertext()))
    return match.text if isinstance(match, Page) else match


def _data(code: str, js_name: str | None, page: Page) -> Any:
    if excess := too_many_values(code):
        page.cut = excess
        return None
    if not js_name:
        try:
            return json_text.loads(code)
        except ValueError:
            pass
    from beetools.parse.values.js_literal import assigned_value, lenient_json

    return assigned_value(code, js_name) if js_name else lenient_json(code)
