"""From one match to a field's value: its text, then `regex`, `map` and `type`."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

from lxml import etree
from lxml.etree import _Element

from beetools.core import json_text
from beetools.extract.value_types import as_text, typed
from beetools.parse.page import Page
from beetools.parse.text import single_spaced, visible_text
from beetools.rules.model import NUMBER_TYPES, Reading
from beetools.shop.fields import has_value

_MARKUP = re.compile(r"</[a-zA-Z]\w*>|<br\s*/?>|&(?:[a-zA-Z]\w{1,9}|#\d+|#[xX][0-9a-fA-F]+);")
_CONTENT_ATTRIBUTE = re.compile(r"@content\s*(?:\)|\||$)|::attr\(\W?content\W?\)")
_START_OF_DATA = re.compile(r"""(?:["']\s*:\s*\\?["']?|content=["'])\Z""")
_VALUE_ATTRIBUTES = {"meta": "content", "input": "value"}


def value_of(match: Any, reading: Reading, page: Page, has_default: bool = False) -> Any:
    """None if this match gives no value."""
    value, is_plain = content_of(match, reading, page), _is_for_machines(match, reading, page)
    if reading.regex:
        value, is_data = extracted(value, match, reading.regex)
        is_plain = is_plain or is_data
    if reading.map is not None and value is not None:
        value = mapped(value, reading, has_default)
    if reading.type and value is not None:
        value = typed(value, reading, page, is_plain)
    return value if has_value(value) else None


def content_of(match: Any, reading: Reading, page: Page) -> Any:
    """What `regex`, `map` and `type` get to see."""
    if isinstance(match, _Element):
        return _content_of_element(match, reading, page)
    if isinstance(match, Page):
        return match.text
    if not isinstance(match, str) or reading.type in ("html", "url"):
        return match
    if reading.type and not reading.regex and _MARKUP.search(match):
        return _content_of_element(page.fragment(match).doc, reading, page)
    source = reading.source
    is_from_markup = (source.css or source.xpath or source.attr) and not (source.js or source.json)
    return single_spaced(match) if is_from_markup else match


def _content_of_element(element: _Element, reading: Reading, page: Page) -> str:
    if reading.type == "html":
        return _inner_markup(element, page.is_xml)
    if reading.type == "url" and (address := element.get("href") or element.get("src")):
        return address
    name = _VALUE_ATTRIBUTES.get(str(element.tag))
    if name and (value := element.get(name)) is not None:
        return single_spaced(value)
    if reading.type in NUMBER_TYPES and len(element):
        from beetools.parse.values.price_markup import price_text

        return price_text(element)
    return visible_text(element)


def _inner_markup(element: _Element, is_xml: bool) -> str:
    if is_xml and len(element) == 0:
        return (element.text or "").strip()  # a feed holds its HTML as text
    if is_xml:
        whole = etree.tostring(element, encoding="unicode", with_tail=False)
    else:
        whole = etree.tostring(element, encoding="unicode", with_tail=False, method="html")
    start_tag = re.match(r"""(?:"[^"]*"|'[^']*'|[^>])*>""", whole)
    inner = whole[start_tag.end() if start_tag else 0 :]
    return inner.removesuffix(f"</{whole[1:].split('>', 1)[0].split()[0]}>").strip()


def _is_for_machines(match: Any, reading: Reading, page: Page) -> bool:
    """There "39.000" is 39, whatever the language of the page."""
    if reading.type not in NUMBER_TYPES or page.is_table:
        return False
    if isinstance(match, _Element):
        return match.tag in ("meta", "script")
    source = reading.source
    if source.js or source.json:
        return True
    if source.attr:
        return source.attr.lower() == "content"
    if selector := source.css or source.xpath:
        return bool(_CONTENT_ATTRIBUTE.search(selector))
    return not (isinstance(match, Page) or reading.from_url)


def extracted(value: Any, match: Any, regex: re.Pattern[str]) -> tuple[str | None, bool]:
    """Group 1, else the match; and whether that stood in the place of a value in JSON."""
    text = json_text.to_text(value) if isinstance(value, dict | list) else as_text(value)
    found = regex.search(text)
    if not found and isinstance(match, _Element) and len(match):
        found = regex.search(visible_text(match))  # it may ask for what a price's text leaves out
    if not found:
        return None, False
    # Of alternatives with a group each, one takes part.
    group = next((number for number in range(1, regex.groups + 1) if found[number] is not None), None)
    if regex.groups and group is None:
        return None, False
    start = found.start(group or 0)
    return found[group or 0].strip(), bool(_START_OF_DATA.search(found.string, max(0, start - 12), start))


def mapped(value: Any, reading: Reading, has_default: bool) -> Any:
    table, text = reading.map or {}, single_spaced(as_text(value))
    if text in table:
        return table[text]
    wanted = _comparable(text)
    for key, replacement in table.items():
        if _comparable(key) == wanted:
            return replacement
    if reading.type not in (None, "text", "bool"):
        return value  # the map holds the exceptions, such as "Free"
    is_rewording = reading.type != "bool" and all(isinstance(each, str) for each in table.values())
    return value if is_rewording and not has_default else None


def _comparable(text: str) -> str:
    """An accent may be part of its letter or follow it."""
    return unicodedata.normalize("NFC", single_spaced(text)).casefold()
