"""A page as seekers, miners and plug-ins see it. Nothing is parsed until it is asked for."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, TypeVar

from beetools.core import json_text
from beetools.core.errors import UsageError
from beetools.core.records import Record, UnreadBody, page_url
from beetools.core.urls import resolve
from beetools.parse.limits import too_many_values
from beetools.parse.select.selectors import compiled_css
from beetools.parse.sniff import JSON_START, opens_as_table, opens_as_xml
from beetools.parse.text import is_in_template

if TYPE_CHECKING:
    from lxml.etree import _Element


T = TypeVar("T")

_UNREAD: Any = object()
_OPENING = 4096
_BASE_TAG = re.compile(rb"<[bB][aA][sS][eE][\s/]")
_SCHEME = re.compile(r"[a-zA-Z][\w+.-]*:")


class Page:
    """A fetched page: its text, and its tree or JSON on demand.

    `content_type` helps to tell XML from HTML, and `encoding` is the one that the page came in.
    `utf8`, `opening`, `quick_doc` and `is_table` serve the commands, and are no part of the Python API.
    """

    def __init__(
        self, url: str, text: str | UnreadBody, content_type: str = "", encoding: str | None = None
    ) -> None:
        self.url = url
        self.content_type = content_type
        self.encoding = encoding
        self.cut: str | None = None  # why not all of the page could be read, once that was tried
        self.size = len(text if isinstance(text, str) else text.json)
        self._body = text
        self._has_rich_elements = True
        self._doc: _Element | None = None
        self._json = _UNREAD
        self._is_xml: bool | None = None
        self._base_url: str | None = None
        self._remembered: dict[Hashable, Any] = {}

    @classmethod
    def from_record(cls, record: Record) -> Page:
        """The page of a record. It has plain lxml.etree elements, which are quicker than lxml.html's."""
        headers = record.get("headers") or {}
        content_type = next((value for name, value in headers.items() if name.lower() == "content-type"), "")
        encoding = record.get("encoding")
        page = cls(page_url(record), record.get("body") or "", str(content_type), encoding and str(encoding))
        page._has_rich_elements = False
        return page

    @property
    def text(self) -> str:
        """The body. Raises BadRecord."""
        if not isinstance(self._body, str):
            self._body = self._body.read()
        return self._body

    @property
    def utf8(self) -> bytes:
        """The body in UTF-8, which for a record is cheaper than `text`. Raises BadRecord."""
        body = self._body
        return self.remember(
            "utf8", lambda: body.encode(errors="replace") if isinstance(body, str) else body.utf8()
        )

    @property
    def doc(self) -> _Element:
        """The root element. An empty page has one too."""
        if self._doc is None:
            self._doc, cut = self._parse()
            self.cut = self.cut or cut
        return self._doc

    @property
    def opening(self) -> str:
        """The first few thousand characters of `text`."""
        return self.remember("opening", lambda: self._text_up_to(_OPENING))

    @property
    def quick_doc(self) -> _Element:
        """An HTML page's root for reading links and words, where no selector needs `doc`."""
        from beetools.parse.html.tree import quick_tree

        root, cut = self.remember("quick", lambda: quick_tree(self.utf8))
        self.cut = self.cut or cut
        return root

    @property
    def is_xml(self) -> bool:
        if self._is_xml is None:
            has_doctype = self._text_up_to(14)[:14].lower() == "<!doctype html"
            self._is_xml = not has_doctype and opens_as_xml(self.opening, self.content_type)
        return self._is_xml

    @property
    def is_json(self) -> bool:
        """Whether `json` gives data. The body decides, as APIs mislabel their replies."""
        may_be_data = JSON_START.match(self.opening) or self._may_be_table()
        return bool(may_be_data) and self.json_or_none() is not None

    @property
    def is_table(self) -> bool:
        """Whether the body is CSV or TSV, whose numbers are written for people."""
        return self._may_be_table() and self.json_or_none() is not None

    @property
    def base_url(self) -> str:
        """What relative links are resolved against."""
        if self._base_url is None:
            bases = self._base_elements()
            href = next((base.get("href") for base in bases if base.get("href") is not None), None)
            self._base_url = (href and resolve(self.url, href)) or self.url
        return self._base_url

    def css(self, selector: str) -> list[Any]:
        """The matching elements; with `::attr(name)`, the values. Raises ValueError."""
        css = compiled_css(selector, self.is_xml, False)
        found = css(self.doc)
        values = (element.get(css.attr) for element in found) if css.attr else found
        return [value for value in values if value is not None]

    def json(self) -> Any:
        """The body as JSON; a CSV or TSV table as a list of rows by header name. Raises ValueError."""
        if self._json is _UNREAD or self._json is None:
            self._json = self._read_data()
        return self._json

    def json_or_none(self) -> Any:
        if self._json is _UNREAD:
            try:
                return self.json()
            except ValueError:
                self._json = None
        return self._json

    def absolute(self, href: str) -> str | None:
        """The http(s) URL that `href` means here. A saved page with no address keeps it as it is."""
        href = href.strip()
        if not href or href.startswith("#"):
            return None
        url = resolve(self.base_url, href, self._codec())
        if url is None:
            return href if self.base_url.startswith("file:") and not _SCHEME.match(href) else None
        return url + "".join(href.partition("#")[1:])

    def fragment(self, markup: str) -> Page:
        """A piece of HTML that stands in a string on this page."""
        return self.remember(("fragment", markup), lambda: Page(self.url, f"<body>{markup}"))

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """For work that several fields or rows would each do."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        return self._remembered[key]  # type: ignore[no-any-return]

    def _base_elements(self) -> Iterable[_Element]:
        """Reads them from a tree that is there already. None is made for a page with no <base>."""
        if "quick" in self._remembered:
            return self.quick_doc.iter("base")
        if self.is_json or (self._doc is None and not _BASE_TAG.search(self.utf8)):
            return ()
        return filterfalse(is_in_template, self.doc.iter("base"))

    def _may_be_table(self) -> bool:
        return self.remember("table", lambda: opens_as_table(self.opening, self.content_type, self.url))

    def _read_data(self) -> Any:
        is_table = self._may_be_table()
        if excess := too_many_values(self.text, "\t;,|\n" if is_table else ",[{"):
            self.cut = excess
            raise ValueError(excess)
        if is_table:
            from beetools.tables.reading import rows_by_header

            try:
                return rows_by_header(self.text, "the table")
            except UsageError as error:
                self.cut = str(error)
                raise ValueError(self.cut) from None
        start = JSON_START.match(self.text)
        try:
            return json_text.loads(self.text[start.end() :] if start else self.text)
        except json_text.NestedTooDeeply:
            self.cut = "the data is not read, as it is nested too deeply"
            raise

    def _codec(self) -> str | None:
        if self.encoding in (None, "utf-8"):
            return None
        from beetools.parse.encoding import python_codec

        return python_codec(self.encoding or "")

    def _text_up_to(self, length: int) -> str:
        """It ends before the next "<"."""
        if isinstance(self._body, str):
            return self._body[: end if (end := self._body.find("<", length)) >= 0 else None]
        return UnreadBody(b'"%b"' % self._body.start(length)).read()

    def _parse(self) -> tuple[_Element, str | None]:
        if self.is_xml:
            from beetools.parse.html.xml import parse_xml

            return parse_xml(self.text)
        from beetools.parse.html.tree import parse_html

        return parse_html(self.utf8, self._has_rich_elements)
