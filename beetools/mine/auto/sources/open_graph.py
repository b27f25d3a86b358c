"""Reads the product in a page's OpenGraph and Twitter tags."""

from __future__ import annotations

from beetools.mine.auto.document import Document
from beetools.parse.values.currencies import read_currency
from beetools.shop.claims import Claim, amount, plain
from beetools.shop.offers import condition_in
from beetools.shop.shown.captions import says
from beetools.shop.stock import declared_stock


def open_graph_claims(document: Document) -> list[Claim]:
    tags = document.head.tags
    listed_price, sale_price = (
        amount(_tag(tags, "price:amount", "price") or _twitter_price(tags)),
        amount(_tag(tags, "sale_price:amount")),
    )
    former = amount(_tag(tags, "original_price:amount", "price:standard_amount"))
    values = {
        "price": sale_price or listed_price,
        "regular_price": former or (listed_price if sale_price else None),
        "currency": read_currency(_tag(tags, "price:currency", "sale_price:currency") or ""),
        "condition": condition_in(_tag(tags, "condition")),
        "availability": declared_stock(_tag(tags, "availability")),
        "sku": _tag(tags, "sku"),
        "id": _tag(tags, "retailer_item_id", "retailer_part_no"),
        "gtin": _tag(tags, "gtin", "ean", "upc", "isbn"),
        "mpn": _tag(tags, "mfr_part_no"),
        "brand": _tag(tags, "brand"),
    }
    return [Claim("OpenGraph", values)]


def _twitter_price(tags: dict[str, str]) -> str | None:
    is_price = says("price", tags.get("twitter:label1", "").lower())
    return tags.get("twitter:data1") if is_price else None


def _tag(tags: dict[str, str], *names: str) -> str | None:
    contents = (tags.get(prefix + name) for name in names for prefix in ("product:", "og:", "og:product:"))
    return next(filter(None, map(plain, contents)), None)
