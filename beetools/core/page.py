"""A page as seekers, miners and plug-ins see it. Nothing is parsed until it is asked for."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from beetools.core import json_text
from beetools.core.records import Record, body_of, page_url
from beetools.core.selectors import compiled_css
from beetools.core.urls import resolve

if TYPE_CHECKING:
    from lxml.etree import _Element

T = TypeVar("T")

_UNREAD: Any = object()
_FIRST_TAG = re.compile(
    r"(?s)[\s\ufeff]*+(<\?xml\b)?(?(1)[^>]*>)(?:\s+|<[?!](?:--.*?--|[^>]*)>)*+<([\w:.-]+)"
)
_FEED_ROOTS = ("rss", "feed", "rdf:RDF", "urlset", "sitemapindex")
_HTML_START = re.compile(r"(?i)html|head|body|div|p|h[1-6]|main|meta|title|script|table|ul|span|a")
_SCHEME = re.compile(r"[a-zA-Z][\w+.-]*:")
_JSON_START = re.compile(r"""[\s\ufeff]*+(?:\)\]\}',?\s*)?(?=[{\[])""")


class Page:
    """`content_type` helps to tell XML from HTML, and `encoding` is the one that the page came in."""

    def __init__(self, url: str, text: str, content_type: str = "", encoding: str | None = None) -> None:
        self.url = url
        self.text = text
        self.content_type = content_type
        self.encoding = encoding
        self.cut: str | None = None  # why `doc` is not the whole page, once it has been parsed
        self._has_rich_elements = True
        self._doc: _Element | None = None
        self._json = _UNREAD
        self._is_xml: bool | None = None
        self._base_url: str | None = None
        self._remembered: dict[Hashable, Any] = {}

    @classmethod
    def from_record(cls, record: Record) -> Page:
        """Raises BadRecord. The elements are plain lxml.etree ones, which are quicker than lxml.html's."""
        headers = record.get("headers") or {}
        content_type = next((value for name, value in headers.items() if name.lower() == "content-type"), "")
        encoding = record.get("encoding")
        page = cls(page_url(record), body_of(record) or "", str(content_type), encoding and str(encoding))
        page._has_rich_elements = False
        return page

    @property
    def doc(self) -> _Element:
        """The root element. An empty page has one too."""
        if self._doc is None:
            self._doc, self.cut = self._parse()
        return self._doc

    @property
    def size(self) -> int:
        return len(self.text)

    @property
    def is_xml(self) -> bool:
        if self._is_xml is None:
            start = _FIRST_TAG.match(self.text, 0, 4096)
            is_declared = start and (start[1] or "xml" in self.content_type.lower().replace("xhtml+xml", ""))
            self._is_xml = bool(
                start and (start[2] in _FEED_ROOTS or (is_declared and not _HTML_START.fullmatch(start[2])))
            )
        return self._is_xml

    @property
    def is_json(self) -> bool:
        """By the body alone, as APIs mislabel their replies."""
        return bool(_JSON_START.match(self.text)) and self.json_or_none() is not None

    @property
    def base_url(self) -> str:
        """What relative links are resolved against."""
        if self._base_url is None:
            bases = () if self.is_json else self.doc.iter("base")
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
        """The body as JSON. Raises ValueError."""
        if self._json is _UNREAD or self._json is None:
            start = _JSON_START.match(self.text)
            self._json = json_text.loads(self.text[start.end() :] if start else self.text)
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

    def _codec(self) -> str | None:
        if self.encoding in (None, "utf-8"):
            return None
        from beetools.core.charsets import python_codec

        return python_codec(self.encoding or "")

    def _parse(self) -> tuple[_Element, str | None]:
        if self.is_xml:
            from beetools.core.xml_tree import parse_xml

            return parse_xml(self.text)
        from beetools.core.html_tree import parse_html

        return parse_html(self.text.encode(errors="replace"), self._has_rich_elements)
