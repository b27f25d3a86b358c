"""render = true: the page is fetched as any other, and then its scripts run in a browser."""

import threading
from collections import Counter

from beetools.core.urls import host_of
from beetools.fetch.body.sniff import may_be_html
from beetools.fetch.browser.chromium import Chromium
from beetools.fetch.browser.subrequests import ScriptCache
from beetools.fetch.browser.tab import Tab
from beetools.fetch.context import DownloadHandler, FetchContext
from beetools.fetch.errors import FetchError
from beetools.fetch.http.messages import Request, Response
from beetools.fetch.http.redirects import MOST_REDIRECTS
from beetools.fetch.schedule.jobs import JobEvent, Steps
from beetools.fetch.schedule.workers import WorkerPool

TABS, TABS_A_HOST = 8, 4


class Renderer:
    """Makes download handlers that render, and shares out the browser's tabs among them."""

    def __init__(self, workers: WorkerPool) -> None:
        self._workers = workers
        self._chromium = Chromium()
        self._lock = threading.Lock()
        self._tabs: Counter[str] = Counter()
        self._tab_is_free = JobEvent()

    def handler(self, fetch: DownloadHandler) -> DownloadHandler:
        scripts = ScriptCache()

        def render(context: FetchContext, request: Request) -> Steps[Response]:
            # An unchanged page may load changed prices, so a 304 would prove nothing.
            request.headers = {name: value for name, value in request.headers.items() if name[:3] != "If-"}
            host = host_of(request.url)
            yield from self._take_tab(host, min(context.client.fetcher.per_host, TABS_A_HOST))
            try:
                return (yield from self._render(fetch, context, request, scripts))
            finally:
                self._give_back_tab(host)

        return render

    def _render(
        self, fetch: DownloadHandler, context: FetchContext, request: Request, scripts: ScriptCache
    ) -> Steps[Response]:
        for _ in range(MOST_REDIRECTS + 1):
            response = yield from fetch(context, request)
            if not (response.is_success and may_be_html(response.media_type, response.body.start())):
                return response
            done = JobEvent()
            outcome = self._chromium.submit(Tab(context, response, scripts).run(self._chromium))
            outcome.add_done_callback(lambda _, done=done: self._workers.set_event(done))  # type: ignore[misc]
            # To go on afterwards asks nothing of the host.
            context.job.permit = context.job.permit._replace(skips_delay=True)
            yield done
            result = outcome.result()
            if isinstance(result, Response):
                return result
            context.check_scope(result)
            request = result
        raise FetchError("redirects", f"the page's scripts redirect more than {MOST_REDIRECTS} times")

    def _take_tab(self, host: str, most: int) -> Steps[None]:
        while True:
            with self._lock:
                if self._tabs.total() < TABS and self._tabs[host] < most:
                    self._tabs[host] += 1
                    return
                event = self._tab_is_free
            yield event

    def _give_back_tab(self, host: str) -> None:
        with self._lock:
            self._tabs -= Counter([host])
            event, self._tab_is_free = self._tab_is_free, JobEvent()
        self._workers.set_event(event)
