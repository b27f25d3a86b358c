"""Puts a product that was never seen before into the catalogue at once. All else waits for the judging."""

from collections.abc import Mapping

from beetools.crawl.pages import PageRow
from beetools.db.database import Database, chunks
from beetools.linkdb.judge.evidence import (
    Identity,
    Observation,
    best_of,
    catalogue_rows,
    evidence_of,
    row_from,
)
from beetools.linkdb.rows import SEEN, UNANNOUNCED, CatalogueRow, Sighting
from beetools.linkdb.snapshots import save_catalogue


def list_newcomers(db: Database, sightings: list[Sighting], pages: Mapping[str, PageRow], now: float) -> None:
    for chunk in chunks(one for one in sightings if one.state == SEEN):
        rows = catalogue_rows(db, {(one.site, one.key) for one in chunk})
        wanted: dict[Identity, CatalogueRow | None] = {}
        for one in chunk:
            row = rows.get((one.site, one.key))
            if row is None or _may_improve(Observation(one, pages[one.page]), row):
                wanted[one.site, one.key] = row
        if wanted:
            _list(db, wanted, pages, now)


def _may_improve(observation: Observation, row: CatalogueRow) -> bool:
    """Whether it may add to an unannounced row. Other sightings wait, as every listing may have one."""
    is_richer_miner = observation.sighting.miner != row.miner and not observation.is_listing
    is_news = observation.is_merge or observation.page.request == row.home or is_richer_miner
    return row.state == UNANNOUNCED and is_news


def _list(
    db: Database, wanted: dict[Identity, CatalogueRow | None], pages: Mapping[str, PageRow], now: float
) -> None:
    listed = []
    for evidence in evidence_of(db, wanted, pages):
        seen = [observation for observation in evidence.observations if observation.sighting.state == SEEN]
        if main := best_of([observation for observation in seen if not observation.is_merge], None):
            merges = [observation for observation in seen if observation.is_merge]
            listed.append(row_from(main, merges, evidence.row, UNANNOUNCED, now))
    save_catalogue(db, listed)
