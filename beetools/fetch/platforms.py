"""The habits of shop platforms that only the fetcher can see."""

import re

from beetools.fetch.errors import FetchError
from beetools.fetch.http.messages import Request, Response

_WORDPRESS_API = re.compile(r"([^?]*)/wp-json(/[^?]*)\??(.*)")
_SHOPIFY_CURRENCY_ASKED = re.compile(r"/products\.json\?(?:.*&)?currency=([A-Za-z]{3})(?:&|$)")
_SHOPIFY_CURRENCY_GIVEN = re.compile(r"\bcart_currency=([A-Z]{3})\b")


def is_ordinary_page(response: Response) -> bool:
    """Is it a page, or a 404, where an API would give JSON? A site without the API answers like that."""
    is_page = response.status in (200, 404) and response.media_type in ("text/html", "text/plain", "")
    return is_page and not response.body.start().lstrip().startswith((b"{", b"["))


def wordpress_fallback(response: Response) -> Request | None:
    """The same API request by `?rest_route=`, if /wp-json/ is not served, as with plain permalinks."""
    found = "/wp-json/" in response.url and _WORDPRESS_API.fullmatch(response.url)
    if not (found and is_ordinary_page(response)):
        return None
    site, route, query = found.groups()
    return Request(f"{site}/?rest_route={route.rstrip('/') or '/'}&{query}".removesuffix("&"))


def check_shopify_currency(request: Request, response: Response) -> None:
    """products.json names no currency, and ignores one that the shop lacks. Only a cookie shows that."""
    given = _SHOPIFY_CURRENCY_GIVEN.search(response.headers.get("set-cookie", ""))
    asked = given and response.is_success and _SHOPIFY_CURRENCY_ASKED.search(request.url)
    if given and asked and given[1] != asked[1].upper():
        message = (
            f"the shop gives its prices in {given[1]}, not in {asked[1]}; ask for a currency that it has"
        )
        raise FetchError("blocked", message, retryable=False)
