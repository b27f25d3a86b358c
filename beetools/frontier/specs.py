"""Converts between a task's record and its row."""

from beetools.core import json_text
from beetools.core.errors import BadRecord
from beetools.core.record_keys import PAGE_KEYS, check_task, keys_of
from beetools.core.records import JOBS, Record, jobs_of, payload_of
from beetools.core.scope import seed_site
from beetools.core.urls import LONGEST_URL, host_of, site_of
from beetools.crawl.tasks import Task
from beetools.shop.urls.spelling import normalise

Identity = tuple[str, str]

_COLUMNS = {"url", "hop", "priority", "once", "lastmod"}
_SHOWN_BY_LIST = {"state", "visited_at", "due_at", "last_error"}
_NOT_IN_SPEC = PAGE_KEYS | keys_of("lease") | _COLUMNS | _SHOWN_BY_LIST | {"entry", "tile", "part", "pager"}


def queueable(record: Record) -> Record:
    """The task under the one spelling of its URL. Raises BadRecord."""
    url = normalise(check_task(record)["url"])
    if url is None:
        raise BadRecord(f"not an http(s) URL: {record['url'][:100]}")
    if len(url) > LONGEST_URL:
        raise BadRecord(f"the URL is longer than {LONGEST_URL} characters: {url[:60]}...")
    return record if url == record["url"] else record | {"url": url}


def identity_of(record: Record) -> Identity:
    return record["url"], payload_of(record)


def site_of_task(record: Record) -> str:
    """The site with whose pass the task goes: a sitemap on a CDN is part of its shop's."""
    return seed_site(record) or site_of(record["url"])


def spec_of(record: Record) -> Record:
    return {key: value for key, value in record.items() if key not in _NOT_IN_SPEC and value is not None}


def new_task(record: Record, pass_number: int) -> Task:
    url, payload = identity_of(record)
    hop, priority = record.get("hop") or 0, record.get("priority") or 0
    spec = json_text.to_text(spec_of(record))
    once = bool(record.get("once"))
    return Task(url, payload, host_of(url), site_of_task(record), spec, hop, priority, once, pass_number)


def as_record(task: Task) -> Record:
    record = {"url": task.url, "hop": task.hop, "priority": task.priority, **json_text.loads(task.spec)}
    return record | {"once": True} if task.once else record


def covers(task: Record, other: Record) -> bool:
    """Does the task have all of the other's seekers and miners?"""
    if jobs_of(task, "seekers") is None or jobs_of(other, "seekers") is None:
        return jobs_of(task, "seekers") is None
    return all(set(other.get(kind) or ()) <= set(task.get(kind) or ()) for kind in JOBS)


def with_jobs_of_both(spec: Record, other: Record) -> Record:
    if covers(spec, other):
        return spec
    if jobs_of(other, "seekers") is None:
        return {key: value for key, value in spec.items() if key not in JOBS}
    return spec | {
        kind: list(dict.fromkeys([*(spec.get(kind) or ()), *(other.get(kind) or ())])) for kind in JOBS
    }
