"""Whether the product can be bought."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from beetools.mine.auto import phrases
from beetools.mine.auto.claims import IN_STOCK, OUT_OF_STOCK, Claim, Found, claimed
from beetools.mine.auto.outline import Outline, Run
from beetools.mine.auto.roles import (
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

if TYPE_CHECKING:
    from lxml.etree import _Element

_DECLARED = {
    **dict.fromkeys(["instock", "limitedavailability", "onlineonly", "instoreonly", "preorder"], IN_STOCK),
    **dict.fromkeys(["presale", "backorder", "madetoorder", "availablefororder", "true", "yes"], IN_STOCK),
    **dict.fromkeys(["outofstock", "soldout", "discontinued", "reserved", "oos", "no"], OUT_OF_STOCK),
}
_NOT_THE_PRODUCTS = ELSEWHERE | HIDDEN | POPUP
_BEFORE, _AFTER = 150, 220  # runs around the title
_NEAR = 45
_ORDER_URL = re.compile(r"(?i)cart|basket|bag\b|buy|add|order|checkout|korb|panier")


def declared_stock(value: str | None) -> str | None:
    """From a schema.org or OpenGraph value, or the words that shops write instead."""
    if not value:
        return None
    return _DECLARED.get(re.sub(r".*[/:#]|[\W_]", "", value[:80].lower())) or _stated_stock(
        value[:200].lower()
    )


def _stated_stock(text: str) -> str | None:
    if phrases.OUT_OF_STOCK.search(text):
        return OUT_OF_STOCK
    return IN_STOCK if phrases.IN_STOCK.search(text) else None


@dataclass
class ShownStock:
    statement: str | None = None
    is_marked: bool = False  # the statement is on a button, or in an element named for stock
    is_sole_status: bool = False  # it fills the place for the stock status, and no other contradicts it
    button: int | None = None  # the index of the run at the product's own buy button
    can_buy: bool = False
    mentions_sold_out: bool = False  # if only in a hidden message, which a script may reveal
    same_buttons: int = 0  # how many buy buttons have that one's words


def shown_stock(outline: Outline) -> ShownStock:
    shown = ShownStock()
    statements = []
    buttons = _wordless_buttons(outline)
    for index, run in outline.around_title(_BEFORE, _AFTER):
        if len(run.text) > 90:
            continue
        text = run.text.lower()
        if len(text) < 40 and phrases.BUY.match(text):
            if _is_control(outline, run.owner):
                buttons.append((index, run.owner))
        elif (stock := _stated_stock(text)) and _is_about_the_product(outline, run):
            shown.mentions_sold_out |= stock == OUT_OF_STOCK
            if weight := _weight(outline, index):
                statements.append((weight, -abs(index - outline.anchor), stock, index))
    own = {i: e for i, e in buttons if not outline.roles(e) & _NOT_THE_PRODUCTS and not outline.in_card(e)}
    if own:
        shown.button = min(own, key=lambda index: abs(index - outline.anchor))
        shown.can_buy = any(not outline.near_roles(element) & DISABLED for element in own.values())
        texts = [outline.text(element) for element in own.values()]
        shown.same_buttons = texts.count(outline.text(own[shown.button]))
    if statements:
        weight, _, shown.statement, index = max(statements)
        is_status = (
            outline.near_roles(outline.runs[index].owner) & (STOCK | SOLD_OUT | BUTTON | LINK) == STOCK
        )
        shown.is_sole_status = is_status and len({stock for _, _, stock, _ in statements}) == 1
        shown.is_marked = weight > 1
    return shown


def _is_control(outline: Outline, element: _Element) -> bool:
    """A plain link to another page only recommends buying."""
    if outline.near_roles(element) & (BUTTON | BUY):
        return True
    link = element if element.tag == "a" else next(element.iterancestors("a"), None)
    href = "" if link is None else link.get("href") or ""
    return link is not None and (not outline.leads_away(href) or bool(_ORDER_URL.search(href)))


def _wordless_buttons(outline: Outline) -> list[tuple[int, _Element]]:
    """Buttons whose words are in an attribute, or in a language that only their class gives away."""
    buttons = []
    for element in outline.root.iter("input", "button"):
        if element.tag == "input" and element.get("type") not in ("submit", "button", "image"):
            continue
        index = outline.run_index(element)
        if not -_BEFORE <= index - outline.anchor <= _AFTER:
            continue
        label = element.get("value") or element.get("alt") or element.get("aria-label") or ""
        is_buy = phrases.BUY.match(label.lower()) or outline.own_roles(element) & BUY
        if is_buy and not phrases.OUT_OF_STOCK.search(outline.text(element).lower() or label.lower()):
            buttons.append((index, element))
    return buttons


def _is_about_the_product(outline: Outline, run: Run) -> bool:
    if outline.roles(run.owner) & (ELSEWHERE | CHOICE) or phrases.NOT_ABOUT_STOCK.search(run.text.lower()):
        return False
    return run.owner.tag != "label" and not outline.in_card(run.owner)


def _weight(outline: Outline, index: int) -> int:
    """2 for a message that is marked as one about stock, 1 for one near the title, else 0."""
    text, owner = outline.runs[index]
    if outline.roles(owner) & (HIDDEN | POPUP):
        return 0
    if outline.near_roles(owner) & (STOCK | SOLD_OUT | BUTTON | BUY):
        return 2
    return int(-_NEAR <= index - outline.anchor <= _NEAR and len(text) <= 60)


def availability(claims: list[Claim], shown: ShownStock, has_price: bool) -> Found | None:
    """Themes keep both messages in the page and templates hard-code InStock, so no one sign is enough."""
    declared = claimed(claims, "availability")
    if shown.statement == OUT_OF_STOCK and not shown.can_buy and (shown.is_marked or not declared):
        return OUT_OF_STOCK, "the page's stock message"
    if shown.statement == IN_STOCK and shown.is_marked and shown.can_buy:
        return IN_STOCK, "the page's stock message"
    if declared and declared[0] == OUT_OF_STOCK and shown.can_buy and not shown.mentions_sold_out:
        return IN_STOCK, f"the buy button, though {declared[1]} has OutOfStock"  # as for one size of several
    if declared:
        return declared
    if shown.statement and (shown.statement == IN_STOCK or not shown.can_buy or shown.is_sole_status):
        return shown.statement, "the page's stock message"
    if shown.can_buy:
        return IN_STOCK, "the buy button"
    return (IN_STOCK, "assumed: it has a price, and nothing says that it is sold out") if has_price else None
