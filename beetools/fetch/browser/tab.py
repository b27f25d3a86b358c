"""One page in the browser, from its fetched HTML to the document that its scripts leave."""

import asyncio
import contextlib
import logging
import re
import time
from dataclasses import replace

from playwright.async_api import BrowserContext, Error, Page, Route

from beetools.core import json_text
from beetools.core.json_text import without_surrogates
from beetools.core.urls import resolve, without_credentials
from beetools.fetch.body.buffer import Body
from beetools.fetch.browser.chromium import Chromium, first_line
from beetools.fetch.browser.listing import QUIET_SECONDS, GrowingListing, Traffic
from beetools.fetch.browser.subrequests import ScriptCache, Subrequests
from beetools.fetch.browser.tab_cookies import TabCookies
from beetools.fetch.context import FetchContext
from beetools.fetch.errors import FetchError, is_retryable_status, too_large
from beetools.fetch.http.messages import Request, Response, as_header
from beetools.parse.select.css import for_a_browser

log = logging.getLogger(__name__)

_LAST_SECONDS = 5  # to read a page that has run out of time while it grew
_REQUESTS_A_ROUND = 10
_TICK = 0.02
_HTML = "text/html; charset=utf-8"
_FETCHED_TYPES = ("document", "script", "xhr", "fetch")
_OUR_HEADERS = ("user-agent", "cookie", "host", "connection", "content-length", "accept-encoding")
_UNSENT_HEADERS = ("content-length", "content-encoding", "transfer-encoding", "set-cookie", "refresh")
_STALE_HEADERS = ("content-length", "content-encoding", "etag", "last-modified")
# Shadow roots are written out as the templates that would declare them.
_SHOW_SHADOW_ROOTS = """{
    const attach = Element.prototype.attachShadow;
    Element.prototype.attachShadow = function (options) {
        return attach.call(this, {...options, serializable: true});
    };
}"""
_READ_DOCUMENT = """most => {
    const rootsIn = node => [...node.querySelectorAll("*")]
        .flatMap(each => each.shadowRoot ? [each.shadowRoot, ...rootsIn(each.shadowRoot)] : []);
    const root = document.documentElement, start = root.cloneNode().outerHTML.replace(/<\\/html>$/, "");
    const inner = root.getHTML?.({serializableShadowRoots: true, shadowRoots: rootsIn(root)})
        ?? root.innerHTML;
    const html = (document.doctype ? "<!DOCTYPE html>" : "") + start + inner + "</html>";
    return html.length > most ? null : html;
}"""
_MODULE_SYNTAX = re.compile(
    rb"""(?:^|[;}\n])\s*(?:import\s*[{*"']|import \w[^;]*?from|export\s*[{*]|export \w)|import\.meta"""
)


