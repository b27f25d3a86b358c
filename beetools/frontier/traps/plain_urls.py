"""Spells a page's links so that two visits to one page look the same."""

import re
from urllib.parse import unquote

from beetools.core.urls import origin_of, pairs_of
from beetools.shop.urls.locales import locale_folder
from beetools.shop.urls.pagers import is_place
from beetools.shop.urls.sessions import masked, session_places

_ORIGIN = re.compile(r"^https?://(?:www\.)?")


class PlainUrls:
    """A page's URLs without what may differ between two visits to the same page."""

    def __init__(self, page_url: str, link_urls: list[str]) -> None:
        self._own_path = unquote("/" + page_url.split("/", 3)[-1])
        self._own_place = set(filter(is_place, pairs_of(page_url)))
        self._own_way = _without_locale(page_url)
        self._session_places = session_places(page_url, link_urls)

    def plain(self, url: str) -> str:
        if self._session_places:
            url = masked(url, self._session_places)
        address, _, query = url.partition("?")
        if "/" in query or "%2" in query:
            # As in /login?return=/list?page=57
            pairs = [pair for pair in query.split("&") if not unquote(pair).endswith(self._own_path)]
            url = f"{address}?{'&'.join(pairs)}"
        return _ORIGIN.sub("", url)

    def without_place(self, url: str) -> str:
        """The plain URL without the page's place in its listing, which products' links may carry."""
        if url.endswith(self._own_way) and _without_locale(url) == self._own_way:
            return url.removesuffix(self._own_way)
        address, mark, query = self.plain(url).partition("?")
        if query and self._own_place:
            query = "&".join(pair for pair in query.split("&") if pair not in self._own_place)
        return address + mark + query


def _without_locale(url: str) -> str:
    return url[len(origin_of(url)) + len(locale_folder(url)) :]
