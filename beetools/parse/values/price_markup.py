"""The text of an element, as someone who looks for its price reads it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element

_UNSEEN = frozenset({"script", "style", "template", "noscript", "svg"})
_STRUCK = frozenset({"del", "s", "strike"})
_INLINE = frozenset({"span", "b", "strong", "i", "em", "small", "big", "font", "bdi", "sup", "sub", "u", "a"})
_CENTS_CLASS = r"(?i)cents?(?![a-z])|decimal|fraction|pence|penny|kopeck|centavo|centime|minor"
_CENTS = r"\s*([$£€]?)\s*[.,]?(\d\d)(?![\d.,%])(\D{0,6})"
_WHOLE = r"(?<![\d.,])((?:\d{1,3}(?:[.,]\d{3})+|\d+))\s*[.,]?\s*([$£€]?)\s*$"


def price_text(element: _Element) -> str:
    """Raised or separately wrapped cents become decimals; a struck-out price yields to one beside it."""
    if len(element) == 0:
        return " ".join((element.text or "").split())
    text = _text(element, keep_struck=False)
    return text if re.search(r"\d(?![\d.,]*\s?%)", text) else _text(element, keep_struck=True)


def is_struck(element: _Element) -> bool:
    return element.tag in _STRUCK or "line-through" in (element.get("style") or "")


def _text(root: _Element, keep_struck: bool) -> str:
    parts = [root.text or ""]
    todo: list[_Element | str] = [*list(root)[::-1]]  # no recursion: pages nest deeper than Python does
    while todo:
        node = todo.pop()
        if isinstance(node, str):
            parts.append(node)
            continue
        todo.append(node.tail or "")
        if not isinstance(node.tag, str) or node.tag in _UNSEEN:
            continue
        if is_struck(node) and not keep_struck:
            parts.append(" ")
        elif not _joins_as_cents(node, parts):
            gap = "" if node.tag in _INLINE and not _starts_second_price(node, parts) else " "
            parts.append(gap + (node.text or ""))
            todo += [gap, *list(node)[::-1]]
    return " ".join("".join(parts).split())


def _starts_second_price(node: _Element, parts: list[str]) -> bool:
    return (node.text or "")[:1].isdigit() and bool(re.search(r"[.,]\d\d$", "".join(parts[-6:])[-3:]))


def _joins_as_cents(node: _Element, parts: list[str]) -> bool:
    """If `node` holds the cents of the number that `parts` ends with, put them after a decimal point."""
    if len(node) > 2 or any(len(child) for child in node):
        return False
    cents = re.fullmatch(_CENTS, "".join(map(str, node.itertext())).rstrip())
    if not cents:
        return False
    before = "".join(parts[-12:])
    offset = max(0, len(before) - 80)
    whole = re.search(_WHOLE, before[offset:])
    if not whole or re.search(r"\d[.,]\d\d\D*$", before[offset:]):
        return False
    is_marked = node.tag == "sup" or re.search(_CENTS_CLASS, node.get("class") or "")
    if not (is_marked or (before[-1].isdigit() and node.tag in _INLINE and (node.text or " ")[0].isdigit())):
        return False
    mark = "," if "." in whole[1] else "."
    parts[-12:] = [before[: offset + whole.start()], whole[1] + mark + cents[2], whole[2], cents[1], cents[3]]
    return True
