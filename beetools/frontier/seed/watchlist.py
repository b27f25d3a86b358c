"""A watchlist (`seed --only`): exactly the listed URLs, mined with no link followed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator

from beetools.core import json_text
from beetools.core.records import Record, read_interval
from beetools.crawl.tasks import (
    FAILED,
    OPEN_STATES,
    PENDING,
    REACHED,
    UNLISTED,
    UNVISITED_STATES,
    Task,
    request_of,
)
from beetools.db.database import CHUNK, chunks
from beetools.frontier import revisits
from beetools.frontier.queue import Queue
from beetools.frontier.specs import identity_of, new_task, spec_of
from beetools.rules.model import Rules
from beetools.shop.fields import STANDARD_FIELDS


def as_watched(seed: Record, rules: Rules) -> Record:
    """The seed without seekers, and with its columns out of the way of the mined fields."""
    miners = _miners_for(seed, rules)
    mined: set[str] = set()
    for miner in (rules.miners.get(name) for name in miners):
        mined.update(miner.fields if miner else ())
        mined.update(STANDARD_FIELDS if miner is None or miner.auto or miner.plugin else ())
    context = {
        f"my_{name}" if name in mined else name: cell for name, cell in seed.get("context", {}).items()
    }
    return seed | {"seekers": [], "miners": miners} | ({"context": context} if context else {})


def _miners_for(seed: Record, rules: Rules) -> list[str]:
    """Its own, else those that a link to it would get, else all."""
    all_rules = (rule for seeker in rules.seekers.values() for rule in seeker.rules)
    by_rules = [name for rule in all_rules if rule.admits(seed["url"]) for name in rule.miners or ()]
    own = [name for name, miner in rules.miners.items() if not miner.merge]
    miners = seed.get("miners") or [name for name in own if name in by_rules] or own or ["auto"]
    return list(miners)


def take_in(queue: Queue, seeds: Callable[[], Iterable[Record]]) -> None:
    """Makes the known tasks agree with the list, whether or not any is due."""
    edition = int(queue.db.value("SELECT MAX(watched) FROM tasks WHERE watched <> 0") or 0)
    edition = max(edition, 0) + 1
    for chunk in chunks(_merged(seeds)):
        _load(queue, chunk)
        for seed in chunk:
            task = queue.tasks.get(identity_of(seed)) or new_task(seed, queue.current_pass.number)
            _renew(queue, task, seed)
            task.watched = edition
            queue.touch(task)
        queue.save()
    left = f"SELECT id FROM tasks WHERE watched <> 0 AND watched > 0 AND watched < ? LIMIT {CHUNK}"
    while ids := queue.db.column(left, edition):
        for task in queue.load_by_id(ids):
            queue.move(task, REACHED)
            task.retire("it has left the watchlist")
            task.watched, task.validators = UNLISTED, None
        queue.save()
    queue.postpone_all("watched <> ?", edition, "a watchlist was crawled in their place")


def _merged(seeds: Callable[[], Iterable[Record]]) -> Iterator[Record]:
    """One seed for the rows that have one URL. A column in which they differ becomes a list."""
    left = Counter(map(identity_of, seeds()))
    waiting: dict[object, list[Record]] = {}
    for seed in seeds():
        waiting.setdefault(identity := identity_of(seed), []).append(seed)
        left[identity] -= 1
        if not left[identity]:
            rows = waiting.pop(identity)
            cells: dict[str, list[object]] = {}
            for name, cell in (each for row in rows for each in row.get("context", {}).items()):
                values = cells.setdefault(name, [])
                values += [cell] * (cell is not None and cell not in values)
            context = {
                name: values if values[1:] else next(iter(values), None) for name, values in cells.items()
            }
            yield rows[0] | {"context": context} if context else rows[0]


def _renew(queue: Queue, task: Task, seed: Record) -> None:
    spec = spec_of(seed)
    task.bring_back()  # a listed URL is never retired
    if task.watched <= 0 or spec != json_text.loads(task.spec):
        task.spec, task.hop, task.validators = json_text.to_text(spec), 0, None
        task.due_at = None if task.state in OPEN_STATES else queue.now
    elif task.due_at is None and task.state == FAILED:
        task.due_at = revisits.due_time(
            task, read_interval(spec.get("revisit_interval")), task.visited_at or 0
        )


def queue_due(queue: Queue, seeds: Collection[Record], force: bool) -> None:
    _load(queue, seeds)
    for task in (queue.tasks.get(identity_of(seed)) for seed in seeds):
        if task is None or task.state in OPEN_STATES:
            continue
        is_left_out = queue.is_left_out(task) or task.state in UNVISITED_STATES
        if is_left_out and (force or (task.due_at or 0) <= queue.now):
            task.linked_pass = queue.current_pass.number
            queue.move(task, PENDING)


def _load(queue: Queue, seeds: Collection[Record]) -> None:
    queue.load_requests([*map(request_of, seeds)])
