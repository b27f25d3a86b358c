"""Adds to a page's tasks what the page shows about them, for the frontier to go by."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from beetools.core.records import Record
from beetools.seek.signs import market
from beetools.shop.anchors import Anchors
from beetools.shop.pagers import pager_links
from beetools.shop.shown.tiles import Tiles, declares_a_product
from beetools.shop.urls.products import PRODUCT_URL, is_listing_like, names_a_product
from beetools.shop.urls.shapes import shape_of

if TYPE_CHECKING:
    from beetools.seek.sources import LinkSources

_MOST_TILES = 20_000


class ListingSigns(NamedTuple):
    """What was found out about a page's links."""

    anchors: Anchors  # those that were looked at
    tiles: Tiles | None = None


def mark_listing(sources: LinkSources, tasks: list[Record], has_values: bool) -> ListingSigns:
    """Gives each further page's task `pager`, and each tile's an `entry` and perhaps its values."""
    page, record = sources.page, sources.record
    if not sources.is_html or len(tasks) > _MOST_TILES or all(task["url"] == page.url for task in tasks):
        return ListingSigns({})
    # This only spares work: the frontier ignores the tiles on a product's page.
    if record.get("hop") and record.get("miners") != [] and declares_a_product(page):
        return ListingSigns({})
    by_url = {task["url"]: task for task in tasks}
    anchors = sources.anchors(by_url)
    for url in pager_links({a: url for a, url in anchors.items() if by_url[url]["seekers"]}, page.url):
        by_url[url]["pager"] = True
    mined = {a: url for a, url in anchors.items() if by_url[url]["miners"] and "pager" not in by_url[url]}
    if not mined:
        return ListingSigns(anchors)
    tiles = Tiles(page.quick_doc, mined)
    for url, entry in tiles.entries().items():
        by_url[url]["entry"] = entry
    if has_values and tiles.main_list:
        from beetools.shop.shown.tile_values import TileReader

        reader = TileReader(page)
        for tile in reversed(tiles.main_list):
            values = reader.values(tile).items()
            by_url[tile.url]["tile"] = {
                name: value for name, value in values if value is not None and name != "url"
            }
    return ListingSigns(anchors, tiles)


def without_products(sources: LinkSources, tasks: list[Record], tiles: Tiles | None) -> list[Record]:
    """Leaves out the links to products, for a crawl that reads them from their tiles."""
    if sources.defaults.kind == "sitemap" or (
        sources.is_html and sources.record.get("hop") and declares_a_product(sources.page)
    ):
        return []
    found = (tile.url for each in (tiles.lists if tiles else ()) for tile in each)
    urls = {url for url in found if not is_listing_like(url)}
    shapes = {shape_of(url) for url in urls if re.search(PRODUCT_URL, url)}
    return [
        task | {"priority": min(task.get("priority") or 0, 0)}
        for task in tasks
        if not names_a_product(task["url"])
        if "pager" in task or not (task["url"] in urls or shape_of(task["url"]) in shapes)
    ]


def read_signs(sources: LinkSources, tasks: list[Record], listing: ListingSigns) -> Record:
    """The page's `signs`, for a seeker with `auto`."""
    if not sources.is_html:
        return {}
    urls = [task["url"] for task in tasks if not task.get("optional")]
    signs = market.market_signs(sources.page, sources.record["url"], urls, listing.anchors)
    if tiles := listing.tiles and listing.tiles.main_list:
        from beetools.shop.shown.totals import stated_total

        total = stated_total(sources.page.quick_doc, tiles)
        signs |= {"tiles": len(tiles)} | ({"total": total} if total else {})
    return signs


def own_version(sources: LinkSources) -> str | None:
    """Of a page that is a translation: its URL in the crawl's language."""
    wanted = sources.record.get("lang")
    if not (wanted and sources.is_html) or market.language_of(sources.page)[:2] in ("", str(wanted)[:2]):
        return None
    versions = market.translations(sources.page)
    own = [url for tag, url in versions.items() if tag.partition("-")[0] == wanted]
    return own[0] if own and sources.page.url not in own else None


def list_pages(sources: LinkSources, seekers: list[str]) -> list[Record]:
    """Tasks for the platform's own list: its first page from a seed, and further ones from a page of it."""
    record, keys = sources.record, {"optional": True, "platform_list": True, "seekers": seekers, "miners": []}
    if not record.get("platform_list") and (record.get("hop") or not sources.is_html):
        return []
    from beetools.seek.signs import platform_lists

    if record.get("platform_list"):
        urls = [{"url": url, "pager": True} for url in platform_lists.further_pages(sources.page, record)]
    else:
        first = platform_lists.first_page(sources.page, record.get("headers") or {})
        urls = [{"url": first}] if first and sources.is_on_site(first) else []
    settings: Record = {
        key: record[key] for key in ("fetcher", "priority", "revisit_interval") if key in record
    }
    return [{**url, **sources.inherited, **settings, **keys} for url in urls]
