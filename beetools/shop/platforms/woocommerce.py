"""WooCommerce: the variants are JSON in the buy form, and the Store API lists all products."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from beetools.core.records import Record
from beetools.parse.values.js_literal import lenient_json
from beetools.shop.claims import Claim, OfferValues, ProductPage, claim_with_offers, listed
from beetools.shop.platforms.platform import ListRow, Platform
from beetools.shop.script_data import variant_of, with_plain_keys

if TYPE_CHECKING:
    from beetools.parse.page import Page

_API_LINK = re.compile(r"""<([^<>]+)>;\s*rel="https://api\.w\.org/"|api\.w\.org/["'] href=["']([^"']+)""")
_API_URL = re.compile(r"([^?]*)/wp-json(/[^?]*)\??(.*)")
_OF_A_PRODUCT = ("name", "sku", "prices", "is_in_stock", "is_on_backorder", "is_purchasable", "variations")


def _claims(document: ProductPage) -> list[Claim]:
    forms = document.tagged("form")
    text = next(filter(None, (form.get("data-product_variations") for form in forms)), "")
    rows = [
        with_plain_keys(data)
        for data in listed(lenient_json(text) if text else None)
        if isinstance(data, dict)
    ]
    if not rows:
        return []
    return [claim_with_offers("WooCommerce's form", {}, [_offer(row) for row in rows], document.page.url)]


def _is_its_page(document: ProductPage) -> bool:
    body = document.page.quick_doc.find("body")
    return body is not None and "woocommerce" in (body.get("class") or "").split()


def _offer(row: dict[str, Any]) -> OfferValues:
    chosen = row.get("attributes")
    pairs = {key: value for key, value in chosen.items() if value} if isinstance(chosen, dict) else {}
    return variant_of(row, 1) | {"url": f"?{urlencode(pairs)}"}


def _list_url(page: Page, headers: Record) -> str | None:
    api = "woocommerce" in page.text and _API_LINK.search(f"{headers.get('link')} {page.text}")
    if not api or not (root := page.absolute(api[1] or api[2])):
        return None
    return f"{root}wc/store/v1/products{'&' if '?' in root else '?'}per_page=100&orderby=id&order=asc&page=1"


def _list_rows(data: Record, list_url: str) -> Iterator[ListRow]:
    """A product's row leaves out the prices of its variations, which have a list of their own."""
    if isinstance(data.get("permalink"), str):
        yield ListRow(
            re.sub(r"[?&]attribute_.*", "", data["permalink"]),
            [*map(data.get, _OF_A_PRODUCT)],
            str(data.get("id")) if data.get("parent") else "",
            re.sub(r"&page=\d+", "&type=variation&page=1", list_url) if data.get("variations") else None,
        )


def _other_api_url(url: str) -> str | None:
    """With plain permalinks, WordPress serves its API by `?rest_route=` and not under /wp-json/."""
    if not (found := _API_URL.fullmatch(url)):
        return None
    site, route, query = found.groups()
    return f"{site}/?rest_route={route.rstrip('/') or '/'}&{query}".removesuffix("&")


PLATFORM = Platform(
    "WooCommerce",
    _claims,
    misstates_net=_is_its_page,
    other_pages=r" \.(?:tax-product_\w+|post-type-archive-product) ",
    list_url=_list_url,
    list_rows=_list_rows,
    other_api_url=_other_api_url,
)
