"""Where a response sends the visitor next: by its status, a Refresh header or a meta refresh."""

import html
import re
from urllib.parse import quote

from beetools.core.urls import LONGEST_URL, resolve, without_credentials
from beetools.fetch.body.sniff import may_be_html
from beetools.fetch.errors import FetchError
from beetools.fetch.http.messages import Request, Response
from beetools.parse.encoding import python_codec
from beetools.parse.html.tags import RAW_TEXT, start_tags

MOST_REDIRECTS = 10
# A longer wait is a page that reloads or logs out by itself, not one that has moved.
LONGEST_REFRESH = 5
_BYTES_SEARCHED = 16 * 1024
_STATUSES = (301, 302, 303, 307, 308)

_INERT = (*RAW_TEXT, "noscript", "template")
_MAY_REFRESH = re.compile(rb"""-(?i:equiv\s*=\s*["']?refresh)""")
_REFRESH = re.compile(
    r"""\s*([0-9]{1,9})[0-9.]*+[\s;,]++(?>url\s*=\s*)?+(?:"([^"]*)|'([^']*)|(.+))""",
    re.IGNORECASE | re.DOTALL,
)


def redirected(request: Request, response: Response) -> Request | None:
    """The request that a 3xx asks for, by the Fetch Standard. Raises FetchError."""
    location = response.headers.get("location") if response.status in _STATUSES else None
    if not location:
        return None
    url = _checked(resolve(response.url, _from_header(location)), location)
    keeps_method = response.status > 303 or request.method == "HEAD"
    if keeps_method or (response.status < 303 and request.method != "POST"):
        return Request(url, request.method, request.body, _lasting(request.headers), request.is_secret)
    return _get(url, request)


def refreshed(request: Request, response: Response, encoding: str | None) -> Request | None:
    if not response.is_success:
        return None
    if "refresh" in response.headers:
        url = _refresh_target(_from_header(response.headers["refresh"]), response.url, None)
    else:
        url = _meta_target(response, encoding)
    return _get(_checked(url, url), request) if url and url != response.url else None


def _meta_target(response: Response, encoding: str | None) -> str | None:
    start = response.body.start(_BYTES_SEARCHED)
    if not _MAY_REFRESH.search(start) or not may_be_html(response.media_type, start):
        return None
    text = response.text(encoding)
    base = None
    for name, attributes in start_tags(text.start()[:_BYTES_SEARCHED], "meta", "base", skip=_INERT):
        if name == "base" and "href" in attributes:
            base = base or resolve(response.url, _unescaped(attributes["href"]))
        elif attributes.get("http-equiv", "").lower() == "refresh":
            content = _unescaped(attributes.get("content", ""))
            return _refresh_target(content, base or response.url, python_codec(text.encoding))
    return None


def _unescaped(value: str) -> str:
    """An attribute's value with its entities decoded. There, "&copy=1" is no entity."""
    return re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), value)


def _refresh_target(content: str, base: str, codec: str | None) -> str | None:
    found = _REFRESH.match(content)
    if not found or int(found[1]) > LONGEST_REFRESH:
        return None
    return resolve(base, found[2] or found[3] or found[4] or "", codec)


def _from_header(value: str) -> str:
    """UTF-8 where it is that. Other bytes go back to the server as they came."""
    sent = value.encode("latin-1", "replace")
    try:
        return sent.decode()
    except UnicodeDecodeError:
        return quote(sent, safe=bytes(range(32, 127)))


def _checked(url: str | None, written: str) -> str:
    if url is None:
        raise FetchError(
            "bad_url", f"redirected to {without_credentials(written)[:200]}, which is no http(s) URL"
        )
    if len(url) > LONGEST_URL:
        raise FetchError("bad_url", f"redirected to a URL of more than {LONGEST_URL:,} characters")
    return without_credentials(url)


def _get(url: str, request: Request) -> Request:
    headers = {name: value for name, value in _lasting(request.headers).items() if name != "Content-Type"}
    return Request(url, headers=headers, is_secret=request.is_secret)


def _lasting(headers: dict[str, str]) -> dict[str, str]:
    """The headers without validators, which belong to the first URL and might fit another page by chance."""
    return {name: value for name, value in headers.items() if not name.startswith("If-")}
