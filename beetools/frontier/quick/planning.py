"""Plans a quick pass: which indexes are read, and which of the tasks that are due need no visit."""

import heapq
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from beetools.core import json_text
from beetools.core.durations import read_timestamp
from beetools.core.records import read_interval
from beetools.crawl.links import SITEMAP
from beetools.crawl.pages import urls_to_read_again
from beetools.crawl.tasks import IS_LIVE, PENDING, SPARED, open_sites
from beetools.db.database import Database, chunks
from beetools.frontier import revisits
from beetools.frontier.queue import Queue
from beetools.frontier.quick.digests import PLAIN, UNPRICED
from beetools.frontier.quick.entries import wake
from beetools.frontier.quick.trust import Trust
from beetools.frontier.site.knowledge import knowledge_of
from beetools.shop.urls.shapes import shape_of

_DAY = 86400
_GIVES_PRODUCTS = f"offer_digest IS NOT NULL AND {IS_LIVE}"
_PAGES_FOR_A_LISTING = 5  # what one more listing counts as, beside its pages
_PRODUCTS_TO_AN_EXTRA_PAGE = 100


@dataclass
class _Listing:
    pages: set[str] = field(default_factory=set)
    products: set[str] = field(default_factory=set)  # those for which it is relied on
    vouched: set[str] = field(default_factory=set)  # those among them whose entry is as their page was
    steady: int = 0  # how many of its products it has shown in two passes

    def worth(self, covered: set[str]) -> float:
        """The products that it adds for each page.

        A box of random ones is seldom steady, and so counts less.
        """
        steadiness = min(self.steady / len(self.products), 1) if self.steady else 1
        return steadiness * len(self.products - covered) / (len(self.pages) + _PAGES_FOR_A_LISTING)


class _DueTask(NamedTuple):
    request: str
    is_product: bool
    visited_at: float


def make_quick(queue: Queue) -> None:
    """Makes a quick pass of one that has just been given all that is due.

    A site new to the rules is read whole.
    """
    edited_at = queue.opened_at(queue.current_pass.edited_pass)
    queue.save()
    for site in open_sites(queue.db):
        is_known = queue.db.exists("tasks WHERE site = ? AND visited_at >= ?", site, edited_at)
        if is_known and queue.began(site) == queue.current_pass.number:
            _plan(queue, site, max(edited_at, queue.now - revisits.LONGEST_UNREAD))


def _plan(queue: Queue, site: str, read_since: float) -> None:
    """Queues the site's indexes, and takes out of its pass the pending tasks that they make needless."""
    db = queue.db
    listings = _listings(db, site, Trust(knowledge_of(db, [site])[site]))
    cover = _cover(listings)
    queue.set_cover(site, cover)
    indexes = {page for name in cover for page in listings[name].pages}
    wake(queue, indexes)

    vouched = {product for name in cover for product in listings[name].vouched}
    due = _may_be_spared(db, site, read_since)
    spared = [task.request for task in due if task.request in vouched]
    products = db.column(f"SELECT url FROM tasks WHERE site = ? AND {_GIVES_PRODUCTS} AND hop > 0", site)
    covered = {product for name in cover for product in listings[name].products}
    # With few products in indexes, nothing tells which pages would show a new one.
    if 2 * len(covered) > len(products):
        sitemaps = _sitemaps_of_products(db, site)
        needed = indexes | sitemaps | _referers(db, sitemaps | set(products) - covered)
        others = [task for task in due if not task.is_product and task.request not in needed]
        spared += _without_extra_pages(others, indexes, len(products))
    for chunk in chunks(spared):
        for task in queue.load_requests(chunk):
            queue.move(task, SPARED)
            interval = read_interval(json_text.loads(task.spec).get("revisit_interval"))
            overdue_at = (task.visited_at or 0) + revisits.LONGEST_UNREAD
            task.due_at = min(revisits.due_time(task, interval, queue.now), overdue_at)
        queue.save()


