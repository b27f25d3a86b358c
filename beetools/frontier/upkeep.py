"""Jobs over all known tasks: list, retry, release and drop."""

import re
from collections.abc import Callable, Iterator

from beetools.core.durations import timestamp
from beetools.core.records import Record
from beetools.crawl.passes import latest_pass
from beetools.crawl.tasks import FAILED, HELD, LEASED, PENDING, TASKS, Task
from beetools.db.database import CHUNK, Database
from beetools.frontier.passes import in_a_pass
from beetools.frontier.queue import Queue
from beetools.frontier.specs import as_record


def known_tasks(db: Database, pattern: re.Pattern[str]) -> Iterator[Record]:
    for task in TASKS.stream(db, f"WHERE state <> '{HELD}' ORDER BY id"):
        if pattern.search(task.url):
            yield as_record(task) | _standing(task)


def _standing(task: Task) -> Record:
    is_retired = task.state == FAILED and task.reason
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

    return in_a_pass(db, lambda queue, _: for_each_chunk(queue, FAILED, pattern, requeue)) or 0


def release(db: Database, pattern: re.Pattern[str]) -> int:
    def requeue(queue: Queue, tasks: list[Task]) -> None:
        for task in tasks:
            queue.move(task, PENDING)
            queue.hosts[task.host].active_at = queue.now

    return _in_latest_pass(db, lambda queue: for_each_chunk(queue, LEASED, pattern, requeue))


def drop(db: Database, pattern: re.Pattern[str]) -> int:
    return _in_latest_pass(db, lambda queue: for_each_chunk(queue, None, pattern, Queue.forget))


def _in_latest_pass(db: Database, work: Callable[[Queue], int]) -> int:
    def attempt() -> int:
        db.notify()
        return work(Queue(db, latest_pass(db), db.now()))

    return db.transact(attempt, alone=True)


def for_each_chunk(
    queue: Queue, state: str | None, pattern: re.Pattern[str], change: Callable[[Queue, list[Task]], None]
) -> int:
    """Changes the tasks that are in the state and match, and gives their number."""
    in_state = f" AND state = '{state}'" if state else ""
    select = f"SELECT id, url FROM tasks WHERE id > ?{in_state} ORDER BY id LIMIT {CHUNK}"
    last_id = count = 0
    while rows := queue.db.rows(select, last_id):
        tasks = queue.load_by_id([task_id for task_id, url in rows if pattern.search(url)])
        change(queue, tasks)
        queue.save()
        last_id, count = rows[-1][0], count + len(tasks)
    return count
