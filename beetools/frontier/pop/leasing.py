"""The transaction of a `pop`: waking what has waited, and leasing the next tasks of the ready hosts."""

import math
import secrets
from dataclasses import dataclass, field

from beetools.core import json_text
from beetools.core.records import Record
from beetools.crawl.clock import LEEWAY, undo_future
from beetools.crawl.passes import latest_pass
from beetools.crawl.tasks import (
    LEASED,
    OPEN_STATES,
    PENDING,
    TASKS,
    WAITING,
    Task,
    has_open_tasks,
    open_sites,
)
from beetools.db.database import CHUNK, Database
from beetools.frontier import pacing
from beetools.frontier.leases import lease_for
from beetools.frontier.queue import Queue
from beetools.frontier.rows import BUSY, HOSTS, READY, SNOOZED, HostQueue
from beetools.frontier.site.kinds import is_scout
from beetools.frontier.specs import as_record
from beetools.frontier.workers import START_WITHIN, WorkerRegistry

MOST_IN_FLIGHT = 4096
LARGEST_BATCH = 2000

_HOP_CHECK_SECONDS = 2


@dataclass
class LeaseBatch:
    """What one transaction of a `pop` leased and learnt."""

    still_out: int  # this worker's leases from earlier batches
    tasks: list[Record] = field(default_factory=list)
    is_finished: bool = False  # no site has a task left


