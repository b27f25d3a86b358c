"""Takes the products of rows that have left a watchlist out of the catalogue, which is no change."""

from beetools.crawl.tasks import UNLISTED_URLS
from beetools.db.database import CHUNK, Database
from beetools.linkdb.judge.evidence import catalogue_rows
from beetools.linkdb.rows import ANNOUNCED, CHANGES, REMOVED, SIGHTINGS, SITES, Change
from beetools.linkdb.snapshots import save_catalogue, save_sightings

_DROPPED = f"pages WHERE request IN ({UNLISTED_URLS})"


def has_dropped_rows(db: Database) -> bool:
    return db.exists(_DROPPED)


def remove_dropped_rows(db: Database) -> None:
    while requests := db.column(f"SELECT request FROM {_DROPPED} LIMIT {CHUNK}"):
        sightings = SIGHTINGS.select(db, "WHERE page IN ?", requests)
        save_sightings(db, [], sightings)
        db.execute("DELETE FROM pages WHERE request IN ?", requests)
        elsewhere = db.rows("SELECT site, key FROM sightings WHERE key IN ?", [one.key for one in sightings])
        rows = catalogue_rows(db, {(one.site, one.key) for one in sightings} - set(elsewhere)).values()
        passes = {
            site.name: site.pass_number
            for site in SITES.select(db, "WHERE name IN ?", [row.site for row in rows])
        }
        removals = [
            Change(
                one.site,
                one.key,
                REMOVED,
                one.data,
                0,
                passes.get(one.site, 0),
                db.now(),
                snapshot=one.snapshot,
            )
            for one in rows
            if one.state == ANNOUNCED
        ]
        CHANGES.insert(db, removals)
        save_catalogue(db, [], rows)
        db.execute("DELETE FROM sites WHERE NOT EXISTS (SELECT 1 FROM pages WHERE site = name)")
