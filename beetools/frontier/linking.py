"""What a link or a seed does to the queue: a new task, news for a known one, or nothing."""

from collections.abc import Collection

from beetools.core import json_text
from beetools.core.durations import read_timestamp
from beetools.core.records import REFUSALS, Record, read_interval
from beetools.core.urls import host_of
from beetools.crawl.tasks import FAILED, HELD, LEASED, OPEN_STATES, PENDING, SPARED, Task
from beetools.frontier import revisits
from beetools.frontier.queue import Queue
from beetools.frontier.specs import covers, identity_of, new_task, spec_of, with_jobs_of_both


def add_links(queue: Queue, links: Collection[Record], force: bool = False) -> None:
    """Queues links that have passed `queueable`. With `force`, one that is not due is queued as well."""
    if not links:
        return
    queue.lock_hosts(host_of(link["url"]) for link in links)
    queue.load("WHERE url IN ?", [link["url"] for link in links])
    for link in links:
        lastmod = read_timestamp(link["lastmod"]) if link.get("lastmod") else None
        if task := queue.tasks.get(identity_of(link)):
            _relink(queue, task, link, force or revisits.is_modified(task, lastmod))
        else:
            task = new_task(link, queue.current_pass.number)
            queue.move(task, PENDING)
        if lastmod and lastmod > (task.lastmod or 0):
            task.lastmod = lastmod
            queue.touch(task)


def _relink(queue: Queue, task: Task, link: Record, is_urgent: bool) -> None:
    known = json_text.loads(task.spec)
    before = (task.spec, task.hop, task.priority, task.linked_pass, task.due_at)
    spec = _take_in(task, known, link, queue)
    has_new_jobs = not covers(known, spec)
    # A 304 would give the products and links of the task as it was.
    if has_new_jobs or task.hop < before[1] or spec.get("context") != known.get("context"):
        task.validators = None
    if task.state in OPEN_STATES:
        task.again = task.again or (has_new_jobs and task.state == LEASED)
    elif has_new_jobs or not (_is_dead_end(task, queue.now) and queue.is_quick(task.site)):
        task.due_at = _due_time(task, spec, queue)
        task.bring_back()
        if has_new_jobs or (queue.is_left_out(task) and (is_urgent or task.due_at <= queue.now)):
            queue.move(task, PENDING)
        elif task.state == HELD:
            queue.move(task, SPARED)
    if has_new_jobs or before != (task.spec, task.hop, task.priority, task.linked_pass, task.due_at):
        queue.touch(task)


def _is_dead_end(task: Task, now: float) -> bool:
    """Was it retired within the week, as a wrong guess or as a URL that the crawl may not take?"""
    if not (task.reason and task.error and task.hop):
        return False
    is_recent = (task.visited_at or 0) > now - revisits.LONGEST_UNREAD
    return is_recent and (task.state == SPARED or task.error.partition(":")[0] in REFUSALS)


def _take_in(task: Task, known: Record, link: Record, queue: Queue) -> Record:
    """Updates a task by a link.

    The first link of a pass renews it, and later ones can only ask more of it.
    """
    hop, priority, offered = link.get("hop") or 0, link.get("priority") or 0, spec_of(link)
    may_renew, current = task.hop > 0 or hop == 0, queue.current_pass
    if may_renew and (task.linked_pass < queue.began(task.site) or hop == 0):
        is_from_older_rules = task.linked_pass < current.edited_pass
        spec = offered if is_from_older_rules else with_jobs_of_both(offered, known)
        task.priority = priority
    else:
        spec = with_jobs_of_both(known, offered)
        task.priority = max(task.priority, priority)
        if may_renew and _interval(offered) < _interval(spec):
            spec = spec | {"revisit_interval": offered.get("revisit_interval", 0)}
    task.hop = min(task.hop, hop)
    task.linked_pass = current.number
    if spec != known:
        task.spec = json_text.to_text(spec)
    return spec


def _due_time(task: Task, spec: Record, queue: Queue) -> float:
    """When a linked task is due, by the interval that it has now."""
    if task.visited_at is None:
        return queue.now
    by_interval = revisits.due_time(task, _interval(spec), task.visited_at)
    if task.state == FAILED:
        return queue.now if task.due_at is None else min(task.due_at, by_interval)
    # A quick pass that spares a task counts as a visit.
    return max(task.due_at or 0, by_interval) if task.state == SPARED else by_interval


def _interval(spec: Record) -> revisits.Interval:
    return read_interval(spec.get("revisit_interval"))
