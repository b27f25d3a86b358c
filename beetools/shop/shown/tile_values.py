"""Reads what a tile shows of its product: the name, the price, the picture and the stock."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING

from beetools.core.records import Record
from beetools.parse.text import single_spaced
from beetools.parse.values.currencies import amount_span, country_of, has_amount
from beetools.parse.values.price_markup import is_struck
from beetools.parse.values.prices import read_price
from beetools.shop.shown import roles
from beetools.shop.shown.amounts import money_at
from beetools.shop.shown.captions import says
from beetools.shop.shown.outline import Outline
from beetools.shop.shown.page_currency import currency_on
from beetools.shop.shown.price_kinds import ShownPrice, classify, former_price_in, range_end, reconcile
from beetools.shop.shown.tiles import Tile
from beetools.shop.stock import OUT_OF_STOCK, stated_stock
from beetools.shop.urls.products import url_parts
from beetools.shop.words import words

if TYPE_CHECKING:
    from lxml.etree import _Element

    from beetools.parse.page import Page

TILE_FIELDS = ("url", "name", "price", "regular_price", "currency", "tax", "availability", "images")

_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_NAMED = re.compile(r"(?i)name|title")
_PICTURE = ("data-src", "data-original", "data-lazy-src", "src")
_NO_PHOTO = re.compile(r"^data:|\.svg\b|icon|sprite|badge|[{}]")
_LONGEST_PRICE, _LONGEST_STOCK = 70, 40


class TileReader:
    """Reads the tiles of one page."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._country = country_of(page.url, page.quick_doc.get("lang") or "")
        self._currency_of = functools.cache(self._currency)

    def values(self, tile: Tile) -> Record:
        """The TILE_FIELDS, and what else a product's page may be held against.

        That is `prices`, all the amounts that a buyer may pay, and `highest`, the end of a range, or 0 if it
        has none.
        """
        outline = Outline(tile.box, self._page.url)
        outline.anchor = -1  # it has no title
        name = _name(tile, outline)
        amounts = _amounts(outline, name)
        values: Record = dict.fromkeys(TILE_FIELDS) | {"url": tile.url, "name": name}
        values |= {"availability": _stock(outline, name), "images": self._images(tile)}
        if not (payable := _payable(amounts)):
            return values
        ends = {range_end(each, payable, outline) for each in payable}
        price = min(payable, key=lambda each: (each.value in ends, _rank(each, outline)))
        highest = range_end(price, payable, outline)
        higher = [
            each.value
            for each in amounts
            if price.value < each.value < 20 * price.value and (each.is_former or each.is_regular)
        ]
        return values | {
            "price": price.value,
            "regular_price": higher[0] if higher else None,
            "currency": self._currency_of(re.sub(r"\d+", "1", price.text)),
            "tax": price.caption.tax
            or ("included" if any(each.caption.tax == "excluded" for each in payable) else None),
            "prices": [*dict.fromkeys(each.value for each in payable)],
            "highest": highest,
        }

    def _currency(self, amount: str) -> str | None:
        elements = self._page.quick_doc.iter
        return currency_on(
            amount, self._country, lambda: (each.text or "" for each in elements() if each.tag != "script")
        )

    def _images(self, tile: Tile) -> list[str] | None:
        linked = [image for link in tile.links for image in link.iter("img")]
        sources = (
            next(filter(None, map(image.get, _PICTURE)), "")
            for image in linked or islice(tile.box.iter("img"), 1)
        )
        urls = (self._page.absolute(source) for source in sources if not _NO_PHOTO.search(source))
        return list(dict.fromkeys(filter(None, urls))) or None


def _name(tile: Tile, outline: Outline) -> str | None:
    """The text that the URL or the picture bears out, else that of the likeliest link or heading."""
    labels = [
        single_spaced(label)
        for link in tile.links
        for each in link.iter("a", "img")
        for key in ("title", "alt")
        if (label := each.get(key))
    ]
    texts = list(filter(None, (_longest_text(each, outline) for each in _name_holders(tile, outline))))
    runs = [run.text for run in outline.runs if " " in run.text and not has_amount(run.text)]
    slug = " ".join(url_parts(tile.url).path.split("/")[-3:])
    borne_out = chain(_mostly_in(slug, [*texts, *runs]), _mostly_in(" ".join(labels), texts))
    name = next(chain(borne_out, texts, labels), None) or _longest_text(tile.box, outline)
    if name.endswith(("...", "…")):  # the whole name may be in an attribute
        return next((label for label in labels if label.startswith(name.rstrip(". …"))), name)
    return name or None


