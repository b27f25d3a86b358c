"""Applies one visit to a page's row and to its sightings."""

from beetools import __version__
from beetools.core import json_text
from beetools.core.durations import read_timestamp
from beetools.core.records import (
    Record,
    has_own_product,
    is_missing,
    jobs_of,
    page_url,
    validators_of,
)
from beetools.core.urls import site_of
from beetools.crawl.links import link_rows, lose_links, store_links, targets_of
from beetools.crawl.pages import LINKS_ONLY, LISTING, MISSING, PART, PRODUCT, READ, UNCLEAR, PageRow, look_in
from beetools.crawl.tasks import Task, request_of
from beetools.db.database import Database
from beetools.linkdb.record import block_pages
from beetools.linkdb.record.duplicates import content_hash_of
from beetools.linkdb.record.mined_products import MinedProducts, mined_products_of
from beetools.linkdb.rows import (
    ABSENT,
    PROMISED,
    SEEN,
    SUSPECT,
    UNSEEN,
    Sighting,
    mined_in,
    storable,
    storable_key,
)
from beetools.shop.fields import has_value
from beetools.shop.stock import IN_STOCK
from beetools.shop.variants import variant_records

_LONGEST_MESSAGE = 300
_LONGEST_PROBLEM, _MOST_PROBLEMS = 1000, 20


def row_name_of(page: Record) -> str:
    """The page's request, as its row has it."""
    return storable(request_of(page))


def new_page(page: Record) -> PageRow:
    return PageRow(row_name_of(page), page["url"], storable_key(site_of(page["url"])))


def site_after(known: PageRow, page: Record) -> str:
    """The page's site after this visit, which is the one that its content last came from."""
    has_content = not page.get("error") and (status := page.get("status") or 0) < 400 and status != 304
    return storable_key(site_of(page_url(page))) if has_content else known.site


def digest_of(page: Record) -> str:
    return json_text.digest([page.get(key) for key in ("products", "mined", "problems", "final_url")])


