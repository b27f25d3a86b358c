"""The loop of `pop`: it leases batch after batch, until the pass is over or a budget is spent."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass

from beetools.core.durations import show_duration
from beetools.core.errors import BeeError
from beetools.core.records import Record
from beetools.crawl.tasks import LEASED, OPEN_STATES, POSTPONED, WAITING
from beetools.db.database import Database
from beetools.frontier.pop.leasing import LeaseBatch, Leasing
from beetools.frontier.rows import READY, SNOOZED
from beetools.frontier.status import seconds_to_next_task
from beetools.frontier.workers import WorkerRegistry

DEFAULT_PATIENCE = 120

_PATIENCE_WITH_OTHER_RUNS = 3
_SHORTEST_WAIT, _LONGEST_WAIT = 0.005, 1.0
_HAND_OVER_WAIT = 0.1
_NAP_PER_TASK_OUT, _NAP_WITH_MANY_OUT = 0.0002, 0.02
_NAP_SHARE, _LONGEST_NAP = 0.1, 0.2  # of the time that the tasks out will take; in seconds
_TASKS_TO_MEASURE = 8
_LONG_IDLENESS, _LONGEST_TURN = 10, 300


@dataclass
class PopOptions:
    """The flags of one `pop`."""

    follows: bool = False
    shares_hosts: bool = False
    patience: float = DEFAULT_PATIENCE
    max_pages: int | None = None
    max_hop: int | None = None
    max_time: float | None = None
    until_due: bool = False


class _Standstill:
    """Measures for how long a value has stayed the same, leaving out the time that we did not run."""

    def __init__(self) -> None:
        self._value: object = None
        self._looked_at = time.monotonic()
        self._seconds = 0.0

    def seconds(self, value: object) -> float:
        now = time.monotonic()
        step = min(now - self._looked_at, 2 * _LONGEST_WAIT)
        self._seconds = self._seconds + step if value is not None and value == self._value else 0
        self._value, self._looked_at = value, now
        return self._seconds


class _Throughput:
    """Measures how quickly the latest tasks came back."""

    def __init__(self) -> None:
        self._count, self._counted_at, self._seconds = 0, time.monotonic(), 0.0

    def seconds_a_task(self, came_back: int) -> float:
        if came_back >= self._count + _TASKS_TO_MEASURE:
            now = time.monotonic()
            # The first ones also waited for the pipeline to start.
            self._seconds = (now - self._counted_at) / (came_back - self._count) if self._count else 0
            self._count, self._counted_at = came_back, now
        return self._seconds


class Popping:
    """One `pop` command."""

    def __init__(self, db: Database, options: PopOptions) -> None:
        self._db = db
        self._options = options
        self._registry = WorkerRegistry(db, options.follows)
        self._leasing = Leasing(db, self._registry, options.max_hop, options.shares_hosts)
        self._stop_at = time.monotonic() + (math.inf if options.max_time is None else options.max_time)
        self._began_at = self._due_checked_at = time.monotonic()
        self._steered_at = db.now()
        self._handed_out = 0
        self._throughput = _Throughput()
        self._my_leases, self._other_runs_leases = _Standstill(), _Standstill()

    def batches(self) -> Iterator[list[Record]]:
        """The lines to write, and so an empty list at least every second."""
        while True:
            batch = self._db.transact(lambda: self._leasing.next_batch(self._allowance()))
            self._check_patience(batch)
            self._handed_out += len(batch.tasks)
            yield batch.tasks + self._recalls(batch)
            if self._options.until_due and self._holds_up_a_due_site(batch):
                self._stop_at = 0
            is_drained = not (self._allowance() or batch.tasks or batch.still_out)
            if batch.is_finished or is_drained or (batch.tasks and not self._options.follows):
                break
            self._wait(batch)
        self._db.transact(self._registry.leave)

    def _recalls(self, batch: LeaseBatch) -> list[Record]:
        """Lines that make bee-fetch hand back what it holds of the hosts that were paused or paced."""
        if not (self._options.follows and batch.still_out):
            return []
        steered = self._db.pairs("SELECT name, steered_at FROM hosts WHERE steered_at > ?", self._steered_at)
        self._steered_at = max(steered.values(), default=self._steered_at)
        mine = (
            f"SELECT MIN(url) FROM tasks WHERE state = '{LEASED}' AND worker = ? AND host IN ? GROUP BY host"
        )
        urls = self._db.column(mine, self._registry.me.token, list(steered)) if steered else []
        return [{"url": url, "skip": True, "pace": {"recall": True}} for url in urls]

    def _holds_up_a_due_site(self, batch: LeaseBatch) -> bool:
        """A pipeline is not worth ending for that while it has work and has only just begun."""
        now = time.monotonic()
        if now < self._due_checked_at + _LONGEST_WAIT:
            return False
        self._due_checked_at = now
        is_idle = not (batch.tasks or batch.still_out or self._db.exists(f"hosts WHERE state = '{READY}'"))
        is_waiting = is_idle and (seconds_to_next_task(self._db) or math.inf) > _LONG_IDLENESS
        if not is_waiting:
            if now < self._began_at + _LONGEST_TURN:
                return False
            self._began_at = now
        is_open = f"SELECT 1 FROM tasks WHERE site = due.site AND state IN {OPEN_STATES}"
        due = f"tasks AS due WHERE due_at <= ? AND state <> '{POSTPONED}' AND NOT EXISTS ({is_open})"
        return self._db.exists(due, self._db.now())

    def _allowance(self) -> float:
        if time.monotonic() >= self._stop_at:
            return 0
        return math.inf if self._options.max_pages is None else self._options.max_pages - self._handed_out

    def _wait(self, batch: LeaseBatch) -> None:
        time.sleep(self._nap(batch.still_out + len(batch.tasks)))
        self._db.wait(self._seconds_to_next_event() if self._allowance() else _LONGEST_WAIT)

    def _nap(self, out: int) -> float:
        """With much in flight there is no hurry, and fewer batches cost less.

        It goes by the host that has the fewest tasks out, as that may be on a chain of next links.
        """
        if out <= 1:
            return 0
        by_host = f"SELECT COUNT(*) AS n FROM tasks WHERE state = '{LEASED}' AND worker = ? GROUP BY host"
        fewest = self._db.value(f"SELECT MIN(n) FROM ({by_host}) AS counts", self._registry.me.token) or 1
        seconds_of_work = (fewest - 1) * self._throughput.seconds_a_task(self._handed_out - out)
        shortest = min((out - 1) * _NAP_PER_TASK_OUT, _NAP_WITH_MANY_OUT)
        return float(min(max(_NAP_SHARE * seconds_of_work, shortest), _LONGEST_NAP))

    def _seconds_to_next_event(self) -> float:
        """Those that no other process tells of: a retry, the end of a pause, a hand-over."""
        has_dead_worker = any(worker.missed_at for worker in self._registry.others)
        is_handing_over = has_dead_worker or self._db.exists(f"hosts WHERE state = '{READY}'")
        longest = _HAND_OVER_WAIT if is_handing_over else _LONGEST_WAIT
        return max(min(seconds_to_next_task(self._db) or longest, longest), _SHORTEST_WAIT)

    def _check_patience(self, batch: LeaseBatch) -> None:
        came_back = (self._handed_out - batch.still_out, self._registry.me.stalled_at)
        waited = self._my_leases.seconds(came_back if batch.still_out else None)
        if waited > self._options.patience and waited > self._options.patience + self._known_wait(waited):
            raise BeeError(
                f"nothing has come back for {show_duration(waited)}, and {batch.still_out} tasks are out."
                " A filter in the pipeline probably buffers or drops lines: use jq --unbuffered or"
                ' grep --line-buffered, and set "skip": true in place of dropping; or raise --patience'
            )
        is_idle = not (batch.still_out or batch.tasks or batch.is_finished)
        leases = self._only_other_runs_leases() if is_idle else None
        patience = self._options.patience if self._options.follows else 0
        if self._other_runs_leases.seconds(leases) > max(patience, _PATIENCE_WITH_OTHER_RUNS):
            raise BeeError(
                f"only another run's leases are left ({leases}); if that run is over,"
                f" end them with: bee-frontier release {self._db.name}"
            )

    def _known_wait(self, waited: float) -> float:
        """The longest that politeness may have held up one of our hosts."""
        my_hosts = f"SELECT host FROM tasks WHERE state = '{LEASED}' AND worker = ?"
        select = f"SELECT MAX(delay), MAX(ready_at) FROM hosts WHERE name IN ({my_hosts})"
        delay, ready_at = self._db.rows(select, self._registry.me.token)[0]
        return float(max(delay or 0, (ready_at or 0) - (self._db.now() - waited)))

    def _only_other_runs_leases(self) -> int | None:
        """How many there are, if they are all that stands in the way and will not end by themselves."""
        if any(
            worker.missed_at or (worker.follows and self._options.follows) for worker in self._registry.others
        ):
            return None
        has_retries = self._db.exists(f"tasks WHERE state = '{WAITING}'")
        if has_retries or self._db.exists(f"hosts WHERE state IN ('{READY}', '{SNOOZED}') AND leased = 0"):
            return None
        return int(self._db.value(f"SELECT COUNT(*) FROM tasks WHERE state = '{LEASED}'")) or None
