"""Plans a quick pass: which indexes are read, and which of the tasks that are due need no visit."""

import heapq
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from beetools.core import json_text
from beetools.core.durations import read_timestamp
from beetools.core.records import read_interval
from beetools.db.database import Database, chunks
from beetools.db.history_facts import product_pages_among, urls_in_doubt
from beetools.db.queue_facts import open_sites
from beetools.frontier import revisits
from beetools.frontier.queue import Queue
from beetools.frontier.quick.digests import PLAIN, UNPRICED
from beetools.frontier.quick.entries import wake
from beetools.frontier.quick.trust import SITEMAP, Trust
from beetools.frontier.rows import PENDING, SPARED
from beetools.frontier.site.facts import SiteFacts
from beetools.shop.urls.shapes import shape_of

_DAY = 86400
_PAGES_FOR_A_LISTING = 5  # what one more listing counts as, beside its pages
_PRODUCTS_TO_AN_EXTRA_PAGE = 100


@dataclass
class _Listing:
    pages: set[int] = field(default_factory=set)
    products: set[int] = field(default_factory=set)  # those for which it is relied on
    vouched: set[int] = field(default_factory=set)  # those among them whose entry is as their page was
    steady: int = 0  # how many of its products it has shown in two passes

    def worth(self, covered: set[int]) -> float:
        """New products a page. A box of random products is seldom steady, and never has many pages."""
        steadiness = min(self.steady / len(self.products), 1) if self.steady else 1
        return steadiness * len(self.products - covered) / (len(self.pages) + _PAGES_FOR_A_LISTING)


class _DueTask(NamedTuple):
    id: int
    url: str
    is_product: bool
    visited_at: float


def make_quick(queue: Queue) -> None:
    """For a pass that has just been given all that is due. A site that is new to the rules is read whole."""
    edited_at = queue.opened_at(queue.current_pass.edited_pass)
    queue.save()
    for site in open_sites(queue.db):
        is_known = queue.db.exists("tasks WHERE site = ? AND visited_at >= ?", site, edited_at)
        if is_known and queue.began(site) == queue.current_pass.number:
            _plan(queue, site, max(edited_at, queue.now - revisits.LONGEST_UNREAD))


def _plan(queue: Queue, site: str, read_since: float) -> None:
    """Queues the site's indexes, and takes out of its pass the pending tasks that they make needless."""
    db = queue.db
    listings = _listings(db, site, Trust(SiteFacts(db, site)))
    cover = _cover(listings)
    queue.set_cover(site, cover)
    indexes = {page for name in cover for page in listings[name].pages}
    for chunk in chunks(indexes):
        wake(queue, queue.load_by_id(chunk))
        queue.save()
    vouched = {product for name in cover for product in listings[name].vouched}
    due = _may_be_spared(db, site, read_since)
    spared = [task.id for task in due if task.id in vouched]
    products = db.column("SELECT id FROM tasks WHERE site = ? AND offer IS NOT NULL AND hop > 0", site)
    covered = {product for name in cover for product in listings[name].products}
    # With few products in indexes, nothing tells which pages would show a new one.
    if 2 * len(covered) > len(products):
        sitemaps = _sitemaps_of_products(db, site)
        needed = indexes | sitemaps | _referers(db, sitemaps | set(products) - covered)
        others = [task for task in due if not task.is_product and task.id not in needed]
        # An alias that a link has brought back may be where the catalogue reads its product.
        homes = product_pages_among(db, [task.url for task in others])
        others = [task for task in others if task.url not in homes]
        spared += _without_extra_pages(db, others, indexes, len(products))
    for chunk in chunks(spared):
        for task in queue.load_by_id(chunk):
            queue.move(task, SPARED)
            interval = read_interval(json_text.loads(task.spec).get("revisit_interval"))
            overdue_at = (task.visited_at or 0) + revisits.LONGEST_UNREAD
            task.due_at = min(revisits.due_time(task, interval, queue.now), overdue_at)
        queue.save()


def _listings(db: Database, site: str, trust: Trust) -> dict[str, _Listing]:
    listings: defaultdict[str, _Listing] = defaultdict(_Listing)
    doubted = set()
    for name, source, page, digest, is_behind, is_steady, product, offer, visited_at in db.stream(
        "SELECT listing, source, page, entries.digest, stale = 1 OR offer_pass > seen_pass,"
        " changed_pass IS NOT NULL, id, offer, visited_at"
        " FROM index_entries AS entries JOIN tasks ON tasks.url = entries.url"
        " WHERE entries.site = ? AND variant = '' AND offer IS NOT NULL",
        site,
    ):
        listings[name].pages.add(page)
        if trust.relies_on(source, name, PLAIN if offer[0] == UNPRICED else offer[0]):
            listings[name].products.add(product)
            listings[name].steady += is_steady
            if is_behind or not digest or (source == SITEMAP and _is_too_coarse(digest, visited_at)):
                doubted.add((name, product))
    for name, listing in listings.items():
        listing.vouched = {product for product in listing.products if (name, product) not in doubted}
    return listings


def _is_too_coarse(lastmod: str, visited_at: float | None) -> bool:
    """A bare date does not move for a second change on that day, in whatever time zone."""
    return "T" not in lastmod and (visited_at or 0) < (read_timestamp(lastmod) or 0) + 1.5 * _DAY


def _cover(listings: dict[str, _Listing]) -> list[str]:
    """Picks the listings greedily. One that saves no request is left out."""
    covered: set[int] = set()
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
    """The pending tasks that were read since then and left no doubt, apart from the seeds."""
    in_doubt = urls_in_doubt(db, site)
    rows = db.stream(
        "SELECT id, url, offer IS NOT NULL, visited_at FROM tasks"
        f" WHERE site = ? AND state = '{PENDING}' AND hop > 0 AND visited_at >= ? AND (error IS NULL OR"
        " (offer IS NULL AND NOT EXISTS (SELECT 1 FROM index_entries WHERE index_entries.url = tasks.url)))",
        *(site, read_since),
    )
    return [task for task in map(_DueTask._make, rows) if task.url not in in_doubt]


def _sitemaps_of_products(db: Database, site: str) -> set[int]:
    """They cost little, and name new products that no listing shows."""
    samples = db.rows("SELECT name, value FROM site_facts WHERE site = ? AND name LIKE ?", site, "sitemap:%")
    return {
        int(name.partition(":")[2])
        for name, urls in samples
        if db.exists("tasks WHERE url IN ? AND offer IS NOT NULL", json_text.loads(urls))
    }


def _referers(db: Database, ids: set[int]) -> set[int]:
    found: set[int] = set()
    for chunk in chunks(ids):
        specs = map(json_text.loads, db.column("SELECT spec FROM tasks WHERE id IN ?", chunk))
        found.update(
            db.column("SELECT id FROM tasks WHERE url IN ?", [each.get("referer", "") for each in specs])
        )
    return found


def _without_extra_pages(db: Database, others: list[_DueTask], indexes: set[int], products: int) -> list[int]:
    """A few are read in turn, first those that look like listings: an empty category may have filled."""
    urls = (
        url for chunk in chunks(indexes) for url in db.column("SELECT url FROM tasks WHERE id IN ?", chunk)
    )
    shapes = set(map(shape_of, urls))
    in_turn = sorted(others, key=lambda task: (shape_of(task.url) not in shapes, task.visited_at))
    return [task.id for task in in_turn[2 + products // _PRODUCTS_TO_AN_EXTRA_PAGE :]]
