"""Applies one visit to a page's row and to its sightings."""

from beetools import __version__
from beetools.core import json_text
from beetools.core.durations import read_timestamp
from beetools.core.records import Record, is_missing, jobs_of, page_url, request_variant, validators_of
from beetools.core.urls import site_of
from beetools.linkdb import page_links
from beetools.linkdb.record import block_pages
from beetools.linkdb.record.duplicates import content_hash_of
from beetools.linkdb.record.mined_products import MinedProducts, mined_products_of
from beetools.linkdb.record.upgrades import renewed_baseline, upgrades_of
from beetools.linkdb.rows import (
    ABSENT,
    DOUBTFUL,
    LINKS,
    LISTING,
    MISSING,
    PART,
    PRODUCT,
    READ,
    SAME_PAGE,
    SEEN,
    UNCLEAR,
    UNSEEN,
    WAS_LISTED,
    PageRow,
    Sighting,
    mined_in,
    storable,
    storable_key,
)
from beetools.shop.fields import has_value

_LONGEST_MESSAGE = 300
_LONGEST_PROBLEM, _MOST_PROBLEMS = 1000, 20


def request_of(page: Record) -> str:
    return storable(f"{page['url']} {request_variant(page)}".rstrip())


def new_page(page: Record) -> PageRow:
    return PageRow(request_of(page), page["url"], storable_key(site_of(page["url"])))


def site_after(known: PageRow, page: Record) -> str:
    """A page belongs to the site that its content last came from."""
    has_content = not page.get("error") and (status := page.get("status") or 0) < 400 and status != 304
    return storable_key(site_of(page_url(page))) if has_content else known.site


def digest_of(page: Record) -> str:
    return json_text.digest([page.get(key) for key in ("products", "mined", "problems", "final_url")])


