"""Applies what was just learnt of a site to the tasks that were known before."""

from beetools.core.records import Record
from beetools.crawl.links import move_links
from beetools.crawl.tasks import LEASED, PENDING, Task
from beetools.db.database import CHUNK
from beetools.frontier.queue import Queue
from beetools.frontier.site.admission import Admission
from beetools.frontier.site.kinds import MARKET, TRAP, class_of, is_scout
from beetools.frontier.site.sessions import Sessions
from beetools.frontier.specs import as_record
from beetools.shop.urls.locales import locale_folder


class Review:
    """Retires the tasks that carry a session id, lie in another market, or are aliases not yet visited."""

    def __init__(self, queue: Queue, site: str, sessions: Sessions, admission: Admission) -> None:
        self._queue, self._site, self._sessions, self._admission = queue, site, sessions, admission

    def own_url(self, url: str, task: Record) -> str | None:
        """The URL as it would be queued today. None if it is another market's."""
        url, market = self._sessions.without_session(url), self._admission.market
        if task.get("sitemap_of") or task.get("optional"):
            return url
        return None if market.owns_folder(locale_folder(url)) is False else market.in_market(url)

    def run(self) -> None:
        select = (
            "SELECT id FROM tasks WHERE site = ? AND id > ? AND hop > 0 AND payload = '' ORDER BY id LIMIT ?"
        )
        last_id = 0
        self._queue.save()
        while ids := self._queue.db.column(select, self._site, last_id, CHUNK):
            tasks = sorted(self._queue.load_by_id(ids), key=lambda task: (task.state == PENDING, task.id))
            for task in tasks:
                if task.is_live and not is_scout(task):
                    self._review(task)
                elif task.is_held and class_of(task.kind or "") not in (TRAP, MARKET):
                    self._respell_held(task)
            self._queue.save()
            last_id = ids[-1]

    def replace(self, task: Task, url: str | None) -> None:
        """Retires a task for the URL that it would have today. One that is out is retired when it is back."""
        if task.state != LEASED:
            self._queue.retire(
                task, "it has a session id or a market's switch" if url else "it is another market's"
            )
        if url:
            move_links(self._queue.db, task.url, url)
            self._admission.enqueue([as_record(task) | {"url": url}])

    def _respell_held(self, task: Task) -> None:
        link = as_record(task)
        if (url := self.own_url(task.url, link)) != task.url:
            if url and not self._queue.load_by_url([url]):
                self._admission.hold(link | {"url": url}, task.kind or "", task.detail or "", task.alias_of)
            self._queue.forget([task])

    def _review(self, task: Task) -> None:
        link, admission = as_record(task), self._admission
        if (url := self.own_url(task.url, link)) != task.url:
            self.replace(task, url)
            return
        identity = admission.identity(link)
        if not identity or task.kind or not (task.offer_digest or task.visited_at is None):
            return
        first = admission.aliases.firsts([identity]).get(identity)
        if first is None and identity != task.url:
            admission.aliases.claim(identity, task.url)
        elif (
            first
            and task.state == PENDING
            and task.visited_at is None
            and admission.without_aliases([link]) != [link]
        ):
            admission.hold_alias(task, first)
            move_links(self._queue.db, task.url, first)