def _listings(db: Database, site: str, trust: Trust) -> dict[str, _Listing]:
    listings: defaultdict[str, _Listing] = defaultdict(_Listing)
    behind = set()
    for name, kind, page, entry, is_behind, is_steady, product, digest, visited_at in db.stream(
        "SELECT page_links.listing, page_links.kind, source, entry, stale = 1 OR offer_pass > seen_pass,"
        " changed_pass IS NOT NULL, url, offer_digest, visited_at FROM page_links JOIN tasks ON url = target"
        " WHERE page_links.site = ? AND entry IS NOT NULL AND lost_pass = 0 AND payload = ''"
        f" AND {_GIVES_PRODUCTS}",
        site,
    ):
        listings[name].pages.add(page)
        if trust.relies_on(kind, name, PLAIN if digest[0] == UNPRICED else digest[0]):
            listings[name].products.add(product)
            listings[name].steady += is_steady
            if is_behind or not entry or (kind == SITEMAP and _is_too_coarse(entry, visited_at)):
                behind.add((name, product))
    for name, listing in listings.items():
        listing.vouched = {product for product in listing.products if (name, product) not in behind}
    return listings


def _is_too_coarse(lastmod: str, visited_at: float | None) -> bool:
    """Is it a bare date that a second change on that day, in whatever time zone, would not have moved?"""
    return "T" not in lastmod and (visited_at or 0) < (read_timestamp(lastmod) or 0) + 1.5 * _DAY


def _cover(listings: dict[str, _Listing]) -> list[str]:
    """Picks the listings greedily. One that saves no request is left out."""
    covered: set[str] = set()
    cover = []
    heap = [(-each.worth(covered), name) for name, each in listings.items() if each.products]
    heapq.heapify(heap)
    while heap:
        before, name = heapq.heappop(heap)
        if (worth := listings[name].worth(covered)) < -before:
            heapq.heappush(heap, (-worth, name))
        elif len(listings[name].products - covered) >= len(listings[name].pages):
            cover.append(name)
            covered |= listings[name].products
    return cover


def _may_be_spared(db: Database, site: str, read_since: float) -> list[_DueTask]:
    """The pending tasks that were read since then and left no question open, apart from the seeds."""
    wanted = urls_to_read_again(db, site)
    has_entry = "SELECT 1 FROM page_links WHERE target = url AND entry IS NOT NULL AND lost_pass = 0"
    rows = db.stream(
        "SELECT url, rtrim(url || ' ' || payload), offer_digest IS NOT NULL, visited_at FROM tasks"
        f" WHERE site = ? AND state = '{PENDING}' AND hop > 0 AND visited_at >= ?"
        f" AND (error IS NULL OR (offer_digest IS NULL AND NOT EXISTS ({has_entry})))",
        *(site, read_since),
    )
    return [_DueTask._make(row[1:]) for row in rows if row[0] not in wanted]


def _sitemaps_of_products(db: Database, site: str) -> set[str]:
    """The sitemaps that name products. They cost little, and name new ones that no listing shows."""
    links = f"page_links.site = ? AND page_links.kind = '{SITEMAP}' AND lost_pass = 0"
    select = f"SELECT DISTINCT source FROM page_links JOIN tasks ON url = target WHERE {links}"
    return set(db.column(f"{select} AND {_GIVES_PRODUCTS}", site))


def _referers(db: Database, urls: set[str]) -> set[str]:
    specs = (
        spec for chunk in chunks(urls) for spec in db.column("SELECT spec FROM tasks WHERE url IN ?", chunk)
    )
    return {json_text.loads(spec).get("referer", "") for spec in specs}


def _without_extra_pages(others: list[_DueTask], indexes: set[str], products: int) -> list[str]:
    """All but a few, which are read in turn, as an empty category may have filled. Listings come first."""
    shapes = set(map(shape_of, indexes))
    in_turn = sorted(others, key=lambda task: (shape_of(task.request) not in shapes, task.visited_at))
    return [task.request for task in in_turn[2 + products // _PRODUCTS_TO_AN_EXTRA_PAGE :]]
