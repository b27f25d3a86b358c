"""The little that the linkdb reads of the queue, which only the frontier writes."""

from collections.abc import Collection, Iterator

from beetools.db.database import Database

OPEN_STATES = ("pending", "waiting", "leased")
UNLISTED = -1  # a task's `watched`, once it has left the watchlist
UNLISTED_URLS = f"SELECT url FROM tasks WHERE watched <> 0 AND watched = {UNLISTED}"
# With a kind of held links, names a fact: the pass in which the kind gave products, but was not all tried.
UNEXPLORED = "unexplored:"
# `pass_began` for the task at hand, given the latest pass's number.
BEGAN = "COALESCE((SELECT began FROM carried_sites WHERE site = tasks.site), ?)"


def latest_pass_number(db: Database) -> int:
    return int(db.value("SELECT MAX(number) FROM passes") or 0)


def pass_began(db: Database, site: str) -> int:
    """The number of the pass in which the site's latest visit began."""
    return int(db.value("SELECT began FROM carried_sites WHERE site = ?", site) or latest_pass_number(db))


def is_pass_open(db: Database) -> bool:
    """Has any site a task left? One statement, so that none can slip from one state to another."""
    tests = " OR ".join(f"EXISTS (SELECT 1 FROM tasks WHERE state = '{state}')" for state in OPEN_STATES)
    return bool(db.value(f"SELECT {tests}"))


def is_site_open(db: Database, site: str) -> bool:
    return db.exists(f"tasks WHERE site = ? AND state IN {OPEN_STATES}", site)


def open_among(db: Database, sites: Collection[str]) -> set[str]:
    """It goes by the hosts' names, so it leaves out a site that has no host of its own name."""
    is_open = f"SELECT 1 FROM tasks WHERE site = name AND state IN {OPEN_STATES} LIMIT 1"
    return set(db.column(f"SELECT name FROM hosts WHERE name IN ? AND ({is_open}) IS NOT NULL", list(sites)))


def open_sites(db: Database) -> list[str]:
    parts = (f"SELECT site FROM tasks WHERE state = '{state}'" for state in OPEN_STATES)
    return db.column(f"{' UNION '.join(parts)} ORDER BY 1")


def sites_of_tasks(db: Database, urls: Collection[str]) -> dict[str, str]:
    """By URL, the site to whose pass its task belongs."""
    return db.pairs("SELECT url, site FROM tasks WHERE url IN ?", list(urls))


def is_leased(db: Database, url: str, lease: str) -> bool:
    return lease in db.column("SELECT lease FROM tasks WHERE url = ?", url)


def any_leased(db: Database, leases: dict[str, str]) -> bool:
    """Is one of these leases, which are given by URL, still out?"""
    return not set(leases.values()).isdisjoint(db.column("SELECT lease FROM tasks WHERE url IN ?", [*leases]))


def still_visited(db: Database, urls: Collection[str]) -> set[tuple[str, str]]:
    """The URL and variant of the tasks among these that are queued or will be due again."""
    rows = db.rows("SELECT url, variant, state, due_at FROM tasks WHERE url IN ?", list(urls))
    return {
        (url, variant) for url, variant, state, due_at in rows if state in OPEN_STATES or due_at is not None
    }


def unlinked_among(db: Database, urls: Collection[str]) -> set[str]:
    """Those to which no page has linked in their site's latest pass."""
    select = f"SELECT url FROM tasks WHERE url IN ? AND linked_pass < {BEGAN}"
    return set(db.column(select, list(urls), latest_pass_number(db)))


def postponed(db: Database, site: str) -> Iterator[tuple[str, str]]:
    """The URL of each task that the site's latest pass has left out, and why."""
    select = "SELECT url, error FROM tasks WHERE site = ? AND state = 'postponed' AND pass_number >= ?"
    began = pass_began(db, site)
    yield from db.stream(select, site, began)
    select = "SELECT name FROM site_facts WHERE site = ? AND name >= ? AND name < ? AND value = ?"
    for name in db.column(select, site, UNEXPLORED, f"{UNEXPLORED}~", str(began)):
        held = "SELECT url FROM held_links WHERE site = ? AND kind = ?"
        for (url,) in db.stream(held, site, name.removeprefix(UNEXPLORED)):
            yield url, "a sample of their kind gave products, and the next full pass tries more"
