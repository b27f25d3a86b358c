"""Detects block pages, error pages and broken miners, by comparing a page with its own past."""

import re
import zlib
from collections.abc import Callable, Collection

from beetools.core.records import Record, UnreadBody
from beetools.crawl.pages import LINKS_ONLY, READ, PageRow
from beetools.linkdb.judge.health import is_most
from beetools.linkdb.record.mined_products import MinedProducts
from beetools.linkdb.rows import ABSENT, Sighting, mined_in

_TITLE = re.compile(rb"<title[^>]{0,200}>([^<]{1,500})", re.IGNORECASE)
_NOT_WORDS = re.compile(rb"[\d\s]+")
_BYTES_TO_THE_TITLE = 200_000
_LINKS_OF_A_BLOCK_PAGE = 2  # beside the layout's: to itself, and to help


def title_checksum(page: Record) -> int | None:
    """A checksum of the page's title without its numbers, as a listing's title may count its products."""
    body = page.get("body") or ""
    text = body.json if isinstance(body, UnreadBody) else body[:_BYTES_TO_THE_TITLE].encode(errors="replace")
    found = _TITLE.search(text, 0, _BYTES_TO_THE_TITLE)
    return zlib.crc32(_NOT_WORDS.sub(b"", re.sub(rb"\\+(u....|.)|\W", b"", found[1]))) if found else None


def has_lost_its_links(
    known: PageRow, page: Record, targets: set[str], stored: Callable[[], set[str]]
) -> bool:
    """Has a page that gives no product no link left, or another title and only fewer links?

    The second is a block page inside the shop's own layout. `targets` are those of its links, and `stored`
    gives those that were kept of its last visit.
    """
    is_empty = any(entry.get("empty") for entry in (page.get("mined") or {}).values())
    if page.get("links") is None or page.get("products") or is_empty or known.rules != page.get("rules"):
        return False
    if known.links and not page["links"]:
        return True
    if known.role != LINKS_ONLY or not known.links or (title := title_checksum(page)) == known.title:
        return False
    lost = len(stored() - targets)
    gained = len(page["links"]) - (known.links - lost)
    was_no_html = known.title is None and title is not None
    return bool(lost) and (was_no_html or gained <= _LINKS_OF_A_BLOCK_PAGE)


def unclear_miners(
    known: PageRow, sightings: Collection[Sighting], page: Record, found: MinedProducts
) -> set[str]:
    """The miners whose result on this page is not to be believed. `known` is the row before this visit."""
    baseline = mined_in(known.baseline or (known.mined if known.content == READ else None))
    is_edited = page.get("rules") != (known.baseline_rules or known.rules)
    unclear = {miner for miner in baseline if found.is_partial and miner not in found.mined}
    for miner, now in found.mined.items():
        keys = found.keys_of(miner)
        old_keys = {one.key for one in sightings if one.miner == miner and one.state != ABSENT}
        if not keys:
            is_unclear = _is_oddly_empty(known, page, now, bool(old_keys))
        else:
            is_unclear = _is_sparse_landing(page, now, keys) and not old_keys & keys
            is_unclear |= miner in baseline and _has_thinned(baseline[miner], now, is_edited, old_keys & keys)
        if is_unclear:
            unclear.add(miner)
    return unclear


def _is_oddly_empty(known: PageRow, page: Record, now: Record, had_products: bool) -> bool:
    if now.get("empty"):
        return False
    if not now.get("listing") or (had_products and now["rows"]):
        return had_products
    if not had_products:  # a chain of cursors may have been cut here
        return bool(page.get("once") and not page.get("links"))
    title = title_checksum(page)
    return title != known.title or (title is None and not page.get("links"))


def _is_sparse_landing(page: Record, now: Record, keys: set[str]) -> bool:
    """A redirect to a login or a captcha, whose heading and address would pass for a product."""
    if not (page.get("final_url") != page["url"] and keys == {page.get("final_url")}) or now.get("auto"):
        return False
    return 2 * sum(map(bool, now["filled"].values())) <= len(now["filled"])


def _has_thinned(baseline: Record, now: Record, is_edited: bool, surviving_keys: set[str]) -> bool:
    usual = [name for name, count in baseline["filled"].items() if count and 2 * count >= baseline["rows"]]
    had = [name for name in usual if name in now["filled"] or not is_edited]
    return is_most(sum(not now["filled"].get(name) for name in had), len(had), bool(surviving_keys))
