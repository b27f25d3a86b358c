"""Tells what an amount on the page is: the price, a former one, a saving, a fee, or a price for a few."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from beetools.parse.values.currencies import amount_span, has_amount, is_sign
from beetools.parse.values.prices import read_price
from beetools.shop.shown import roles
from beetools.shop.shown.captions import (
    END_OF_RANGE,
    NUMBER,
    PERCENTAGE,
    Caption,
    is_badge,
    says,
    words_around,
)
from beetools.shop.shown.headings import OTHER_PRODUCTS
from beetools.shop.shown.outline import Outline

if TYPE_CHECKING:
    from lxml.etree import _Element

_NO_CAPTION = Caption()
_RANGE = re.compile(r"\d[^\d(]{0,6}?(?:[-–—~～]| to | bis )[^\d(]{0,6}(\d[\d.,' ]*+)(?! ?%)")
_SUM = re.compile(r"(?i)=|\d ?[x×] ?(?:de )?(?:r?\$|[£€])? ?\d+[.,]\d\d")  # as of instalments
_QUANTITY = re.compile(r"(\D{0,12}?)(\d+)(?: ?[-–] ?\d+)?\D{0,14}")
_PERCENT_AND_WORDS = re.compile(r"[^\d%]{0,14}(?:\d+(?:[.,]\d+)? ?%|% ?\d+).*")


@dataclass
class ShownPrice:
    """An amount of money that the page shows near its title."""

    value: float
    text: str
    index: int  # of its run
    element: _Element
    has_sign: bool
    caption: Caption = _NO_CAPTION
    score: float = 0
    is_former: bool = False
    is_regular: bool = False  # the former price only where a lower one stands beside it
    is_saving: bool = False
    is_fee: bool = False  # delivery, an instalment, a price per kilo or for another item
    restriction: str | None = None  # it is only for "members", for "several", or "used" or "refurbished"
    is_hidden: bool = False
    is_in_title: bool = False
    is_for_something_else: bool = False  # perhaps: the words before it do not call it a price

    @property
    def is_side_amount(self) -> bool:
        return self.is_saving or self.is_fee

    @property
    def is_payable(self) -> bool:
        return not (self.is_side_amount or self.is_former or self.is_hidden)


def classify(price: ShownPrice, outline: Outline) -> None:
    """Gives an amount the role that its own caption and classes tell."""
    near, nearer = outline.near_roles(price.element, 4), outline.near_roles(price.element)
    caption = price.caption = _caption(price, outline)
    is_marked_current = outline.near_roles(price.element, 2) & (roles.CURRENT | roles.FORMER) == roles.CURRENT
    is_alone = len(NUMBER.findall(END_OF_RANGE.sub("", PERCENTAGE.sub("", price.text)))) == 1
    price.is_former = bool(near & roles.FORMER and not is_marked_current) or (
        is_alone and caption.leads_with("former")
    )
    price.is_regular = bool(near & roles.REGULAR) or caption.leads_with("regular")
    price.is_hidden = bool(outline.roles(price.element) & (roles.HIDDEN | roles.POPUP))
    price.is_for_something_else = len(caption.before) > 6 and not (
        any(map(caption.leads_with, ("price", "bargain", "from"))) or caption.tax
    )
    price.restriction = "several" if caption.is_for_several else caption.restriction
    if nearer & (roles.RESTRICTED | roles.REGULAR) == roles.RESTRICTED and not caption.is_open_to_all:
        price.restriction = price.restriction or "some"
    price.is_saving = caption.is_saving
    price.is_fee = bool(
        nearer & roles.SIDE_AMOUNT
        or caption.is_fee
        # Other sellers'.
        or (price.restriction and caption.leads_with("from") and not caption.leads_with("new"))
        or (price.is_for_something_else and OTHER_PRODUCTS.search(caption.before))
        or _SUM.search(price.text)
        or _is_tickable(price.element)
    )


def _is_tickable(element: _Element) -> bool:
    label = element if element.tag == "label" else next(element.iterancestors("label"), None)
    return label is not None and any(field.get("type") == "checkbox" for field in label.iter("input"))


def _caption(price: ShownPrice, outline: Outline) -> Caption:
    before, after = words_around(price.text, price.value)
    if len(before) <= 4:
        before = _label(outline, price, -1) + " " + before
    label = _label(outline, price, 1) if len(after) <= 4 else ""
    after = f"{after} {label}".strip(" $£€")
    if _PERCENT_AND_WORDS.fullmatch(after) and not after.startswith("off") and says("saving", after):
        after = ""  # "20% off" says nothing against the amount
    return Caption(before.strip(" $£€"), after, outline.language, bool(label))


def former_price_in(price: ShownPrice) -> ShownPrice | None:
    """The first amount of a text such as "Was $15, now $12"."""
    start, end = amount_span(price.text) or (0, 0)
    value = read_price(price.text[start:end]) if start else None
    if value and value > price.value and says("former", price.text[:start].lower()):
        return replace(price, value=value, text=price.text[:end])
    return None


def _label(outline: Outline, price: ShownPrice, step: int) -> str:
    """The next run in that direction, if it and the amount are about all there is in their element."""
    for index in (price.index + step, price.index + 2 * step):
        if not 0 <= index < len(outline.runs) or index == outline.anchor:
            break
        text, owner = outline.runs[index]
        if len(text) <= 3 and is_sign(text):
            continue
        if len(text) > 45 or has_amount(text) or (step < 0 and is_badge(text.lower())):
            break
        line = outline.shared_ancestor(owner, price.element)
        is_line = outline.size(line) <= (20 if step < 0 else 12) and not outline.holds_title(line)
        if is_line and not _labels_another(outline, index, step, line):
            return text.lower()
        break
    return ""


def _labels_another(outline: Outline, index: int, step: int, line: _Element) -> bool:
    """Whether the amount on the label's other side is closer to it, or follows it in the same line."""
    if not 0 <= index + step < len(outline.runs) or not outline.has_money(
        [other := outline.runs[index + step]]
    ):
        return False
    size = outline.size(outline.shared_ancestor(outline.runs[index].owner, other.owner))
    return size < outline.size(line) or (step > 0 and size == outline.size(line))


