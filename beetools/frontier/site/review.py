"""Applies what was just learnt of a site to the tasks that were known before."""

from collections.abc import Callable

from beetools.core.records import Record
from beetools.db.database import CHUNK
from beetools.frontier.queue import Queue
from beetools.frontier.quick.entries import Entries
from beetools.frontier.rows import DONE, FAILED, LEASED, PENDING, SPARED, Task
from beetools.frontier.site.admission import Admission, is_live
from beetools.frontier.site.sessions import Sessions
from beetools.frontier.specs import as_record
from beetools.shop.urls.locales import locale_folder


class Review:
    """Retires the tasks that carry a session id, lie in another market, or are aliases not yet visited."""

    def __init__(
        self, queue: Queue, site: str, sessions: Sessions, admission: Admission, entries: Entries
    ) -> None:
        self._queue, self._site = queue, site
        self._sessions, self._admission, self._entries = sessions, admission, entries

    def own_url(self, url: str, task: Record) -> str | None:
        """As it would be queued today; None if it is another market's."""
        url, market = self._sessions.without_session(url), self._admission.market
        if task.get("sitemap_of") or task.get("optional"):
            return url
        return None if market.owns_folder(locale_folder(url)) is False else market.in_market(url)

    def run(self, add_links: Callable[[list[Record]], None]) -> None:
        select = (
            "SELECT id FROM tasks WHERE site = ? AND id > ? AND hop > 0 AND variant = '' ORDER BY id LIMIT ?"
        )
        last_id = 0
        self._queue.save()
        while ids := self._queue.db.column(select, self._site, last_id, CHUNK):
            tasks = sorted(self._queue.load_by_id(ids), key=lambda task: (task.state == PENDING, task.id))
            add_links([link for task in tasks if is_live(task) for link in self._reviewed(task)])
            self._queue.save()
            last_id = ids[-1]

    def _reviewed(self, task: Task) -> list[Record]:
        """Gives the link that takes the task's place, if any."""
        link, admission = as_record(task), self._admission
        if (url := self.own_url(task.url, link)) != task.url:
            if task.state != LEASED and not link.get("scout"):
                self._retire(task)
            if url:
                self._entries.move(task.url, url)
            return [link | {"url": url}] if url else []
        identity = admission.identity(link)
        if not identity or link.get("trial") or not (task.offer or task.visited_at is None):
            return []
        first = admission.aliases.firsts([identity]).get(identity)
        if first is None and identity != task.url:
            admission.aliases.claim(identity, task.url)
        elif (
            first
            and task.state == PENDING
            and task.visited_at is None
            and admission.without_aliases([link]) != [link]
        ):
            self._retire(task)
            self._entries.move(task.url, first)
        return []

    def _retire(self, task: Task) -> None:
        if task.state not in (DONE, FAILED):
            self._queue.move(task, SPARED)
        task.due_at = task.offer = None
        self._queue.touch(task)
