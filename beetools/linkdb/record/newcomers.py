"""Puts a product that was never seen before into the catalogue at once. All else waits for the judging."""

from collections.abc import Mapping

from beetools.db.database import Database, chunks
from beetools.linkdb.judge.evidence import Identity, Observation, best_of, entries_of, entry_from, evidence_of
from beetools.linkdb.rows import SEEN, UNANNOUNCED, Entry, PageRow, Sighting
from beetools.linkdb.snapshots import save_entries


def list_newcomers(db: Database, sightings: list[Sighting], pages: Mapping[str, PageRow], now: float) -> None:
    for chunk in chunks(one for one in sightings if one.state == SEEN):
        entries = entries_of(db, {(one.site, one.key) for one in chunk})
        wanted: dict[Identity, Entry | None] = {}
        for one in chunk:
            entry = entries.get((one.site, one.key))
            if entry is None or _may_improve(Observation(one, pages[one.page]), entry):
                wanted[one.site, one.key] = entry
        if wanted:
            _list(db, wanted, pages, now)


def _may_improve(observation: Observation, entry: Entry) -> bool:
    """Whether it may add to an unannounced entry. Other sightings wait, as every listing may have one."""
    is_richer_miner = observation.sighting.miner != entry.miner and not observation.is_listing
    is_news = observation.is_merge or observation.page.request == entry.home or is_richer_miner
    return entry.state == UNANNOUNCED and is_news


def _list(
    db: Database, wanted: dict[Identity, Entry | None], pages: Mapping[str, PageRow], now: float
) -> None:
    listed = []
    for evidence in evidence_of(db, wanted, pages):
        seen = [observation for observation in evidence.observations if observation.sighting.state == SEEN]
        if main := best_of([observation for observation in seen if not observation.is_merge], None):
            merges = [observation for observation in seen if observation.is_merge]
            listed.append(entry_from(main, merges, evidence.entry, UNANNOUNCED, now))
    save_entries(db, listed)
