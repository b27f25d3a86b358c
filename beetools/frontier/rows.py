"""The rows of the hosts and of the workers."""

import zlib
from dataclasses import dataclass

from beetools.db.table import Table

SLOTS = 1024


# A host's states: it has nothing pending, may be leased from, has enough leased, must be left alone for a
# while, or was paused by the user.
IDLE, READY, BUSY, SNOOZED, PAUSED = "idle", "ready", "busy", "snoozed", "paused"

ALL_HOSTS = "*"  # the row from which a new host takes `paused`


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


HOSTS = Table("hosts", HostQueue, key=["name"], fixed=["slot"])
WORKERS = Table("workers", Worker, key=["token"])
