"""The amounts of money that the page shows, each scored by how much it looks like the product's price."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from beetools.mine.auto.dom.buy_button import BuyButton
from beetools.parse.values.currencies import has_amount
from beetools.parse.values.prices import read_price
from beetools.shop.shown import roles
from beetools.shop.shown.amounts import money_at
from beetools.shop.shown.outline import Outline
from beetools.shop.shown.price_kinds import ShownPrice, classify, former_price_in, reconcile
from beetools.shop.urls.products import ids_in

if TYPE_CHECKING:
    from lxml.etree import _Element

_BEFORE, _AFTER = 170, 220  # runs around the title
_FAR, _AT_BUTTON = 100, 40
_MOST = 40
_DIGIT = re.compile(r"\d")


@dataclass
class ShownPrices:
    """The amounts around a page's title."""

    own: list[ShownPrice]  # best first
    of_others: list[int]  # the runs of those that belong to other products


def shown_prices(outline: Outline, button: BuyButton | None, titles: list[str]) -> ShownPrices:
    """`titles` are those in the page's head, where some shops repeat the price."""
    buy_button = button.index if button else None
    own, of_others = _amounts(outline, buy_button)
    for price in own:
        classify(price, outline)
    reconcile(own, outline)
    in_titles = {read_price(title) for title in titles if has_amount(title[:300])}
    in_titles -= {price.value for price in own if price.is_in_title}
    for price in own:
        is_past_others = sum(outline.anchor < index < price.index for index in of_others) >= 3
        price.score = _score(price, outline, buy_button) + 1.5 * (price.value in in_titles)
        is_at_button = (
            button is not None and button.copies < 3 and abs(button.index - price.index) <= _AT_BUTTON
        )
        price.score -= 3.5 * (is_past_others and price.index - outline.anchor > _FAR and not is_at_button)
    _compare(own, outline)
    return ShownPrices(sorted(own, key=lambda price: -price.score), of_others)


def _amounts(outline: Outline, buy_button: int | None) -> tuple[list[ShownPrice], list[int]]:
    own: list[ShownPrice] = []
    of_others = []
    taken: set[int] = set()
    for index, (text, owner) in outline.around_offer(_BEFORE, _AFTER, buy_button):
        if not _may_be_price(text) or index in taken or len(own) >= _MOST:
            continue
        if not (found := money_at(outline, index, taken)) or outline.roles(owner) & (
            roles.FRAME | roles.CHOICE
        ):
            continue
        if outline.roles(owner) & roles.ELSEWHERE or outline.in_card(owner):
            of_others.append(index)
        elif (value := read_price(found[0])) and value > 0:
            is_in_title = index == outline.anchor > 0 or (index == 0 and outline.holds_title(owner))
            price = ShownPrice(value, found[0], index, owner, found[1], is_in_title=is_in_title)
            own += filter(None, (former_price_in(price), price))
    return own, of_others


def _may_be_price(text: str) -> bool:
    return len(text) <= 70 and _DIGIT.search(text) is not None


def _score(price: ShownPrice, outline: Outline, buy_button: int | None) -> float:
    near, inherited = outline.near_roles(price.element, 4), outline.roles(price.element)
    distance = price.index - outline.anchor
    if buy_button is not None and distance > 0:
        distance = min(distance, abs(buy_button - price.index) + 20)
    return (
        2.5 * bool(near & roles.PRICE)
        + 1.0 * bool(near & roles.CURRENT)
        + 1.5 * price.has_sign
        + 1.0 * price.caption.leads_with("price")
        + (1.0 if len(price.text) <= 18 else -0.5 if len(price.text) <= 35 else -2)
        + 1.0 * (buy_button is not None and -6 <= buy_button - price.index <= 15)
        + 2.0
        - 0.9 * math.log2(1 + abs(distance) / 4)
        - 1.0 * (distance < 0)
        - 5.0 * price.is_side_amount
        - 4.0 * price.is_former
        - 3.5 * price.is_hidden
        - 2.0 * price.is_in_title
        - 1.5 * bool(price.restriction)
        - 3.0 * _is_in_link_away(price.element, inherited, outline)
    )


def _is_in_link_away(element: _Element, inherited: int, outline: Outline) -> bool:
    if not inherited & roles.LINK:
        return False
    link = element if element.tag == "a" else next(element.iterancestors("a"), element)
    href = link.get("href") or ""
    return outline.leads_away(href) and not any(code in href for code in ids_in(outline.url) if len(code) > 4)


def _compare(prices: list[ShownPrice], outline: Outline) -> None:
    """The first price is likelier, and one that recurs. Of two side by side the lower is to be paid."""
    plausible = [price for price in prices if not price.is_side_amount]
    counts = Counter(price.value for price in plausible if not price.is_former)
    for price in plausible:
        price.score += 0.4 * min(3, max(0, counts[price.value] - 1))
    seen = [price for price in plausible if not price.is_hidden]
    bare = [
        price
        for price in seen
        if not (price.caption.before or price.restriction or price.is_former or price.is_regular)
    ]
    for price in seen:
        is_outdone = any(abs(other.index - price.index) <= 6 and other.value != price.value for other in bare)
        price.score -= 1.5 * (price.is_for_something_else and is_outdone)
    if first := next((price for price in seen if price.index > outline.anchor and not price.is_former), None):
        first.score += 0.5 * first.has_sign
    pairs = list(_side_by_side(seen))
    for low, high in pairs:
        low.score += 1.5 * high.is_former
    for low, high in reversed(pairs):
        is_close = outline.size(outline.shared_ancestor(low.element, high.element)) <= 25
        is_rival = is_close and len(low.text) <= 20 and low.score > high.score - 2.9
        is_rival &= high.is_regular or not low.is_for_something_else
        if is_rival and (high.is_regular or not _is_current(high, outline)):
            high.score = min(high.score, low.score - 1)
            high.is_former |= high.is_regular


def _side_by_side(prices: list[ShownPrice]) -> Iterator[tuple[ShownPrice, ShownPrice]]:
    """The lower and the higher of each two neighbours that could be a price and the one before it."""
    for first, second in pairwise(prices):
        low, high = sorted((first, second), key=lambda price: price.value)
        if second.index - first.index <= 6 and high.value / 5 < low.value < high.value and not low.is_former:
            yield low, high


def _is_current(price: ShownPrice, outline: Outline) -> bool:
    return bool(outline.near_roles(price.element, 2) & roles.CURRENT)
