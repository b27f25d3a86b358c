"""Settles a page's own task: done, failed, or to be tried again."""

from beetools.core import json_text
from beetools.core.records import Record, is_missing, is_refused, jobs_of, read_interval, validators_of
from beetools.crawl.tasks import DONE, FAILED, PENDING, SPARED, WAITING, Task
from beetools.frontier import pacing, revisits
from beetools.frontier.queue import Queue
from beetools.shop.fields import watched_values

_MOST_ATTEMPTS = 100  # whatever a stage asks for
_REFUSING_STATUSES = (401, 403, 429, 430, 451)


def settle_task(queue: Queue, task: Task, page: Record) -> None:
    pacing.note_page(queue.hosts[task.host], page.get("pace") or {}, queue.now)
    error = page.get("error")
    if error and (wait := pacing.seconds_in(error.get("retry_after"))) is not None:
        _wait_for_retry(queue, task, page, wait)
    elif error and page.get("optional") and task.digest is None and _is_turned_down(page):
        _give_up_guess(queue, task, page)
    elif error:
        _fail(queue, task, page)
    elif page.get("status") == 304 and task.validators and not page.get("recorded"):
        # Only bee-linkdb can give the products of a 304.
        task.validators = None
        queue.move(task, PENDING)
    elif page.get("second_look") and not task.again:
        task.validators = task.validators if page.get("status") == 304 else None
        queue.move(task, DONE)
        task.due_at = None if task.once else revisits.due_time(task, _interval(task), queue.now)
    else:
        _finish(queue, task, page)
    task.again = False


def _wait_for_retry(queue: Queue, task: Task, page: Record, wait: float) -> None:
    queue.move(task, WAITING)
    task.ready_at = queue.now + wait
    if page["error"].get("kind") != "deferred":
        task.attempts += 1
        task.validators = None
    if task.attempts >= _MOST_ATTEMPTS:
        _fail(queue, task, page)


def _interval(task: Task) -> revisits.Interval:
    return read_interval(json_text.loads(task.spec).get("revisit_interval"))


def _is_turned_down(page: Record) -> bool:
    return 400 <= (page.get("status") or 0) < 500 or is_refused(page)


def _give_up_guess(queue: Queue, task: Task, page: Record) -> None:
    """Retires a robots.txt or a sitemap that was only guessed at and is not there. That is no failure."""
    queue.move(task, SPARED)
    task.retire("it was only a guess")
    task.visited_at, task.error = queue.now, _error_of(page)


def _error_of(page: Record) -> str:
    return f"{page['error'].get('kind')}: {page['error'].get('message')}"[:200]


def _fail(queue: Queue, task: Task, page: Record) -> None:
    host = queue.hosts[task.host]
    is_refusal = page.get("status") in _REFUSING_STATUSES or page["error"].get("kind") == "blocked"
    # A corner of the shop that is always forbidden must not keep the rest from being visited.
    host.refusals += is_refusal and not (task.failures and host.done)
    queue.move(task, FAILED)
    task.failures += not (page.get("second_look") and task.failures)
    task.visited_at, task.validators = queue.now, None
    task.error = _error_of(page)
    spec = json_text.loads(task.spec)
    interval = read_interval(spec.get("revisit_interval"))
    is_dead = is_missing(page) or is_refused(page)
    task.due_at = revisits.due_time_after_failure(task, interval, is_dead, queue.now)
    if task.due_at is None:
        task.retire(f"it failed in {task.failures} passes in a row")
        if task.linked_pass < queue.began(task.site) and "referer" in spec:
            _look_again_at(queue, spec["referer"])


def _look_again_at(queue: Queue, referer: str) -> None:
    """Has a retired task's referer read in full next time, as a 304 may hide that the link is still there."""
    for task in queue.load_by_id(queue.db.column("SELECT id FROM tasks WHERE url = ?", referer)):
        task.validators = None
        queue.touch(task)


def _finish(queue: Queue, task: Task, page: Record) -> None:
    is_read = page.get("status") != 304 and not page.get("skip")
    digest = _digest(page) if is_read else task.digest
    interval = _interval(task)
    queue.hosts[task.host].refusals = 0
    # It answers 200, but the linkdb knows that its product is gone: a dead link like any other.
    failures = task.failures + 1 if page.get("recorded") == "missing" else 0
    task.revisit_after = revisits.adapted(task, interval, digest != task.digest, queue.now)
    task.visited_at, task.digest, task.failures, task.error = queue.now, digest, failures, None
    if task.again:
        task.validators = None
        queue.move(task, PENDING)
        return
    if is_read:
        task.validators = _validators(page)
    queue.move(task, DONE)
    task.due_at = None if task.once else revisits.due_time(task, interval, queue.now)
    if failures >= revisits.FAILURES_OF_A_DEAD_LINK:
        task.retire(f"its product has been gone for {failures} passes")


def _digest(page: Record) -> str:
    """A digest of the page's products, or else of its links. A product's neighbours change all the time."""
    mined = page.get("mined") or {}
    products = [watched_values(row, mined.get(row.get("_miner")) or {}) for row in page.get("products") or ()]
    return json_text.digest(products or sorted(str(link.get("url")) for link in page.get("links") or ()))


def _validators(page: Record) -> str | None:
    """The validators to store, if a 304 would lose nothing: the products are recorded, and the links last."""
    validators = validators_of(page)
    is_sought = "links" in page or jobs_of(page, "seekers") == []
    if not (validators and is_sought and page.get("recorded")) or page.get("problems"):
        return None
    if any(link.get("once") for link in page.get("links") or ()):
        return None
    return json_text.to_text(validators)