class PageUpdate:
    """One visit's effect. It changes `known` and `sightings` in place, and notes which rows to write."""

    def __init__(
        self, db: Database, known: PageRow, sightings: list[Sighting], page: Record, pass_number: int
    ) -> None:
        self._db = db
        self._known = known
        self._sightings = sightings
        self._page = page
        self._pass = pass_number
        self._look = look_in(pass_number, bool(page.get("second_look")))
        self.gains: Record = {}  # the keys that the page record gains
        self.changed: list[Sighting] = []
        self.dropped: list[Sighting] = []

    def take_in(self, now: float, task: Task | None) -> None:
        known, page = self._known, self._page
        if is_missing(page):
            self._take_missing()
        elif page.get("error") or (page.get("status") or 0) >= 400:
            self._note_failure()
        elif page.get("status") != 304:
            self._take_content()
        elif not self._take_unmodified():
            return
        self._note_request(task)
        if not (page.get("lease") or page.get("portion")):
            self._note_links()
        self._note_answer()
        known.pass_number, known.fetched_at = self._pass, read_timestamp(page.get("fetched_at")) or now

    def _note_request(self, task: Task | None) -> None:
        known, page = self._known, self._page
        known.hop, known.referer = page.get("hop"), page.get("referer")
        known.queued, known.once = (
            known.queued or bool(page.get("lease") or page.get("portion")),
            bool(page.get("once")),
        )
        known.optional = bool(page.get("optional") or (task and task.kind))
        if known.links is None and page.get("seekers"):
            known.links = 0

    def _note_links(self) -> None:
        """Stores the links of a page that came from no task, as no `push` may follow."""
        known, page = self._known, self._page
        if known.content == MISSING:
            lose_links(self._db, [known.request], self._pass)
        elif (
            self.gains.get("recorded")
            and (links := _links_of(page)) is not None
            and not has_own_product(page)
        ):
            store_links(self._db, known.request, link_rows(page, links, known.site), self._pass)

    def _note_answer(self) -> None:
        known, page = self._known, self._page
        status, size = page.get("status"), page.get("bytes")
        error = page.get("error") or ({"kind": "http", "message": status} if (status or 0) >= 400 else None)
        known.status, known.bytes = status, size if type(size) is int and 0 <= size < 1 << 40 else 0
        known.error = str(error.get("kind")) if error else None
        known.message = str(error.get("message"))[:_LONGEST_MESSAGE] if error else None
        known.problems = _problems_of(page)
        known.final_url = _redirect_of(page)

    def _note_failure(self) -> None:
        if self._known.pass_number != self._pass or not self._known.failures:
            self._known.failures += 1
        self._known.validator = None

    def _note_content(self, content: str) -> None:
        known = self._known
        known.content, known.read_pass, known.look, known.failures = content, self._pass, self._look, 0

    def _take_missing(self) -> None:
        self._note_content(MISSING)
        known = self._known
        known.digest = known.validator = known.incomplete = known.needs_browser = None
        for sighting in self._sightings:
            self._set(sighting, ABSENT, sighting.data)

    def _take_unmodified(self) -> bool:
        """Takes in a 304, unless it answers validators older than our row, as after a dead `push`."""
        known, page = self._known, self._page
        asked = page.get("validators")
        is_same = not asked or (
            json_text.digest(asked) == known.validator and _redirect_of(page) == known.final_url
        )
        if known.content == READ and is_same:
            self._note_content(READ)
            self.gains = {"recorded": True}
            if mined_in(known.mined):
                mined = (one for one in self._sightings if one.state == SEEN and one.miner != PROMISED)
                products = [json_text.loads(one.data) for one in mined]
                self.gains |= {"products": products, "mined": mined_in(known.mined)}
        elif asked:
            message = "304 Not Modified, but that version of the page is not on record"
            self.gains = {"error": {"kind": "http", "message": message, "retry_after": 0}}
        return "error" not in self.gains

    def _take_content(self) -> None:
        known, page = self._known, self._page
        known.site, digest = site_after(known, page), digest_of(page)
        if self._is_still_missing():
            self._take_missing()
            self._note_title()
            self.gains = (
                {"recorded": "missing", "products": []} if known.role == PRODUCT else {"recorded": False}
            )
            return
        targets = {request_of(link) for link in _links_of(page) or ()} - {page["url"], page_url(page)}
        is_clear = not block_pages.has_lost_its_links(
            known, page, targets, lambda: targets_of(self._db, known.request)
        )
        if digest != known.digest or known.content != READ:
            is_clear &= self._take_products()
        known.digest, known.rules = digest, page.get("rules")
        if is_clear:
            self._note_clear()
        else:
            known.content = UNCLEAR
            known.title_pass = self._pass if known.role == LINKS_ONLY and targets else known.title_pass
            self.gains = {"recorded": False}
            self._note_failure()

    def _is_still_missing(self) -> bool:
        """Were its products found to be gone, and does it answer with none, or with the remains of one?"""
        known = self._known
        if known.content != MISSING or known.role not in (PRODUCT, LISTING):
            return False
        found = mined_products_of(self._page)
        unclear = block_pages.unclear_miners(known, (), self._page, found) if found else ()
        return found is not None and all(miner in unclear for _, _, miner in found.products)

    def _note_clear(self) -> None:
        known, page = self._known, self._page
        self._note_content(READ)
        known.role = _role_of(mined_in(known.mined), any(one.state == SEEN for one in self._sightings))
        if _links_of(page) is not None:
            known.links = len(page["links"])
        self._note_title()
        known.incomplete, known.needs_browser, known.fingerprint = (
            str(page[key])[:_LONGEST_MESSAGE] if page.get(key) else None
            for key in ("incomplete", "needs_browser", "fingerprint")
        )
        counts = ((page.get("signs") or {}).get(key) for key in ("tiles", "total"))
        known.tiles, known.total = (
            count if type(count) is int and 0 < count < 2**31 else 0 for count in counts
        )
        validators = validators_of(page)
        known.validator = json_text.digest(validators) if validators else None
        known.version = __version__
        self.gains = {"recorded": True}

    def _note_title(self) -> None:
        known = self._known
        if known.role in (LISTING, LINKS_ONLY):
            title = block_pages.title_checksum(self._page)
            if title != known.title or not known.title_pass:
                known.title, known.title_pass = title, self._pass

    def _take_products(self) -> bool:
        """Updates the sightings, and tells whether the page is clear."""
        known, found = self._known, mined_products_of(self._page)
        if found is None:
            if self._page.get("mined") == {} and known.mined is None:
                known.mined = "{}"
            return True
        earlier = {(one.site, one.key, one.miner): one for one in self._sightings}
        is_upgraded = known.content == READ and known.version != __version__ and not found.is_partial
        unclear = block_pages.unclear_miners(known, self._sightings, self._page, found)
        known.mined = json_text.to_text(found.mined)
        for name, product in found.products.items():
            sighting = earlier.pop(name, None)
            if sighting is None:
                self._sightings.append(sighting := Sighting(known.request, *name, "", "", None))
            sighting.content_hash = content_hash_of(product, found.mined.get(name[2], {}))
            self._take_notes(sighting, product, found.notes.get(name[2], {}))
            self._note_presence(sighting, product, name[2] in unclear)
        for sighting in earlier.values():
            self._note_lack(sighting, found, sighting.miner in unclear)
        if is_upgraded and not unclear:
            known.baseline = _renewed_baseline(known, found)
        return not unclear

    def _take_notes(self, sighting: Sighting, product: Record, notes: Record) -> None:
        """Takes in how the automatic miner came by its values.

        The mere end of "sold out" is no sign of stock.
        """
        others = json_text.to_text(notes["other_prices"]) if notes.get("other_prices") else None
        if others != sighting.other_prices:
            sighting.other_prices = others
            self.changed.append(sighting)
        is_comparable = sighting.data and self._known.version == __version__
        if (
            notes.get("stock_assumed")
            and is_comparable
            and json_text.loads(sighting.data).get("availability") != IN_STOCK
        ):
            for each in (product, *variant_records(product)):
                each["availability"] = (
                    None if each.get("availability") == IN_STOCK else each.get("availability")
                )

    def _note_presence(self, sighting: Sighting, product: Record, is_unclear: bool) -> None:
        was_unpriced = sighting.lost_look and sighting.state != ABSENT
        lost_look = (
            0 if has_value(product.get("price")) else sighting.lost_look if was_unpriced else self._look
        )
        self._set(sighting, SUSPECT if is_unclear else SEEN, json_text.to_text(product))
        sighting.lost_look = lost_look

    def _note_lack(self, sighting: Sighting, found: MinedProducts, is_unclear: bool) -> None:
        if sighting.miner == PROMISED:
            self._set(sighting, ABSENT if found.products else sighting.state, sighting.data)
        elif is_unclear or found.is_partial or sighting.key in found.unwritten:
            self._set(sighting, ABSENT if sighting.state == ABSENT else UNSEEN, sighting.data)
        elif sighting.miner in found.mined or not sighting.miner:
            self._set(sighting, ABSENT, sighting.data)
        else:  # the rules no longer ask this miner, which says nothing of the product
            self.dropped.append(sighting)

    def _set(self, sighting: Sighting, state: str, data: str) -> None:
        if (state, data) != (sighting.state, sighting.data):
            sighting.snapshot = sighting.snapshot if data == sighting.data else 0
            sighting.lost_look = self._look if state == ABSENT else sighting.lost_look
            sighting.state, sighting.data, sighting.unjudged = state, data, self._known.site
            self.changed.append(sighting)


