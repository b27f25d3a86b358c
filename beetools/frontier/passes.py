"""Does the frontier's work in a pass, and opens one where that gives a finished site a task."""

from collections.abc import Callable

from beetools.crawl.passes import NOT_CARRIED, Pass, latest_pass, open_pass
from beetools.crawl.tasks import OPEN_STATES, has_open_tasks
from beetools.db.database import Database, T
from beetools.frontier.queue import Queue


class _NothingToDo(Exception):
    """Undoes the opening of a pass."""


def in_a_pass(db: Database, work: Callable[[Queue, bool], T]) -> T | None:
    """Does the work in a new pass if it gives a finished site a task, and else in the open one.

    The work is told whether the pass is new. Where there is neither, nothing is done and the result is None.
    """

    def in_new_pass() -> T:
        queue = Queue(db, _open_pass(db), db.now())
        settled = _settled_count(db)
        result = _saved(queue, work(queue, True))
        if _settled_count(db) <= settled and not any(
            db.exists(f"tasks WHERE state = '{state}' AND {NOT_CARRIED}") for state in OPEN_STATES
        ):
            raise _NothingToDo
        return result

    def in_open_pass() -> T | None:
        queue = Queue(db, latest_pass(db), db.now())
        return _saved(queue, work(queue, False)) if has_open_tasks(db) else None

    try:
        return db.transact(in_new_pass, alone=True)
    except _NothingToDo:
        return db.transact(in_open_pass, alone=True)


def _saved(queue: Queue, result: T) -> T:
    queue.save()
    queue.db.notify()
    return result


def _settled_count(db: Database) -> int:
    return int(db.value("SELECT SUM(done + failed) FROM hosts") or 0)


def _open_pass(db: Database) -> Pass:
    opened = open_pass(db)
    db.execute(
        "UPDATE hosts SET done = 0, failed = 0, products = 0, refusals = 0"
        " WHERE done + failed + products > 0 AND pending + waiting + leased = 0"
    )
    db.execute(f"DELETE FROM tasks WHERE once = 1 AND {NOT_CARRIED}")
    db.execute(f"DELETE FROM trap_signatures WHERE {NOT_CARRIED}")
    return opened
