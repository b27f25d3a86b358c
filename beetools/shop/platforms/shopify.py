"""Shopify: themes and analytics put the product in scripts, in cents, and products.json lists all."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from beetools.core import json_text
from beetools.core.records import Record
from beetools.core.urls import origin_of
from beetools.parse.values.js_literal import assigned_value
from beetools.shop.claims import Claim, ProductPage, listed, plain
from beetools.shop.platforms.platform import ListRow, Platform
from beetools.shop.script_data import best_claim, named_objects, with_plain_keys
from beetools.shop.urls.locales import locale_folder

if TYPE_CHECKING:
    from beetools.parse.page import Page


_OWN_KEYS = frozenset({"vendor", "publictitle", "compareatprice", "pricevaries", "pricemin", "option1"})
_OF_A_PRODUCT = ("title", "vendor", "body_html")
_OF_A_VARIANT = ("title", "sku", "price", "compare_at_price", "available")
_CURRENCY_ASKED = re.compile(r"/products\.json\?(?:.*&)?currency=([A-Za-z]{3})(?:&|$)")
_CURRENCY_GIVEN = re.compile(r"\bcart_currency=([A-Z]{3})\b")


def _claims(document: ProductPage) -> list[Claim]:
    objects = named_objects(document)
    # Analytics lists the variants by the product's name and theirs, and nothing above them has a name.
    variants = {plain(data.get("id")): data for data in objects if "publictitle" in data}
    products = [data for data in objects if "handle" in data and _has_own_keys(data)]
    if variants:
        products.append({"variants": _all_variants(document) or list(variants.values())})
    return best_claim(products, document.page.url, unit=100)


def _has_own_keys(data: dict[str, Any]) -> bool:
    """Other shops have a handle too, and their whole numbers are not cents."""
    variants = [
        with_plain_keys(variant) for variant in listed(data.get("variants"))[:1] if isinstance(variant, dict)
    ]
    return any(_OWN_KEYS & each.keys() for each in (data, *variants)) and "variants" in data


def _all_variants(document: ProductPage) -> Any:
    for script in document.tagged("script"):
        if script.get("src") is None and "ShopifyAnalytics.meta" in (text := script.text or "")[:2000]:
            meta = assigned_value(text, "var meta")
            product = meta.get("product") if isinstance(meta, dict) else None
            return product.get("variants") if isinstance(product, dict) else None
    return None


def _list_url(page: Page, headers: Record) -> str | None:
    if "shopify" in str(headers.get("powered-by")).lower() or "Shopify.shop" in page.text:
        return f"{origin_of(page.url)}{locale_folder(page.url)}/products.json?limit=250&page=1"
    return None


def _list_rows(data: Record, list_url: str) -> Iterator[ListRow]:
    if isinstance(data.get("handle"), str):
        variants = [each for each in listed(data.get("variants")) if isinstance(each, dict)]
        terms = sorted(json_text.to_text([*map(each.get, _OF_A_VARIANT)]) for each in variants)
        folder = list_url.partition("/products.json")[0]
        yield ListRow(f"{folder}/products/{data['handle']}", [*map(data.get, _OF_A_PRODUCT), *terms])


def _api_currency(url: str, headers: Mapping[str, str]) -> str | None:
    """Only a cookie tells the currency of products.json."""
    given = "/products.json" in url and _CURRENCY_GIVEN.search(headers.get("set-cookie", ""))
    return given[1] if given else None


def _api_fault(url: str, headers: Mapping[str, str]) -> str | None:
    """Finds prices in another currency than was asked for."""
    asked, given = _CURRENCY_ASKED.search(url), _api_currency(url, headers)
    if asked and given and given != asked[1].upper():
        return f"the shop gives its prices in {given}, not in {asked[1]}; ask for a currency that it has"
    return None


PLATFORM = Platform(
    "Shopify",
    _claims,
    other_pages=r" \.template-(?:collection|list-collections|search|cart) ",
    list_url=_list_url,
    list_rows=_list_rows,
    api_fault=_api_fault,
    api_currency=_api_currency,
)
