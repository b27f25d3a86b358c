"""Removes one site from a crawl, from the queue and the history alike."""

from beetools.core.errors import BeeError, UsageError
from beetools.crawl.tasks import OPEN_STATES
from beetools.db import schema
from beetools.db.database import Database

_WITH_PRODUCTS = ("sightings", "catalogue", "change_log")


def forget_site(db: Database, site: str) -> int:
    """Removes all or nothing, and gives the number of products that went."""

    def work() -> int:
        hosts = [site, f"www.{site}"]
        if not (db.exists("sites WHERE name = ?", site) or db.exists("hosts WHERE name IN ?", hosts)):
            raise UsageError(f'{db.name}: there is no site "{site}"; bee-linkdb check --json names them')
        if db.exists("tasks WHERE state = 'leased' AND (site = ? OR host IN ?)", site, hosts):
            raise BeeError(
                f"{db.name}: pages of {site} are being fetched; stop the crawl or pause the site first."
                " If no crawl is running, end its leases with bee-frontier release"
            )
        count = int(db.value("SELECT COUNT(*) FROM catalogue WHERE site = ? AND state <> 'gone'", site))
        _forget_hosts(db, site, hosts)
        _forget_rows(db, site)
        db.notify()
        return count

    return db.transact(work, alone=True)


def _forget_hosts(db: Database, site: str, hosts: list[str]) -> None:
    """The site's tasks on other hosts, such as its CDN, leave those hosts' counts."""
    tally = f"SELECT host, state, COUNT(*) FROM tasks WHERE site = ? AND state IN {OPEN_STATES} GROUP BY 1, 2"
    for host, state, count in db.rows(tally, site):
        db.execute(f"UPDATE hosts SET {state} = {state} - ? WHERE name = ?", count, host)
        db.execute("UPDATE hosts SET state = 'idle' WHERE name = ? AND pending = 0", host)
    db.execute("DELETE FROM tasks WHERE host IN ?", hosts)
    db.execute("DELETE FROM hosts WHERE name IN ?", hosts)


def _forget_rows(db: Database, site: str) -> None:
    last_change = db.value("SELECT MAX(id) FROM change_log")
    its_pages = "SELECT request FROM pages WHERE site = ?"
    for table in _WITH_PRODUCTS:
        db.execute(f"DELETE FROM snapshots WHERE id IN (SELECT snapshot FROM {table} WHERE site = ?)", site)
    db.execute(f"DELETE FROM sightings WHERE page IN ({its_pages})", site)
    db.execute("DELETE FROM sites WHERE name = ?", site)
    for table in schema.TABLES:
        if "site" in db.columns_of(table):
            db.execute(f"DELETE FROM {table} WHERE site = ?", site)
    if last_change:  # SQLite would give the highest ids out again, and a reader would miss those changes
        db.execute("INSERT INTO change_log (id) VALUES (?) ON CONFLICT DO NOTHING", last_change)
