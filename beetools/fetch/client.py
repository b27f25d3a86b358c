"""The state that one fetcher's tasks share."""

from dataclasses import dataclass, field

from beetools.core.scope import Scope
from beetools.core.urls import host_of, site_of
from beetools.fetch.auth.cookies import Cookies
from beetools.fetch.auth.http_auth import Credentials, HttpAuth
from beetools.fetch.http.messages import Request, Transport, as_header
from beetools.fetch.robots import RobotsCache, RobotsResponses, product_token
from beetools.fetch.schedule.jobs import Permit
from beetools.fetch.schedule.workers import WorkerPool
from beetools.rules.model import Fetcher

_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"


@dataclass
class Client:
    """One [fetcher.NAME] table at run time: its transport, its cookies and the headers that it sends."""

    fetcher: Fetcher
    transport: Transport
    workers: WorkerPool
    scope: Scope
    robots: RobotsCache
    is_replay: bool = False
    auth: HttpAuth = field(default_factory=HttpAuth)

    def __post_init__(self) -> None:
        self.cookies = Cookies(self.fetcher.cookies)
        self.agent = product_token(self.fetcher.user_agent)
        self.robots_responses = RobotsResponses(self.fetcher.max_size)
        # Not after a login, as the rules are loaded before it.
        self.shares_robots_txt = self.fetcher.robots and not self.fetcher.login
        self.own_headers = {name.lower() for name in self.fetcher.headers}
        self._usual = {
            "User-Agent": as_header(self.fetcher.user_agent),
            "Accept": _ACCEPT,
            "Accept-Encoding": "gzip, deflate, br",
        }

    def permit(self, url: str) -> Permit:
        return Permit(host_of(url), self.fetcher.delay, self.fetcher.per_host)

    def headers(self, request: Request, is_trusted: bool, credentials: Credentials | None) -> dict[str, str]:
        """All the request's headers. The rules' headers and the credentials go to a trusted host only."""
        headers = self._usual | request.headers
        if "Referer" in headers and not _may_see(request.url, headers["Referer"]):
            del headers["Referer"]
        if cookies := self.cookies.header(request.url):
            headers["Cookie"] = cookies
        if is_trusted and credentials:
            headers["Authorization"] = self.auth.header(request, credentials)
        if is_trusted and self.own_headers:
            headers = {name: value for name, value in headers.items() if name.lower() not in self.own_headers}
            for name, value in self.fetcher.headers.items():
                headers[name] = as_header(value) + (
                    f"; {cookies}" if cookies and name.lower() == "cookie" else ""
                )
        if request.body is not None:
            headers["Content-Length"] = str(len(request.body))
        return headers


def _may_see(url: str, referer: str) -> bool:
    """Another site, or a plain connection after a secure one, is not told which page led here."""
    return site_of(url) == site_of(referer) and not (url.startswith("http:") and referer.startswith("https:"))
