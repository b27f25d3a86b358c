"""`status`: how far the latest pass has come, from the hosts' counts alone, so it is quick for any queue."""

from dataclasses import dataclass

from beetools.core.durations import show_duration, timestamp
from beetools.core.records import Record
from beetools.crawl.passes import latest_pass
from beetools.crawl.tasks import LEASED, WAITING
from beetools.db.database import Database
from beetools.frontier.pacing import ASKED_FOR
from beetools.frontier.rows import ALL_HOSTS, HOSTS, SNOOZED, WORKERS, HostQueue
from beetools.frontier.workers import is_alive


@dataclass
class Counts:
    """The tasks of the latest pass, by state."""

    pending: int  # with those that wait to be tried again
    leased: int
    done: int
    failed: int
    products: int
    hosts: int

    @property
    def settled(self) -> int:
        return self.done + self.failed

    @property
    def left(self) -> int:
        return self.pending + self.leased


def counts(db: Database) -> Counts:
    sums = "SUM(pending + waiting), SUM(leased), SUM(done), SUM(failed), SUM(products), COUNT(*)"
    row = db.rows(f"SELECT {sums} FROM hosts WHERE pending + waiting + leased + done + failed > 0")[0]
    return Counts(*(int(value or 0) for value in row))


def seconds_to_next_task(db: Database) -> float | None:
    """Where a retry or a host's pause is being waited for."""
    moments = db.rows(
        f"SELECT (SELECT MIN(ready_at) FROM tasks WHERE state = '{WAITING}'),"
        f" (SELECT MIN(ready_at) FROM hosts WHERE state = '{SNOOZED}')"
    )[0]
    return min((moment - db.now() for moment in moments if moment is not None), default=None)


def next_due(db: Database, which: str = "TRUE") -> tuple[float, float] | None:
    """When the first of the tasks that fit a condition is due, and its interval."""
    first = f"tasks WHERE due_at IS NOT NULL AND {which} ORDER BY due_at LIMIT 1"
    return next(iter(db.rows(f"SELECT due_at, COALESCE(revisit_after, 0) FROM {first}")), None)


def status(db: Database) -> Record:
    with db.snapshot():
        totals, due = counts(db), next_due(db)
        return {
            "pass": latest_pass(db).number,
            "open": totals.left > 0,
            **vars(totals),
            "next_due_at": due and timestamp(due[0]),
            "workers": _workers(db),
            "held_hosts": _held_hosts(db),
            "seconds_left": _seconds_left(db) if totals.left else None,
        }


def _held_hosts(db: Database) -> list[Record]:
    """Those that are paused, that wait, or whose delay the user has set."""
    now = db.now()
    retries = db.pairs(f"SELECT host, MIN(ready_at) FROM tasks WHERE state = '{WAITING}' GROUP BY host")
    is_held = "paused = 1 OR set_delay IS NOT NULL OR (pending + waiting > 0 AND ready_at > ?) OR waiting > 0"
    described = (
        _described(host, retries.get(host.name, 0), now)
        for host in HOSTS.select(db, f"WHERE {is_held} ORDER BY name", now)
    )
    return [host for host in described if host["reason"] or host["delay"] is not None]


def _described(host: HostQueue, first_retry: float, now: float) -> Record:
    reason, until = None, None
    if host.paused:
        reason = "paused"
    elif host.ready_at > now and host.pending + host.waiting:
        reason, until = host.wait_reason or ASKED_FOR, host.ready_at
    elif first_retry > now and not host.pending + host.leased:
        reason, until = "a failed page is to be tried again", first_retry
    left = host.pending + host.waiting
    moment = until and timestamp(until)
    return {"host": host.name, "reason": reason, "until": moment, "pending": left, "delay": host.set_delay}


def _seconds_left(db: Database) -> int | None:
    """For the tasks known so far, at the slowest host's pace. None while that is unknown or it is paused."""
    now, began = db.now(), latest_pass(db).opened_at
    seconds = []
    for host in HOSTS.select(db, "WHERE pending + waiting + leased > 0"):
        settled = host.done + host.failed
        if host.paused or host.delay is None:
            return None
        # With no delay it is the shop's speed that counts.
        gap = host.delay or (
            1 / host.recent if host.recent > 2 else (host.active_at - began) / max(settled, 1)
        )
        seconds.append(
            max(host.ready_at - now, 0) + max(gap, 0) * (host.pending + host.waiting + host.leased)
        )
    return round(max(seconds, default=0))


def _workers(db: Database) -> list[Record]:
    select = (
        f"SELECT worker, COUNT(*), COUNT(DISTINCT host) FROM tasks WHERE state = '{LEASED}' GROUP BY worker"
    )
    held = {token: {"leased": tasks, "hosts": hosts} for token, tasks, hosts in db.rows(select)}
    described = (
        {"name": worker.name, "follows": bool(worker.follows), "alive": is_alive(db, worker, db.now())}
        | held.get(worker.token, {"leased": 0, "hosts": 0})
        for worker in WORKERS.select(db, "ORDER BY name")
    )
    return [worker for worker in described if worker["leased"] or (worker["follows"] and worker["alive"])]


def as_text(facts: Record) -> str:
    lines = [f"pass {facts['pass']}: {'open' if facts['open'] else 'finished'}"]
    lines += [f"{key:<9}{facts[key]}" for key in ("pending", "leased", "done", "failed", "products", "hosts")]
    if facts["next_due_at"] and not facts["open"]:
        lines.append(f"next due {facts['next_due_at']}")
    if facts["seconds_left"] is not None:
        lines.append(f"left     about {show_duration(facts['seconds_left'])} for the pages known so far")
    lines += map(_host_line, facts["held_hosts"])
    for worker in facts["workers"]:
        kind = ("" if worker["follows"] else ", by a plain pop") if worker["alive"] else ", gone"
        lines.append(f"worker   {worker['name']}: {worker['leased']} leased on {worker['hosts']} hosts{kind}")
    return "".join(f"{line}\n" for line in lines)


def _host_line(host: Record) -> str:
    if host["host"] == ALL_HOSTS:
        return "host     any new one: paused"
    parts = [f"waits until {host['until']} ({host['reason']})" if host["until"] else host["reason"]]
    parts += [f"delay set to {host['delay']:g}s"] if host["delay"] is not None else []
    return f"host     {host['host']}: {', '.join(filter(None, parts))}; {host['pending']} pending"


def nothing_due(db: Database, due: tuple[float, float] | None) -> str:
    when = f" until {timestamp(due[0])}, in {show_duration(max(due[0] - db.now(), 0))}" if due else ""
    return f"nothing is due{when}; --force crawls now, and the products are in: bee-linkdb products {db.name}"
