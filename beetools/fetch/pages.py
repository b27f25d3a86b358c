"""From a task to its page record."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from beetools.core.durations import timestamp
from beetools.core.record_keys import PAGE_KEYS
from beetools.core.records import Record
from beetools.core.urls import without_credentials
from beetools.fetch import platforms
from beetools.fetch.body.buffer import BodyText
from beetools.fetch.client import Client
from beetools.fetch.context import DownloadHandler, FetchContext
from beetools.fetch.errors import FetchError, as_error
from beetools.fetch.http.messages import Request, Response, header_text, is_secret
from beetools.fetch.schedule.jobs import Job, PaceHint, Permit, Steps, clock
from beetools.fetch.task_request import first_request, target_of
from beetools.rules.model import DEFAULT_FETCHER, ORIGINAL_BEE_FETCHER, Fetcher, Rules
from beetools.shop.urls.spelling import without_noise

_NO_HOST = Permit("", 0, 1)
_MOST_SLOWDOWN = 600
_MARKER_OVERLAP = 4096


@dataclass
class PageFetcher:
    """Makes a job of each task, runs its download handler, and delivers the page or the error."""

    rules: Rules
    clients: dict[str, tuple[Client, DownloadHandler]]
    deliver: Callable[[Record, BodyText | None], None]
    save: Callable[[Response], Record] | None = None
    is_conditional: bool = True
    failed: int = field(default=0, init=False)

    def job_for(self, task: Record, read_at: float) -> tuple[Job, PaceHint]:
        hint = _pace_hint(task)
        if task.get("skip") and not hint.recall:
            return Job(task, _NO_HOST), PaceHint()
        if not PAGE_KEYS.isdisjoint(task):  # a page that is fetched again
            task = {key: value for key, value in task.items() if key not in PAGE_KEYS}
        try:
            client = self._client_of(task)[0]
            permit = client.permit(target_of(task)[0])
        except FetchError:
            return Job(task, _NO_HOST), PaceHint()
        start_by = read_at + _seconds(task.get("start_within"), math.inf)
        return Job(task, permit, start_by), PaceHint(recall=hint.recall) if client.is_replay else hint

    def steps(self, job: Job) -> Steps[None]:
        task = job.task
        if task.get("skip"):
            return self.deliver(task, None)
        page, text, context = dict(task), None, None
        if "@" in page["url"]:
            page["url"] = without_credentials(page["url"])
        try:
            client, handler = self._client_of(task)
            context = FetchContext(client, job, *target_of(task))
            request = first_request(task, context.url, self.rules.digest if self.is_conditional else None)
            response = context.last_response = yield from handler(context, request)
            text = self._content(page, request, response, client.fetcher)
        except Exception as error:
            retries = context.client.fetcher.retries if context and not context.client.is_replay else 0
            page["error"] = as_error(error).as_record(task.get("attempt") or 0, retries)
            self.failed += 1
        self._describe(page, job, context)
        return self.deliver(page, text)

    def _client_of(self, task: Record) -> tuple[Client, DownloadHandler]:
        name = task.get("fetcher") or DEFAULT_FETCHER
        if name == ORIGINAL_BEE_FETCHER and name not in self.clients:
            name = DEFAULT_FETCHER
        if name not in self.clients:
            raise FetchError("bad_url", f'the task names the fetcher "{name}", which the rules do not define')
        return self.clients[name]

    def _content(
        self, page: Record, request: Request, response: Response, fetcher: Fetcher
    ) -> BodyText | None:
        if response.status == 304 and any(
            name.lower().startswith("if-") for name in (*request.headers, *fetcher.headers)
        ):
            return None
        has_text = (not self.save or response.has_text) if response.is_success else fetcher.fail_if
        text = response.text(fetcher.encoding) if has_text else None
        if text and fetcher.fail_if and response.status not in (404, 410) and _is_marked(text, fetcher):
            raise FetchError("blocked", "the page matches the fetcher's fail_if", wait=response.wait)
        if not response.is_success:
            raise response.as_error()
        if self.save:
            page |= self.save(response)
        if text:
            page["encoding"] = text.encoding
        if response.incomplete:
            page["incomplete"] = response.incomplete
        if currency := platforms.currency_of(response):
            page["context"] = {**(page.get("context") or {}), "currency": currency}
        page["bytes"] = response.body.size
        return text

    def _describe(self, page: Record, job: Job, context: FetchContext | None) -> None:
        page["fetched_at"] = timestamp((context and context.started_at) or time.time())
        page["final_url"] = context.url if context else page["url"]
        if context and (response := context.last_response):
            if response.url != context.url:
                strip_params = self.rules.strip_params if page.get("hop") else ()  # a seed keeps its own
                page["final_url"] = without_noise(response.url, strip_params)
            page["status"] = response.status
            page["headers"] = {
                name: header_text(value)
                for name, value in response.headers.items()
                if not is_secret(name, context.client.own_headers)
            }
        assert job.home
        fetcher = context.client.fetcher if context else self.rules.fetchers[DEFAULT_FETCHER]
        page["pace"] = job.home.throttle.as_record(fetcher.delay, fetcher.per_host, clock())


def _pace_hint(task: Record) -> PaceHint:
    pace = task.get("pace") or {}
    override = _seconds(pace.get("override"), -1)
    return PaceHint(
        slowdown=min(_seconds(pace.get("slowdown"), 0), _MOST_SLOWDOWN),
        override=None if override < 0 else override,
        recall=bool(task.get("skip") and pace.get("recall")),
    )


def _seconds(value: object, otherwise: float) -> float:
    return max(0, min(value, 1e9)) if isinstance(value, int | float) else otherwise


def _is_marked(text: BodyText, fetcher: Fetcher) -> bool:
    assert fetcher.fail_if
    tail = ""
    for piece in text:
        if fetcher.fail_if.search(tail + piece):
            return True
        tail = piece[-_MARKER_OVERLAP:]
    return False
