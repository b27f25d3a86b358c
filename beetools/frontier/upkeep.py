"""Jobs over all known tasks: list, retry, release, drop, and following an edit of the rules."""

import logging
import re
from collections.abc import Callable, Iterator

from beetools.core import json_text
from beetools.core.durations import timestamp
from beetools.core.records import JOBS, Record, jobs_of
from beetools.db.database import CHUNK, Database
from beetools.frontier.passes import in_a_pass, latest_pass
from beetools.frontier.queue import Queue
from beetools.frontier.rows import FAILED, LEASED, PENDING, TASKS, Task
from beetools.frontier.specs import as_record
from beetools.rules.model import Rules

log = logging.getLogger(__name__)


def listing(db: Database, pattern: re.Pattern[str]) -> Iterator[Record]:
    for task in TASKS.stream(db, "ORDER BY id"):
        if pattern.search(task.url):
            yield as_record(task) | _standing(task)


def _standing(task: Task) -> Record:
    is_retired = task.state == FAILED and task.due_at is None
    standing = {
        "state": "retired" if is_retired else task.state,
        "visited_at": task.visited_at and timestamp(task.visited_at),
        "due_at": task.due_at and timestamp(task.due_at),
        "last_error": task.error,
    }
    return {key: value for key, value in standing.items() if value}


def retry(db: Database, pattern: re.Pattern[str]) -> int:
    def requeue(queue: Queue, tasks: list[Task]) -> None:
        for task in tasks:
            task.attempts = 0
            queue.move(task, PENDING)

    return in_a_pass(db, lambda queue, _: _for_each_chunk(queue, FAILED, pattern, requeue)) or 0


def release(db: Database, pattern: re.Pattern[str]) -> int:
    def requeue(queue: Queue, tasks: list[Task]) -> None:
        for task in tasks:
            queue.move(task, PENDING)
            queue.hosts[task.host].active_at = queue.now

    return _in_latest_pass(db, lambda queue: _for_each_chunk(queue, LEASED, pattern, requeue))


def drop(db: Database, pattern: re.Pattern[str]) -> int:
    return _in_latest_pass(db, lambda queue: _for_each_chunk(queue, None, pattern, Queue.forget))


def follow_rules_edit(queue: Queue, rules: Rules) -> None:
    """Known tasks lose the names that are no longer defined, and are forgotten if no rule leads to them."""
    forgotten = []

    def review(queue: Queue, tasks: list[Task]) -> None:
        unwanted = [task for task in tasks if not _fit_to_rules(queue, task, rules)]
        queue.forget(unwanted)
        forgotten.append(len(unwanted))

    _for_each_chunk(queue, None, re.compile(""), review)
    if any(forgotten):
        log.debug("the rules have changed, and no longer lead to %d known URLs", sum(forgotten))


def _fit_to_rules(queue: Queue, task: Task, rules: Rules) -> bool:
    known = json_text.loads(task.spec)
    spec = {key: value for key, value in known.items() if key != "fetcher" or value in rules.fetchers}
    for kind, defined in zip(JOBS, (set(rules.seekers), set(rules.miners)), strict=True):
        if jobs_of(known, kind):
            spec[kind] = [name for name in known[kind] if name in defined]
    if spec != known:
        task.spec = json_text.to_text(spec)
        queue.touch(task)
    has_lost_all_jobs = any(map(known.get, JOBS)) and not any(map(spec.get, JOBS))
    all_rules = (rule for seeker in rules.seekers.values() for rule in seeker.rules)
    hop_limits = (rule.max_hop for rule in all_rules if rule.next_page or rule.admits(task.url))
    is_followed = not task.hop or any(limit is None or task.hop <= limit for limit in hop_limits)
    return is_followed and not has_lost_all_jobs


def _in_latest_pass(db: Database, work: Callable[[Queue], int]) -> int:
    def attempt() -> int:
        db.notify()
        return work(Queue(db, latest_pass(db), db.now()))

    return db.transact(attempt, alone=True)


def _for_each_chunk(
    queue: Queue, state: str | None, pattern: re.Pattern[str], change: Callable[[Queue, list[Task]], None]
) -> int:
    """Gives the number of tasks that were in the state and matched."""
    in_state = f" AND state = '{state}'" if state else ""
    select = f"SELECT id, url FROM tasks WHERE id > ?{in_state} ORDER BY id LIMIT {CHUNK}"
    last_id = count = 0
    while rows := queue.db.rows(select, last_id):
        tasks = queue.load_by_id([task_id for task_id, url in rows if pattern.search(url)])
        change(queue, tasks)
        queue.save()
        last_id, count = rows[-1][0], count + len(tasks)
    return count
