"""Keeps each product's entries in a site's indexes, and wakes the products whose entry has changed."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from beetools.core.records import Record, is_missing, request_variant
from beetools.core.urls import host_of
from beetools.db.database import chunks
from beetools.db.table import Table
from beetools.frontier.queue import Queue
from beetools.frontier.quick.digests import UNPRICED, offer_digest_of
from beetools.frontier.quick.trust import LISTING, PLATFORM, SITEMAP, Check, Trust
from beetools.frontier.rows import FAILED, PENDING, POSTPONED, REACHED, SPARED, Task
from beetools.frontier.site.facts import SiteFacts, name_for

_SITEMAP_SAMPLE = 10


@dataclass(slots=True)
class IndexEntry:
    """What one listing shows of one product. A listing is a whole chain of pages, or a sitemap."""

    site: str
    url: str  # of the product's task
    listing: str
    part: str  # tells apart a product's variations
    source: str
    digest: str = ""  # empty once it is known to be older than a change of the product
    page: int = 0  # the task on whose page it was last seen
    seen_pass: int = 0
    changed_pass: int | None = None  # None while there is no earlier digest to compare with
    offer_pass: int = 0  # the latest in which the product's page had changed, until that is audited
    stale: int = 1  # the product's page has not been read since the entry changed


ENTRIES = Table("index_entries", IndexEntry, key=["url", "listing", "part"], fixed=["site"])


def _listing_fact(url: str, variant: str) -> str:
    """The name of a page's fact: the listing that it belongs to, and whether it last showed entries."""
    return name_for("listing", [url, variant])


def wake(queue: Queue, tasks: Iterable[Task]) -> None:
    """Queues those that the pass has left out, due or not."""
    for task in tasks:
        is_left_out = task.state == SPARED or task.pass_number < queue.began(task.site)
        if is_left_out and task.due_at is not None and task.state != REACHED:
            queue.move(task, PENDING)