class PageUpdate:
    """One visit's effect. It changes `known` and `sightings` in place, and notes which rows to write."""

    def __init__(self, known: PageRow, sightings: list[Sighting], page: Record, round_number: int) -> None:
        self._known = known
        self._sightings = sightings
        self._page = page
        self._round = round_number
        self._look = 2 * round_number + bool(page.get("second_look"))
        self.gains: Record = {}  # the keys that the page record gains
        self.changed: list[Sighting] = []
        self.dropped: list[Sighting] = []

    def take_in(self, now: float) -> None:
        known, page = self._known, self._page
        if is_missing(page):
            self._take_missing()
        elif page.get("error") or (page.get("status") or 0) >= 400:
            self._note_failure()
        elif page.get("status") != 304:
            self._take_content()
        elif not self._take_unmodified():
            return
        self._note_request()
        self._note_answer()
        known.round, known.fetched_at = self._round, read_timestamp(page.get("fetched_at")) or now

    def _note_request(self) -> None:
        known, page = self._known, self._page
        miners = jobs_of(page, "miners")
        known.hop, known.referer = page.get("hop"), page.get("referer")
        known.miners = None if miners is None else json_text.to_text(miners)
        known.queued, known.once = known.queued or bool(page.get("lease")), bool(page.get("once"))
        known.optional = bool(page.get("optional") or page.get("trial"))
        if known.links is None and page.get("seekers"):
            known.links = 0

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
        if self._known.round != self._round or not self._known.failures:
            self._known.failures += 1
        self._known.validator = None

    def _note_content(self, content: str) -> None:
        known = self._known
        known.content, known.read_round, known.look, known.failures = content, self._round, self._look, 0
        known.listed = min(known.listed, WAS_LISTED)

    def _take_missing(self) -> None:
        self._note_content(MISSING)
        known = self._known
        known.digest = known.validator = known.names = known.incomplete = known.needs_browser = None
        for sighting in self._sightings:
            self._set(sighting, ABSENT, sighting.data)

    def _take_unmodified(self) -> bool:
        """The frontier's validators may be older than our row, if a `push` died in between."""
        known, page = self._known, self._page
        asked = page.get("validators")
        is_same = not asked or (
            json_text.digest(asked) == known.validator and _redirect_of(page) == known.final_url
        )
        if known.content == READ and is_same:
            self._note_content(READ)
            self.gains = {"recorded": True}
            if mined_in(known.mined):
                products = [json_text.loads(one.data) for one in self._sightings if one.state == SEEN]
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
            self.gains = {"recorded": "missing", "products": []} if known.role == PRODUCT else {}
            return
        names = self._names()
        is_clear = not block_pages.has_lost_its_links(known, page, names)
        if digest != known.digest or known.content != READ:
            is_clear &= self._take_products()
        known.digest, known.rules = digest, page.get("rules")
        if is_clear:
            self._note_clear(names)
        else:
            known.content = UNCLEAR
            known.title_round = self._round if known.role == LINKS and names else known.title_round
            self._note_failure()

    def _is_still_missing(self) -> bool:
        """A page whose products were found to be gone, and that answers with none, or the remains of one."""
        known = self._known
        if known.content != MISSING or known.role not in (PRODUCT, LISTING):
            return False
        found = mined_products_of(self._page)
        unclear = block_pages.unclear_miners(known, (), self._page, found) if found else ()
        return found is not None and all(miner in unclear for _, _, miner in found.products)

    def _names(self) -> set[str]:
        """The checksums of the other pages that it links to. A product's own page is no listing."""
        page = self._page
        if page.get("products") and _role_of(page.get("mined") or {}, True) == PRODUCT:
            return set()
        urls = {link.get("url") for link in page.get("links") or () if isinstance(link.get("url"), str)}
        return set(map(page_links.checksum, urls - {page["url"], page_url(page)}))

    def _note_clear(self, names: set[str]) -> None:
        known, page = self._known, self._page
        self._note_content(READ)
        known.role = _role_of(mined_in(known.mined), any(one.state == SEEN for one in self._sightings))
        if page.get("links") is not None and jobs_of(page, "seekers") != []:
            known.links, known.names = len(page["links"]), page_links.packed(names) or None
        self._note_title()
        known.incomplete, known.needs_browser, known.fingerprint = (
            str(page[key])[:_LONGEST_MESSAGE] if page.get(key) else None
            for key in ("incomplete", "needs_browser", "fingerprint")
        )
        validators = validators_of(page)
        known.validator = json_text.digest(validators) if validators else None
        known.version = __version__
        self.gains = {"recorded": True}

    def _note_title(self) -> None:
        known = self._known
        if known.role in (LISTING, LINKS):
            title = block_pages.title_checksum(self._page)
            if title != known.title or not known.title_round:
                known.title, known.title_round = title, self._round

    def _take_products(self) -> bool:
        """Is the page clear?"""
        known, found = self._known, mined_products_of(self._page)
        if found is None:
            if self._page.get("mined") == {} and known.mined is None:
                known.mined = "{}"
            return True
        earlier = {(one.site, one.key, one.miner): one for one in self._sightings}
        upgrades = upgrades_of(known, self._page, earlier, found) if known.version != __version__ else {}
        unclear = block_pages.unclear_miners(known, self._sightings, self._page, found)
        unclear -= {name[2] for name, upgrade in upgrades.items() if upgrade == SAME_PAGE}
        known.mined = json_text.to_text(found.mined)
        for name, product in found.products.items():
            sighting = earlier.pop(name, None)
            if sighting is None:
                self._sightings.append(sighting := Sighting(known.request, *name, "", "", None))
            sighting.content_hash = content_hash_of(product, found.mined.get(name[2], {}))
            self._note_presence(sighting, product, name[2] in unclear)
        for sighting in earlier.values():
            self._note_lack(sighting, found, sighting.miner in unclear)
        for sighting in self.changed:
            sighting.upgrade = upgrades.get((sighting.site, sighting.key, sighting.miner))
        if upgrades and not unclear:
            known.baseline = renewed_baseline(known, found)
        return not unclear

    def _note_presence(self, sighting: Sighting, product: Record, is_unclear: bool) -> None:
        was_unpriced = sighting.lost_look and sighting.state != ABSENT
        lost_look = (
            0 if has_value(product.get("price")) else sighting.lost_look if was_unpriced else self._look
        )
        self._set(sighting, DOUBTFUL if is_unclear else SEEN, json_text.to_text(product))
        sighting.lost_look = lost_look

    def _note_lack(self, sighting: Sighting, found: MinedProducts, is_unclear: bool) -> None:
        if is_unclear or found.is_partial or sighting.key in found.unwritten:
            self._set(sighting, ABSENT if sighting.state == ABSENT else UNSEEN, sighting.data)
        elif sighting.miner in found.mined or not sighting.miner:
            self._set(sighting, ABSENT, sighting.data)
        else:  # the rules no longer ask this miner, which says nothing of the product
            self.dropped.append(sighting)

    def _set(self, sighting: Sighting, state: str, data: str) -> None:
        if (state, data) != (sighting.state, sighting.data):
            sighting.snapshot = sighting.snapshot if data == sighting.data else 0
            sighting.lost_look = self._look if state == ABSENT else sighting.lost_look
            sighting.state, sighting.data, sighting.held_for = state, data, self._known.site
            sighting.upgrade = None
            self.changed.append(sighting)


def _role_of(mined: Record, has_products: bool) -> str:
    entries = [entry for entry in mined.values() if not entry.get("merge")]
    if has_products and any(entry["rows"] and not entry.get("listing") for entry in entries):
        return PRODUCT
    if any(entry.get("listing") for entry in entries):
        return LISTING
    return PART if mined and not entries else LINKS


def _problems_of(page: Record) -> str | None:
    """Only the three texts of each, as a user's own stage may have put anything there."""
    problems = [
        {key: str(problem[key])[:_LONGEST_PROBLEM] for key in ("stage", "kind", "message") if key in problem}
        for problem in (page.get("problems") or [])[:_MOST_PROBLEMS]
    ]
    return json_text.to_text(problems) if problems else None


def _redirect_of(page: Record) -> str | None:
    return page_url(page) if page_url(page) != page["url"] else None
