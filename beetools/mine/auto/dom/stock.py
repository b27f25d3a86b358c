"""Reads what a page shows, and what its markup declares, about stock."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from beetools.mine.auto.dom.buy_button import BuyButton, control_label
from beetools.parse.values import stock_words as words
from beetools.shop.shown.outline import Outline
from beetools.shop.shown.roles import (
    BUTTON,
    BUY,
    CHOICE,
    DISABLED,
    ELSEWHERE,
    HIDDEN,
    LINK,
    POPUP,
    SOLD_OUT,
    STOCK,
)
from beetools.shop.stock import OUT_OF_STOCK, stated_stock

if TYPE_CHECKING:
    from lxml.etree import _Element

_BEFORE, _AFTER = 150, 220  # runs around the title
_NEAR, _AT_TITLE = 45, 8
_LARGEST_FORM = 80  # elements
_SIZE = re.compile(r"[X\d]*[SML]|\d\d?(?:[.,/]\d\d?)?")


class _Message(NamedTuple):
    stock: str
    run: int
    element: _Element
    is_labelled: bool = False  # "Availability: ..."
    is_hint: bool = False  # it only suggests the state: a waiting list, or the name of a class


@dataclass
class ShownStock:
    """The page's weightiest message about the stock of its product."""

    statement: str | None = None
    is_marked: bool = False  # the statement is on a button, labelled, or in an element named for stock
    is_status: bool = False  # it fills the place for the stock status, whatever that is
    is_on_dead_button: bool = False
    is_sole: bool = False  # no other contradicts it
    is_at_title: bool = False
    is_badge: bool = False  # it is all the text of a plain element in the buy form


def shown_stock(outline: Outline, button: BuyButton | None) -> ShownStock:
    messages = [
        message
        for message in _messages(outline, button)
        if not outline.roles(message.element) & (ELSEWHERE | CHOICE)
        and not outline.in_card(message.element)
        and not _is_about_one_size(outline, message)
    ]
    weights = {message: weight for message in messages if (weight := _weight(outline, message, button))}
    if not weights:
        return ShownStock()
    best = max(weights, key=lambda message: (weights[message], -abs(message.run - outline.anchor)))
    roles = outline.near_roles(best.element)
    is_status = best.is_labelled or roles & (STOCK | SOLD_OUT | BUTTON | LINK) == STOCK
    is_sole = len({message.stock for message in weights}) == 1
    is_on_dead_button = roles & (BUTTON | DISABLED) == BUTTON | DISABLED
    is_at_title = 0 < best.run - outline.anchor <= _AT_TITLE and not (best.is_hint or roles & SOLD_OUT)
    form = None if button is None else next(button.element.iterancestors("form"), None)
    is_badge = (
        form is not None
        and form in best.element.iterancestors("form")
        and not (
            roles & (SOLD_OUT | BUTTON | LINK)
            or (outline.holds_title(form) and outline.size(form) > _LARGEST_FORM)
        )
        and bool(words.OUT_OF_STOCK.fullmatch(outline.text(best.element).lower().strip(" .!")))
        and outline.text(form).count(outline.text(best.element)) == 1
    )
    return ShownStock(
        best.stock, weights[best] > 2, is_status, is_on_dead_button, is_sole, is_at_title, is_badge
    )


def _messages(outline: Outline, button: BuyButton | None) -> Iterator[_Message]:
    for index, (text, owner) in outline.around_offer(_BEFORE, _AFTER, button.index if button else None):
        if len(text) <= 90 and (message := _message(outline, index, text.lower(), owner)):
            yield message
        elif button is None and 0 < index - outline.anchor <= _NEAR and outline.own_roles(owner) & SOLD_OUT:
            yield _Message(OUT_OF_STOCK, index, owner, is_hint=True)
    for field in outline.tagged("input", runs=range(outline.anchor - _BEFORE, outline.anchor + _AFTER)):
        label = control_label(field, outline)
        if label and (message := _message(outline, outline.run_index(field), label, field)):
            yield message


def _message(outline: Outline, index: int, text: str, element: _Element) -> _Message | None:
    label = words.STOCK_LABEL.match(text)
    if label and (label[0].endswith((":", "：")) or element.tag in ("th", "td", "dt")):
        following = "".join(run.text for run in outline.runs[index + 1 : index + 2])
        value = text[label.end() :].strip() or following[:90].lower()
        stock = OUT_OF_STOCK if words.NONE.fullmatch(value) else stated_stock(value)
        stock = stock or stated_stock(text)
        if stock and not words.NOT_ABOUT_STOCK.search(value):
            return _Message(stock, index, element, is_labelled=True)
    if words.WAITING_LIST.match(text):
        return _Message(OUT_OF_STOCK, index, element, is_hint=True)
    if (stock := stated_stock(text)) and element.tag != "label" and not words.NOT_ABOUT_STOCK.search(text):
        return _Message(stock, index, element)
    is_status = "stock" in (names := element.get("class") or "") or "avail" in names
    is_promise = is_status and words.NOT_YET.search(text) and not words.DISPATCH.search(text)
    return _Message(OUT_OF_STOCK, index, element) if is_promise else None


def _is_about_one_size(outline: Outline, message: _Message) -> bool:
    """As in a list of "S: sold out", "M", "L"."""
    if message.is_labelled or not 0 < message.run < len(outline.runs):
        return False
    text, owner = outline.runs[message.run - 1]
    is_size = _SIZE.fullmatch(text)
    return bool(is_size) and outline.shared_ancestor(owner, message.element).tag in ("li", "label", "button")


def _weight(outline: Outline, message: _Message, button: BuyButton | None) -> int:
    """3 for a message that is marked as one about stock, 2 for one near the offer, 1 for a hint, else 0."""
    if outline.roles(message.element) & (HIDDEN | POPUP):
        return 0
    is_near = abs(message.run - outline.anchor) <= _NEAR
    if message.is_hint:
        return int(is_near and button is None)
    if message.is_labelled or outline.near_roles(message.element) & (STOCK | SOLD_OUT | BUTTON | BUY):
        return 3
    return 2 * (is_near or (button is not None and abs(message.run - button.index) <= 10))
