"""Loads, changes and saves the tasks and hosts of one transaction, with the hosts' counts kept in step."""

from collections.abc import Collection, Iterable

from beetools.core import json_text
from beetools.core.urls import host_of
from beetools.crawl.passes import SITE_PASSES, Pass, SitePass, current_passes
from beetools.crawl.tasks import (
    DONE,
    FAILED,
    HELD,
    LEASED,
    OPEN_STATES,
    PENDING,
    POSTPONED,
    REACHED,
    TASKS,
    UNLISTED,
    UNVISITED_STATES,
    WAITING,
    Task,
)
from beetools.db.database import Database
from beetools.frontier import pacing
from beetools.frontier.rows import ALL_HOSTS, HOSTS, HostQueue
from beetools.frontier.specs import Identity


class Queue:
    """A unit of work on the queue: lock the hosts, then load their tasks, change them, and save."""

    def __init__(self, db: Database, current_pass: Pass, now: float) -> None:
        self.db = db
        self.current_pass = current_pass
        self.now = now
        self.hosts: dict[str, HostQueue] = {}
        self.tasks: dict[Identity, Task] = {}
        self._changed: dict[Identity, Task] = {}
        self._passes: dict[str, SitePass] = {}

    def pass_of(self, site: str) -> SitePass:
        if site not in self._passes:
            self.load_passes([site])
        return self._passes[site]

    def load_passes(self, sites: Collection[str]) -> None:
        self._passes = current_passes(self.db, sites, self.current_pass.number) | self._passes

    def began(self, site: str) -> int:
        """The number of the site's pass. A task was taken up or linked in it if its own is no lower."""
        return self.pass_of(site).number

    def is_left_out(self, task: Task) -> bool:
        """Has its site's pass done nothing with the task so far?"""
        return task.state == HELD or task.pass_number < self.began(task.site)

    def cover(self, site: str) -> list[str] | None:
        """The listings that the site's quick pass relies on. None in a full pass."""
        cover: list[str] | None = json_text.loads(self.pass_of(site).cover or "null")
        return cover

    def is_quick(self, site: str) -> bool:
        return self.pass_of(site).cover is not None

    def set_cover(self, site: str, listings: list[str] | None) -> None:
        self.pass_of(site).cover = None if listings is None else json_text.to_text(listings)
        SITE_PASSES.put(self.db, [self.pass_of(site)])

    def opened_at(self, number: int) -> float:
        """When a pass was opened."""
        if number == self.current_pass.number:
            return self.current_pass.opened_at
        return float(self.db.value("SELECT opened_at FROM passes WHERE number = ?", number) or 0)

    def lock_hosts(self, names: Iterable[str]) -> None:
        """Locks them in the order of their names, so that two transactions seldom wait for each other."""
        if wanted := sorted(set(names) - self.hosts.keys()):
            select = f"WHERE name IN ? ORDER BY name{self.db.locked}"
            self.adopt(HOSTS.select(self.db, select, wanted))
            if unknown := [name for name in wanted if name not in self.hosts]:
                paused = self.db.value("SELECT paused FROM hosts WHERE name = ?", ALL_HOSTS) or 0
                HOSTS.insert(self.db, [HostQueue.named(name, paused) for name in unknown])
                self.adopt(HOSTS.select(self.db, select, unknown))

    def adopt(self, locked_hosts: Iterable[HostQueue]) -> None:
        for host in locked_hosts:
            self.hosts.setdefault(host.name, host)

    def load(self, clauses: str, *values: object) -> list[Task]:
        """Loads tasks whose hosts are locked."""
        found = TASKS.select(self.db, clauses, *values)
        return [self.tasks.setdefault((task.url, task.payload), task) for task in found]

    def load_by_id(self, ids: Collection[int]) -> list[Task]:
        if not ids:
            return []
        self.lock_hosts(self.db.column("SELECT DISTINCT host FROM tasks WHERE id IN ?", list(ids)))
        return self.load("WHERE id IN ?", list(ids))

    def load_by_url(self, urls: Iterable[str]) -> dict[str, Task]:
        """Locks the hosts of these URLs, loads all their tasks, and gives those of plain GETs."""
        wanted = set(urls)
        if unloaded := [url for url in wanted if (url, "") not in self.tasks]:
            self.lock_hosts(map(host_of, unloaded))
            self.load("WHERE url IN ?", unloaded)
        return {url: task for url in wanted if (task := self.tasks.get((url, "")))}

    def load_requests(self, requests: Collection[str]) -> list[Task]:
        names = [request.partition(" ")[::2] for request in requests]
        self.lock_hosts(host_of(url) for url, _ in names)
        self.load("WHERE url IN ?", [url for url, _ in names])
        return [self.tasks[name] for name in names if name in self.tasks]

    def touch(self, task: Task) -> None:
        self.tasks[task.url, task.payload] = self._changed[task.url, task.payload] = task
        if task.state == PENDING:
            self.count_pending(self.hosts[task.host], 0, task.priority, task.hop)

    def move(self, task: Task, state: str) -> None:
        host = self.hosts[task.host]
        is_in_pass = task.pass_number >= self.began(task.site)
        if task.state in OPEN_STATES or (is_in_pass and task.state not in UNVISITED_STATES):
            setattr(host, task.state, max(getattr(host, task.state) - 1, 0))
        if not is_in_pass:
            task.attempts = 0
        if state == PENDING:
            self.count_pending(host, 1, task.priority, task.hop)
        elif state not in UNVISITED_STATES:
            setattr(host, state, getattr(host, state) + 1)
        if state in OPEN_STATES:
            task.due_at = None
            task.watched = 0 if task.watched == UNLISTED else task.watched
        task.bring_back()
        if state != LEASED:
            task.lease = task.worker = None
        task.state, task.pass_number = state, self.current_pass.number
        self.touch(task)

    def retire(self, task: Task, reason: str) -> None:
        """Retires a task whether or not the pass has visited it."""
        if task.state not in (DONE, FAILED, HELD):
            self.move(task, HELD)
        task.retire(reason)
        self.touch(task)

    def postpone_all(self, which: str, value: object, reason: str) -> None:
        """Leaves the queued tasks that fit a condition for the next pass, and their sites incomplete.

        It works in the database itself, as there may be millions, so save first.
        """
        for state in (PENDING, WAITING):
            queued = f"WHERE state = '{state}' AND {which}"
            self.lock_hosts(self.db.column(f"SELECT DISTINCT host FROM tasks {queued}", value))
            for name, count in self.db.rows(
                f"SELECT host, COUNT(*) FROM tasks {queued} GROUP BY host", value
            ):
                self.lock_hosts([name])
                setattr(self.hosts[name], state, getattr(self.hosts[name], state) - count)
            changes = f"state = '{POSTPONED}', due_at = ?, error = ?"
            self.db.execute(f"UPDATE tasks SET {changes} {queued}", self.now, reason, value)
        self.save()

    @staticmethod
    def count_pending(host: HostQueue, more: int, priority: int, hop: int) -> None:
        if not host.pending or (-priority, hop) < (-host.head_priority, host.head_hop):
            host.head_priority, host.head_hop = priority, hop
        host.pending += more

    def forget(self, tasks: Collection[Task]) -> None:
        for task in tasks:
            self.move(task, REACHED)
            del self.tasks[task.url, task.payload], self._changed[task.url, task.payload]
        self.db.execute("DELETE FROM tasks WHERE id IN ?", [task.id for task in tasks])

    def save(self) -> None:
        """Writes the rows and lets go of them, so that a long job can go on in flat memory."""
        TASKS.update(self.db, [task for task in self._changed.values() if task.id])
        TASKS.insert(self.db, [task for task in self._changed.values() if not task.id])
        for host in self.hosts.values():
            host.state = pacing.state_of(host, self.now)
        HOSTS.update(self.db, self.hosts.values())
        refusing = [host.name for host in self.hosts.values() if pacing.is_refusing(host)]
        self.hosts, self.tasks, self._changed = {}, {}, {}
        for name in refusing:
            self.postpone_all("host = ?", name, f"{name} refused one request after another")
