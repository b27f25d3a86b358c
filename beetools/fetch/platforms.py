"""Asks the shop platforms about the replies of their APIs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from beetools.fetch.errors import FetchError
from beetools.fetch.http.messages import Request, Response

if TYPE_CHECKING:
    from beetools.shop.platforms.platform import Platform


def _platforms_for(url: str) -> list[Platform]:
    """They are loaded only for a URL that asks for JSON, as start-up time counts."""
    if "json" not in url:
        return []
    from beetools.shop.platforms import PLATFORMS

    return PLATFORMS


def is_ordinary_page(response: Response) -> bool:
    """Is it a page, or a 404, where an API would give JSON? A site without the API answers like that."""
    is_page = response.status in (200, 404) and response.media_type in ("text/html", "text/plain", "")
    return is_page and not response.body.start().lstrip().startswith((b"{", b"["))


def other_api_request(response: Response) -> Request | None:
    """The same request at the API's other address, if this one is not served."""
    urls = (platform.other_api_url(response.url) for platform in _platforms_for(response.url))
    url = next(filter(None, urls), None)
    return Request(url) if url and is_ordinary_page(response) else None


def check_api_reply(request: Request, response: Response) -> None:
    """Raises FetchError for a reply that is not what was asked for."""
    for platform in _platforms_for(request.url) if response.is_success else ():
        if fault := platform.api_fault(request.url, response.headers):
            raise FetchError("blocked", fault, retryable=False)


def currency_of(response: Response) -> str | None:
    """The currency of an API's prices, where only its headers tell."""
    found = (
        platform.api_currency(response.url, response.headers) for platform in _platforms_for(response.url)
    )
    return next(filter(None, found), None)
