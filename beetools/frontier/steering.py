"""`pause`, `resume` and `pace`: the user's settings for a host, which a running crawl takes up at once."""

from collections.abc import Callable

from beetools.core.errors import UsageError
from beetools.core.urls import site_of
from beetools.crawl.passes import latest_pass
from beetools.db.database import Database
from beetools.frontier import pacing
from beetools.frontier.queue import Queue
from beetools.frontier.rows import ALL_HOSTS, HostQueue


def set_paused(db: Database, name: str | None, paused: bool) -> list[str]:
    """Pauses or resumes a host. Without a name it is all hosts, also those that the crawl has yet to find."""

    def change(host: HostQueue) -> None:
        host.paused = paused

    return _steer(db, name, change)


def set_delay(db: Database, name: str, seconds: float | None) -> list[str]:
    """Sets a host's delay. None gives it its fetcher's again."""

    def change(host: HostQueue) -> None:
        # The first page that comes back tells the delay in force, which a Crawl-delay may lengthen.
        host.set_delay, host.delay = seconds, seconds or None
        if host.wait_reason == pacing.OWN_DELAY:
            host.ready_at = 0

    return _steer(db, name, change)


def _steer(db: Database, name: str | None, change: Callable[[HostQueue], None]) -> list[str]:
    """Changes the hosts that the user means, and gives their names."""

    def work() -> list[str]:
        queue = Queue(db, latest_pass(db), db.now())
        names = _hosts_named(db, name) if name else [*db.column("SELECT name FROM hosts"), ALL_HOSTS]
        queue.lock_hosts(names)
        for host in queue.hosts.values():
            change(host)
            host.steered_at = queue.now
        queue.save()
        db.notify()
        return [name for name in names if name != ALL_HOSTS]

    return db.transact(work, alone=True)


def _hosts_named(db: Database, name: str) -> list[str]:
    """The known hosts, with and without "www.", for a host's name or any URL on it."""
    site = site_of(name if "://" in name else f"http://{name}")
    if names := db.column("SELECT name FROM hosts WHERE name IN ? ORDER BY name", [site, f"www.{site}"]):
        return names
    known = db.column("SELECT name FROM hosts WHERE name <> ? ORDER BY name LIMIT 6", ALL_HOSTS)
    shown = ", ".join(known[:5] + ["..."] * len(known[5:]))
    raise UsageError(f'{db.name}: the crawl has no host "{name}"; it has {shown or "none"}')
