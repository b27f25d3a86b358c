"""The amounts of money that the page shows, each scored by how much it looks like the product's price."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from beetools.core.currencies import is_sign, sign_pattern
from beetools.core.prices import price_text, read_price
from beetools.mine.auto import phrases, roles
from beetools.mine.auto.outline import Outline

if TYPE_CHECKING:
    from lxml.etree import _Element

_BEFORE, _AFTER = 170, 220  # runs around the title
_MOST = 40
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\d[\d.,' ]*")
_BARE_NUMBER = re.compile(r"[\d.,'’ ]+[-–]?")
_CENTS = re.compile(r"[€.,]? ?\d\d(?:\D{0,6})")


@dataclass
class ShownPrice:
    value: float
    text: str
    index: int  # of its run
    element: _Element
    has_sign: bool
    score: float = 0
    is_former: bool = False
    is_regular: bool = False
    is_side_amount: bool = False


@dataclass
class ShownPrices:
    own: list[ShownPrice]  # best first
    of_others: list[int]  # the runs of those that belong to other products


def shown_prices(outline: Outline, buy_button: int | None) -> ShownPrices:
    own: list[ShownPrice] = []
    of_others = []
    numbered = [i for i, run in outline.around_title(_BEFORE, _AFTER) if _may_be_price(run.text)]
    taken: set[int] = set()
    for index in numbered:
        owner = outline.runs[index].owner
        if index in taken or len(own) >= _MOST or outline.roles(owner) & (roles.FRAME | roles.CHOICE):
            continue
        if not (found := _money_at(outline, index, taken)):
            continue
        if outline.roles(owner) & roles.ELSEWHERE or outline.in_card(owner):
            of_others.append(index)
        elif (value := read_price(found[0])) and value > 0:
            own.append(ShownPrice(value, found[0], index, owner, has_sign=found[1]))
            _judge(own[-1], outline, buy_button)
    _compare(own, outline)
    return ShownPrices(sorted(own, key=lambda price: -price.score), of_others)


def _may_be_price(text: str) -> bool:
    return len(text) <= 70 and _DIGIT.search(text) is not None


def _has_sign(text: str) -> bool:
    for sign in sign_pattern().finditer(text):
        beside = text[: sign.start()].rstrip(" ,.-–:")[-1:] + text[sign.end() :].lstrip(" .")[:1]
        if is_sign(sign[0]) and _DIGIT.search(beside):
            return True
    return False


def _money_at(outline: Outline, index: int, taken: set[int]) -> tuple[str, bool] | None:
    """The text of the amount in this run, joined with its sign and cents, and whether it has a sign."""
    text, owner = outline.runs[index]
    has_sign = _has_sign(text)
    if not has_sign and not _BARE_NUMBER.fullmatch(text):
        return (text, False) if text.endswith((",-", ":-")) and len(text) < 20 else None
    following = outline.runs[index + 1].text if index + 1 < len(outline.runs) else ""
    has_cents_apart = bool(
        _CENTS.fullmatch(following.replace(".", "0.", following == ".")) or following in ".,"
    )
    if has_sign and not has_cents_apart:
        return text, True
    whole = _whole_price(outline, owner, index, has_cents_apart)
    if whole is not None:
        if has_cents_apart:
            taken.update(range(index, outline.run_index(whole) + len(outline.runs_in(whole))))
        text = price_text(whole)
        has_sign = _has_sign(text)
    elif has_cents_apart and following.isdigit() and outline.runs[index + 1].owner.tag == "sup":
        taken.add(index + 1)
        text = text.rstrip(".,") + ("," if "." in text[:-1] else ".") + following
    if not has_sign and (sign := _sign_beside(outline, index)):
        return f"{text} {sign}", True
    if has_sign or outline.near_roles(owner, 2) & roles.PRICE:
        return text, has_sign
    return None


def _sign_beside(outline: Outline, index: int) -> str | None:
    """A sign in a run of its own, unless it is closer to the number on its other side."""
    runs = outline.runs
    for near, far in ((index + 1, index + 2), (index - 1, index - 2)):
        if 0 <= near < len(runs) and is_sign(runs[near].text.rstrip(".")):
            rivals = [far] if 0 <= far < len(runs) and _BARE_NUMBER.fullmatch(runs[far].text) else []
            sizes = [
                outline.size(outline.shared_ancestor(runs[near].owner, runs[i].owner))
                for i in (index, *rivals)
            ]
            return runs[near].text if sizes[0] < min(sizes[1:], default=40) else None
    return None


def _whole_price(outline: Outline, owner: _Element, index: int, has_cents_apart: bool) -> _Element | None:
    """The smallest element around a number that also holds its sign and its cents, and no other number."""
    best = None
    for element in (owner, *list(owner.iterancestors())[:2]):
        if outline.size(element) > 10:
            break
        runs, start = outline.runs_in(element), outline.run_index(element)
        numbers = [i for i, run in enumerate(runs, start) if _DIGIT.search(run.text)]
        if numbers[:1] != [index] or len(numbers) > 1 + has_cents_apart:
            break
        if len(numbers) == 1 + has_cents_apart:
            best = element
            if _has_sign(" ".join(run.text for run in runs)):
                break
    return best


def _judge(price: ShownPrice, outline: Outline, buy_button: int | None) -> None:
    near, inherited = outline.near_roles(price.element, 4), outline.roles(price.element)
    before, after = _wording(price, outline)
    is_marked_current = outline.near_roles(price.element, 2) & (roles.CURRENT | roles.FORMER) == roles.CURRENT
    price.is_former = bool(near & roles.FORMER and not is_marked_current) or _is_called_former(before, price)
    price.is_regular = bool(near & roles.REGULAR or phrases.REGULAR_PRICE.search(before))
    price.is_side_amount = bool(
        outline.near_roles(price.element) & roles.SIDE_AMOUNT
        or phrases.SIDE_AMOUNT.search(before)
        or phrases.PER_UNIT_OR_NET.search(before + " " + after[:22])
        or (
            after and after in price.text.lower() and phrases.SIDE_AMOUNT.search(phrases.ASIDE.sub("", after))
        )
        or before.endswith("+")
        or "=" in price.text
        or phrases.BULK.search(price.text.lower())
    )
    distance = price.index - outline.anchor
    price.score = (
        2.5 * bool(near & roles.PRICE)
        + 1.0 * bool(near & roles.CURRENT)
        + 1.5 * price.has_sign
        + 1.0 * bool(phrases.PRICE_LABEL.search(before))
        + (1.0 if len(price.text) <= 18 else -0.5 if len(price.text) <= 35 else -2)
        + 1.0 * (buy_button is not None and -6 <= buy_button - price.index <= 15)
        + 2.0
        - 0.9 * math.log2(1 + abs(distance) / 4)
        - 1.0 * (distance < 0)
        - 5.0 * price.is_side_amount
        - 4.0 * price.is_former
        - 3.5 * bool(inherited & (roles.HIDDEN | roles.POPUP))
        - 3.0 * _is_in_link_away(price.element, inherited, outline)
    )


def _is_called_former(before: str, price: ShownPrice) -> bool:
    is_alone = len(_NUMBER.findall(price.text)) == 1
    return is_alone and bool(phrases.FORMER_PRICE.search(before))


def _is_in_link_away(element: _Element, inherited: int, outline: Outline) -> bool:
    if not inherited & roles.LINK:
        return False
    link = element if element.tag == "a" else next(element.iterancestors("a"), element)
    return outline.leads_away(link.get("href") or "")


def _wording(price: ShownPrice, outline: Outline) -> tuple[str, str]:
    """The words before and after the amount, in its own run or in a label beside it."""
    text = price.text.lower()
    number = _NUMBER.search(text)
    before, after = (text[: number.start()], text[number.end() :]) if number else ("", "")
    if len(before) <= 4:
        before = _label(outline, price, -1) + " " + before
    if len(after) <= 4:
        after += " " + _label(outline, price, 1)
    return before.strip(" $£€"), after.strip()


def _label(outline: Outline, price: ShownPrice, step: int) -> str:
    """The next run in that direction, if it and the amount are about all there is in their element."""
    for index in (price.index + step, price.index + 2 * step):
        if not 0 <= index < len(outline.runs) or index == outline.anchor:
            break
        text, owner = outline.runs[index]
        if len(text) <= 3 and is_sign(text):
            continue
        if len(text) > 45 or _has_sign(text):
            break
        line = outline.shared_ancestor(owner, price.element)
        if outline.size(line) <= (20 if step < 0 else 12) and not outline.holds_title(line):
            return text.lower()
        break
    return ""


def _compare(prices: list[ShownPrice], outline: Outline) -> None:
    """A price that recurs is likelier, and of two side by side the lower is the one to pay."""
    plausible = [price for price in prices if not price.is_side_amount]
    counts = Counter(price.value for price in plausible if not price.is_former)
    for price in plausible:
        price.score += 0.4 * min(3, max(0, counts[price.value] - 1))
    pairs = list(_side_by_side(plausible))
    for low, high in pairs:
        low.score += 1.5 * high.is_former
    for low, high in reversed(pairs):
        is_close = outline.size(outline.shared_ancestor(low.element, high.element)) <= 25
        is_rival = is_close and len(low.text) <= 20 and low.score > high.score - 2.9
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
