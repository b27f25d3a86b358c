"""The workers on one database: who is alive, and what becomes of a dead one's leases."""

import os
import secrets

from beetools.crawl.tasks import LEASED, PENDING
from beetools.db.database import Database
from beetools.frontier import pacing
from beetools.frontier.queue import Queue
from beetools.frontier.rows import WORKERS, Worker

PLAIN_LEASE_SECONDS = 3600
LONGEST_SILENCE = 20
# A worker that is cut off must have started its last request before it is given up for dead.
START_WITHIN = 15

_HEARTBEAT_SECONDS = 2
_LIVENESS_CHECK_SECONDS = 0.1


def is_alive(db: Database, worker: Worker, now: float) -> bool:
    """A plain pop ends at once, so its leases live by the clock."""
    if worker.missed_at is not None:
        return False
    if not worker.follows:
        return now < worker.seen_at + PLAIN_LEASE_SECONDS
    return db.is_present(worker.token) and not (db.is_remote and _is_silent(worker, now))


def _is_silent(worker: Worker, now: float) -> bool:
    return now > worker.seen_at + LONGEST_SILENCE


class WorkerRegistry:
    """This worker's row and its view of the others. It requeues the leases of those that have died."""

    def __init__(self, db: Database, follows: bool) -> None:
        self._db = db
        self.me = Worker("", f"{os.uname().nodename}:{os.getpid()}", follows, 0)
        self.others: list[Worker] = []
        self._checked_others_at = self._back_since = 0.0
        self._slots: tuple[set[str], list[int]] = set(), []

    def check_in(self, queue: Queue) -> None:
        workers = {worker.token: worker for worker in WORKERS.select(self._db, "")}
        me = workers.pop(self.me.token, None)
        self.others = list(workers.values())
        if me and me.missed_at is None and (not me.follows or self._db.is_present(me.token)):
            self.me = me
            self._heartbeat(queue.now)
        else:
            self._register(queue.now)
        if abs(queue.now - self._checked_others_at) >= _LIVENESS_CHECK_SECONDS:
            self._checked_others_at = queue.now
            for worker in self.others:
                self._reclaim_if_dead(worker, queue)

    def _register(self, now: float) -> None:
        """Anew after a lost connection too: a lease whose commit went unanswered must end with its token."""
        if self.me.token and self._db.is_remote:
            self._back_since = now
        self.me = Worker(secrets.token_hex(6), self.me.name, self.me.follows, now)
        if self.me.follows:
            self._db.hold_presence_lock(self.me.token)
        WORKERS.insert(self._db, [self.me])
        self._db.notify()

    def _heartbeat(self, now: float) -> None:
        if (self._db.is_remote or not self.me.follows) and now > self.me.seen_at + _HEARTBEAT_SECONDS:
            self._db.execute("UPDATE workers SET seen_at = ? WHERE token = ?", now, self.me.token)

    def _reclaim_if_dead(self, worker: Worker, queue: Queue) -> None:
        if is_alive(self._db, worker, queue.now) or self._may_be_on_its_way_back(worker, queue.now):
            return
        if worker.missed_at is None:
            worker.missed_at = queue.now
            self._db.execute("UPDATE workers SET missed_at = ? WHERE token = ?", queue.now, worker.token)
        its_leases = f"WHERE state = '{LEASED}' AND worker = ?"
        hosts = self._db.column(f"SELECT DISTINCT host FROM tasks {its_leases}", worker.token)
        queue.lock_hosts(hosts)
        quiet = [name for name in hosts if self._is_quiet(queue, name, worker.token, worker.missed_at)]
        for task in queue.load(f"{its_leases} AND host IN ?", worker.token, quiet):
            queue.move(task, PENDING)
        if len(quiet) == len(hosts):
            self._db.execute("DELETE FROM workers WHERE token = ?", worker.token)
        queue.save()

    def _may_be_on_its_way_back(self, worker: Worker, now: float) -> bool:
        """An outage that cut us off cut it off too, so its absence is no sign that it stopped fetching."""
        is_expected = worker.missed_at is None and worker.name != self.me.name
        return is_expected and worker.seen_at < self._back_since and not _is_silent(worker, now)

    def _is_quiet(self, queue: Queue, name: str, token: str, missed_at: float) -> bool:
        """A shared host that another has leased from since will never be quiet, and need not be."""
        host = queue.hosts[name]
        return host.owner != token or queue.now >= pacing.quiet_at(host, missed_at)

    def my_slots(self) -> list[int] | None:
        """None stands for all."""
        names = {worker.name for worker in self.others if worker.follows and worker.missed_at is None}
        if not (self.me.follows and names - {self.me.name}):
            return None
        if names != self._slots[0]:
            self._slots = names, pacing.slots_of(self.me.name, names | {self.me.name})
        return self._slots[1]

    def leave(self) -> None:
        """Also clears away the plain pops whose leases have all been settled."""
        self._db.execute(
            "DELETE FROM workers WHERE (token = ? OR (follows = 0 AND seen_at < ?)) AND NOT EXISTS"
            f" (SELECT 1 FROM tasks WHERE state = '{LEASED}' AND worker = token)",
            self.me.token,
            self.me.seen_at,
        )
        self._db.notify()
