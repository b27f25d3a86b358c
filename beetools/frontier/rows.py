"""The rows of the queue."""

import zlib
from dataclasses import dataclass

from beetools.db.table import Table

SLOTS = 1024

# A task's states. A host counts its tasks in each of these.
PENDING, WAITING, LEASED, DONE, FAILED = "pending", "waiting", "leased", "done", "failed"
# It does not count those that the pass did not visit: the target of a redirect, one that needed no visit,
# and one that a limit has left for the next pass.
REACHED, SPARED, POSTPONED = UNVISITED_STATES = "reached", "spared", "postponed"

# A host's states: it has nothing pending, may be leased from, has enough leased, must be left alone for a
# while, or was paused by the user.
IDLE, READY, BUSY, SNOOZED, PAUSED = "idle", "ready", "busy", "snoozed", "paused"

ALL_HOSTS = "*"  # the row from which a new host takes `paused`


@dataclass(slots=True)
class Pass:
    """One visit to the sites that are due. A site is in it until none of its tasks is open."""

    number: int
    opened_at: float
    rules: str | None  # their digest
    edited_pass: int  # the first pass with these rules


@dataclass(slots=True)
class Task:
    """A request that the crawl knows."""

    url: str
    variant: str  # tells apart the requests to one URL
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
    due_at: float | None = None  # None while it is queued, and when only a link brings it back
    validators: str | None = None
    digest: str | None = None  # of what the page gave, to tell when it changes
    lastmod: float | None = None
    failures: int = 0  # passes in a row in which it failed
    error: str | None = None
    offer: str | None = None  # a digest of its products' prices and stock; None without products
    second_look: int = 0  # the latest pass that read it twice
    watched: int = 0  # the latest edition of the watchlist that had it, or UNLISTED


@dataclass(slots=True)
class HostQueue:
    """A host's counts, pace and owner. Whoever changes a task holds the lock on this row of its host."""

    name: str
    slot: int
    state: str = IDLE
    owner: str | None = None  # the worker that leased from it last
    pending: int = 0
    waiting: int = 0
    leased: int = 0
    done: int = 0  # this and the next two count the latest pass
    failed: int = 0
    products: int = 0
    head_priority: int = 0  # of its next task
    head_hop: int = 0
    delay: float | None = None  # this and the next two as bee-fetch last told them
    per_host: int = 2
    slowdown: float = 0.0
    recent: float = 0.0  # pages settled in about the last second
    active_at: float = 0.0  # when a task was last leased or settled
    ready_at: float = 0.0
    wait_reason: str | None = None  # why not before `ready_at`
    refusals: int = 0  # in a row
    paused: int = 0  # this and the next as the user set them
    set_delay: float | None = None
    steered_at: float | None = None

    @classmethod
    def named(cls, name: str, paused: int = 0) -> "HostQueue":
        return cls(name, zlib.crc32(name.encode()) % SLOTS, paused=paused)


@dataclass(slots=True)
class Worker:
    """One `pop`, and with it one pipeline."""

    token: str
    name: str  # machine and process; it outlasts the token when a connection is lost
    follows: int
    seen_at: float
    stalled_at: float = 0.0  # when its `push` last waited for a slow reader
    missed_at: float | None = None  # when it was found dead


PASSES = Table("passes", Pass, key=["number"])
TASKS = Table("tasks", Task, key=["id"], fixed=["url", "variant", "host", "site"])
HOSTS = Table("hosts", HostQueue, key=["name"], fixed=["slot"])
WORKERS = Table("workers", Worker, key=["token"])
