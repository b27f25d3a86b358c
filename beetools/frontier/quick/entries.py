"""Stores the links of a site's pages with their entries, and wakes the products whose entry has changed."""

from collections.abc import Collection

from beetools.core import json_text
from beetools.core.records import Record, has_own_product, is_missing, jobs_of
from beetools.crawl.links import (
    PAGERS,
    PLAIN,
    PLATFORM,
    TILE,
    LinkRow,
    link_rows,
    lose_links,
    pagers_to,
    store_links,
    tidy_links,
)
from beetools.crawl.tasks import DONE, PENDING, REACHED, SPARED, Task
from beetools.db.database import chunks
from beetools.frontier.queue import Queue
from beetools.frontier.quick.digests import UNPRICED, offer_digest_of
from beetools.frontier.quick.trust import Check, Trust
from beetools.frontier.site.knowledge import Knowledge
from beetools.frontier.site.waste import PRODUCT_PRIORITY

_HAS_ENTRY = "entry IS NOT NULL AND lost_pass = 0"


def wake(queue: Queue, requests: Collection[str]) -> None:
    """Queues the live tasks among these that the pass has left out, due or not."""
    for chunk in chunks(requests):
        for task in queue.load_requests(chunk):
            if (
                (task.state == SPARED or queue.is_left_out(task))
                and task.due_at is not None
                and task.state != REACHED
            ):
                queue.move(task, PENDING)
        queue.save()


