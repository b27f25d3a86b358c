"""The links of a rule that says where they are: by a selector, a URL template, or `next_page`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from lxml.etree import _Element

from beetools.core.records import Record
from beetools.extract.sources import find, matches
from beetools.extract.value_types import as_text
from beetools.parse.page import Page
from beetools.parse.text import visible_text
from beetools.rules.model import SeekerRule, Source
from beetools.seek.default_links import html_links, strings_in
from beetools.seek.link import Link
from beetools.seek.paging import LastPage, by_step, next_request, to_cursor
from beetools.shop.fields import has_value

_LOOKS_LIKE_A_URL = re.compile(r"(?:https?:/)?/\S*", re.IGNORECASE)
_ASCII = re.compile(r"[\x00-\x7f]+")


def selected_links(source: Source, template: str | None, page: Page) -> list[Link]:
    """A template that starts with {} adds to links. Any other is filled with text."""
    found = find(source, page)
    if template is None or template.startswith("{}"):
        hrefs = [href for match in found for href in _hrefs(match, page)]
        return [Link(template.replace("{}", href.partition("#")[0]) if template else href) for href in hrefs]
    texts = [_text(match) for match in found]
    return [Link(template.replace("{}", _as_one_part(text))) for text in texts if text]


def _hrefs(match: Any, page: Page) -> list[str]:
    if isinstance(match, _Element):
        return _hrefs_of_element(match, page)
    if isinstance(match, dict | list):
        return [text for text in strings_in(match) if _LOOKS_LIKE_A_URL.fullmatch(text)]
    text = _text(match)
    if text.startswith("<"):  # as "load more" endpoints answer
        return [link.href for link in html_links(page.fragment(text).doc)]
    return [text] if text else []


def _hrefs_of_element(element: _Element, page: Page) -> list[str]:
    """Its own link, else those inside it, else its text if that is an address."""
    if own := element.get("href") or element.get("src"):
        return [own]
    if inside := html_links(element):
        return [link.href for link in inside]
    text = _text(element)
    return [text] if text and (page.is_xml or _LOOKS_LIKE_A_URL.fullmatch(text)) else []


def _text(match: Any) -> str:
    if isinstance(match, _Element):
        return visible_text(match) or (match.get("value") or match.get("content") or "").strip()
    return "" if isinstance(match, dict | list | bool) else as_text(match).strip()


def _as_one_part(text: str) -> str:
    """What is not ASCII is left to the resolver, which knows the page's encoding."""
    return _ASCII.sub(lambda found: quote(found[0], safe=""), text)


def next_page(rule: SeekerRule, name: str, task: Record, page: Page) -> Link:
    """Raises LastPage or ValueError."""
    if rule.source and not any(map(_is_something, find(rule.source, page))):
        raise LastPage("the selector finds nothing")
    if not rule.cursor:
        return next_request(task, name, by_step(name, rule.step))
    cursor = next(_cursors(rule, page), None)
    if cursor is None:
        raise LastPage(f'the cursor "{rule.cursor}" has no value')
    link = next_request(task, name, to_cursor(cursor))
    return link._replace(keys={**(link.keys or {}), "once": True})


def _is_something(match: Any) -> bool:
    """False and 0 are how a reply says that no more is left."""
    return isinstance(match, _Element) or (has_value(match) and match != 0)


def _cursors(rule: SeekerRule, page: Page) -> Iterator[Any]:
    """From the same data as the rule's `json` reads, which may be inside a script."""
    has_data = rule.source and (rule.source.js or rule.source.json)
    source = replace(rule.source if rule.source and has_data else Source(), json=rule.cursor)
    return (cursor for cursor in matches(source, page) if has_value(cursor) and cursor is not False)
