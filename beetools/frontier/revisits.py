"""Computes when a task is due again. No I/O: the time is an argument."""

from beetools.crawl.tasks import Task

# A little early counts, or a nightly job would miss every second night.
EARLY_SHARE = 0.9
FAILURES_OF_A_DEAD_LINK = 3
FAILURES_OF_A_FAILING_LINK = 10
LONGEST_UNREAD = 6.9 * 86400  # by quick passes; at 7 days, a nightly job would take eight

_FIRST_RETRY_INTERVAL = 3600
_SHORTEST_GROWING_INTERVAL = 1

Interval = tuple[float, float]


def adapted(task: Task, interval: Interval, has_changed: bool, now: float) -> float:
    """A page that changed comes round in a quarter of the time, one that did not in twice its quiet time."""
    if task.revisit_after is None or task.visited_at is None:
        return interval[0]
    if has_changed:
        return _within(task.revisit_after / 4, interval)
    return _within(max(task.revisit_after, 2 * (now - task.visited_at), _SHORTEST_GROWING_INTERVAL), interval)


def due_time(task: Task, interval: Interval, visited_at: float) -> float:
    return visited_at + EARLY_SHARE * _within(task.revisit_after or 0, interval)


def due_time_after_failure(task: Task, interval: Interval, is_dead: bool, now: float) -> float | None:
    """None retires the task. What may pass, such as an outage, is tried sooner than the interval asks."""
    if is_dead:
        return None if task.failures >= FAILURES_OF_A_DEAD_LINK else due_time(task, interval, now)
    if task.hop and task.failures >= FAILURES_OF_A_FAILING_LINK:
        return None
    if not task.hop and task.failures == 1:
        return now
    back_off = EARLY_SHARE * _FIRST_RETRY_INTERVAL * 2.0 ** min(task.failures - 1, 20)
    return min(due_time(task, interval, now), now + back_off)


def is_modified(task: Task, lastmod: float | None) -> bool:
    """A sitemap's word is best compared with its earlier word, as its clock and precision are its own."""
    known = task.visited_at if task.lastmod is None else task.lastmod
    return lastmod is not None and known is not None and lastmod > known


def _within(seconds: float, interval: Interval) -> float:
    return min(max(seconds, interval[0]), interval[1])