class Entries:
    """One transaction's work on the links of a site. `save` ends it."""

    def __init__(self, queue: Queue, site: str, known: Knowledge) -> None:
        self._queue, self._db, self._site, self._known = queue, queue.db, site, known
        self._pass = queue.began(site)
        self._read: list[str] = []  # the URLs of product pages
        self._unmodified: list[str] = []  # the requests that answered 304
        self._emptied: list[str] = []  # those that list nothing any more
        self._woken: set[str] = set()

    def note_visit(self, task: Task, page: Record, is_first: bool) -> None:
        """Takes in what a page says of its own products."""
        if page.get("status") == 304:
            self._unmodified.append(task.request)
        elif page.get("skip") or page.get("second_look") or (page.get("error") and not is_missing(page)):
            return
        else:
            is_new_product = not task.offer_digest and has_own_product(page)
            if not is_first and (is_new_product or is_missing(page) or page.get("recorded") == "missing"):
                self._emptied.append(task.request)
            self._note_offer(task, offer_digest_of(page))
        if task.offer_digest:
            self._read.append(task.url)

    def _note_offer(self, task: Task, digest: str | None) -> None:
        before, task.offer_digest = task.offer_digest, digest
        if not before or not digest or before == digest:
            return
        is_comparable = before[0] == digest[0] != UNPRICED
        self._db.execute(
            "UPDATE page_links SET entry = CASE WHEN offer_pass > seen_pass OR 1 = ? THEN '' ELSE entry END,"
            " changed_pass = CASE WHEN stale = 1 AND changed_pass IS NOT NULL THEN ? ELSE changed_pass END,"
            " offer_pass = ? WHERE target = ? AND entry IS NOT NULL",
            *(int(not is_comparable), self._pass, self._pass, task.url),
        )

    def has_unlisted(self, urls: Collection[str]) -> bool:
        """Has one of these products no tile yet?"""
        select = f"SELECT target FROM page_links WHERE target IN ? AND kind = '{TILE}' AND lost_pass = 0"
        return bool(urls) and not set(urls) <= set(self._db.column(select, [*urls]))

    def note_links(self, task: Task, page: Record, links: list[Record]) -> None:
        """Stores the links of a page that the linkdb believes. They are under the URLs of their tasks."""
        is_sought = page.get("links") is not None and jobs_of(page, "seekers") != []
        is_believed = page.get("recorded", True) is True and not (
            page.get("error") or page.get("second_look")
        )
        if not (is_sought and is_believed) or page.get("status") == 304 or has_own_product(page):
            return
        if page.get("products") or any(link.get("entry") or link.get("lastmod") for link in links):
            task.listing = task.listing or self._listing_of(task, page)
        rows = link_rows(page, links, self._site, task.listing or "")
        unwanted = self._lead_to_no_product(links, rows)
        news = store_links(
            self._db, task.request, [row for row in rows if row.target not in unwanted], self._pass, unwanted
        )
        if task.listing in (self._queue.cover(self._site) or ()):
            self._woken.update(
                news, self._without_entries([row.target for row in rows if row.kind in PAGERS])
            )

    def _listing_of(self, task: Task, page: Record) -> str:
        """Names a page's listing. A pager's pages belong to the listing that links to them."""
        own = PLATFORM if page.get("platform_list") else f"#{json_text.digest(task.request)}"
        return min((row.listing for row in pagers_to(self._db, [task.request]) if row.listing), default=own)

    def _lead_to_no_product(self, links: list[Record], rows: list[LinkRow]) -> set[str]:
        """The plain links that are not worth a row, such as a menu's. The first link to a URL always is."""
        sure = {
            link["url"]
            for link in links
            if jobs_of(link, "seekers") == [] or (link.get("priority") or 0) >= PRODUCT_PRIORITY
        }
        plain = [row.target for row in rows if row.kind == PLAIN and row.target not in sure]
        select = "SELECT url FROM tasks WHERE url IN ? AND (offer_digest IS NULL OR listing IS NOT NULL)"
        return {url for chunk in chunks(plain) for url in self._db.column(select, chunk)}

    def _without_entries(self, requests: list[str]) -> set[str]:
        """The pages among these that showed no entry last time. Their listing may have grown into them."""
        select = f"SELECT source FROM page_links WHERE source IN ? AND {_HAS_ENTRY}"
        return set(requests).difference(self._db.column(select, requests))

    def save(self) -> None:
        db = self._db
        if self._read:
            db.execute(
                f"UPDATE page_links SET stale = 0 WHERE target IN ? AND stale = 1 AND {_HAS_ENTRY}",
                self._read,
            )
        if self._unmodified:
            db.execute(
                f"UPDATE page_links SET seen_pass = ? WHERE source IN ? AND {_HAS_ENTRY}",
                self._pass,
                self._unmodified,
            )
        lose_links(db, self._emptied, self._pass)
        wake(self._queue, self._woken)

    def wake_missing(self) -> None:
        """Wakes the products that none of the indexes relied on has shown in this pass."""
        if listings := self._queue.cover(self._site):
            shown = "site = ? AND listing IN ? AND entry IS NOT NULL AND lost_pass IN (0, ?)"
            select = f"SELECT target FROM page_links WHERE {shown} GROUP BY target HAVING MAX(seen_pass) < ?"
            wake(self._queue, self._db.column(select, self._site, listings, self._pass, self._pass))

    def close_pass(self) -> list[str]:
        """Audits the indexes against the products' pages, and gives what is to be said of them."""
        db, ours = self._db, (self._site, self._pass)
        checked = "page_links.site = ? AND offer_pass = ? AND seen_pass = offer_pass"
        rows = db.rows(
            "SELECT url, SUBSTR(offer_digest, 1, 1), page_links.kind, page_links.listing,"
            " changed_pass = offer_pass"
            f" FROM page_links JOIN tasks ON url = target WHERE {checked}"
            " AND changed_pass IS NOT NULL AND entry <> '' AND offer_digest IS NOT NULL",
            *ours,
        )
        db.execute(f"UPDATE page_links SET offer_pass = 0, stale = 0 WHERE {checked}", *ours)
        is_read = f"SELECT 1 FROM tasks WHERE url = target AND pass_number >= ? AND state = '{DONE}'"
        first_seen = (
            f"site = ? AND stale = 1 AND changed_pass IS NULL AND {_HAS_ENTRY} AND EXISTS ({is_read})"
        )
        db.execute(f"UPDATE page_links SET stale = 0 WHERE {first_seen}", *ours)
        tidy_links(db, *ours)
        return Trust(self._known).audit(Check._make(row) for row in rows)
