"""A link as a page writes it, and the URL that it stands for."""

import functools
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from beetools.core.records import Record, payload_of
from beetools.core.urls import origin_of, resolve
from beetools.shop.urls.spelling import without_noise

_REMEMBERED = 8192
_LONGEST_REMEMBERED = 400
_STARTS_WITH_A_NAME = re.compile(r"[\w.%~-][^:]*", re.ASCII)


class Link(NamedTuple):
    href: str
    keys: Record | None = None  # for its task, such as "lastmod"
    is_sitemap: bool = False


Request = tuple[str, str]  # a URL, and the `payload_of` of its task
Targets = dict[Request, Link]


def url_of(base: str | None, href: str, encoding: str | None, strip_params: Collection[str]) -> str | None:
    """`encoding` is the page's, by its label on the web."""
    codec = None
    if encoding and "?" in href and not href.isascii():
        from beetools.parse.encoding import python_codec

        codec = python_codec(encoding)
    url = resolve(base, href, codec)
    return url and without_noise(url, strip_params)


class LinkResolver:
    """Turns links into URLs, and remembers them, as a shop's pages all repeat its menu."""

    def __init__(self, strip_params: Collection[str] = ()) -> None:
        self._fresh = functools.partial(url_of, strip_params=strip_params)
        self._remembered = functools.lru_cache(_REMEMBERED)(self._fresh)

    def __call__(self, links: list[Link], base: str, encoding: str | None) -> Targets:
        """The first link to each http(s) request, in their order."""
        found: Targets = {}
        for link, url in zip(links, self.urls(links, base, encoding), strict=True):
            if url:
                variant = payload_of(link.keys) or link.keys.get("part", "") if link.keys else ""
                found.setdefault((url, variant), link)
        return found

    def urls(self, links: list[Link], base: str, encoding: str | None) -> Iterator[str | None]:
        """A sitemap's address keeps the rules' `strip_params`."""
        whole = resolve(None, base)
        origin = whole and origin_of(whole)
        folder = whole and whole.partition("?")[0].rpartition("/")[0] + "/"
        for link in links:
            # With only the part of the base that matters, other pages can use the answer.
            href = link.href
            if link.is_sitemap:
                yield url_of(whole, href, encoding, ())
            elif len(href) > _LONGEST_REMEMBERED:
                yield self._fresh(whole, href, encoding)
            elif href.startswith(("javascript:", "mailto:", "tel:")):
                yield None
            elif href.startswith(("/", "https://", "http://")):
                yield self._remembered(origin, href, encoding)
            elif _STARTS_WITH_A_NAME.fullmatch(href):
                yield self._remembered(folder, href, encoding)
            else:
                yield self._remembered(whole, href.partition("#")[0] + "#" * ("#" in href), encoding)
