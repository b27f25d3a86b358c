"""Brings the known tasks into line with edited rules."""

import logging
import re

from beetools.core import json_text
from beetools.core.records import JOBS, Record, jobs_of
from beetools.crawl.tasks import Task
from beetools.frontier.queue import Queue
from beetools.frontier.upkeep import for_each_chunk
from beetools.rules.model import Rules, Seeker, SeekerRule
from beetools.shop.urls.spelling import normalise

log = logging.getLogger(__name__)


def follow_rules_edit(queue: Queue, rules: Rules) -> None:
    """Known tasks lose the names that are no longer defined, and are forgotten if no rule leads to them."""
    forgotten = 0

    def review(queue: Queue, tasks: list[Task]) -> None:
        nonlocal forgotten
        for task in tasks:
            known = json_text.loads(task.spec)
            if (spec := _fitted(known, task.url, task.hop, rules)) is None:
                queue.forget([task])
                forgotten += 1
            elif spec != known:
                task.spec = json_text.to_text(spec)
                queue.touch(task)

    for_each_chunk(queue, None, re.compile(""), review)
    if forgotten:
        log.debug("the rules have changed, and no longer lead to %d known URLs", forgotten)


def _fitted(known: Record, url: str, hop: int, rules: Rules) -> Record | None:
    """The task's keys under these rules. None if they have no use for it."""
    spec = {key: value for key, value in known.items() if key != "fetcher" or value in rules.fetchers}
    for kind, defined in zip(JOBS, (set(rules.seekers), set(rules.miners)), strict=True):
        if jobs_of(known, kind):
            spec[kind] = [name for name in known[kind] if name in defined]
    if any(map(known.get, JOBS)) and not any(map(spec.get, JOBS)):
        return None
    if not hop or known.get("platform_list"):
        return spec
    return spec if any(_may_lead_to(seeker, url, hop) for seeker in rules.seekers.values()) else None


def _may_lead_to(seeker: Seeker, url: str, hop: int) -> bool:
    is_stopped = False
    for rule in seeker.rules:
        takes_all_links = not (rule.source or rule.url or rule.next_page or rule.from_plugin)
        if not _may_take(rule, url) or (is_stopped and takes_all_links):
            continue
        if rule.max_hop is None or hop <= rule.max_hop:
            return True
        is_stopped |= rule.stop and takes_all_links
    return False


def _may_take(rule: SeekerRule, url: str) -> bool:
    if rule.next_page:
        return True
    if rule.url and not rule.source and re.fullmatch(r"/[^?{]*", rule.url):  # one fixed path on any host
        return normalise(rule.url, url) == url
    return rule.admits(url)
