"""Adds to a page's tasks what the page shows about them, for the frontier to go by."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from beetools.core.records import Record
from beetools.seek.signs import market
from beetools.shop.anchors import Anchors
from beetools.shop.pagers import pager_links
from beetools.shop.tiles import Tiles

if TYPE_CHECKING:
    from beetools.seek.sources import LinkSources

_MOST_TILES = 20_000
_OG_TYPES = ("product", "og:product", "product.item")
_PRODUCT_TYPE = re.compile(rb'"@type"\s*:\s*"Product(?:Group)?"')


def mark_listing(sources: LinkSources, tasks: list[Record]) -> Anchors:
    """Gives each tile's task an `entry`, and each further page's `pager`. Returns the links it looked at."""
    if (
        not sources.is_html
        or len(tasks) > _MOST_TILES
        or all(task["url"] == sources.page.url for task in tasks)
        or (sources.record.get("hop") and _declares_a_product(sources))
    ):
        return {}
    by_url = {task["url"]: task for task in tasks}
    anchors = sources.anchors(by_url)
    for url in pager_links(
        {a: url for a, url in anchors.items() if by_url[url]["seekers"]}, sources.page.url
    ):
        by_url[url]["pager"] = True
    mined = {a: url for a, url in anchors.items() if by_url[url]["miners"] and "pager" not in by_url[url]}
    for url, entry in Tiles(sources.page.quick_doc, mined).entries().items() if mined else ():
        by_url[url]["entry"] = entry
    return anchors


def _declares_a_product(sources: LinkSources) -> bool:
    """This only spares work: the frontier ignores the tiles on a product's page."""
    if sources.record.get("miners") == []:
        return False
    for meta in sources.page.quick_doc.iter("meta"):
        name = meta.get("property") or meta.get("name") or ""
        if name.endswith(":price:amount") or (
            name == "og:type" and meta.get("content", "").lower() in _OG_TYPES
        ):
            return True
    content = sources.page.utf8
    if declared := len(_PRODUCT_TYPE.findall(content)):
        return declared == 1 or b'"hasVariant"' in content
    return content.count(b'schema.org/Product"') == 1


def read_signs(sources: LinkSources, tasks: list[Record], anchors: Anchors) -> Record:
    """The page's `signs`, for a seeker with `auto`."""
    if not sources.is_html:
        return {}
    urls = [task["url"] for task in tasks if not task.get("optional")]
    return market.market_signs(sources.page, sources.record["url"], urls, anchors)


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
