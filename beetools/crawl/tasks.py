"""A task is a request that the crawl knows, with its place in the queue. Only the frontier writes tasks."""

from collections.abc import Collection
from dataclasses import dataclass

from beetools.core.records import Record, payload_of
from beetools.db.database import Database
from beetools.db.table import Table

# A task's state says what its latest pass did with it. A host counts its tasks in each of these five.
PENDING, WAITING, LEASED = OPEN_STATES = ("pending", "waiting", "leased")
DONE, FAILED = "done", "failed"
# The pass did not visit it: a redirect led to it, it needed no visit, a limit left it for the next pass,
# or it was kept out of the queue.
REACHED, SPARED, POSTPONED, HELD = UNVISITED_STATES = ("reached", "spared", "postponed", "held")

UNLISTED = -1  # a task's `watched`, once it has left the watchlist
UNLISTED_URLS = f"SELECT url FROM tasks WHERE watched <> 0 AND watched = {UNLISTED}"
IS_LIVE = f"(tasks.state IN {OPEN_STATES} OR due_at IS NOT NULL)"


@dataclass(slots=True)
class Task:
    """A request. It is *live* while it is queued or will be due again, and *retired* if it has a `reason`."""

    url: str
    payload: str  # a digest of its method and body; empty for a plain GET
    host: str
    site: str  # of the seed that led to it, with whose pass it goes
    spec: str  # the record's other keys
    hop: int
    priority: int
    once: int  # good for one pass only, as a cursor is
    linked_pass: int  # the latest in which a link or a seed named it
    id: int = 0
    state: str = REACHED
    pass_number: int = 0  # the latest that took it up
    lease: str | None = None
    worker: str | None = None
    again: int = 0  # it was given new seekers or miners while it was leased
    attempts: int = 0  # failed ones, in this pass
    ready_at: float | None = None  # for the next attempt
    visited_at: float | None = None
    revisit_after: float | None = None  # the interval as it has adapted
    due_at: float | None = None
    validators: str | None = None
    digest: str | None = None  # of what the page gave, to tell when it changes
    lastmod: float | None = None
    failures: int = 0  # passes in a row in which it failed
    error: str | None = None
    offer_digest: str | None = None  # of its products' prices and stock; None without products
    second_look: int = 0  # the latest pass that read it twice
    watched: int = 0  # the latest edition of the watchlist that had it, or UNLISTED
    reason: str | None = None  # why it is retired, in words for `why`
    kind: str | None = None  # the kind of URL with which it is held, or of which it is a sample
    detail: str | None = None  # what sets it apart within that kind, such as a view's parameter
    alias_of: str | None = None  # the URL that is visited in its place
    listing: str | None = None  # the listing of which it is a page
    printed: int = 0  # it is read twice in a row, and its products were written the first time

    @property
    def request(self) -> str:
        return f"{self.url} {self.payload}".rstrip()

    @property
    def is_live(self) -> bool:
        return self.state in OPEN_STATES or self.due_at is not None

    @property
    def is_held(self) -> bool:
        """Is it retired together with its kind of URL, of which each pass visits a sample?"""
        return bool(self.kind and self.reason)

    @property
    def gives_products(self) -> bool:
        return bool(self.offer_digest) and self.is_live

    def retire(self, reason: str) -> None:
        """Ends its visits until a link or a seed brings it back."""
        self.reason, self.due_at, self.kind = reason, None, None

    def bring_back(self) -> None:
        if self.reason:
            self.reason = self.kind = self.detail = self.alias_of = None


TASKS = Table("tasks", Task, key=["id"], fixed=["url", "payload", "host", "site"])


def request_of(record: Record) -> str:
    """The name by which tasks, pages and links know a request: its URL, and for a POST a digest."""
    return f"{record['url']} {payload_of(record)}".rstrip()


def tasks_of(db: Database, requests: Collection[str]) -> dict[str, Task]:
    """Reads the tasks of these requests, by request."""
    wanted = set(requests)
    found = TASKS.select(db, "WHERE url IN ?", [each.partition(" ")[0] for each in wanted]) if wanted else ()
    return {task.request: task for task in found if task.request in wanted}


def has_open_tasks(db: Database) -> bool:
    """Has any site a task left? It is one statement, so that none can slip from one state to another."""
    tests = " OR ".join(f"EXISTS (SELECT 1 FROM tasks WHERE state = '{state}')" for state in OPEN_STATES)
    return bool(db.value(f"SELECT {tests}"))


def is_site_open(db: Database, site: str) -> bool:
    return db.exists(f"tasks WHERE site = ? AND state IN {OPEN_STATES}", site)


def open_among(db: Database, sites: Collection[str]) -> set[str]:
    """Picks the sites that have tasks left. It misses one that has no host of its own name."""
    is_open = f"SELECT 1 FROM tasks WHERE site = name AND state IN {OPEN_STATES} LIMIT 1"
    return set(db.column(f"SELECT name FROM hosts WHERE name IN ? AND ({is_open}) IS NOT NULL", list(sites)))


def open_sites(db: Database) -> list[str]:
    parts = (f"SELECT site FROM tasks WHERE state = '{state}'" for state in OPEN_STATES)
    return db.column(f"{' UNION '.join(parts)} ORDER BY 1")


def any_leased(db: Database, leases: dict[str, str]) -> bool:
    """Is one of these leases, which are given by URL, still out?"""
    return not set(leases.values()).isdisjoint(db.column("SELECT lease FROM tasks WHERE url IN ?", [*leases]))