class Leasing:
    """Leases batches of tasks to one worker."""

    def __init__(
        self, db: Database, registry: WorkerRegistry, max_hop: int | None, shares_hosts: bool
    ) -> None:
        self._db = db
        self._registry = registry
        self._within_hops = "" if max_hop is None else f" AND hop <= {max_hop:d}"
        self._shares_hosts = shares_hosts
        self._max_hop = max_hop
        self._hops_checked_at = 0.0
        self._last_now = math.inf  # so that the first batch looks for times in the future

    def next_batch(self, most: float) -> LeaseBatch:
        """Leases up to `most` tasks."""
        now = self._db.now()
        if now < self._last_now - LEEWAY:
            undo_future(self._db, now)
        self._last_now = now
        queue = Queue(self._db, latest_pass(self._db), now)
        self._registry.check_in(queue)
        mine = f"SELECT COUNT(*) FROM tasks WHERE state = '{LEASED}' AND worker = ?"
        batch = LeaseBatch(self._db.value(mine, self._registry.me.token))
        self._wake(queue)
        room = MOST_IN_FLIGHT - batch.still_out if self._registry.me.follows else LARGEST_BATCH
        if (room := int(min(most, room))) > 0:
            batch.tasks = self._lease(queue, room)
        is_idle = not (batch.tasks or batch.still_out)
        if self._max_hop is not None and (is_idle or abs(now - self._hops_checked_at) > _HOP_CHECK_SECONDS):
            self._end_sites_at_max_hop(queue)
        batch.is_finished = is_idle and not has_open_tasks(self._db)
        return batch

    def _end_sites_at_max_hop(self, queue: Queue) -> None:
        """A site that has nothing left within the limit is finished, and judged for what was seen."""
        self._hops_checked_at = queue.now
        has_work = f"tasks WHERE site = ? AND state IN {OPEN_STATES} AND (hop <= ? OR state = '{LEASED}')"
        for site in open_sites(self._db):
            if not self._db.exists(has_work, site, self._max_hop):
                queue.postpone_all("site = ?", site, f"they lie beyond hop {self._max_hop}")
                self._db.notify()

    def _wake(self, queue: Queue) -> None:
        due = f"ready_at <= ? LIMIT {CHUNK}"
        ids = self._db.column(f"SELECT id FROM tasks WHERE state = '{WAITING}' AND {due}", queue.now)
        for task in queue.load_by_id(ids):
            if task.state == WAITING:
                queue.move(task, PENDING)
        queue.adopt(
            HOSTS.select(self._db, f"WHERE state = '{SNOOZED}' AND {due}{self._db.unless_locked}", queue.now)
        )
        queue.save()

    def _lease(self, queue: Queue, room: int) -> list[Record]:
        hosts = self._hosts_in_turn(queue.now, room)
        shares = self._shares(hosts, room)
        queue.adopt(host for host, _ in shares)
        # One more than is leased, to learn the host's next head.
        next_tasks = TASKS.select_for_each(
            self._db,
            f"WHERE state = '{PENDING}' AND host = ?{self._within_hops}"
            " ORDER BY priority DESC, hop, id LIMIT ?",
            [(host.name, share + 1) for host, share in shares],
        )
        token, leased = secrets.token_hex(4), []
        for (host, share), tasks in zip(shares, next_tasks, strict=True):
            leased += [(task, host) for task in tasks[:share]]
            self._take_from(host, tasks, share, queue.now)
        if leased:
            self._db.execute(
                f"UPDATE tasks SET state = '{LEASED}', worker = ?, lease = id || ? WHERE id IN ?",
                *(self._registry.me.token, lease_for("", token), [task.id for task, _ in leased]),
            )
        queue.save()
        leased.sort(key=lambda pair: pair[0].id)
        return sorted((self._record(queue, task, host, token) for task, host in leased), key=_urgency)

    def _take_from(self, host: HostQueue, tasks: list[Task], share: int, now: float) -> None:
        pacing.note_lease(host, self._registry.me.token, now)
        host.pending -= len(tasks[:share])
        host.leased += len(tasks[:share])
        if tasks:
            host.head_priority, host.head_hop = tasks[-1].priority, tasks[-1].hop

    def _hosts_in_turn(self, now: float, most: int) -> list[HostQueue]:
        tests = ""
        values: list[object] = []
        if not self._shares_hosts:
            # A host passes on only when its old worker has nothing out and the delay is over.
            tests += " AND (owner = ? OR (leased = 0 AND active_at + COALESCE(delay, 0) <= ?))"
            values += [self._registry.me.token, now]
            if (slots := self._registry.my_slots()) is not None:
                tests += " AND slot IN ?"
                values.append(slots)
        if self._within_hops:
            its_tasks = f"tasks WHERE state = '{PENDING}' AND host = name{self._within_hops}"
            tests += f" AND EXISTS (SELECT 1 FROM {its_tasks})"
        order = f"ORDER BY head_priority DESC, head_hop, active_at LIMIT ?{self._db.unless_locked}"
        hosts = HOSTS.select(self._db, f"WHERE state = '{READY}'{tests} {order}", *values, most)
        if self._shares_hosts:
            hosts += HOSTS.select(self._db, f"WHERE state = '{BUSY}'{tests} {order}", MOST_IN_FLIGHT)
        return hosts

    def _shares(self, hosts: list[HostQueue], room: int) -> list[tuple[HostQueue, int]]:
        """How many tasks each host gives. The room is split evenly, so that no host crowds out the rest."""
        out = {host.name: host.leased for host in hosts}
        if self._shares_hosts:
            mine = f"SELECT host, COUNT(*) FROM tasks WHERE state = '{LEASED}' AND worker = ? GROUP BY host"
            out = self._db.pairs(mine, self._registry.me.token)
        limit = pacing.window if self._registry.me.follows else pacing.batch_size
        shares = []
        for position, host in enumerate(hosts):
            even_share = math.ceil(room / (len(hosts) - position))
            share = min(limit(host) - out.get(host.name, 0), host.pending, even_share)
            if share > 0:
                shares.append((host, share))
                room -= share
        return shares

    def _record(self, queue: Queue, task: Task, host: HostQueue, token: str) -> Record:
        record = as_record(task)
        if is_scout(task):
            record |= {"miners": [], "optional": True}
        if task.attempts:
            record["attempt"] = task.attempts
        if task.validators:
            record["validators"] = json_text.loads(task.validators)
        if task.second_look and task.second_look >= queue.began(task.site):
            record["second_look"] = True
        if host.slowdown:
            record["pace"] = {"slowdown": host.slowdown}
        if host.set_delay is not None:
            record["pace"] = record.get("pace", {}) | {"override": host.set_delay}
        if self._db.is_remote and self._registry.me.follows:
            record["start_within"] = START_WITHIN
        record["lease"] = lease_for(task.id, token)
        return record


def _urgency(task: Record) -> tuple[int, int, bool]:
    """Within a hop, pages with links go first, so that the queue is refilled before it runs dry."""
    return -task["priority"], task["hop"], task.get("seekers") == []
