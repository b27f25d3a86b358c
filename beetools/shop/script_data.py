"""The product in the data that scripts hold: an app's state, a shop platform's JSON, an analytics layer.

No variable is known by name. The product is the object that has the page's own name or slug.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from beetools.parse.values.currencies import read_currency
from beetools.parse.values.js_literal import literal_at
from beetools.shop.claims import Claim, OfferValues, ProductPage, amount, claim_with_offers, listed, plain
from beetools.shop.stock import IN_STOCK, OUT_OF_STOCK, declared_stock
from beetools.shop.urls.products import slug_of

if TYPE_CHECKING:
    from lxml.etree import _Element

_KEY_BEFORE = re.compile(r"""(?i)(?:name|title|handle|slug|url_?key)(\\?)["']?\s*:\s*\[?\\?["']$""")
_JSON = json.JSONDecoder(parse_constant=lambda _: None)
_REACH = 20_000  # characters before the name in which its object may begin
_LONGEST_LITERAL = 6000  # for objects that are not JSON, which are slow to read
_MOST_OBJECTS = 8

# Keys in lower case without underscores, the most telling first.
_NAME = ("name", "title", "productname", "itemname", "displayname", "producttitle")
_REDUCED = ("saleprice", "finalprice", "currentprice", "specialprice", "sellingprice", "displayprice")
_PRICE = (
    *_REDUCED,
    "pricewithtax",
    "priceamount",
    "price",
    "productprice",
    "prices",
    "pricerange",
    "unitprice",
)
_FORMER = (
    "compareatprice",
    "regularprice",
    "displayregularprice",
    "listprice",
    "originalprice",
    "oldprice",
    "wasprice",
)
_SKU = ("sku", "productsku", "skucode", "productcode", "itemnumber", "articlenumber", "reference")
_STOCK = (
    "available",
    "availableforsale",
    "instock",
    "isinstock",
    "isavailable",
    "availability",
    "stockstatus",
    "stocklevelstatus",
)


def script_claims(document: ProductPage) -> list[Claim]:
    return best_claim(named_objects(document), document.page.url)


def named_objects(document: ProductPage) -> list[dict[str, Any]]:
    """The objects in the page's scripts that have the product's name or slug, with plain keys."""

    def find() -> list[dict[str, Any]]:
        names = [*document.names, slug_of(document.page.url)]
        wanted = {name.casefold() for name in names if len(name) >= 3}
        objects = filter(None, islice(_objects(document.tagged("script"), _needles(names)), _MOST_OBJECTS))
        return [data for data in map(with_plain_keys, objects) if _is_named(data, wanted)]

    return document.page.remember(named_objects, find)


def best_claim(objects: list[dict[str, Any]], url: str, unit: int = 1) -> list[Claim]:
    """`unit` is 100 where whole numbers are cents."""
    claims = [_claim(data, url, unit) for data in objects]
    best = max(claims, key=lambda claim: (bool(claim.prices), len(claim.values)), default=None)
    return [best] if best and (best.prices or best.get("sku")) else []


def _needles(names: list[str]) -> list[str]:
    """The start of each name, up to the first character that might be escaped."""
    needles = []
    for name in filter(None, names):
        start = re.split(r"""["'&/<>\\]""", name)[0][:30]
        needles += [start, json.dumps(start)[1:-1]]
    return [needle for needle in dict.fromkeys(needles) if len(needle) >= 3]


def _objects(scripts: list[_Element], needles: list[str]) -> Iterator[dict[str, Any] | None]:
    for script in scripts:
        if "ld+json" in (script.get("type") or "") or not (text := script.text):
            continue
        for needle in needles:
            at = -1
            for _ in range(20):
                if (at := text.find(needle, at + 1)) < 0:
                    break
                if key := _KEY_BEFORE.search(text, max(0, at - 16), at):
                    yield _object_around(text, at, is_quoted=bool(key[1]))


def _object_around(text: str, at: int, is_quoted: bool) -> dict[str, Any] | None:
    """`is_quoted` is for JSON inside a JavaScript string."""
    start, depth = at, 1
    while depth:
        opening = text.rfind("{", max(0, at - _REACH), start)
        if opening < 0:
            return None
        start, depth = opening, depth - 1 + text.count("}", opening, start)
    if is_quoted:
        parts = text[start : at + _REACH].split("\\\\")
        text, start = "\\".join(part.replace('\\"', '"') for part in parts), 0
    try:
        value = _JSON.raw_decode(text[start : start + 11 * _REACH])[0]
    except (ValueError, RecursionError):
        value = literal_at(text[start : start + _LONGEST_LITERAL], 0)[0]
    return value if isinstance(value, dict) else None


def with_plain_keys(data: dict[str, Any]) -> dict[str, Any]:
    return {key.lower().replace("_", ""): value for key, value in data.items()}


def _text(data: dict[str, Any], *keys: str) -> str | None:
    return next(filter(None, (plain(data[key]) for key in keys if key in data)), None)


def _is_named(data: dict[str, Any], wanted: set[str]) -> bool:
    names = [(_text(data, key) or "").casefold() for key in (*_NAME, "handle", "slug", "urlkey")]
    if option := _text(data, "publictitle"):  # a variant of Shopify's: "Tin mug - Red"
        names = [name.removesuffix(f" - {option.casefold()}") for name in names]
    return not wanted.isdisjoint(names)


def _price(data: dict[str, Any], keys: tuple[str, ...], unit: int) -> float | None:
    for key in keys:
        if price := amount(data.get(key)):
            return price / unit if isinstance(data[key], int) else price
    return None


def _stock(data: dict[str, Any]) -> str | None:
    if isinstance(data.get("stock"), dict):
        data = with_plain_keys(data["stock"]) | data
    value = next((data[key] for key in _STOCK if isinstance(data.get(key), bool | str)), None)
    if isinstance(value, bool):
        return IN_STOCK if value else OUT_OF_STOCK
    return declared_stock(value)


def variant_of(data: dict[str, Any], unit: int) -> OfferValues:
    options = data.get("attributes")
    chosen = " / ".join(filter(None, map(plain, options.values()))) if isinstance(options, dict) else ""
    return {
        "name": _text(data, "publictitle", "title", "name") or chosen or None,
        "sku": _text(data, *_SKU),
        "gtin": _text(data, "gtin", "ean", "barcode", "upc"),
        "id": _text(data, "variationid", "id"),
        "price": _price(data, _PRICE, unit),
        "regular_price": _price(data, _FORMER, unit),
        "availability": _stock(data),
    }


def _claim(data: dict[str, Any], url: str, unit: int) -> Claim:
    variants = [
        variant_of(with_plain_keys(v), unit) for v in listed(data.get("variants")) if isinstance(v, dict)
    ]
    own = variant_of(data, unit)
    own_id = _text(data, "productid", "itemid", "id")
    price_data = with_plain_keys(data["price"]) if isinstance(data.get("price"), dict) else {}
    values = {
        "name": _text(data, *_NAME),
        **{key: own[key] for key in ("price", "regular_price", "availability", "sku", "gtin")},
        "currency": read_currency(
            _text(data | price_data, "currency", "currencycode", "pricecurrency") or ""
        ),
        "id": own_id if own_id in re.split(r"[\W_]", url) else None,  # otherwise only the database knows it
        "mpn": _text(data, "mpn"),
        "brand": _text(data, "brand", "brandname", "itembrand", "vendor", "manufacturer"),
        "description": _text(data, "description"),
        "images": [image for image in listed(data.get("images")) if isinstance(image, str)],
    }
    return claim_with_offers("script data", values, variants, url)
