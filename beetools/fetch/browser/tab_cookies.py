"""The cookies that a page's scripts see."""

import contextlib
from typing import Any

from playwright.async_api import BrowserContext, Error

from beetools.core.urls import hostname_of
from beetools.fetch.auth.cookies import Cookies
from beetools.fetch.http.messages import as_header, header_text


class TabCookies:
    """Keeps `document.cookie` and the fetcher's cookies in step. The requests themselves are sent by us."""

    def __init__(self, cookies: Cookies, url: str) -> None:
        self._cookies = cookies
        self._url = url
        self._in_browser: dict[tuple[str, str], str] = {}

    async def show(self, context: BrowserContext) -> None:
        for cookie in self._cookies.for_host(self._url):
            key, value = (cookie.name, cookie.path), header_text(cookie.value or "")
            is_hidden = cookie.has_nonstandard_attr("httponly") or cookie.has_nonstandard_attr("HttpOnly")
            if not is_hidden and self._in_browser.get(key) != value:
                self._in_browser[key] = value
                domain = cookie.domain if cookie.domain_specified else hostname_of(self._url)
                shown: Any = {"name": cookie.name, "value": value, "domain": domain, "path": cookie.path}
                with contextlib.suppress(Error):  # one that the browser would not have taken either
                    await context.add_cookies([shown | {"secure": cookie.secure}])

    async def collect(self, context: BrowserContext) -> None:
        """Takes over those that scripts have set."""
        for cookie in await context.cookies():
            key, value, domain = (cookie["name"], cookie["path"]), cookie["value"], cookie["domain"]
            if self._in_browser.get(key) != value:
                self._in_browser[key] = value
                line = f"{key[0]}={value}; Path={key[1]}" + (
                    f"; Domain={domain}" if domain[:1] == "." else ""
                )
                self._cookies.receive(self._url, [("Set-Cookie", as_header(line))])
