"""`record`: stores a batch of pages in the history, in one transaction."""

from collections import defaultdict
from collections.abc import Collection

from beetools.core.durations import read_timestamp
from beetools.core.record_keys import keys_of
from beetools.core.records import Record, page_url
from beetools.core.urls import site_of
from beetools.crawl.clock import LEEWAY
from beetools.crawl.pages import PAGES, PRODUCT, READ, PageRow
from beetools.crawl.passes import latest_pass
from beetools.crawl.tasks import tasks_of
from beetools.db.database import Database
from beetools.linkdb import closing
from beetools.linkdb.record.duplicates import is_automatic, rename_duplicates, rename_moved
from beetools.linkdb.record.newcomers import list_newcomers
from beetools.linkdb.record.page_update import PageUpdate, digest_of, new_page, row_name_of, site_after
from beetools.linkdb.rows import SEEN, SIGHTINGS, Sighting, mined_in, storable_key
from beetools.linkdb.snapshots import save_sightings
from beetools.shop.fields import drop_unwritable

_REPLACED = keys_of("linkdb") | {"body"}


def record(db: Database, pages: list[Record]) -> list[Record]:
    """Stores the pages, and gives them back without their bodies, and with a 304's products."""
    visited = [page for page in pages if not _is_unvisited(page)]
    for page in visited:
        _drop_deep_values(page)
    gains = db.transact(lambda: _in_open_pass(db, visited)) if visited else {}
    if gains is None:
        gains = db.transact(lambda: _Batch(db, visited).store(closing.begin_recording(db)), alone=True)
    return [
        {key: value for key, value in page.items() if key not in _REPLACED} | gains.get(id(page), {})
        for page in pages
    ]


def _is_unvisited(page: Record) -> bool:
    return bool(page.get("skip")) or (page.get("error") or {}).get("kind") == "deferred"


def _drop_deep_values(page: Record) -> None:
    """Drops the values that are nested so deeply that they would stop every later reader of the history."""
    for product in page.get("products") or ():
        for name in drop_unwritable(product):
            problem = {"stage": "linkdb", "kind": "too_deep", "message": f'"{name}" is nested too deeply'}
            page["problems"] = [*(page.get("problems") or ()), problem]


def _key_of(product: Record) -> str:
    return storable_key(str(product.get("_key", product.get("url"))))


def _in_open_pass(db: Database, pages: list[Record]) -> dict[int, Record] | None:
    batch = _Batch(db, pages)
    if number := closing.pass_to_record_in(db):
        return batch.store(number)
    return {} if all(map(batch.is_on_record, pages)) else None


