"""Writes sightings and catalogue rows, whose product texts are stored once, as snapshots.

A sighting, its row and its change mostly hold the same text, and then share one snapshot.
"""

from collections.abc import Collection, Iterable, Sequence

from beetools.db.database import Database
from beetools.linkdb.rows import CATALOGUE, SIGHTINGS, CatalogueRow, Sighting

_IS_UNUSED = """NOT EXISTS (SELECT 1 FROM sightings WHERE key = ? AND snapshot = snapshots.id)
    AND NOT EXISTS (SELECT 1 FROM catalogue WHERE site = ? AND key = ? AND snapshot = snapshots.id)
    AND NOT EXISTS (SELECT 1 FROM change_log WHERE key = ? AND snapshot = snapshots.id)"""


def save_sightings(db: Database, changed: Sequence[Sighting], dropped: Collection[Sighting] = ()) -> None:
    """Set a sighting's `snapshot` to 0 when its `data` changes, so that the text is stored."""
    ids = [one.id for one in (*changed, *dropped) if one.id]
    replaced = db.rows("SELECT snapshot, site, key FROM sightings WHERE id IN ?", ids) if ids else []
    _store(db, changed)
    SIGHTINGS.update(db, [one for one in changed if one.id])
    SIGHTINGS.insert(db, [one for one in changed if not one.id])
    if dropped:
        db.execute("DELETE FROM sightings WHERE id IN ?", [one.id for one in dropped])
    _delete_unused(db, replaced)


def save_catalogue(
    db: Database, changed: Sequence[CatalogueRow], dropped: Collection[CatalogueRow] = ()
) -> None:
    """A change that is to share a dropped row's snapshot must have been written first."""
    names = [(row.site, row.key) for row in (*changed, *dropped)]
    select = "SELECT snapshot, site, key FROM catalogue WHERE site = ? AND key = ?"
    replaced = [row for rows in db.rows_for_each(select, names) for row in rows]
    _store(db, changed)
    CATALOGUE.put(db, changed)
    if dropped:
        db.execute_for_each("DELETE FROM catalogue WHERE site = ? AND key = ?", names[len(changed) :])
    kept = {row.snapshot for row in changed}
    _delete_unused(db, (row for row in replaced if row[0] not in kept))


def _store(db: Database, rows: Iterable[Sighting | CatalogueRow]) -> None:
    unstored = [row for row in rows if not row.snapshot]
    ids = db.insert_for_each("INSERT INTO snapshots (data) VALUES (?)", [(row.data,) for row in unstored])
    for row, snapshot in zip(unstored, ids, strict=True):
        row.snapshot = snapshot


def _delete_unused(db: Database, snapshots: Iterable[tuple[int, str, str]]) -> None:
    """Each comes with its product's site and key, by which its other users are indexed."""
    if values := [(snapshot, key, site, key, key) for snapshot, site, key in snapshots]:
        db.execute_for_each(f"DELETE FROM snapshots WHERE id = ? AND {_IS_UNUSED}", values)
