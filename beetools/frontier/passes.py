"""Opens passes. Each site goes at its own pace: one that still has tasks is carried over into the next."""

from collections.abc import Callable

from beetools.db.database import Database, T
from beetools.db.queue_facts import OPEN_STATES, is_pass_open, open_sites, pass_began
from beetools.frontier.queue import Queue
from beetools.frontier.rows import PASSES, Pass

NOT_CARRIED = "site NOT IN (SELECT site FROM carried_sites)"


class _NothingToDo(Exception):
    """Undoes the opening of a pass."""


def latest_pass(db: Database) -> Pass:
    return next(iter(PASSES.select(db, "ORDER BY number DESC LIMIT 1")), Pass(0, 0, None, 0))


def in_a_pass(db: Database, work: Callable[[Queue, bool], T]) -> T | None:
    """Does the work in a new pass if it gives a finished site a task, and else in the open one.

    The work is told whether the pass is new. Where there is neither, nothing is done and the result is None.
    """

    def in_new_pass() -> T:
        now = db.now()
        queue = Queue(db, _open_pass(db, now), now)
        settled = _settled_count(db)
        result = _saved(queue, work(queue, True))
        if _settled_count(db) <= settled and not any(
            db.exists(f"tasks WHERE state = '{state}' AND {NOT_CARRIED}") for state in OPEN_STATES
        ):
            raise _NothingToDo
        return result

    def in_open_pass() -> T | None:
        queue = Queue(db, latest_pass(db), db.now())
        return _saved(queue, work(queue, False)) if is_pass_open(db) else None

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


def _open_pass(db: Database, now: float) -> Pass:
    carried = [(site, pass_began(db, site)) for site in open_sites(db)]
    db.execute("DELETE FROM carried_sites")
    db.execute_for_each("INSERT INTO carried_sites (site, began) VALUES (?, ?)", carried)
    last = latest_pass(db)
    opened = Pass(last.number + 1, now, last.rules, last.edited_pass)
    PASSES.insert(db, [opened])
    db.execute(
        "UPDATE hosts SET done = 0, failed = 0, products = 0, refusals = 0"
        " WHERE done + failed + products > 0 AND pending + waiting + leased = 0"
    )
    db.execute(f"DELETE FROM tasks WHERE once = 1 AND {NOT_CARRIED}")
    db.execute(f"DELETE FROM trap_signatures WHERE {NOT_CARRIED}")
    return opened
