"""Handles the target of a redirect, which is neither fetched nor printed a second time."""

from beetools.core import json_text
from beetools.core.records import Record, request_variant
from beetools.core.urls import LONGEST_URL
from beetools.frontier.queue import Queue
from beetools.frontier.rows import FAILED, PENDING, REACHED, Task
from beetools.frontier.specs import covers, new_task, with_jobs_of_both
from beetools.shop.urls.spelling import normalise


def target_of(page: Record) -> str | None:
    final_url = page.get("final_url")
    if not final_url or final_url == page["url"] or page.get("error") or request_variant(page):
        return None
    target = normalise(final_url)
    return target if target and target != page["url"] and len(target) <= LONGEST_URL else None


def is_harvested_anyway(target: Task, page: Record, pass_number: int) -> bool:
    """Has the target's own task given the page's products in this pass, or will it?"""
    is_in_pass = target.pass_number >= pass_number and target.state != FAILED
    return is_in_pass and covers(json_text.loads(target.spec), page) and not _can_be_spared(target, page)


def _can_be_spared(target: Task, page: Record) -> bool:
    """Not once it has been visited, as the linkdb would go on believing that older visit."""
    return (
        target.state == PENDING and target.visited_at is None and covers(page, json_text.loads(target.spec))
    )


def mark_reached(queue: Queue, url: str, page: Record) -> None:
    """The target's host is held and its task loaded."""
    target = queue.tasks.get((url, ""))
    if target is None:
        queue.move(new_task(page | {"url": url, "hop": max(page.get("hop") or 0, 1)}, 0), REACHED)
    elif target.state == REACHED:
        target.spec = json_text.to_text(with_jobs_of_both(json_text.loads(target.spec), page))
        queue.move(target, REACHED)
    elif _can_be_spared(target, page):
        queue.move(target, REACHED)
        target.due_at = queue.now