def reconcile(prices: list[ShownPrice], outline: Outline) -> None:
    """Corrects each amount's role by the amounts beside it, in any language."""
    seen = [price for price in prices if not price.is_hidden]
    _mark_tiers(seen, outline)
    for price in seen:
        if price.restriction:
            _yield_to_the_open_price(price, seen)
    for first, second in pairwise(prices):
        if first.value == second.value and _is_repeated(first, second, outline):
            second.is_fee |= first.is_fee
            second.restriction = second.restriction or first.restriction
        low, high = sorted((first, second), key=lambda price: price.value)
        if second.index - first.index <= 4 and _is_discount(low, high, outline):
            high.is_former, high.is_saving, low.is_saving = True, False, False
    for first, second, third in zip(prices, prices[1:], prices[2:], strict=False):
        is_difference = abs(abs(first.value - second.value) - third.value) < 0.011
        if is_difference and third.index - first.index <= 10:
            third.is_saving |= not (first.is_side_amount or second.is_side_amount)


def _mark_tiers(prices: list[ShownPrice], outline: Outline) -> None:
    """Finds prices by quantity: the quantities rise, and the prices fall.

    Only the first may be for one item.
    """
    counted = [
        (price, found) for price in prices if (found := _QUANTITY.fullmatch(_heading_of(price, outline)))
    ]
    for at, (price, count) in enumerate(counted):
        # A row may have the price both with tax and without.
        for other, other_count in counted[at + 1 : at + 3]:
            is_row = other.index - price.index <= 8 and other.element.tag == price.element.tag
            if is_row and int(other_count[2]) > int(count[2]) and price.value / 2 < other.value < price.value:
                other.restriction, other.is_fee, other.is_for_something_else = "several", True, False
                if not (price.restriction == "several" and price.is_fee):
                    is_single = count[2] in ("0", "1") or says("up_to", count[1].lower())
                    price.restriction, price.is_fee = None if is_single else "several", False
                    price.is_for_something_else = False


def _heading_of(price: ShownPrice, outline: Outline) -> str:
    """The text that begins the amount's row, or else the one above its column."""
    row = next((each for each in islice(price.element.iterancestors(), 4) if each.tag in ("tr", "li")), None)
    if row not in outline.position or row is None or row is outline.root or outline.holds_title(row):
        return price.caption.before
    cells = list(row)
    if (
        len(cells) > 1
        and not outline.has_money(outline.runs_in(cells[0]))
        and NUMBER.search(first := outline.text(cells[0]))
    ):
        return first
    table = next(row.iterancestors("table"), None) if row.tag == "tr" else None
    column = sum(outline.position[cell] <= outline.position[price.element] for cell in cells) - 1
    heads = [] if table is None or table not in outline.position else list(next(table.iter("tr")))
    return outline.text(heads[column]) if 0 <= column < len(heads) else price.caption.before


def _is_repeated(first: ShownPrice, second: ShownPrice, outline: Outline) -> bool:
    """Shops write a price once for the eye and once for screen readers."""
    between = outline.runs[first.index + 1 : second.index]
    return len(between) <= 1 and all(is_sign(run.text) for run in between) and len(second.text) <= 15


def _yield_to_the_open_price(restricted: ShownPrice, prices: list[ShownPrice]) -> None:
    """A shop of used goods has no other price, so a restricted one gives way only to one beside it."""
    rivals = [
        price
        for price in prices
        if (abs(price.index - restricted.index) <= 15 or restricted.restriction == "several")
        and restricted.value <= price.value < restricted.value * 5
        and not (price.restriction or price.is_side_amount)
    ]
    if not all(price.is_former for price in rivals):
        restricted.is_fee = True
    elif rivals and restricted.restriction == "members":  # what is struck out for members, all others pay
        restricted.is_fee, min(rivals, key=lambda price: price.value).is_former = True, False


def _is_discount(low: ShownPrice, high: ShownPrice, outline: Outline) -> bool:
    """Whether a percentage beside the two amounts is their difference."""
    if low.is_fee or high.is_fee or low.is_former or low.caption.tax == "excluded" or low.value == high.value:
        return False
    first, last = sorted((low.index, high.index))
    text = " | ".join(run.text[:70] for run in outline.runs[max(0, first - 2) : last + 4]).lower()
    share = 100 * (1 - low.value / high.value)
    percentages = (float((one or other).replace(",", ".")) for one, other in PERCENTAGE.findall(text))
    is_half = abs(share - 50) < 1 and low.is_saving  # then the saving equals the price
    return any(abs(share - percentage) < 1 for percentage in percentages) and not is_half


def range_end(price: ShownPrice, others: list[ShownPrice], outline: Outline) -> float | None:
    """The upper end of the range that this price begins.

    It is 0 after "from", and None for a single price.
    """
    if (found := _RANGE.search(price.text)) and (end := read_price(found[1]) or 0) > price.value:
        return end
    for other in others:
        between = " ".join(run.text for run in outline.runs[price.index : other.index + 1])
        is_next = 0 < other.index - price.index <= 6 and other.value > price.value and other.is_payable
        if is_next and (_RANGE.search(between) or other.caption.leads_with("up_to")):
            return other.value
    return 0 if price.caption.leads_with("from") else None
