"""The control that puts the page's own product into the cart."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from beetools.mine.auto.phrases import buying
from beetools.parse.values import stock_words
from beetools.shop.shown.outline import Outline
from beetools.shop.shown.roles import BUTTON, BUY, DISABLED, ELSEWHERE, HIDDEN, POPUP

if TYPE_CHECKING:
    from lxml.etree import _Element

_BEFORE, _AFTER, _FAR = 150, 220, 1500  # runs around the title
_MOST = 300
_ORDER_URL = re.compile(r"(?i)cart|basket|bag\b|buy|add|order|checkout|korb|panier")
_QUANTITY = re.compile(r"(?i)qty|quantit|cantidad|menge|anzahl|aantal")


@dataclass
class BuyButton:
    """The product's buy button that is nearest to the title."""

    element: _Element
    index: int  # of its run
    is_enabled: bool
    copies: int  # how many have the same words


def find_buy_button(outline: Outline) -> BuyButton | None:
    """Far below the title a button counts only if it is about the only one."""
    start = outline.anchor
    own = _own_buttons(outline, range(max(0, start - _BEFORE), start + _AFTER))
    if not own and len(own := _own_buttons(outline, range(start + _AFTER, start + _FAR))) > 2:
        return None
    if not own:
        return None
    nearest = min(own, key=lambda index: abs(index - start))
    texts = [outline.text(element) for element in own.values()]
    is_enabled = any(not outline.near_roles(element) & DISABLED for element in own.values())
    return BuyButton(own[nearest], nearest, is_enabled, texts.count(outline.text(own[nearest])))


def control_label(element: _Element, outline: Outline) -> str | None:
    """A button's words in lower case, or None for another kind of field."""
    if element.tag == "input" and element.get("type") not in ("submit", "button", "image"):
        return None
    names = ("value", "alt", "aria-label", "title")
    return (outline.text(element) or next(filter(None, map(element.get, names)), ""))[:200].lower()


def _own_buttons(outline: Outline, runs: range) -> dict[int, _Element]:
    labels = (
        (field, control_label(field, outline)) for field in outline.tagged("input", "button", runs=runs)
    )
    buttons = islice(((field, label) for field, label in labels if label is not None), _MOST)
    found = [(outline.run_index(field), field) for field, label in buttons if _buys(outline, field, label)]
    for index, (text, owner) in outline.outside_menus(runs.start, runs.stop):
        if len(text) < 40 and buying.BUY.match(text.lower()) and _is_control(outline, owner):
            found.append((index, owner))
    return {
        index: element
        for index, element in found
        if not outline.roles(element) & (ELSEWHERE | HIDDEN | POPUP) and not outline.in_card(element)
    }


def _buys(outline: Outline, button: _Element, label: str) -> bool:
    """In an unknown language its class gives it away, or the field for a quantity in its form."""
    if not (buying.BUY.match(label) or outline.own_roles(button) & BUY or _sends_an_order(outline, button)):
        return False
    return not (stock_words.OUT_OF_STOCK.search(label) or stock_words.WAITING_LIST.match(label))


def _sends_an_order(outline: Outline, button: _Element) -> bool:
    if button.get("type", "submit") == "button" or len(outline.text(button)) == 1:  # "+" and "-"
        return False
    form = next(button.iterancestors("form"), None)
    if form is None or outline.size(form) > 80:
        return False
    return any(_QUANTITY.search(field.get("name") or "") for field in form.iter("input", "select"))


def _is_control(outline: Outline, element: _Element) -> bool:
    """A plain link to another page only recommends buying."""
    if outline.near_roles(element) & (BUTTON | BUY):
        return True
    link = element if element.tag == "a" else next(element.iterancestors("a"), None)
    if link is None:
        return element.tag in ("div", "span") and len(outline.runs_in(element)) == 1
    href = link.get("href") or ""
    return not outline.leads_away(href) or bool(_ORDER_URL.search(href))
