"""Enters pages into their sites' passes, and has each site judged once the frontier has no task left for it.

A finished site is judged by whoever finds it first: a running `record`, or any other verb.
"""

from collections.abc import Collection, Mapping

from beetools.core import json_text
from beetools.crawl.passes import SITE_PASSES, SitePass, current_passes, latest_pass, open_pass
from beetools.crawl.tasks import has_open_tasks, is_site_open
from beetools.db.database import Database
from beetools.linkdb.judge import watchlist
from beetools.linkdb.judge.judging import judge
from beetools.linkdb.rows import SITES, Site


def pass_to_record_in(db: Database) -> int | None:
    """The number of the open pass. None if there is none, or if an earlier one is to be judged first."""
    latest = latest_pass(db).number
    earliest = db.value("SELECT MIN(last_pass) FROM pass_sites WHERE is_open = 1")
    return latest if earliest == latest or (earliest is None and has_open_tasks(db)) else None


def begin_recording(db: Database) -> int:
    """Gives the number of the open pass, and opens one if need be. The transaction must run alone."""
    if not pass_to_record_in(db):
        _close_finished(db, only_crawled=False)
    return pass_to_record_in(db) or open_pass(db).number


def enter(db: Database, seed_sites: Mapping[str, Collection[str]], latest: int) -> dict[str, int]:
    """Notes that pages of these sites are being recorded, and gives the number of each site's pass.

    Each site comes with the sites whose tasks those pages were. Lock the sites first.
    """
    rows, now = current_passes(db, sorted(seed_sites), latest), db.now()
    for row in rows.values():
        known = set(row.waits_for)
        if added := {name for name in seed_sites[row.site] if name not in known and is_site_open(db, name)}:
            row.seed_sites = json_text.to_text(sorted(known | added))
        if not row.is_open:
            SITES.insert(db, [Site(row.site)])
            # Late pages of a pass that was judged have it judged again.
            again = "UPDATE sites SET accepted_pass = ? WHERE name = ? AND accepted_pass >= ?"
            db.execute(again, row.number - 1, row.site, row.number)
        row.is_open, row.started_at, row.visited_at = 1, row.started_at or now, now
    SITE_PASSES.put(db, rows.values())
    return {site: row.number for site, row in rows.items()}


def catch_up(db: Database, only_crawled: bool = False) -> None:
    """Judges the finished sites. It looks before it locks, so that a report holds up no running crawl.

    With `only_crawled` it leaves those whose pages came from no task, as more of their input may come.
    """
    if _finished(db, only_crawled) or watchlist.has_dropped_rows(db):
        db.transact(lambda: _close_finished(db, only_crawled), alone=True)


def _finished(db: Database, only_crawled: bool) -> list[SitePass]:
    rows = SITE_PASSES.select(db, f"WHERE is_open = 1{' AND seed_sites IS NOT NULL' * only_crawled}")
    latest = latest_pass(db).number if rows else 0
    return [
        row
        for row in rows
        if row.last_pass < latest or not any(is_site_open(db, name) for name in row.waits_for)
    ]


def _close_finished(db: Database, only_crawled: bool) -> None:
    watchlist.remove_dropped_rows(db)
    names = [row.site for row in _finished(db, only_crawled)]
    db.execute("UPDATE pass_sites SET is_open = 0 WHERE is_open = 1 AND site IN ?", names)
    judge(db, SITES.select(db, "WHERE name IN ? ORDER BY name", names))
