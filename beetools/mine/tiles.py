"""The miner that reads a product from each tile of a listing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from beetools.core.records import Record
from beetools.core.urls import site_of
from beetools.parse.page import Page
from beetools.shop.pagers import pager_links
from beetools.shop.shown.tile_values import TILE_FIELDS, TileReader
from beetools.shop.shown.tiles import Tiles, declares_a_product
from beetools.shop.urls.products import is_about_a_product, is_action, is_home, is_listing_like
from beetools.shop.urls.shapes import shape_of
from beetools.shop.urls.spelling import without_noise

if TYPE_CHECKING:
    from lxml.etree import _Element


def tile_rows(page: Page, has_selectors: bool) -> list[tuple[Record, _Element]]:
    """The values and the box of each product in the page's main list. Only lxml's boxes take selectors."""
    if page.is_xml or page.is_json or (declares_a_product(page) and not is_home(page.url)):
        return []
    root = page.doc if has_selectors else page.quick_doc
    anchors = _links_to_pages(root, page)
    pagers = pager_links(anchors, page.url) if page.base_url.startswith("http") else set()
    tiles = Tiles(root, {anchor: url for anchor, url in anchors.items() if url not in pagers}).main_list
    reader, rows = TileReader(page), dict[str, tuple[Record, "_Element"]]()
    for tile in tiles:
        if tile.url not in rows and not is_listing_like(tile.url):  # a category may have a price "from"
            values = reader.values(tile)
            rows[tile.url] = {name: values[name] for name in TILE_FIELDS}, tile.box
    shapes = {shape_of(url) for url, row in rows.items() if row[0]["price"]}
    named = [row for url, row in rows.items() if row[0]["name"] and shape_of(url) in shapes]
    # Filters and categories may have an amount in their names.
    return named if 3 * sum(bool(values["price"]) for values, _ in named) >= len(rows) else []


def _links_to_pages(root: _Element, page: Page) -> dict[_Element, str]:
    site, found = site_of(page.url), {}
    for anchor in root.iter("a"):
        url = (page.absolute(anchor.get("href") or "") or "").partition("#")[0]
        if url and not (is_action(url) or is_about_a_product(url)) and (not site or site_of(url) == site):
            found[anchor] = without_noise(url) if url.startswith("http") else url
    return found
