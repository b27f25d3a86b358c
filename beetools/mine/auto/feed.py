"""Reads a Google Merchant feed (RSS, Atom or a table) as a catalogue: a product for each item."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from beetools.core.urls import resolve
from beetools.parse.page import Page
from beetools.parse.values.currencies import country_of, read_currency
from beetools.parse.values.gtin import valid_gtin
from beetools.shop.claims import amount, plain
from beetools.shop.offers import condition_in, is_running
from beetools.shop.stock import declared_stock
from beetools.shop.urls.spelling import without_noise

if TYPE_CHECKING:
    from lxml.etree import _Element

Item = dict[str, list[str]]  # the values of each attribute

_ATTRIBUTES = ("color", "size", "material", "pattern", "gender", "age_group", "condition", "item_group_id")
_MOST_IMAGES = 30


def feed_products(page: Page) -> dict[str, dict[str, Any]]:
    """The standard fields by key. That is the item's link, with its id where variants may share the link."""
    items = [item for item in _items(page) if _is_for_sale(item)]
    rows = [_fields(item, page) for item in items]
    uses = Counter(row["url"] for row in rows)
    products: dict[str, dict[str, Any]] = {}
    for item, row in zip(items, rows, strict=True):
        is_shared = uses[row["url"]] > 1 or "item_group_id" in item or row["url"] == page.url
        products.setdefault(f"{row['url']}#{row['sku']}" if is_shared else row["url"], row)
    return products


def _items(page: Page) -> Iterator[Item]:
    if page.is_xml:
        yield from map(_of_element, page.doc.iter("{*}item", "{*}entry"))
    elif page.is_table:
        for row in page.json():
            yield {_attribute(name): [str(cell)] for name, cell in row.items() if cell not in (None, "")}


def _attribute(name: str) -> str:
    """Such as "sale_price", from "g:sale_price" or "Sale Price"."""
    return name.rpartition("}")[2].strip().lower().removeprefix("g:").replace(" ", "_")


def _of_element(element: _Element) -> Item:
    """Only its children count, as g:shipping has a price of its own. Google's come before RSS's or Atom's."""
    item: Item = {}
    for child in element.iterchildren("*"):
        tag, is_page_link = str(child.tag), child.get("rel") in (None, "alternate")
        if value := ((child.get("href") if is_page_link else None) or child.text or "").strip():
            values = item.setdefault(_attribute(tag), [])
            is_first = "google" in tag and not tag.endswith(("additional_image_link", "product_type"))
            values.insert(0 if is_first else len(values), value)
    return item


def _is_for_sale(item: Item) -> bool:
    """A feed of news has ids, titles and links too."""
    return "id" in item and len(item.keys() & {"price", "availability", "title", "link"}) >= 3


def _fields(item: Item, page: Page) -> dict[str, Any]:
    def text(*names: str) -> str | None:
        return next((plain(item[name][0]) for name in names if name in item), None)

    price, sale_price = amount(text("price")), amount(text("sale_price"))
    start, _, end = (text("sale_price_effective_date") or "").partition("/")
    is_on_sale = sale_price and (price is None or sale_price < price) and is_running(start, end.strip())
    links = [*item.get("image_link", ()), *item.get("additional_image_link", ())]
    hrefs = [href for link in links for href in re.split(r",\s*(?=https?://)", link)][:_MOST_IMAGES]
    url = resolve(page.url, item["link"][0]) if "link" in item else None
    return {
        "url": without_noise(url) if url else page.url,
        "name": text("title"),
        "price": sale_price if is_on_sale else price,
        "regular_price": price if is_on_sale else None,
        "currency": read_currency(text("price", "sale_price") or "", country_of(page.url)),
        "tax": None,
        "condition": condition_in(text("condition")),
        "availability": declared_stock(text("availability")),
        "sku": item["id"][0].strip(),
        "gtin": valid_gtin((text("gtin") or "").partition(",")[0]),
        "mpn": text("mpn"),
        "brand": text("brand"),
        "description": text("description", "summary", "content"),
        "images": list(dict.fromkeys(filter(None, (resolve(page.url, href) for href in hrefs)))) or None,
        "breadcrumbs": [step.strip() for step in (text("product_type") or "").split(">") if step.strip()]
        or None,
        "rating": None,
        "attributes": {name: value for name in _ATTRIBUTES if (value := text(name))} or None,
        "variants": None,
    }
