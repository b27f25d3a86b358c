"""A pass is one visit to all that is due.

Each site goes at its own pace, so its pass may outlast later ones.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from beetools.core import json_text
from beetools.crawl.tasks import POSTPONED, open_sites
from beetools.db.database import Database
from beetools.db.table import Table


@dataclass(slots=True)
class Pass:
    """A pass of the frontier, or the pages that `record` was given outside any."""

    number: int
    opened_at: float
    rules: str | None = None  # their digest
    edited_pass: int = 0  # the first pass with these rules
    sources: str | None = None  # the rules file and the watchlists that have the database to themselves


@dataclass(slots=True)
class SitePass:
    """One site's part in a pass. The row is made when there is first something to say of it."""

    site: str
    number: int  # of the pass in which it began
    last_pass: int  # the latest into which it was carried
    cover: str | None = None  # the listings that it relies on, if it is a quick pass
    seed_sites: str | None = None  # the sites whose tasks have given pages of this one
    is_open: int = 0  # it has pages that are yet to be judged
    started_at: float | None = None  # this and the next are when its first and its latest page were recorded
    visited_at: float | None = None

    @property
    def waits_for(self) -> list[str]:
        return list(json_text.loads(self.seed_sites or "[]"))


PASSES = Table("passes", Pass, key=["number"])
SITE_PASSES = Table("pass_sites", SitePass, key=["site", "number"])  # the linkdb adds the outcome's columns

_CURRENT = "pass_sites WHERE last_pass = (SELECT MAX(number) FROM passes)"
# Conditions and values for a row of `tasks`. BEGAN takes the latest pass's number.
NOT_CARRIED = f"site NOT IN (SELECT site FROM {_CURRENT} AND number < last_pass)"
BEGAN = f"COALESCE((SELECT MAX(number) FROM {_CURRENT} AND site = tasks.site), ?)"


def latest_pass(db: Database) -> Pass:
    return next(iter(PASSES.select(db, "ORDER BY number DESC LIMIT 1")), Pass(0, 0))


def current_passes(db: Database, sites: Collection[str], latest: int) -> dict[str, SitePass]:
    """The pass that each of these sites is in. One that has no row yet gets an unsaved one."""
    rows = SITE_PASSES.select(db, "WHERE last_pass = ? AND site IN ?", latest, list(sites))
    known = {row.site: row for row in sorted(rows, key=lambda row: row.number)}
    return {site: known.get(site) or SitePass(site, latest, latest) for site in sites}


def open_pass(db: Database) -> Pass:
    """Opens the next pass, and carries the unfinished sites into it. The transaction must run alone."""
    last, busy = latest_pass(db), set(open_sites(db))
    unjudged = SITE_PASSES.select(db, "WHERE is_open = 1 AND last_pass = ?", last.number)
    carried = {row.site: row for row in unjudged if busy.intersection(row.waits_for)}
    carried |= current_passes(db, busy, last.number)
    opened = Pass(last.number + 1, db.now(), last.rules, last.edited_pass, last.sources)
    for row in carried.values():
        row.last_pass = opened.number
    SITE_PASSES.put(db, carried.values())
    PASSES.insert(db, [opened])
    return opened


def left_out(db: Database, site_pass: SitePass) -> Iterator[tuple[str, str]]:
    """The URL of each task that may lead to products and that the pass did not visit, and why."""
    for site in sorted({site_pass.site, *site_pass.waits_for}):
        postponed = f"site = ? AND state = '{POSTPONED}' AND pass_number >= ?"
        yield from db.stream(f"SELECT url, error FROM tasks WHERE {postponed}", site, site_pass.number)
        cut_short = "SELECT kind, gap FROM url_kinds WHERE site = ? AND gap_pass >= ? ORDER BY kind"
        for kind, gap in db.rows(cut_short, site, site_pass.number):
            unvisited = "site = ? AND kind = ? AND (visited_at IS NULL OR pass_number < ?)"
            for (url,) in db.stream(f"SELECT url FROM tasks WHERE {unvisited}", site, kind, site_pass.number):
                yield url, gap
