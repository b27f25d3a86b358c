"""Gathers all that is known of a product, and picks the sighting that speaks for it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from beetools.core import json_text
from beetools.core.records import Record
from beetools.crawl.pages import PAGES, PRODUCT, PageRow
from beetools.db.database import Database, chunks
from beetools.linkdb.rows import (
    ANNOUNCED,
    CATALOGUE,
    MENDED,
    PASSING_FAILURES,
    PROMISED,
    SEEN,
    SIGHTINGS,
    CatalogueRow,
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
    is_abandoned: bool = False  # its page is retired, and another page was read later
    is_mended: bool = False  # its price is a tile's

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
    """A product's catalogue row, and all its observations."""

    row: CatalogueRow | None
    observations: list[Observation] = field(default_factory=list)


def catalogue_rows(db: Database, identities: Collection[Identity]) -> dict[Identity, CatalogueRow]:
    keys_by_site: dict[str, list[str]] = {}
    for site, key in identities:
        keys_by_site.setdefault(site, []).append(key)
    found = (CATALOGUE.select(db, "WHERE site = ? AND key IN ?", *pair) for pair in keys_by_site.items())
    return {(row.site, row.key): row for rows in found for row in rows}


def evidence_of(
    db: Database, rows: Mapping[Identity, CatalogueRow | None], loaded_pages: Mapping[str, PageRow]
) -> list[ProductEvidence]:
    all_evidence = {identity: ProductEvidence(row) for identity, row in rows.items()}
    everywhere = SIGHTINGS.select(db, "WHERE key IN ?", [key for _, key in rows])
    sightings = [one for one in everywhere if (one.site, one.key) in all_evidence]
    pages = dict(loaded_pages)
    if unloaded := list({one.page for one in sightings} - pages.keys()):
        pages |= {page.request: page for page in PAGES.select(db, "WHERE request IN ?", unloaded)}
    for one in sightings:
        all_evidence[one.site, one.key].observations.append(Observation(one, pages[one.page]))
    rivals = [evidence.observations for evidence in all_evidence.values() if evidence.observations[1:]]
    for observations in rivals:
        newest = max(observation.page.read_pass for observation in observations)
        for observation in observations:
            observation.is_abandoned = observation.page.is_retired and observation.page.read_pass < newest
    return list(all_evidence.values())


def reopen_successors(db: Database, site: Site) -> None:
    """Has a product judged again whose page is retired, even if its other pages are unchanged."""
    rows = db.rows(
        "SELECT sightings.id, home FROM pages JOIN sightings ON page = pages.request"
        " JOIN catalogue ON catalogue.site = sightings.site AND catalogue.key = sightings.key"
        " JOIN pages AS old ON old.request = home"
        f" WHERE pages.site = ? AND pages.pass_number = ? AND pages.role = '{PRODUCT}' AND pages.failures = 0"
        f" AND sightings.state = '{SEEN}' AND unjudged IS NULL AND catalogue.state = '{ANNOUNCED}'"
        " AND old.read_pass < pages.read_pass",
        *(site.name, site.pass_number),
    )
    for chunk in chunks(rows):
        homes = PAGES.select(db, "WHERE request IN ?", [home for _, home in chunk])
        retired = {page.request for page in homes if page.is_retired}
        successors = [sighting for sighting, home in chunk if home in retired]
        db.execute("UPDATE sightings SET unjudged = ? WHERE id IN ?", site.name, successors)


def best_of(observations: list[Observation], row: CatalogueRow | None) -> Observation | None:
    """Picks the observation that speaks for a product.

    It keeps to its page, or it could change back and forth.
    """
    if not observations[1:]:
        return observations[0] if observations else None
    miner, home = (row.miner, row.home) if row and row.state == ANNOUNCED else (None, None)

    def rank(observation: Observation) -> tuple[object, ...]:
        page = observation.page
        return (
            page.failures >= PASSING_FAILURES or observation.is_abandoned,
            observation.sighting.miner == PROMISED,
            observation.is_listing,
            observation.sighting.miner != miner,
            page.is_retired and not observation.is_listing,
            page.hop != 0 and not observation.is_listing,  # the user's own URL may choose a variant
            -page.read_pass if observation.is_listing or observation.is_merge else 0,
            page.request != home,
            page.final_url is not None,
            -sum(map(has_value, own_values(observation.product, observation.mined).values())),
            len(page.request),
            page.request,
        )

    return min(observations, key=rank)


def row_from(
    main: Observation, merges: list[Observation], old: CatalogueRow | None, state: str, now: float
) -> CatalogueRow:
    one = main.sighting
    data, parts = _composed(main, merges, old)
    since = old.first_seen_at if old else now
    row = CatalogueRow(one.site, one.key, state, data, one.miner, one.page, since, now, parts)
    row.seen_at, row.version = main.page.fetched_at, main.page.version
    row.witness = MENDED if main.is_mended else None
    row.snapshot = one.snapshot if parts is None else old.snapshot if old and old.data == data else 0
    return row


def _composed(
    main: Observation, merges: list[Observation], row: CatalogueRow | None
) -> tuple[str, str | None]:
    """The product's data, and the parts that `merge` miners add. A part outlasts its sighting."""
    parts: dict[str, Record] = json_text.loads(row.parts) if row and row.parts else {}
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