def _links_of(page: Record) -> list[Record] | None:
    """The page's links that have a URL. None if no seeker has looked for any."""
    if page.get("links") is None or jobs_of(page, "seekers") == []:
        return None
    return [link for link in page["links"] if isinstance(link.get("url"), str)]


def _renewed_baseline(known: PageRow, found: MinedProducts) -> str | None:
    """The baseline for an upgraded automatic miner.

    Which fields it fills says nothing of the shop, a price aside.
    """
    baseline = dict(mined_in(known.baseline))
    for miner, before in mined_in(known.baseline).items():
        now = found.mined.get(miner, {})
        has_lost_a_price = before["filled"].get("price") and now.get("rows", 0) > now.get("filled", {}).get(
            "price", 0
        )
        if now.get("auto") and before["rows"] and not has_lost_a_price:
            baseline[miner] = now
    return known.baseline and json_text.to_text(baseline)


def _role_of(mined: Record, has_products: bool) -> str:
    entries = [entry for entry in mined.values() if not entry.get("merge")]
    if has_products and any(entry["rows"] and not entry.get("listing") for entry in entries):
        return PRODUCT
    if any(entry.get("listing") for entry in entries):
        return LISTING
    return PART if mined and not entries else LINKS_ONLY


def _problems_of(page: Record) -> str | None:
    """The page's problems with only their three texts, as a user's own stage may have put anything there."""
    problems = [
        {key: str(problem[key])[:_LONGEST_PROBLEM] for key in ("stage", "kind", "message") if key in problem}
        for problem in (page.get("problems") or [])[:_MOST_PROBLEMS]
    ]
    return json_text.to_text(problems) if problems else None


def _redirect_of(page: Record) -> str | None:
    return page_url(page) if page_url(page) != page["url"] else None
