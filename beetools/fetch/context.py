"""The requests that one task makes, and the checks that each must pass."""

import logging
import re
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from beetools.core.records import Record
from beetools.core.urls import host_of, origin_of, site_of
from beetools.fetch import platforms, robots
from beetools.fetch.auth.http_auth import Credentials
from beetools.fetch.body.reading import Reader
from beetools.fetch.client import Client
from beetools.fetch.errors import FetchError
from beetools.fetch.http.messages import Request, Response, SendOptions, StaleConnection, joined
from beetools.fetch.http.redirects import MOST_REDIRECTS, redirected, refreshed
from beetools.fetch.schedule.jobs import Job, Permit, Steps, clock

log = logging.getLogger(__name__)

# Raises FetchError if a redirect to this request must not be followed.
RedirectCheck = Callable[[Request], None]


@dataclass
class FetchContext:
    """Sends one task's requests, each after robots.txt, the scope and its permit, within one time limit."""

    client: Client
    job: Job
    url: str  # the task's, resolved
    url_credentials: Credentials | None = None
    started_at: float | None = None
    last_response: Response | None = None
    seconds_used: float = 0  # on the network; waiting for a permit is not counted

    def follow(self, request: Request, read: Reader, check: RedirectCheck | None = None) -> Steps[Response]:
        """Sends the request, follows its redirects, and gives the last response."""
        self.seconds_used = 0
        response = yield from self._follow_redirects(request, read, check)
        if request.method == "GET" and (fallback := platforms.other_api_request(response)):
            other = yield from self._follow_redirects(fallback, read, check)
            return response if platforms.is_ordinary_page(other) else other
        return response

    def _follow_redirects(
        self, request: Request, read: Reader, check: RedirectCheck | None
    ) -> Steps[Response]:
        unchanged: list[str] = []
        for _ in range(MOST_REDIRECTS + 1):
            response = yield from self._response_to(request, read)
            platforms.check_api_reply(request, response)
            encoding = self.client.fetcher.encoding
            following = redirected(request, response) or refreshed(request, response, encoding)
            if following is None:
                return response
            # A page may well redirect to itself to set a cookie.
            unchanged = [] if "set-cookie" in response.headers else [*unchanged, request.url]
            if unchanged.count(following.url) > 1:
                raise FetchError("redirects", "the redirects go round in a circle")
            (check or self.check_scope)(following)
            request = following
        raise FetchError("redirects", f"more than {MOST_REDIRECTS} redirects")

    def _response_to(self, request: Request, read: Reader) -> Steps[Response]:
        """A task for robots.txt, as for its sitemaps, shares the request that loads the rules."""
        client = self.client
        if client.shares_robots_txt and request.target == robots.PATH and request.method == "GET":
            rules = yield from self._robots_for(request)
            if response := client.robots_responses.take(self._robots_key(request)):
                self.last_response = response
                return response
            if rules.failure and rules.failure.kind != "robots":  # the host did not answer
                raise rules.failure
        return (yield from self._send(request, read, (yield from self.permit_for(request))))

    def check_scope(self, request: Request) -> None:
        """A seed or a sitemap may redirect to any public host. Other tasks stay within the scope."""
        may_leave = not self.job.task.get("hop") or self.job.task.get("sitemap_of")
        if not may_leave and not self.client.scope.allows(request.url, self.url):
            host = host_of(request.url)
            raise FetchError("off_site", f"redirected to {host}; to follow, add it to the rules' hosts")

    def permit_for(self, request: Request) -> Steps[Permit]:
        """The permit to wait for. Raises FetchError if robots.txt forbids the request, a login aside."""
        client, url = self.client, request.url
        crawl_delay = None
        if client.fetcher.robots and request.target != robots.PATH:
            rules = yield from self._robots_for(request)
            if not request.is_secret:
                rules.check(url)
            crawl_delay = None if client.is_replay else rules.crawl_delay
        return client.permit(url)._replace(crawl_delay=crawl_delay)

    def is_allow_listed(self, url: str) -> bool:
        """Did the user name this site? Only then may it be private, or be sent credentials."""
        task = self.job.task
        return self.client.scope.is_named(url, task) or (
            _is_hand_made(task) and site_of(url) == site_of(self.url)
        )

    def note_sent(self) -> None:
        self.client.workers.note_sent(self.job)
        if not self.job.permit.skips_delay:
            self.job.has_sent = True
            self.started_at = self.started_at or time.time()

    def note_response(self, response: Response) -> None:
        if not self.client.is_replay:
            self.client.workers.note_response(self.job, response.status, response.wait)

    def _robots_for(self, request: Request) -> Steps[robots.Robots]:
        return self.client.robots.get(self.job, origin_of(request.url), self.client.agent, self._load_robots)

    def _robots_key(self, request: Request) -> Hashable:
        """Only a task that would have sent the same request, with the same rights, gets its response."""
        return request.url, self.is_allow_listed(request.url), self.url_credentials

    def _load_robots(self, origin: str) -> Steps[robots.Robots]:
        """RFC 9309, 2.3.1: redirects may lead anywhere, and those that lead nowhere mean no rules."""
        context = FetchContext(self.client, self.job, self.url, self.url_credentials)
        request: Request | None = Request(origin + robots.PATH)
        for hops in range(MOST_REDIRECTS):
            assert request
            try:
                permit = self.client.permit(request.url)._replace(skips_delay=True)
                response = yield from context._send(request, robots.read_body, permit)
                if request.target == robots.PATH:
                    self.client.robots_responses.add(self._robots_key(request), response)
                request = redirected(request, response)
            except FetchError as failure:
                if failure.kind == "deferred" or (failure.kind == "off_site" and not hops):
                    raise
                if (
                    failure.kind in ("off_site", "bad_url", "too_large", "content_type")
                    or self.client.is_replay
                ):
                    break
                return robots.closed(failure, clock())
            if request is None:
                return robots.from_response(response, self.client.agent, clock())
        return robots.absent(clock())

    def _send(self, request: Request, read: Reader, permit: Permit) -> Steps[Response]:
        """Sends one request under its permit, and again only for a stale connection or a Digest challenge."""
        is_allow_listed = self.is_allow_listed(request.url)
        is_trusted = is_allow_listed and not (
            request.url.startswith("http:") and self.url.startswith("https:")
        )
        is_own_site = self.url_credentials and site_of(request.url) == site_of(self.url)
        credentials = self.url_credentials if is_own_site else self.client.fetcher.auth
        was_stale, challenges = False, 0
        while True:
            yield from self.job.wait_for(permit)
            headers = self.client.headers(request, is_trusted, credentials)
            seconds = self.client.fetcher.timeout - self.seconds_used
            try:
                response = self._exchange(
                    request, SendOptions(headers, seconds, is_allow_listed, self.note_sent, was_stale), read
                )
            except StaleConnection:
                was_stale = True
                continue
            challenges += 1
            may_answer = response.status == 401 and is_trusted and challenges < 3
            if not (may_answer and credentials and self.client.auth.accept_challenge(response, credentials)):
                return response

    def _exchange(self, request: Request, options: SendOptions, read: Reader) -> Response:
        began, self.last_response = time.monotonic(), None
        try:
            with self.client.transport.open(request, options) as stream:
                response = self.last_response = Response(
                    request.url, stream.status, stream.reason, joined(stream.headers)
                )
                self.note_response(response)
                if "set-cookie" in response.headers:
                    self.client.cookies.receive(request.url, stream.headers)
                _refuse_if_partial(response, options)
                read(stream, response)
        finally:
            self.seconds_used += time.monotonic() - began
        if log.isEnabledFor(logging.DEBUG):
            shown = request.url.partition("?")[0] if request.is_secret else request.url
            milliseconds = (time.monotonic() - began) * 1000
            log.debug("%s %s: %d, %.0f ms", request.method, shown, response.status, milliseconds)
        return response


# A way to get a task's page: plain HTTP, a login, a browser or a plug-in.
DownloadHandler = Callable[[FetchContext, Request], Steps[Response]]


def _refuse_if_partial(response: Response, options: SendOptions) -> None:
    """A 206 that nobody asked for is not the page, unless its range is the whole."""
    if response.status == 206 and "range" not in map(str.lower, options.headers):
        span = re.fullmatch(r"bytes 0-([0-9]{1,18})/([0-9]{1,18})", response.headers.get("content-range", ""))
        if not (span and int(span[1]) + 1 == int(span[2])):
            raise FetchError("truncated", "the server sent only a part of the page (206), unasked")


def _is_hand_made(task: Record) -> bool:
    """Did the user write this task? A link has a `seed_site`, or at least a referer on another site."""
    return not task.get("seed_site") and site_of(task.get("referer") or task["url"]) == site_of(task["url"])
