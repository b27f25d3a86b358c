"""Opening a pass."""

from collections.abc import Callable

from beetools.db.database import Database, T
from beetools.db.queue_facts import is_pass_open
from beetools.frontier.queue import Queue
from beetools.frontier.rows import PASSES, Pass


class _NothingToDo(Exception):
    """Undoes the opening of a pass."""


def latest_pass(db: Database) -> Pass:
    return next(iter(PASSES.select(db, "ORDER BY number DESC LIMIT 1")), Pass(0, 0, None, 0))


def in_a_pass(db: Database, work: Callable[[Queue, bool], T]) -> T | None:
    """Does the work in the open pass, or else in a new one, and tells it whether the pass is new.

    A new pass that the work leaves without any task is undone, and the result is None.
    """

    def attempt() -> T:
        is_new = not is_pass_open(db)
        now = db.now()
        queue = Queue(db, _open_pass(db, now) if is_new else latest_pass(db), now)
        result = work(queue, is_new)
        queue.save()
        if is_new and not db.exists("hosts WHERE pending + waiting + done + failed > 0"):
            raise _NothingToDo
        db.announce()
        return result

    try:
        return db.transact(attempt, alone=True)
    except _NothingToDo:
        return None


def _open_pass(db: Database, now: float) -> Pass:
    last = latest_pass(db)
    opened = Pass(last.number + 1, now, last.rules, last.edited_pass)
    PASSES.insert(db, [opened])
    db.execute("UPDATE hosts SET done = 0, failed = 0, products = 0 WHERE done + failed + products > 0")
    db.execute("DELETE FROM tasks WHERE once = 1")
    db.execute("DELETE FROM likenesses")
    return opened
