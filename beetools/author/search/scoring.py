"""Scores a location by how likely it is to hold the same field on every page."""

from __future__ import annotations

import re
from itertools import islice

from lxml.etree import _Element

from beetools.author.search.context import FieldContext
from beetools.author.search.locations import Location, LocationKind
from beetools.author.search.targets import FORMER_WORDS, Target, is_number, words_in
from beetools.mine.auto.document import Document
from beetools.mine.drafts import findings_on
from beetools.parse.values.currencies import has_amount
from beetools.rules.model import Reading
from beetools.shop.shown import roles

_BY_KIND = {
    LocationKind.TEXT: 0,
    LocationKind.OWN_TEXT: 1.5,
    LocationKind.ATTRIBUTE: 2,
    LocationKind.DATA: 3,
    LocationKind.ADDRESS: 2.5,
    LocationKind.CODE: 4,
}
_BY_ROLE = {
    roles.FRAME: 3,
    roles.OTHERS: 4,
    roles.REVIEWS: 1.5,
    roles.CRUMBS: 1,
    roles.POPUP: 2,
    roles.CHOICE: 2,
}
_SALE_WORDS = {"sale", "special", "discounted", "reduced", "promo"}  # other products lack these
_ANOTHER_PRODUCT_S = 12.0  # beyond the reach of any reading of the product's own
_ORDER_QUANTITY = 6.0


def cost_of(location: Location, target: Target, context: FieldContext) -> float:
    element, names = location.element, _names_around(location)
    cost = _cost_of_kind(location, target) - 0.4 * (words_in(target.name) <= names)
    if not names & target.words:
        is_shown = location.kind in (LocationKind.TEXT, LocationKind.OWN_TEXT)
        is_common = is_number(target.first) or len(str(target.first)) < 5
        is_no_price = (
            target.style.type == "price"
            and not re.search(r"\d[.,]\d\d", location.text)
            and not has_amount(location.text)
        )
        cost += (
            0.8 + 3.2 * (is_common and not is_shown) + 6.5 * (is_no_price and not location.text.isdecimal())
        )
    if target.is_current_price:
        is_on_sale = names & _SALE_WORDS or (element is not None and element.xpath("ancestor-or-self::ins"))
        cost += 2.5 * bool(is_on_sale and not words_in(target.name) & _SALE_WORDS)
        cost += 2 * bool(names & {*FORMER_WORDS, "min", "max", "low", "high", "total", "excl"})
        cost += 5 * (element is not None and _is_struck(element))
    elif words_in(target.name) & FORMER_WORDS:
        cost += 2 * (not is_former(location))
    around = 0 if element is None or element.tag == "script" else _roles_around(element, context.row_element)
    cost += sum(more for role, more in _BY_ROLE.items() if around & role)
    cost += _ANOTHER_PRODUCT_S * is_in_a_card(element, context)
    return cost + _ORDER_QUANTITY * _is_order_quantity(location, target)


def is_in_a_card(element: _Element | None, context: FieldContext) -> bool:
    """Is it in the card of a recommended product, which may share the price or stock by chance?"""
    if element is None or context.node is not None:
        return False
    page = context.page
    if findings_on(page).fields is None:
        return False
    outline = page.remember("outline", lambda: Document(page, page.doc).outline)
    return element in outline.position and outline.in_card(element)


def _is_order_quantity(location: Location, target: Target) -> bool:
    """Is it the quantity to order, which starts at 1 whatever the stock?"""
    tag = None if location.element is None else location.element.tag
    return target.first == 1 and tag in ("input", "select", "option")


def _cost_of_kind(location: Location, target: Target) -> float:
    element, source = location.element, location.source
    if source.attr in ("content", "href", "src", "datetime"):
        return 0.8 if source.attr == "content" or target.style.type == "url" else 1.5
    if location.kind is LocationKind.DATA and not (source.js or source.attr):
        return 0.0 if element is None else 0.7 if "ld+json" in element.get("type", "") else 2.5
    return _BY_KIND[location.kind]


def is_former(location: Location) -> bool:
    """Whether it has a price that no longer holds."""
    return bool(_names_around(location) & FORMER_WORDS) or (
        location.element is not None and _is_struck(location.element)
    )


def _names_around(location: Location) -> set[str]:
    if location.kind is LocationKind.DATA:
        return words_in(" ".join([key for key in location.path if isinstance(key, str)][-2:]))
    if (element := location.element) is None or location.kind is LocationKind.CODE:
        return set()
    names = [str(element.tag) if element.tag in ("h1", "img") else "", location.source.attr or ""]
    is_general = location.source.attr in (None, "content", "value", "href", "src", "title")
    for node in [element, *islice(element.iterancestors(), 1)] if is_general else ():
        names += [node.get(name, "") for name in ("class", "id", "itemprop", "property", "name")]
    label = location.after if location.kind is LocationKind.OWN_TEXT else element.getprevious()
    if label is not None and location.kind is not LocationKind.ATTRIBUTE and isinstance(label.tag, str):
        names += [(label.text or "")[:30] * (len(label) == 0), location.text[:20]]
    return words_in(" ".join(names))


def _roles_around(element: _Element, row: _Element | None, levels: int = 50) -> int:
    around = 0
    for node in [element, *islice(element.iterancestors(), levels - 1)]:
        if node is row or node.tag in ("body", "html"):
            break
        around |= roles.own_roles(node)
    return around


def _is_struck(element: _Element) -> bool:
    return bool(_roles_around(element, None, 3) & roles.FORMER)


def reads_struck(context: FieldContext, reading: Reading) -> bool:
    return any(_is_struck(element) for element, _ in islice(context.hits(reading), 1))
