"""Opens rounds, and has each site judged once the frontier has no task left for it.

A finished site is judged by whoever finds it first: a running `record`, or any other verb.
"""

from collections.abc import Collection, Mapping

from beetools.core import json_text
from beetools.db.database import Database
from beetools.db.queue_facts import is_pass_open, is_site_open, latest_pass_number, pass_began
from beetools.linkdb.judge import watchlist
from beetools.linkdb.judge.judging import judge
from beetools.linkdb.query.stats import stats_of
from beetools.linkdb.rows import ROUNDS, SITES, Round, Site


def latest_round(db: Database) -> Round | None:
    return next(iter(ROUNDS.select(db, "ORDER BY number DESC LIMIT 1")), None)


def round_of_latest_pass(db: Database) -> Round | None:
    latest = latest_round(db)
    return latest if latest and latest.pass_number == latest_pass_number(db) else None


def number_of_open_round(db: Database) -> int | None:
    current = round_of_latest_pass(db)
    return current.number if current and current.judged_at is None else None


def open_round(db: Database) -> int:
    """Opens a round, unless another worker just has. Call it in a transaction that runs alone."""
    if number := number_of_open_round(db):
        return number
    _close_finished(db, only_crawled=False)
    latest = latest_round(db)
    opened = Round(latest.number + 1 if latest else 1, latest_pass_number(db), db.now())
    ROUNDS.insert(db, [opened])
    return opened.number


def enter(db: Database, feeders: Mapping[str, Collection[str]], round_number: int) -> dict[str, int]:
    """Notes that pages of these sites are being recorded, and gives each site's own round.

    A site's feeders are the frontier's sites whose tasks those pages were. Lock the sites first.
    """
    known = {site.name: site for site in SITES.select(db, "WHERE name IN ?", list(feeders))}
    sites, now = [known.get(name) or Site(name, 0) for name in sorted(feeders)], db.now()
    for site in sites:
        passes = json_text.loads(site.feeders or "{}") if site.is_open else {}
        for feeder in feeders[site.name]:
            if (feeder not in passes or site.visited_round != round_number) and is_site_open(db, feeder):
                passes[feeder] = pass_began(db, feeder)
        if not site.is_open:
            site.started_at = site.started_at if site.round == round_number else now
            # Late pages of a round that was judged have it judged again.
            site.round, site.accepted_round = round_number, min(site.accepted_round, round_number - 1)
        site.is_open, site.feeders = 1, json_text.to_text(passes) if passes else None
        site.visited_round, site.visited_at = round_number, now
    SITES.put(db, sites)
    return {site.name: site.round for site in sites}


def catch_up(db: Database, only_crawled: bool = False) -> None:
    """Judges the finished sites. It looks before it locks, so that a report holds up no running crawl.

    With `only_crawled` it leaves those whose pages came from no pass, as more of their input may come.
    """
    if _finished_sites(db, only_crawled) or _finished_round(db) or watchlist.has_dropped_rows(db):
        db.transact(lambda: _close_finished(db, only_crawled), alone=True)


def _finished_sites(db: Database, only_crawled: bool) -> list[Site]:
    def is_finished(site: Site) -> bool:
        passes = json_text.loads(site.feeders or "{}").items()
        return not any(is_site_open(db, name) and pass_began(db, name) == began for name, began in passes)

    clauses = f"WHERE is_open = 1{' AND feeders IS NOT NULL' * only_crawled} ORDER BY name"
    return list(filter(is_finished, SITES.select(db, clauses)))


def _finished_round(db: Database) -> Round | None:
    latest = latest_round(db)
    if latest is None or latest.judged_at is not None:
        return None
    is_over = not (is_pass_open(db) or db.exists("sites WHERE is_open = 1"))
    return latest if is_over or latest.pass_number < latest_pass_number(db) else None


def _close_finished(db: Database, only_crawled: bool) -> None:
    watchlist.remove_dropped_rows(db)
    judge(db, _finished_sites(db, only_crawled))
    if finished := _finished_round(db):
        finished.judged_at, finished.stats = db.now(), json_text.to_text(stats_of(db, finished.number))
        ROUNDS.update(db, [finished])
