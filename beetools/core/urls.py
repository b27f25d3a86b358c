"""Resolves URLs as a browser does, and takes them apart."""

import functools
import re
from collections.abc import Container
from urllib.parse import quote

from ada_url import join_url, normalize_url

from beetools.core.json_text import without_surrogates

LONGEST_URL = 2083

_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
# Most URLs are resolved already. Each call of ada hands the interpreter to another thread, several times.
_RESOLVED = re.compile(
    r"""https?://
    (?: (?>(?!xn--)[a-z0-9-]++\.)*+ (?!xn--)[a-z][a-z0-9-]*+  # a name that is not read as a number
      | (?:(?:1\d\d|[1-9]?\d)\.){3} (?:1\d\d|[1-9]?\d) )
    (?: :(?!80/|443/) (?:[1-9]\d{0,3}|[1-5]\d{4}|6[0-4]\d{3}) )?
    (?> /(?!\.|%2[eE]) [\w.~%+,;=&:@!$()*-]*+ )++  # no dot segment
    (?: \? [\w.~%+,;=&:@!$()*/?-]*+ )?""",
    re.VERBOSE | re.ASCII,
)


def resolve(base: str | None, href: str, encoding: str | None = None) -> str | None:
    """The absolute http(s) URL without its fragment, or None. `encoding` is the page's Python codec."""
    is_rooted = href.startswith("/") and not href.startswith("//") and base and _RESOLVED.fullmatch(base)
    if _RESOLVED.fullmatch(whole := origin_of(base or "") + href if is_rooted else href):
        return whole
    if not href.isascii():
        href = _with_encoded_query(without_surrogates(href), encoding)
    try:
        url = join_url(base, href) if base else normalize_url(href)
    except ValueError:
        return None
    return url.partition("#")[0] if url.startswith(("http://", "https://")) else None


def _with_encoded_query(href: str, encoding: str | None) -> str:
    """URL Standard, "query state": a query is spelt in the page's encoding, the path in UTF-8."""
    if encoding is None or encoding.lower().startswith("utf"):
        return href

    def encode(found: re.Match[str]) -> str:
        return "".join(_percent_encoded(character, encoding) for character in found[0])

    path, mark, query = href.partition("#")[0].partition("?")
    return path + mark + _NON_ASCII.sub(encode, query)


def _percent_encoded(character: str, encoding: str) -> str:
    return quote(character.encode(encoding, "xmlcharrefreplace"), safe="")


def without_credentials(url: str) -> str:
    return re.sub(r"^([a-zA-Z]+://)[^/?#]*@", r"\1", url)


def origin_of(url: str) -> str:
    """All that stands before the path of a resolved URL, such as "https://shop.example:8443"."""
    end = url.find("/", len("https://"))
    return url if end < 0 else url[:end]


def pairs_of(url: str) -> list[str]:
    """Each "name=value" of the query, as it is spelt."""
    return [pair for pair in url.partition("?")[2].split("&") if pair] if "?" in url else []


def address_of(url: str) -> str:
    return url.partition("?")[0]


def name_of(pair: str) -> str:
    return pair.partition("=")[0]


def with_pairs(url: str, pairs: list[str]) -> str:
    return f"{address_of(url)}?{'&'.join(pairs)}" if pairs else address_of(url)


def without_params(url: str, names: Container[str]) -> str:
    pairs = pairs_of(url)
    kept = [pair for pair in pairs if name_of(pair) not in names]
    return url if kept == pairs else with_pairs(url, kept)


def host_of(url: str) -> str:
    """Host name and port of a resolved URL: the unit of politeness. Default ports are never written."""
    return url.split("/", 3)[2].rpartition("@")[2]


def hostname_of(url: str) -> str:
    host = host_of(url)
    return host if host.endswith("]") else host.rsplit(":", 1)[0]


def site_of(url: str) -> str:
    """The host without "www."; empty for what is no http(s) URL, such as a saved file's."""
    return _site_at("/".join(url.split("/", 3)[:3]))


@functools.lru_cache(maxsize=4096)
def _site_at(origin: str) -> str:
    url = resolve(None, origin)
    return host_of(url).removeprefix("www.") if url else ""