class _Batch:
    """The pages of one transaction, with their rows and sightings."""

    def __init__(self, db: Database, pages: list[Record]) -> None:
        self._db = db
        self._pages = pages
        db.lock({site_of(url) for page in pages for url in (page["url"], page_url(page))})
        requests = [row_name_of(page) for page in pages]
        self._tasks = tasks_of(db, requests)
        self._now = db.now()
        self._known = {row.request: row for row in PAGES.select(db, "WHERE request IN ?", requests)}
        self._sightings: dict[str, list[Sighting]] = defaultdict(list)
        for sighting in SIGHTINGS.select(db, "WHERE page IN ? ORDER BY id", list(self._known)):
            self._sightings[sighting.page].append(sighting)
        rename_moved(db, pages)
        rename_duplicates(db, list(zip(requests, pages, strict=True)), self._sightings)

    def is_on_record(self, page: Record) -> bool:
        """Whether this visit, or a later one, is on record. Such a page must not open a pass."""
        known = self._known.get(row_name_of(page))
        if known is None or self._is_outdated(page, known.fetched_at) or self._is_given_up(page, known):
            return known is not None
        is_same_answer = known.status == page.get("status") and (
            page.get("error") or known.status == 304 or known.digest == digest_of(page)
        )
        is_same_visit = read_timestamp(page.get("fetched_at")) == known.fetched_at
        return bool(is_same_visit and is_same_answer) and not self._is_leased(page)

    def _is_outdated(self, page: Record, recorded_at: float) -> bool:
        """Is a later visit on record? A leased page always counts, as a replayed WARC may be behind."""
        fetched_at = read_timestamp(page.get("fetched_at"))
        is_older = fetched_at is not None and fetched_at < int(recorded_at) <= self._now + LEEWAY
        return is_older and not self._is_leased(page)

    def _is_given_up(self, page: Record, known: PageRow) -> bool:
        """Has its lease ended, as a frozen worker's does, and this pass had the page from another visit?"""
        has_ended = bool(page.get("lease")) and known.request in self._tasks and not self._is_leased(page)
        return has_ended and known.pass_number == latest_pass(self._db).number

    def _is_leased(self, page: Record) -> bool:
        task = self._tasks.get(row_name_of(page))
        return bool(task and task.lease and task.lease == page.get("lease"))

    def store(self, pass_number: int) -> dict[int, Record]:
        """Writes the batch, and gives the keys that each record gains, by its id()."""
        now, pages = self._now, self._current_pages()
        own_passes = self._enter_sites(pages, pass_number)
        earlier = {
            request for request, row in self._known.items() if row.pass_number == own_passes.get(row.site)
        }
        written = self._written_already(pages)
        updates: dict[int, PageUpdate] = {}
        for page, row in pages:
            own_pass = own_passes[site_after(row, page)]
            updates[id(page)] = PageUpdate(self._db, row, self._sightings[row.request], page, own_pass)
            updates[id(page)].take_in(now, self._tasks.get(row.request))
        rows = {row.request: row for _, row in pages if row.pass_number}
        PAGES.put(self._db, rows.values())
        list_newcomers(self._db, self._save_sightings(updates.values()), rows, now)
        repeats = self._repeats(list(rows.values()), earlier)
        for page, row in pages:
            gains = updates[id(page)].gains
            if page.get("second_look"):
                products = gains.get("products") or page.get("products") or ()
                gains |= {"links": [], "products": [one for one in products if _key_of(one) not in written]}
            elif keys := repeats.get(row.request):
                gains["repeats"] = keys
            if row.role == PRODUCT and row.content != READ and page.get("links"):
                # A page that has lost its product must not keep itself in the crawl.
                gains["links"] = [link for link in page["links"] if link.get("url") != page["url"]]
        return {page_id: update.gains for page_id, update in updates.items()}

    def _current_pages(self) -> list[tuple[Record, PageRow]]:
        """Each page that is not older than what is on record, with its row."""
        pages, newest = [], {request: row.fetched_at for request, row in self._known.items()}
        for page in self._pages:
            request = row_name_of(page)
            if not self._is_outdated(page, newest.get(request, 0)):
                row = self._known.get(request) or self._known.setdefault(request, new_page(page))
                newest[request] = read_timestamp(page.get("fetched_at")) or 0
                pages.append((page, row))
        return pages

    def _enter_sites(self, pages: list[tuple[Record, PageRow]], pass_number: int) -> dict[str, int]:
        seed_sites = defaultdict(set)
        for page, row in pages:
            task = self._tasks.get(row.request)
            seed_sites[site_after(row, page)].add(task.site if task else row.site)
        return closing.enter(self._db, seed_sites, pass_number)

    def _written_already(self, pages: list[tuple[Record, PageRow]]) -> set[str]:
        """The keys on pages that are read a second time, but for those that the first look missed."""
        again = [(page, row) for page, row in pages if page.get("second_look")]
        keys = [_key_of(product) for page, _ in again for product in page.get("products") or ()]
        keys += [one.key for _, row in again for one in self._sightings[row.request]]
        select = f"SELECT key FROM sightings WHERE key IN ? AND state = '{SEEN}'"
        return set(self._db.column(select, keys)) if keys else set()

    def _save_sightings(self, updates: Collection[PageUpdate]) -> list[Sighting]:
        changed = list({id(one): one for update in updates for one in update.changed}.values())
        save_sightings(self._db, changed, [one for update in updates for one in update.dropped])
        return changed

    def _repeats(self, rows: list[PageRow], earlier: set[str]) -> dict[str, list[str]]:
        """By page, the products without rules that another page has given in this pass.

        A page that is recorded twice, after a crash, yields only to an older sighting, so one always stands.
        """
        mine = [
            one
            for row in rows
            for one in self._sightings[row.request]
            if one.state == SEEN and not row.error and is_automatic(mined_in(row.mined).get(one.miner, {}))
        ]
        if not mine:
            return {}
        givers = defaultdict(list)
        for site, key, request in self._db.rows(
            "SELECT sightings.site, key, page FROM sightings JOIN pages ON request = page"
            " JOIN pass_sites ON pass_sites.site = pages.site AND number = pass_number AND is_open = 1"
            f" WHERE key IN ? AND state = '{SEEN}' AND error IS NULL ORDER BY id",
            [one.key for one in mine],
        ):
            givers[site, key].append(request)
        in_batch, repeats = {row.request for row in rows} - earlier, defaultdict(list)
        for one in mine:
            pages = givers[one.site, one.key]
            if pages and min(pages, key=in_batch.__contains__) != one.page:
                repeats[one.page].append(one.key)
        return repeats
