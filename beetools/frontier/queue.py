"""Loads, changes and saves the tasks and hosts of one transaction, with the hosts' counts kept in step."""

from collections.abc import Collection, Iterable

from beetools.db.database import Database
from beetools.db.queue_facts import OPEN_STATES, UNLISTED, latest_pass_number, pass_began
from beetools.frontier import pacing
from beetools.frontier.rows import (
    ALL_HOSTS,
    HOSTS,
    LEASED,
    PENDING,
    POSTPONED,
    REACHED,
    TASKS,
    UNVISITED_STATES,
    WAITING,
    HostQueue,
    Pass,
    Task,
)
from beetools.frontier.site.facts import SiteFacts
from beetools.frontier.specs import Identity

_COVER = "cover"


class Queue:
    """A unit of work on the queue: hold the hosts, then load their tasks, change them, and save."""

    def __init__(self, db: Database, current_pass: Pass, now: float) -> None:
        self.db = db
        self.current_pass = current_pass
        self.now = now
        self.hosts: dict[str, HostQueue] = {}
        self.tasks: dict[Identity, Task] = {}
        self._changed: dict[Identity, Task] = {}
        self._began: dict[str, int] = {}
        self._covers: dict[str, list[str] | None] = {}

    def began(self, site: str) -> int:
        """The number of the site's pass. A task was taken up or linked in it if its own is no lower."""
        if site not in self._began:
            self._began[site] = pass_began(self.db, site)
        return self._began[site]

    def load_began(self, sites: Collection[str]) -> None:
        carried = self.db.pairs("SELECT site, began FROM carried_sites WHERE site IN ?", list(sites))
        latest = latest_pass_number(self.db)
        self._began = {site: carried.get(site) or latest for site in sites} | self._began

    def opened_at(self, number: int) -> float:
        """When a pass was opened."""
        if number == self.current_pass.number:
            return self.current_pass.opened_at
        return float(self.db.value("SELECT opened_at FROM passes WHERE number = ?", number) or 0)

    def cover(self, site: str) -> list[str] | None:
        """The listings that the site's quick pass relies on. None in a full pass."""
        if site not in self._covers:
            number, listings = SiteFacts(self.db, site).get(_COVER, [None, None])
            self._covers[site] = listings if number == self.began(site) else None
        return self._covers[site]

    def is_quick(self, site: str) -> bool:
        return self.cover(site) is not None

    def set_cover(self, site: str, listings: list[str] | None) -> None:
        facts = SiteFacts(self.db, site)
        facts.put(_COVER, [self.began(site), listings])
        facts.save()
        self._covers[site] = listings

    def hold(self, names: Iterable[str]) -> None:
        """In the order of their names, so that two transactions seldom wait for each other."""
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
        """Only for tasks whose hosts are held."""
        found = TASKS.select(self.db, clauses, *values)
        return [self.tasks.setdefault((task.url, task.variant), task) for task in found]

    def load_by_id(self, ids: Collection[int]) -> list[Task]:
        if not ids:
            return []
        self.hold(self.db.column("SELECT DISTINCT host FROM tasks WHERE id IN ?", list(ids)))
        return self.load("WHERE id IN ?", list(ids))

    def touch(self, task: Task) -> None:
        self.tasks[task.url, task.variant] = self._changed[task.url, task.variant] = task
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
        if state != LEASED:
            task.lease = task.worker = None
        task.state, task.pass_number = state, self.current_pass.number
        self.touch(task)

    def postpone_all(self, which: str, value: object, reason: str) -> None:
        """Leaves the queued tasks that fit a condition for the next pass, and their sites incomplete.

        It works in the database itself, as there may be millions, so save first.
        """
        for state in (PENDING, WAITING):
            queued = f"WHERE state = '{state}' AND {which}"
            self.hold(self.db.column(f"SELECT DISTINCT host FROM tasks {queued}", value))
            for name, count in self.db.rows(
                f"SELECT host, COUNT(*) FROM tasks {queued} GROUP BY host", value
            ):
                self.hold([name])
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
            del self.tasks[task.url, task.variant], self._changed[task.url, task.variant]
        self.db.execute("DELETE FROM tasks WHERE id IN ?", [task.id for task in tasks])

    def save(self) -> None:
        """Also lets go of the rows in memory, so that a long job can go on in flat memory."""
        TASKS.update(self.db, [task for task in self._changed.values() if task.id])
        TASKS.insert(self.db, [task for task in self._changed.values() if not task.id])
        for host in self.hosts.values():
            host.state = pacing.state_of(host, self.now)
        HOSTS.update(self.db, self.hosts.values())
        refusing = [host.name for host in self.hosts.values() if pacing.is_refusing(host)]
        self.hosts, self.tasks, self._changed = {}, {}, {}
        for name in refusing:
            self.postpone_all("host = ?", name, f"{name} refused one request after another")
