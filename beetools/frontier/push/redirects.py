"""Handles the target of a redirect, which is neither fetched nor printed a second time."""

from beetools.core import json_text
from beetools.core.records import Record, payload_of
from beetools.core.urls import LONGEST_URL
from beetools.crawl.tasks import FAILED, HELD, PENDING, REACHED, Task
from beetools.frontier.queue import Queue
from beetools.frontier.specs import covers, new_task, with_jobs_of_both
from beetools.shop.urls.spelling import normalise


def target_of(page: Record) -> str | None:
    final_url = page.get("final_url")
    if not final_url or final_url == page["url"] or page.get("error") or payload_of(page):
        return None
    target = normalise(final_url)
    return target if target and target != page["url"] and len(target) <= LONGEST_URL else None


def is_harvested_anyway(target: Task, page: Record, pass_number: int) -> bool:
    """Has the target's own task given the page's products in this pass, or will it?"""
    is_in_pass = target.pass_number >= pass_number and target.state not in (FAILED, HELD)
    return is_in_pass and covers(json_text.loads(target.spec), page) and not _can_be_spared(target, page)


def _can_be_spared(target: Task, page: Record) -> bool:
    """Does the redirect's visit do for the target? Not after one of its own, which the linkdb would go by."""
    return (
        target.state == PENDING and target.visited_at is None and covers(page, json_text.loads(target.spec))
    )


def mark_reached(queue: Queue, url: str, page: Record) -> None:
    """Notes that a page redirected to this URL, whose task has been loaded."""
    target = queue.tasks.get((url, ""))
    if target is None:
        queue.move(new_task(page | {"url": url, "hop": max(page.get("hop") or 0, 1)}, 0), REACHED)
    elif target.state in (REACHED, HELD):
        target.spec = json_text.to_text(with_jobs_of_both(json_text.loads(target.spec), page))
        queue.move(target, REACHED)
    elif _can_be_spared(target, page):
        queue.move(target, REACHED)
        target.due_at = queue.now