class Tab:
    """Renders one page: it shows the fetched HTML, answers the page's requests, and reads the document."""

    def __init__(self, context: FetchContext, response: Response, scripts: ScriptCache) -> None:
        self._context, self._fetcher = context, context.client.fetcher
        self._response = response
        self._scripts = scripts
        self._requests = Subrequests(context, response.url)
        self._cookies = TabCookies(context.client.cookies, response.url)
        self._is_shown = False
        self._moved_to: Request | None = None
        self._seconds_left = self._fetcher.timeout - context.seconds_used
        self._traffic = Traffic()
        self._is_growing = False
        self._quiet_since = 0.0
        self._subrequest_error: FetchError | None = None  # without what failed, the page may be incomplete

    async def run(self, chromium: Chromium) -> Response | Request:
        """The rendered page, or the request for where its scripts went. Raises FetchError."""
        browser_context = None
        try:
            browser_context = await chromium.new_context(self._fetcher.user_agent)
            await browser_context.add_init_script(_SHOW_SHADOW_ROOTS)
            self._page = await browser_context.new_page()
            await browser_context.route("**/*", self._route)
            await self._cookies.show(browser_context)
            return await self._within_time(browser_context, asyncio.ensure_future(self._load(self._page)))
        except Error as error:
            raise FetchError("connection", f"the browser failed: {first_line(error)}") from None
        finally:
            self._requests.cancel()
            if browser_context:
                with contextlib.suppress(Error, TimeoutError):
                    await asyncio.wait_for(browser_context.close(), 5)

    async def _within_time(
        self, browser_context: BrowserContext, loading: asyncio.Task[Response]
    ) -> Response | Request:
        try:
            while not (loading.done() or self._moved_to):
                if self._seconds_left <= 0:
                    if self._traffic.is_out_of_time or not self._is_growing:
                        raise self._subrequest_error or self._timed_out()
                    self._traffic.is_out_of_time, self._seconds_left = True, _LAST_SECONDS
                began = time.monotonic()
                await asyncio.wait([loading], timeout=_TICK)
                self._seconds_left -= 0 if self._requests.are_only_queued else time.monotonic() - began
            await self._cookies.collect(browser_context)
            return self._moved_to or loading.result()
        finally:
            loading.cancel()

    async def _load(self, page: Page) -> Response:
        await page.goto(self._response.url, timeout=0, wait_until="domcontentloaded")
        if self._fetcher.wait_for:
            await page.wait_for_selector(for_a_browser(self._fetcher.wait_for), state="attached", timeout=0)
        else:
            self._quiet_since = time.monotonic()
            while self._traffic.open or time.monotonic() < self._quiet_since + QUIET_SECONDS:
                await asyncio.sleep(_TICK)
            if self._subrequest_error:
                raise self._subrequest_error
        incomplete = await self._load_more(page)
        html = await page.evaluate(_READ_DOCUMENT, self._fetcher.max_size)
        content = without_surrogates(html).encode() if isinstance(html, str) else None
        if content is None or len(content) > self._fetcher.max_size:
            raise too_large(self._fetcher.max_size)
        headers = {
            name: value for name, value in self._response.headers.items() if name not in _STALE_HEADERS
        }
        headers["content-type"] = _HTML
        return replace(
            self._response, headers=headers, body=Body([content]), is_utf8=True, incomplete=incomplete
        )

    async def _load_more(self, page: Page) -> str | None:
        """Scrolls and clicks, and gives the reason if the page may still be incomplete."""
        self._is_growing, self._subrequest_error = True, None
        click = self._fetcher.click and for_a_browser(self._fetcher.click)
        reason = await GrowingListing(page, click, self._traffic, self._start_round).load_all()
        error: FetchError | None = self._subrequest_error
        if error and error.kind == "deferred":
            raise error
        return error.message if error else reason

    def _start_round(self) -> None:
        self._seconds_left = self._fetcher.timeout
        self._requests.allowed += _REQUESTS_A_ROUND

    def _timed_out(self) -> FetchError:
        selector, seconds = self._fetcher.wait_for, self._fetcher.timeout
        what = f'"{selector}" did not appear' if selector else "the page did not come to rest (try wait_for)"
        return FetchError(
            "timeout",
            "; ".join([f"{what} within {seconds:g} s", *list(dict.fromkeys(self._traffic.refusals))[:3]]),
        )

    async def _route(self, route: Route) -> None:
        self._traffic.open.add(route)
        try:
            with contextlib.suppress(Error):  # the tab has been closed
                await self._answer(route)
        finally:
            self._traffic.open.discard(route)
            self._quiet_since = time.monotonic()

    async def _answer(self, route: Route) -> None:
        asked, request = route.request, _request_of(route)
        if asked.resource_type == "stylesheet":  # empty, since some pages stop if one fails to load
            await route.fulfill(content_type="text/css", body="")
        elif request is None or asked.resource_type not in _FETCHED_TYPES:
            await route.abort()
        elif not asked.is_navigation_request():
            await self._fetch(route, request)
        elif asked.frame != self._page.main_frame:
            await route.abort()  # a frame's document is no part of the page's HTML
        elif self._is_growing:
            self._traffic.navigations.append(request)
            await route.fulfill(status=204)
        elif self._is_shown:
            self._moved_to = request
            await route.fulfill(status=204)
        else:
            self._is_shown = True
            text = self._response.text(self._fetcher.encoding)
            await route.fulfill(content_type=_HTML, body="".join(text))

    async def _fetch(self, route: Route, request: Request) -> None:
        is_script = route.request.resource_type == "script"
        response = self._scripts.get(request.url) if is_script else None
        try:
            if response is None:
                await self._cookies.collect(self._page.context)
                response = await self._requests.fetch(request)
                await self._cookies.show(self._page.context)
                if is_script:
                    self._scripts.add(request.url, response)
        except FetchError as failure:
            self._note(request, failure)
            return await route.abort()
        if is_retryable_status(response.status) or response.status in (401, 403):
            self._note(request, response.as_error())
        headers = {name: value for name, value in response.headers.items() if name not in _UNSENT_HEADERS}
        body = b"".join(response.body)
        if is_script and response.url != request.url and response.is_success and "Origin" in request.headers:
            self._scripts.add(response.url, response)
            body = _moved_module(response.url, body)
        return await route.fulfill(status=response.status, headers=headers, body=body)

    def _note(self, request: Request, failure: FetchError) -> None:
        url = request.url.partition("?")[0]
        log.debug("%s: not loaded: %s: %s", self._response.url, url, failure.message)
        if failure.retryable or failure.kind in ("deferred", "too_large"):
            self._subrequest_error = self._subrequest_error or failure.about(f"the page needs {url}")
        else:
            self._traffic.refusals.append(failure.message)


def _moved_module(url: str, code: bytes) -> bytes:
    """The answer for a script that was redirected, and that may be a module.

    The browser cannot be told of the redirect, and a module imports from beside its own URL.
    """
    place = json_text.dumps(url)
    if _MODULE_SYNTAX.search(code):
        return b"import * as all from %b; export * from %b; export default all.default;" % (place, place)
    return b"import(%b);" % place if re.search(rb"""\bimport\(["'`]\.""", code) else code


def _request_of(route: Route) -> Request | None:
    asked, url = route.request, resolve(None, route.request.url)
    headers = {
        name.title(): as_header(value) for name, value in asked.headers.items() if name not in _OUR_HEADERS
    }
    return Request(without_credentials(url), asked.method, asked.post_data_buffer, headers) if url else None
