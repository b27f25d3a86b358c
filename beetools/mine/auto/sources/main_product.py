"""Picks the page's own product from all that its schema.org markup describes."""

from __future__ import annotations

from beetools.core.urls import resolve
from beetools.mine.auto.document import Document
from beetools.mine.auto.sources.markup import Thing
from beetools.mine.auto.sources.schema import SchemaReader, offers_among
from beetools.shop.claims import Claim
from beetools.shop.shown.roles import OTHERS
from beetools.shop.urls.products import slug_of
from beetools.shop.words import similarity

_SAME_NAME = 0.6


def markup_claims(document: Document) -> list[Claim]:
    claims = [claim for syntax in document.products for claim in _main_product(document, syntax)]
    return claims if any(claim.prices for claim in claims) else claims + _stray_offers(document)


def _main_product(document: Document, syntax: str) -> list[Claim]:
    """Shops may describe their one product twice, and other products beside it."""
    reader = SchemaReader(document.outline, syntax)
    products = [product for product in document.products[syntax] if not _is_aside(document, product)]
    names = [reader.text(product, "name") for product in products]
    fits = [_fit(document, product, name, reader) for product, name in zip(products, names, strict=True)]
    best = max(fits, default=0)
    if best < 0 or (len(set(filter(None, names))) > 1 and best < 0.8):
        return []
    own = [product for product, fit in zip(products, fits, strict=True) if fit >= best - 0.01]
    own = reader.open_to_all(own)
    groups = [product for product in own if "hasvariant" in product]
    if not groups and len({reader.text(product, "sku") for product in own} - {None}) > 1:  # one for each size
        return [reader.claim({**own[0], "hasvariant": own})]
    return [reader.claim(product) for product in own[:3]]


def _stray_offers(document: Document) -> list[Claim]:
    """An offer that a careless template left outside its product, or that has none."""
    for syntax, things in document.things.items():
        reader = SchemaReader(document.outline, syntax)
        offers = [thing for thing in offers_among(things)[:50] if not _is_aside(document, thing)]
        claims = [claim for claim in map(reader.offer_claim, offers) if claim.prices]
        if len({claim.get("price") for claim in claims}) == 1:
            return claims[:1]
    return []


def _is_aside(document: Document, product: Thing) -> bool:
    element = product.get("@element")
    if element is None or document.outline.holds_title(element):
        return False
    return bool(document.outline.roles(element) & OTHERS) or document.outline.in_card(element)


def _fit(document: Document, product: Thing, name: str | None, reader: SchemaReader) -> float:
    """How surely this is the page's own product; below 0 if it is another page's."""
    titles = [document.heading] if document.heading else document.head.titles()
    fit = max((similarity(name or "", title) for title in titles), default=0)
    element = product.get("@element")
    if element is not None and document.outline.holds_title(element):
        return fit + 1
    url = resolve(document.page.base_url, reader.text(product, "url") or "#")
    if url and "url" in product and slug_of(url) != slug_of(document.page.url):
        is_canonical = slug_of(url) == slug_of(document.head.canonical or document.page.url)
        return fit if fit >= _SAME_NAME or is_canonical or not titles else -1
    return fit
