"""The transaction of a `push`: pages settle their tasks, and their links join the queue."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, field

from beetools.core import json_text
from beetools.core.errors import BadRecord
from beetools.core.records import Record, is_page, page_url, unrepeated_products
from beetools.core.urls import LONGEST_URL, host_of, site_of
from beetools.crawl.tasks import DONE, Task, open_among
from beetools.frontier.leases import leased_ids
from beetools.frontier.linking import add_links
from beetools.frontier.push import redirects
from beetools.frontier.push.outcomes import settle_task
from beetools.frontier.push.second_look import look_again
from beetools.frontier.queue import Queue
from beetools.frontier.site.crawling import SiteCrawl, Visit
from beetools.frontier.site.knowledge import Knowledge, knowledge_of
from beetools.frontier.specs import identity_of, new_task, queueable
from beetools.frontier.traps.screening import screen
from beetools.frontier.traps.storage import StoredSignatures
from beetools.shop.urls.spelling import normalise

_WHAT_A_LINK_ASKS = (
    *("url", "method", "form", "json_body"),
    *("hop", "priority", "seekers", "miners", "revisit_interval", "lastmod"),
)


@dataclass
class Settlement:
    """What is to be said and remembered once the transaction has committed."""

    link_marks: set[int] = field(default_factory=set)
    traps: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def settles(record: Record) -> bool:
    return is_page(record) or bool(record.get("skip"))


class Settling:
    """Settles one batch of pages. `known_marks` stand for links that this pass has had, such as a menu's."""

    def __init__(self, queue: Queue, known_marks: set[int]) -> None:
        self._queue = queue
        self._known_marks = known_marks
        self._signatures: dict[str, StoredSignatures] = {}
        self._sites: dict[str, SiteCrawl] = {}
        self._knowledge: dict[str, Knowledge] = {}
        self._result = Settlement()

    def settle(self, records: list[Record]) -> Settlement:
        pages = [record for record in records if settles(record)]
        leased = {task.lease: task for task in self._queue.load_by_id(leased_ids(pages))}
        self._lock_sites(leased.values())
        self._begin_sites({task.site for task in leased.values()})
        targets = [redirects.target_of(page) for page in pages]
        if urls := [*filter(None, targets), *(page["url"] for page in pages if not page.get("lease"))]:
            self._queue.lock_hosts(map(host_of, urls))
            self._queue.load("WHERE url IN ?", urls)
        for page, target in zip(pages, targets, strict=True):
            if task := leased.pop(page["lease"], None) if page.get("lease") else self._task_of(page):
                self._settle_page(task, page, target)
        links = [link for site_crawl in self._sites.values() for link in site_crawl.links]
        add_links(self._queue, [*links, *(record for record in records if not settles(record))])
        for signatures in self._signatures.values():
            signatures.save()
        self._queue.save()
        still_open = open_among(self._queue.db, self._sites) if self._sites else set()
        for site, site_crawl in self._sites.items():
            site_crawl.finish(was_open=site in still_open)
            self._result.warnings += site_crawl.warnings
            self._result.notes += site_crawl.notes
        look_again(self._queue, pages)
        return self._result

    def _lock_sites(self, tasks: Iterable[Task]) -> None:
        """Locks the sites, so that two pipelines cannot each leave the last task to the other."""
        if self._queue.db.is_remote and (sites := {task.site for task in tasks if task.host != task.site}):
            names = [name for site in sites for name in (site, f"www.{site}")]
            self._queue.lock_hosts(self._queue.db.column("SELECT name FROM hosts WHERE name IN ?", names))

    def _begin_sites(self, sites: set[str]) -> None:
        """Loads what is known of the sites all at once, as a batch may have a page from each of hundreds."""
        if sites:
            self._queue.load_passes(sites)
            self._knowledge = knowledge_of(self._queue.db, sites)

    def _task_of(self, page: Record) -> Task:
        return self._queue.tasks.get(identity_of(page)) or new_task(page, self._queue.current_pass.number)

    def _settle_page(self, task: Task, page: Record, target: str | None) -> None:
        visit = Visit(task, page, task.visited_at is None, "" if task.reason else task.kind or "")
        settle_task(self._queue, task, page)
        if not (page.get("error") or task.printed):
            self._queue.hosts[task.host].products += len(unrepeated_products(page))
        if target:
            redirects.mark_reached(self._queue, target, page)
        if task.site not in self._sites:
            known = self._knowledge.get(task.site) or knowledge_of(self._queue.db, [task.site])[task.site]
            self._sites[task.site] = SiteCrawl(self._queue, task.site, self._unmet, known)
        site_crawl = self._sites[task.site]
        links = site_crawl.without_sessions(task, page, self._queueable(page))
        if links is not None:
            site_crawl.take(visit, links and self._without_traps(task, page, links))

    def _queueable(self, page: Record) -> list[Record]:
        """The page's links, checked, as a user's filter may have written anything."""
        links: list[Record] = []
        for link in page.get("links") or ():
            url, order = link.get("url"), (link.get("hop", 0), link.get("priority", 0))
            is_sound = isinstance(url, str) and _is_normal(url) and type(order[0]) is type(order[1]) is int
            links += [link] if is_sound else self._checked(link)
        return links

    def _checked(self, link: Record) -> list[Record]:
        try:
            return [queueable(link)]
        except BadRecord as problem:
            self._result.warnings.append(f"{link.get('referer') or 'a page'}: a link is left out: {problem}")
            return []

    def _without_traps(self, task: Task, page: Record, links: list[Record]) -> list[Record]:
        site = site_of(page_url(page))
        seen = self._signatures.setdefault(site, StoredSignatures(self._queue.db, site))
        screening = screen(page | {"links": links}, seen)
        if screening.trap:
            self._result.traps.append(screening.trap)
            self._sites[task.site].note_trap(task, links, screening)
        if screening.is_surplus and task.state == DONE and task.hop:
            task.retire("it lies in a trap")
        return screening.links

    def _unmet(self, links: list[Record], role: str) -> list[Record]:
        unmet = []
        for link in links:
            asked = json_text.dumps([*map(link.get, _WHAT_A_LINK_ASKS)])
            mark = hash((self._queue.current_pass.number, role, asked))
            if mark not in self._known_marks and mark not in self._result.link_marks:
                self._result.link_marks.add(mark)
                unmet += self._checked(link)
        return unmet


@functools.lru_cache(maxsize=8192)
def _is_normal(url: str) -> bool:
    return len(url) <= LONGEST_URL and normalise(url) == url
