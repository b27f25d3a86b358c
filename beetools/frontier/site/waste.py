"""Finds the links that probably show nothing new, by how they relate to their page.

A *view* is the page's own URL with one more parameter: an order, a filter, a tab. A *satellite* is another
kind of page about the page's product: its review form, its print version.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from beetools.core.records import Record, page_url
from beetools.core.urls import address_of, name_of, pairs_of, with_pairs
from beetools.frontier.site.kinds import SATELLITE, VIEW, class_of
from beetools.shop.urls.products import PRODUCT_URL
from beetools.shop.urls.shapes import is_script, query_shape, segments_of, shape_of

PRODUCT_PRIORITY = 2  # that of a URL which names a product
_PRODUCT_URL = re.compile(PRODUCT_URL)
_NUMBER = re.compile(r"\d+")
_LONGEST_NAME = 100


class Waste(NamedTuple):
    """Why a link is held."""

    kind: str
    detail: str = ""


class WasteFinder:
    """Finds the waste among one page's links.

    `views` are the kinds of view that the site is known to have.
    """

    def __init__(self, page: Record, product_url: str | None, views: Collection[str], sample: str) -> None:
        self._url, self._views = page_url(page), views
        self._start, self._pairs = address_of(self._url) + "?", set(pairs_of(self._url))
        self._is_product = product_url is not None
        self._ids = _ids_of(product_url) if product_url else set()
        self._view = f"{VIEW} of a {'product' if product_url else 'listing'} by "
        links = page.get("links") or ()
        # A home page may lead to everything by one parameter.
        self._is_door = not (
            page.get("hop") or page.get("products") or any("entry" in link for link in links)
        )
        self._sample = sample

    def about(self, link: Record) -> Waste | None:
        url = link["url"]
        if self._is_door or "sitemap_of" in link or "optional" in link or "once" in link:
            return None
        if self._is_product:
            return self._as_view(url) or self._as_satellite(url)
        if "pager" in link or "entry" in link:
            return None
        view = self._as_view(url)
        return None if view and self._names_a_product(link) else view

    def _names_a_product(self, link: Record) -> bool:
        """Is it the link's own query that names a product, and not the path that it shares with its page?"""
        if (link.get("priority") or 0) < PRODUCT_PRIORITY:
            return False
        added = "&".join(pair for pair in pairs_of(link["url"]) if pair not in self._pairs)
        return not _PRODUCT_URL.search(self._url) or bool(_PRODUCT_URL.search(f"?{added}"))

    def inherited(self, link: Record) -> Waste | None:
        """Finds a link that keeps the parameter of its fruitless view, and so is that view again."""
        if class_of(self._sample) != VIEW:
            return None
        name = self._sample.rpartition(" ")[2]
        kept = next((pair for pair in pairs_of(link["url"]) if _short(name_of(pair)) == name), None)
        return Waste(self._sample, kept) if kept and "entry" not in link else None

    def _as_view(self, url: str) -> Waste | None:
        if not url.startswith(self._start):
            return None
        pairs = pairs_of(url)
        added = [pair for pair in pairs if pair not in self._pairs]
        views = [Waste(self._view + _short(name_of(pair)), pair) for pair in added]
        known = [view for view in views if view.kind in self._views]
        if self._pairs.issubset(pairs):
            return next(iter(known or views), None)
        # Another order replaces this one, and goes back to the first page.
        others = [view for view in views if view not in known and not view.detail.endswith(("=0", "=1"))]
        return known[0] if known and not others else None

    def _as_satellite(self, url: str) -> Waste | None:
        if not any(each in url for each in self._ids) or shape_of(url) == shape_of(self._url):
            return None
        segments = segments_of(url)
        if self._ids.isdisjoint([*segments, *(pair.partition("=")[2] for pair in pairs_of(url))]):
            return None
        path = _NUMBER.sub("#", "/".join("*" if each in self._ids else each for each in segments))
        pairs = [
            pair for at, pair in enumerate(pairs_of(url)) if at == 0 or pair.partition("=")[2] in self._ids
        ]
        return Waste(f"{SATELLITE} /{_short(path)}{query_shape(with_pairs(url, pairs))}")


def _ids_of(product_url: str) -> set[str]:
    """The parts of its URL that may name the product."""
    values = {value for pair in pairs_of(product_url) if _NUMBER.search(value := pair.partition("=")[2])}
    if is_script(product_url):
        return values
    last = segments_of(product_url)[-1]
    return {*values, last, last.partition(".")[0], *_NUMBER.findall(last)[-1:]} - {""}


def _short(name: str) -> str:
    return _NUMBER.sub("#", name)[:_LONGEST_NAME]