class Entries:
    """One transaction's work on the entries of a site. `save` ends it."""

    def __init__(self, queue: Queue, site: str, facts: SiteFacts) -> None:
        self._queue, self._db, self._site, self._facts = queue, queue.db, site, facts
        self._pass = queue.began(site)
        self._read: list[str] = []  # the URLs of product pages
        self._woken: set[tuple[str, str]] = set()

    def note_visit(self, task: Task, page: Record, is_first: bool) -> None:
        name = _listing_fact(task.url, task.variant)
        if page.get("status") == 304:
            if task.id and (known := self._facts.get(name)):
                update = "UPDATE index_entries SET seen_pass = ? WHERE site = ? AND listing = ? AND page = ?"
                self._db.execute(update, self._pass, self._site, known[0], task.id)
        elif page.get("skip") or page.get("second_look") or (page.get("error") and not is_missing(page)):
            return
        else:
            self._note_offer(task, offer_digest_of(page))
            if task.offer is None and not is_first and (known := self._facts.get(name)):
                self._facts.put(name, [known[0], False])
        if task.offer:
            self._read.append(task.url)

    def _note_offer(self, task: Task, offer: str | None) -> None:
        before, task.offer = task.offer, offer
        if not before or not offer or before == offer:
            return
        is_comparable = before[0] == offer[0] != UNPRICED
        self._db.execute(
            "UPDATE index_entries"
            " SET digest = CASE WHEN offer_pass > seen_pass OR 1 = ? THEN '' ELSE digest END,"
            " changed_pass = CASE WHEN stale = 1 AND changed_pass IS NOT NULL THEN ? ELSE changed_pass END,"
            " offer_pass = ? WHERE url = ?",
            *(int(not is_comparable), self._pass, self._pass, task.url),
        )

    def has_unlisted(self, urls: Collection[str]) -> bool:
        """Is one of these products in no listing yet?"""
        select = f"SELECT url FROM index_entries WHERE url IN ? AND source = '{LISTING}'"
        return bool(urls) and not set(urls) <= set(self._db.column(select, [*urls]))

    def note_index(self, task: Task, page: Record, links: list[Record]) -> None:
        """The links are under the URLs of their tasks."""
        is_listing = any(entry.get("listing") for entry in (page.get("mined") or {}).values())
        if not task.id or (page.get("products") and not is_listing):
            return
        shown = {(link["url"], link.get("part", "")): link["entry"] for link in links if link.get("entry")}
        source = PLATFORM if page.get("platform_list") else LISTING if shown else SITEMAP
        if source == SITEMAP:
            shown = {(link["url"], ""): link["lastmod"] for link in links if link.get("lastmod")}
            if page.get("sitemap_of") or page.get("optional"):
                urls = [link["url"] for link in links]
                self._facts.put(f"sitemap:{task.id}", urls[:: len(urls) // _SITEMAP_SAMPLE + 1])
        if shown:
            listing = self._listing_of(task, page, [link for link in links if link.get("pager")])
            for chunk in chunks(shown.items()):
                self._compare(dict(chunk), IndexEntry(self._site, "", listing, "", source, page=task.id))

    def _listing_of(self, task: Task, page: Record, pagers: list[Record]) -> str:
        """A pager's pages belong to the listing from which they were first linked."""
        name = _listing_fact(task.url, task.variant)
        own = PLATFORM if page.get("platform_list") else page.get("listing") or f"#{task.id}"
        listing = str(self._facts.get(name, [own])[0])
        if not task.once:
            self._facts.put(name, [listing, True])
        names = [_listing_fact(link["url"], request_variant(link)) for link in pagers]
        self._facts.load(names)
        for link, its_name in zip(pagers, names, strict=True):
            if link.get("once"):
                link["listing"] = listing
            elif (known := self._facts.get(its_name)) is None:
                self._facts.put(its_name, [listing, False])
            if not (known := self._facts.get(its_name)) or (not known[1] and self._is_relied_on(listing)):
                self._woken.add((link["url"], request_variant(link)))  # the listing may have grown into it
        return listing

    def _is_relied_on(self, listing: str) -> bool:
        return listing in (self._queue.cover(self._site) or ())

    def _compare(self, shown: dict[tuple[str, str], object], like: IndexEntry) -> None:
        urls = [url for url, _ in shown]
        known = ENTRIES.select(self._db, "WHERE url IN ? AND listing = ?", urls, like.listing)
        rows = {(row.url, row.part): row for row in known}
        is_relied_on = self._is_relied_on(like.listing)
        for (url, part), digest in shown.items():
            row = rows.setdefault((url, part), IndexEntry(self._site, url, like.listing, part, like.source))
            if row.seen_pass < row.offer_pass < self._pass:
                row.digest = ""
            if row.digest != str(digest):
                row.digest, row.changed_pass, row.stale = str(digest), self._pass if row.digest else None, 1
                self._woken.update([(url, "")] * is_relied_on)
            elif row.changed_pass is None and row.seen_pass < self._pass:
                row.changed_pass = 0
            row.page, row.seen_pass = like.page, self._pass
        ENTRIES.put(self._db, [rows[name] for name in shown])

    def move(self, alias: str, home: str) -> None:
        """An alias's entries are those of the URL that stands for it."""
        rows = ENTRIES.select(self._db, "WHERE url = ?", alias)
        for row in rows:
            row.url = home
        if rows:
            ENTRIES.insert(self._db, rows)
            self._db.execute("DELETE FROM index_entries WHERE url = ?", alias)

    def save(self) -> None:
        if self._read:
            self._db.execute("UPDATE index_entries SET stale = 0 WHERE url IN ? AND stale = 1", self._read)
        self._wake(self._woken)
        self._read, self._woken = [], set()

    def _wake(self, requests: Collection[tuple[str, str]]) -> None:
        if not requests or not self._queue.is_quick(self._site):
            return
        for chunk in chunks(requests):
            self._queue.hold(host_of(url) for url, _ in chunk)
            self._queue.load("WHERE url IN ?", [url for url, _ in chunk])
            wake(self._queue, filter(None, map(self._queue.tasks.get, chunk)))

    def wake_missing(self) -> None:
        """Once the indexes are read: the products that none of those relied on has shown."""
        if listings := self._queue.cover(self._site):
            shown = "SELECT url FROM index_entries WHERE site = ? AND listing IN ?"
            select = f"{shown} GROUP BY url HAVING MAX(seen_pass) < ?"
            self._wake([(url, "") for url in self._db.column(select, self._site, listings, self._pass)])

    def close_pass(self) -> list[str]:
        """Audits the indexes, and forgets the entries that have left them. Gives what is to be said."""
        db, ours = self._db, (self._site, self._pass)
        checked = "index_entries.site = ? AND offer_pass = ? AND seen_pass = offer_pass"
        rows = db.rows(
            "SELECT tasks.url, SUBSTR(offer, 1, 1), source, listing, changed_pass = offer_pass"
            f" FROM index_entries JOIN tasks ON tasks.url = index_entries.url WHERE {checked}"
            " AND changed_pass IS NOT NULL AND index_entries.digest <> '' AND offer IS NOT NULL",
            *ours,
        )
        db.execute(f"UPDATE index_entries SET offer_pass = 0, stale = 0 WHERE {checked}", *ours)
        read = "SELECT url FROM tasks WHERE site = ? AND pass_number >= ? AND state = 'done'"
        first_seen = f"site = ? AND stale = 1 AND changed_pass IS NULL AND url IN ({read})"
        db.execute(f"UPDATE index_entries SET stale = 0 WHERE {first_seen}", self._site, *ours)
        unread = (
            "SELECT id FROM tasks WHERE site = ? AND due_at IS NOT NULL"
            f" AND (pass_number < ? OR state IN {SPARED, POSTPONED, FAILED})"
        )
        left = f"site = ? AND seen_pass < ? AND page NOT IN ({unread})"
        if self._queue.is_quick(self._site):  # a page that showed nothing may be a block page
            shown = "SELECT page FROM index_entries WHERE site = ? AND seen_pass >= ?"
            db.execute(f"DELETE FROM index_entries WHERE {left} AND page IN ({shown})", *ours * 3)
        else:
            db.execute(f"DELETE FROM index_entries WHERE {left}", *ours * 2)
        return Trust(self._facts).audit(Check._make(row) for row in rows)
