"""Gathers all that is known of a product, and picks the sighting that speaks for it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from beetools.core import json_text
from beetools.core.records import Record
from beetools.db.database import Database, chunks
from beetools.db.queue_facts import still_visited
from beetools.linkdb.rows import (
    CATALOGUE,
    LISTED,
    PAGES,
    PASSING_FAILURES,
    PRODUCT,
    SEEN,
    SIGHTINGS,
    Entry,
    PageRow,
    Sighting,
    Site,
    mined_in,
)
from beetools.shop.fields import has_value, own_values

Identity = tuple[str, str]


@dataclass(slots=True)
class Observation:
    """A sighting with its page."""

    sighting: Sighting
    page: PageRow
    is_retired: bool = False  # the page will not be visited again
    is_abandoned: bool = False  # it is retired, and another page was read later

    @property
    def mined(self) -> Record:
        return mined_in(self.page.mined).get(self.sighting.miner) or self.baseline

    @property
    def baseline(self) -> Record:
        return mined_in(self.page.baseline).get(self.sighting.miner, {})

    @property
    def is_merge(self) -> bool:
        return bool(self.mined.get("merge"))

    @property
    def is_listing(self) -> bool:
        return bool(self.mined.get("listing") or self.baseline.get("listing"))

    @property
    def product(self) -> Record:
        product: Record = json_text.loads(self.sighting.data)
        return product


@dataclass(slots=True)
class ProductEvidence:
    """A product's catalogue entry, and all its observations."""

    entry: Entry | None
    observations: list[Observation] = field(default_factory=list)


def entries_of(db: Database, identities: Collection[Identity]) -> dict[Identity, Entry]:
    keys_by_site: dict[str, list[str]] = {}
    for site, key in identities:
        keys_by_site.setdefault(site, []).append(key)
    found = (CATALOGUE.select(db, "WHERE site = ? AND key IN ?", *pair) for pair in keys_by_site.items())
    return {(entry.site, entry.key): entry for entries in found for entry in entries}


def evidence_of(
    db: Database, entries: Mapping[Identity, Entry | None], loaded_pages: Mapping[str, PageRow]
) -> list[ProductEvidence]:
    all_evidence = {identity: ProductEvidence(entry) for identity, entry in entries.items()}
    everywhere = SIGHTINGS.select(db, "WHERE key IN ?", [key for _, key in entries])
    sightings = [one for one in everywhere if (one.site, one.key) in all_evidence]
    pages = dict(loaded_pages)
    if unloaded := list({one.page for one in sightings} - pages.keys()):
        pages |= {page.request: page for page in PAGES.select(db, "WHERE request IN ?", unloaded)}
    for one in sightings:
        all_evidence[one.site, one.key].observations.append(Observation(one, pages[one.page]))
    rivals = [evidence.observations for evidence in all_evidence.values() if evidence.observations[1:]]
    retired = abandoned_among(db, [observation.page for each in rivals for observation in each])
    for observations in rivals:
        newest = max(observation.page.read_round for observation in observations)
        for observation in observations:
            observation.is_retired = observation.page.request in retired
            observation.is_abandoned = observation.is_retired and observation.page.read_round < newest
    return list(all_evidence.values())


def hold_successors(db: Database, site: Site) -> None:
    """A product whose page the crawl has given up is weighed again, even if its other pages are unchanged."""
    rows = db.rows(
        "SELECT sightings.id, home FROM pages JOIN sightings ON page = pages.request"
        " JOIN catalogue ON catalogue.site = sightings.site AND catalogue.key = sightings.key"
        " JOIN pages AS old ON old.request = home"
        f" WHERE pages.site = ? AND pages.round = ? AND pages.role = '{PRODUCT}' AND pages.failures = 0"
        f" AND sightings.state = '{SEEN}' AND held_for IS NULL AND catalogue.state = '{LISTED}'"
        " AND old.read_round < pages.read_round",
        *(site.name, site.round),
    )
    for chunk in chunks(rows):
        retired = abandoned_among(db, PAGES.select(db, "WHERE request IN ?", [home for _, home in chunk]))
        successors = [sighting for sighting, home in chunk if home in retired]
        db.execute("UPDATE sightings SET held_for = ? WHERE id IN ?", site.name, successors)


def abandoned_among(db: Database, pages: Collection[PageRow]) -> set[str]:
    """A page that did not come from the frontier may come again at any time."""
    queued = [page for page in pages if page.queued]
    tasks = still_visited(db, {page.url for page in queued}) if queued else ()
    return {page.request for page in queued} - {f"{url} {variant}".rstrip() for url, variant in tasks}


def best_of(observations: list[Observation], entry: Entry | None) -> Observation | None:
    """A product keeps to its page, or two pages that disagree would make it change back and forth."""
    if not observations[1:]:
        return observations[0] if observations else None
    miner, home = (entry.miner, entry.home) if entry and entry.state == LISTED else (None, None)

    def rank(observation: Observation) -> tuple[object, ...]:
        page = observation.page
        return (
            page.failures >= PASSING_FAILURES or observation.is_abandoned,
            observation.is_listing,
            observation.sighting.miner != miner,
            observation.is_retired and not observation.is_listing,
            page.hop != 0 and not observation.is_listing,  # the user's own URL may choose a variant
            -page.read_round if observation.is_listing or observation.is_merge else 0,
            page.request != home,
            page.final_url is not None,
            -sum(map(has_value, own_values(observation.product, observation.mined).values())),
            len(page.request),
            page.request,
        )

    return min(observations, key=rank)


def entry_from(
    main: Observation, merges: list[Observation], old: Entry | None, state: str, now: float
) -> Entry:
    one = main.sighting
    data, parts = _composed(main, merges, old)
    since = old.first_seen_at if old else now
    entry = Entry(one.site, one.key, state, data, one.miner, one.page, since, now, parts)
    entry.seen_at, entry.version = main.page.fetched_at, main.page.version
    entry.snapshot = one.snapshot if parts is None else old.snapshot if old and old.data == data else 0
    return entry


def _composed(main: Observation, merges: list[Observation], entry: Entry | None) -> tuple[str, str | None]:
    """The product's data, and the parts that `merge` miners add. A part outlasts its sighting."""
    parts: dict[str, Record] = json_text.loads(entry.parts) if entry and entry.parts else {}
    for miner in sorted({observation.sighting.miner for observation in merges}):
        if best := best_of(
            [observation for observation in merges if observation.sighting.miner == miner], None
        ):
            parts[miner] = own_values(best.product, best.mined)
    if not parts:
        return main.sighting.data, None
    product = main.product
    for part in parts.values():
        product |= {name: value for name, value in part.items() if has_value(value) or name not in product}
    ours_last = dict(sorted(product.items(), key=lambda item: item[0].startswith("_")))
    return json_text.to_text(ours_last), json_text.to_text(parts)
