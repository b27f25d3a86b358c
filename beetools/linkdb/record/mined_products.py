"""Reads a page's products and its miners' counts, also where a user's own script made them."""

from dataclasses import dataclass, field

from beetools.core import json_text
from beetools.core.records import Record, page_url
from beetools.core.urls import site_of
from beetools.linkdb.rows import storable_key
from beetools.shop.fields import has_value, own_values

_OF_THIS_PAGE = ("unwritten", "other_prices", "stock_assumed")  # pages are grouped by the rest

Name = tuple[str, str, str]  # site, key and miner


@dataclass
class MinedProducts:
    """What the miners made of one page."""

    products: dict[Name, Record] = field(default_factory=dict)  # the first of each name
    mined: dict[str, Record] = field(default_factory=dict)
    notes: dict[str, Record] = field(default_factory=dict)  # each miner's whole entry
    unwritten: set[str] = field(default_factory=set)  # keys of rows that lack a required field
    is_partial: bool = False  # a miner failed, or saw only a part of the page

    def keys_of(self, miner: str) -> set[str]:
        return {key for _, key, its_miner in self.products if its_miner == miner}


def mined_products_of(page: Record) -> MinedProducts | None:
    """None for a page that was not mined."""
    is_partial = any(problem.get("stage") == "mine" for problem in page.get("problems") or ())
    if page.get("products") is None and not is_partial:
        return None
    findings = MinedProducts(is_partial=is_partial)
    for miner, entry in (page.get("mined") or {}).items():
        findings.mined[miner] = {key: value for key, value in entry.items() if key not in _OF_THIS_PAGE}
        findings.notes[miner] = entry
        findings.unwritten.update(map(storable_key, entry.get("unwritten") or ()))
    products = [_named(product, page) for product in page.get("products") or ()]
    for product in products:
        site, key, miner = (storable_key(product[part]) for part in ("_site", "_key", "_miner"))
        findings.products.setdefault((site, key, miner), product)
    for miner in {product["_miner"] for product in products} - findings.mined.keys():
        findings.mined[miner] = _counted([product for product in products if product["_miner"] == miner])
    return findings


def _named(product: Record, page: Record) -> Record:
    if all(isinstance(product.get(part), str) for part in ("_site", "_key", "_miner")):
        return product
    key = product.get("_key")
    if key is None:
        key = product.get("url") or (json_text.digest(product) if page["products"][1:] else page_url(page))
    site, miner = product.get("_site") or site_of(page_url(page)), product.get("_miner") or ""
    return {"url": page_url(page), **product, "_site": str(site), "_key": str(key), "_miner": str(miner)}


def _counted(products: list[Record]) -> Record:
    filled: dict[str, int] = {}
    for product in products:
        for name, value in own_values(product, {}).items():
            filled[name] = filled.get(name, 0) + has_value(value)
    return {"rows": len(products), "filled": filled} | ({"listing": True} if products[1:] else {})
