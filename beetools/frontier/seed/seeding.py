"""`seed`: opens a pass for the finished sites that are due, and lets the others go on."""

from collections.abc import Callable, Iterable, Sequence

from beetools.core.errors import BeeError
from beetools.core.records import Record
from beetools.crawl.clock import undo_future
from beetools.crawl.passes import BEGAN, NOT_CARRIED, PASSES, latest_pass
from beetools.crawl.tasks import PENDING, POSTPONED, SPARED, open_sites
from beetools.db.database import Database, chunks
from beetools.frontier import revisits
from beetools.frontier.linking import add_links
from beetools.frontier.passes import in_a_pass
from beetools.frontier.queue import Queue
from beetools.frontier.quick.planning import make_quick
from beetools.frontier.seed import watchlist
from beetools.frontier.seed.rule_edits import follow_rules_edit
from beetools.frontier.status import next_due
from beetools.rules.model import Rules

_LONGEST_SLEEP = 60  # the wall clock goes on while a laptop sleeps


def seed(
    db: Database,
    rules: Rules,
    seeds: Callable[[], Iterable[Record]],
    force: bool,
    *,
    only: bool = False,
    quick: bool = False,
    waits: bool = False,
    sources: str | None = None,
) -> bool:
    """Queues the seeds and all that is due, and tells whether a pass is open then.

    With `only`, the seeds are a watchlist, and all that the pass visits. `sources` claim the database.
    With `waits`, postponed tasks alone open no pass: the same limit would end it at once, again and again.
    """
    db.transact(lambda: undo_future(db, db.now()))
    if only:
        db.transact(lambda: watchlist.take_in(Queue(db, latest_pass(db), db.now()), seeds), alone=True)

    def work(queue: Queue, is_new: bool) -> bool:
        _note_rules(queue, rules, sources)
        for chunk in chunks(seeds()):
            (watchlist.queue_due if only else add_links)(queue, chunk, force)
            if force:
                _make_unconditional(queue)
            queue.save()
        if force and not only:
            _queue_all(queue)
        elif is_new and not only:
            _queue_due(queue, waits)
        if is_new and quick:
            make_quick(queue)
        return True

    return bool(in_a_pass(db, work))


def first_due(db: Database, only: bool) -> tuple[float, float] | None:
    """When the first task that would open a pass is due, and its interval."""
    return next_due(db, "watched > 0" if only else f"state <> '{POSTPONED}'")


def wait_until_due(db: Database, only: bool) -> None:
    """Waits for the first task's whole interval, so that those visited just after it are due as well."""
    due = first_due(db, only)
    if due is None:
        raise BeeError(f"{db.name}: nothing will ever be due; give a seed")
    db.wait(min(due[0] + (1 - revisits.EARLY_SHARE) * due[1] - db.now(), _LONGEST_SLEEP))


def _note_rules(queue: Queue, rules: Rules, sources: str | None) -> None:
    current = queue.current_pass
    if rules.name is not None and rules.digest != current.rules:
        if current.rules is not None:
            follow_rules_edit(queue, rules)
        current.rules, current.edited_pass = rules.digest, current.number
    current.sources = sources or current.sources
    PASSES.update(queue.db, [current])


def _make_unconditional(queue: Queue) -> None:
    for task in list(queue.tasks.values()):
        if task.state == PENDING and task.validators:
            task.validators = None
            queue.touch(task)


def _queue_all(queue: Queue) -> None:
    """Queues every live task that the pass has not visited, which makes a quick pass a full one."""
    is_unvisited = f"(pass_number < {BEGAN} OR state IN {SPARED, POSTPONED})"
    _queue_where(queue, f"due_at IS NOT NULL AND {is_unvisited}", [queue.current_pass.number], force=True)
    for site in filter(queue.is_quick, open_sites(queue.db)):
        queue.set_cover(site, None)


def _queue_due(queue: Queue, waits: bool) -> None:
    due = f"due_at <= ? AND pass_number < ? AND {NOT_CARRIED}"
    values = [queue.now, queue.current_pass.number]
    if waits:
        _queue_where(queue, f"{due} AND state <> '{POSTPONED}'", values)
        _queue_where(queue, f"{due} AND site IN ?", [*values, open_sites(queue.db)])
    else:
        _queue_where(queue, due, values)


def _queue_where(queue: Queue, which: str, values: Sequence[object], force: bool = False) -> None:
    """Queues the tasks that fit a condition. It works in the database itself, as there may be millions."""
    tally = f"SELECT host, COUNT(*), MAX(priority), MIN(hop) FROM tasks WHERE {which} GROUP BY host"
    for rows in chunks(queue.db.stream(tally, *values)):
        queue.lock_hosts(row[0] for row in rows)
        for name, count, priority, hop in rows:
            queue.count_pending(queue.hosts[name], count, priority, hop)
        queue.save()
    changes = f"state = '{PENDING}', pass_number = ?, attempts = 0, due_at = NULL"
    changes += ", validators = NULL" if force else ""
    queue.db.execute(f"UPDATE tasks SET {changes} WHERE {which}", queue.current_pass.number, *values)