def _mostly_in(known: str, texts: list[str]) -> Iterator[str]:
    its_words = set(words(known))
    return (text for text in texts if 2 * len(its_words.intersection(words(text))) > len(set(words(text))))


def _name_holders(tile: Tile, outline: Outline) -> list[_Element]:
    """The elements that may hold the name, the likeliest first."""
    headings = list(tile.box.iter(*_HEADINGS))
    named = [
        each
        for each in outline.elements[1:]
        if _NAMED.search(each.get("class") or "") and not outline.own_roles(each) & roles.BRAND
    ]
    marked = {*headings, *named}
    links = [link for link in tile.links if not outline.own_roles(link) & (roles.BUTTON | roles.BUY)]
    marked_links = [link for link in links if not marked.isdisjoint((link, *islice(link.iterancestors(), 2)))]
    return [*marked_links, *headings, *named, *sorted(links, key=lambda link: -len(outline.text(link)))]


def _longest_text(element: _Element, outline: Outline) -> str:
    """All its text if it holds only a name, else the longest text of one element that is no price."""
    runs = outline.runs_in(element)
    kept = [
        run
        for run in runs
        if not (outline.near_roles(run.owner, 2) & (roles.PRICE | roles.BUY) or _is_only_a_price(run.text))
    ]
    is_whole = len(kept) == len(runs) and next(element.iterdescendants("div", "p", "img"), None) is None
    parts = groupby(kept, lambda run: is_whole or run.owner)
    return max((" ".join(run.text for run in part) for _, part in parts), key=len, default="")


def _is_only_a_price(text: str) -> bool:
    """As "$12" and "From $12" are, and "Gift card $12" is not."""
    if not (span := amount_span(text)):
        return False
    caption = text[: span[0]].strip().lower()
    is_caption = (
        len(caption.split()) <= 2
        and not text[span[1] :].strip()
        and any(says(kind, caption) for kind in ("from", "price", "former"))
    )
    return is_caption or len(re.findall(r"[^\W\d]", text)) <= 3


def _amounts(outline: Outline, name: str | None) -> list[ShownPrice]:
    amounts: list[ShownPrice] = []
    taken: set[int] = set()
    for index, (text, owner) in enumerate(outline.runs):
        if len(text) > _LONGEST_PRICE or index in taken or text == name or not any(map(str.isdigit, text)):
            continue
        if (found := money_at(outline, index, taken)) and (value := read_price(found[0])) and value > 0:
            price = ShownPrice(value, found[0], index, owner, found[1])
            amounts += filter(None, (former_price_in(price), price))
    for price in amounts:
        classify(price, outline)
        if name and name.lower() in (
            price.caption.before,
            price.caption.after,
        ):  # "Gift card" is no caption here
            price.is_fee = price.is_saving = price.is_for_something_else = False
    reconcile(amounts, outline)
    return amounts


def _payable(amounts: list[ShownPrice]) -> list[ShownPrice]:
    """The amounts that may be the price.

    One in a sentence, or without a sign, counts only if no other does.
    """
    payable = [each for each in amounts if each.is_payable]
    if len(amounts) == 1 and not is_struck(amounts[0].element) and not amounts[0].caption.before:
        # A class may only allow for a former price.
        payable = [each for each in amounts if not each.is_side_amount]
    plain = [each for each in payable if each.has_sign and len(each.text) - _length_of_amount(each) < 25]
    return plain or [each for each in payable if not each.has_sign]


def _length_of_amount(price: ShownPrice) -> int:
    start, end = amount_span(price.text) or (0, 0)
    return end - start


def _rank(price: ShownPrice, outline: Outline) -> tuple[object, ...]:
    """Lowest for what anybody pays. Of two that nothing tells apart, a style sheet strikes out the higher."""
    near = outline.near_roles(price.element)
    is_current = near & roles.CURRENT or price.caption.leads_with("promotion")
    return (
        bool(price.restriction),
        price.caption.tax == "excluded",
        price.is_for_something_else and not near & roles.PRICE,
        price.caption.tax != "included",
        price.caption.leads_with("from"),  # beside a plain price it is for those who buy more
        not is_current,
        price.is_regular,
        price.value,
    )


def _stock(outline: Outline, name: str | None) -> str | None:
    texts = (
        run.text.lower()
        for run in outline.runs
        if len(run.text) <= _LONGEST_STOCK
        and run.text != name
        and not outline.roles(run.owner) & (roles.HIDDEN | roles.CHOICE)
    )
    stated = set(filter(None, map(stated_stock, texts)))
    if not stated and outline.own_roles(outline.root) & roles.SOLD_OUT:
        return OUT_OF_STOCK
    return stated.pop() if len(stated) == 1 else None
