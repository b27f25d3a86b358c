"""The links that a page gives when a rule does not say where to look, whatever kind of page it is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from beetools.parse.page import Page
from beetools.parse.text import is_in_template
from beetools.seek.link import Link
from beetools.seek.sitemaps import is_sitemap, sitemap_links, text_links

if TYPE_CHECKING:
    from lxml.etree import _Element

_STARTS_WITH_A_TAG = re.compile(r"[\s\ufeff]*+<")
_HTML_TAG = re.compile(r"<(?:a|area|link|frame|html|body)[\s>]", re.IGNORECASE)
_WHOLE_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_HEADER_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_REL_NEXT = re.compile(r"""(?i);\s*rel\s*=\s*(?:"[^"]*?|'?)(?<![\w-])next(?![\w-])""")


class DefaultLinks(NamedTuple):
    kind: str  # "HTML", "JSON", "XML", "feed", "sitemap" or "text"
    links: list[Link]


def default_links(page: Page) -> DefaultLinks:
    if page.is_json:
        return DefaultLinks(
            "JSON", [Link(text) for text in strings_in(page.json()) if _WHOLE_URL.fullmatch(text)]
        )
    if is_sitemap(page.utf8):
        return DefaultLinks("sitemap", sitemap_links(page.text))
    if _is_text(page):
        return DefaultLinks("text", text_links(page.text))
    if not page.is_xml:
        return DefaultLinks("HTML", html_links(page.quick_doc))
    from beetools.seek.feeds import feed_links, is_feed

    if is_feed(page.doc):
        return DefaultLinks("feed", list(feed_links(page.doc, page.url)))
    texts = (str(text).strip() for text in page.doc.itertext())
    return DefaultLinks("XML", [Link(text) for text in texts if _WHOLE_URL.fullmatch(text)])


def _is_text(page: Page) -> bool:
    """By the body, as servers label sitemaps and pages as anything. A robots.txt may quote markup."""
    if _STARTS_WITH_A_TAG.match(page.opening):
        return False
    return page.url.endswith("/robots.txt") or not _HTML_TAG.search(page.text)


def html_links(root: _Element) -> list[Link]:
    links = []
    has_templates = next(root.iter("template"), None) is not None
    for element in root.iter("a", "area", "link", "frame"):
        tag = element.tag
        if tag == "link" and "next" not in element.get("rel", "").lower().split():
            continue
        href = element.get("src" if tag == "frame" else "href")
        if href is not None and not (has_templates and is_in_template(element)):
            links.append(Link(href))
    return links


def header_links(headers: dict[str, Any]) -> list[Link]:
    """RFC 8288, which is how many APIs name their next page."""
    header = next((str(value) for name, value in headers.items() if name.lower() == "link"), "")
    return [Link(href) for href, parameters in _HEADER_LINK.findall(header) if _REL_NEXT.search(parameters)]


def strings_in(data: Any) -> Iterator[str]:
    todo = [data]
    while todo:
        value = todo.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            todo += reversed(value.values() if isinstance(value, dict) else value)
