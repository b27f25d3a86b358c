"""The requests of a rendered page. Each is a job like any other, so the same rules hold."""

import asyncio
import functools
import logging
import math
import time

from beetools.core.urls import host_of
from beetools.fetch.body.reading import page_reader
from beetools.fetch.context import FetchContext
from beetools.fetch.errors import FetchError, as_error, too_large
from beetools.fetch.http.messages import Request, Response
from beetools.fetch.schedule.jobs import Job, Steps
from beetools.fetch.sized_cache import SizedCache

log = logging.getLogger(__name__)

MOST_REQUESTS = 200
_SCRIPT_SECONDS, _SCRIPT_BYTES, _BYTES_AN_ENTRY = 600, 16 * 1024 * 1024, 4096


class ScriptCache:
    """The scripts fetched lately. A shop's pages share them, and each request would cost a delay."""

    def __init__(self) -> None:
        self._kept: SizedCache[str, tuple[float, Response]] = SizedCache(_SCRIPT_BYTES)

    def get(self, url: str) -> Response | None:
        good_until, response = self._kept.get(url) or (0, None)
        return response if time.monotonic() < good_until else None

    def add(self, url: str, response: Response) -> None:
        control = response.headers.get("cache-control", "").lower()
        if response.status == 200 and not any(
            word in control for word in ("no-store", "no-cache", "max-age=0")
        ):
            kept = time.monotonic() + _SCRIPT_SECONDS, response
            self._kept.put(url, kept, response.body.size + _BYTES_AN_ENTRY)


class Subrequests:
    """Sends one page's requests. It is used from the browser's thread."""

    def __init__(self, context: FetchContext, page_url: str) -> None:
        self._context = context
        self._page_url = page_url
        self._jobs: set[Job] = set()
        self._count = self._bytes = 0
        self.allowed = MOST_REQUESTS

    @property
    def are_only_queued(self) -> bool:
        """Do they all wait for a permit? That time is politeness, and does not count against the page."""
        return bool(self._jobs) and not any(job.held for job in self._jobs)

    async def fetch(self, request: Request) -> Response:
        """Raises FetchError."""
        self._check_scope(request)
        fetcher = self._context.client.fetcher
        self._count += 1
        if self._count > self.allowed:
            raise FetchError("too_large", f"the page makes more than {self.allowed} requests")
        permit = self._context.client.permit(request.url)
        job = Job(self._context.job.task, permit, position=self._context.job.position, has_sent=True)
        outcome = asyncio.Future[Response | FetchError]()
        job.steps = self._steps(job, request, outcome)
        self._jobs.add(job)
        self._context.client.workers.add_subrequest(job)
        response = await asyncio.shield(outcome)
        self._jobs.discard(job)
        if isinstance(response, FetchError):
            raise response
        self._bytes += response.body.size
        if self._bytes > fetcher.max_size:
            raise too_large(fetcher.max_size)
        return response

    def cancel(self) -> None:
        for job in self._jobs:
            job.start_by = -math.inf

    def _steps(
        self, job: Job, request: Request, outcome: asyncio.Future[Response | FetchError]
    ) -> Steps[None]:
        context = FetchContext(self._context.client, job, self._context.url, self._context.url_credentials)
        read = page_reader(context.client.fetcher.max_size, any_type=True)
        result: Response | FetchError
        try:
            result = yield from context.follow(request, read, self._check_scope)
        except Exception as error:
            result = as_error(error)
        outcome.get_loop().call_soon_threadsafe(outcome.set_result, result)

    def _check_scope(self, request: Request) -> None:
        """Refuses a host out of scope, and an allow-listed one to a page that is not allow-listed itself."""
        is_allow_listed = self._context.is_allow_listed
        in_scope = self._context.client.scope.allows(request.url, self._page_url)
        if not in_scope or (is_allow_listed(request.url) and not is_allow_listed(self._page_url)):
            if not in_scope:
                _tell_once(host_of(request.url))
            raise FetchError("off_site", f"{host_of(request.url)} is not in the rules' hosts")


@functools.lru_cache(maxsize=4096)
def _tell_once(host: str) -> None:
    """Names a refused host, since a page that lacks a script may look whole and have no price."""
    advice = f'give rules that have hosts = ["{host}"], below extends = "auto" if you have none'
    log.info("rendering without %s; if the pages need its scripts or data, %s", host, advice)
