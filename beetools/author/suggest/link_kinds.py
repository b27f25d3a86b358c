"""What a link leads to, as far as its URL and its place on the page tell."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum
from urllib.parse import urlsplit

from lxml.etree import _Element

from beetools.parse.page import Page
from beetools.rules.bundled import bundled_rules
from beetools.rules.load import load_rules
from beetools.rules.model import SeekerRule
from beetools.shop.anchors import Anchors
from beetools.shop.pagers import pager_links
from beetools.shop.shown import roles
from beetools.shop.shown.tiles import Tiles
from beetools.shop.urls.pagers import is_paged
from beetools.shop.urls.products import is_home

_LISTING = re.compile(
    r"""(?ix) [/?&=] (?: c | cat | [ck]ategor\w* | collections? | departments? | brands? | list(?:ing)?s?
        | product[-_]cat\w* | cpath ) [/=.]"""
)
_ABOUT_THE_SHOP = re.compile(
    r"""(?ix) / (?: about | contact | kontakt | privacy | terms | legal | cookies? | faqs? | help | support
        | careers | jobs | press | imprint | impressum | agb | datenschutz | shipping | delivery | returns
        | polic(?:y|ies) ) (?: [-_] (?:us|policy|info\w*|of[-_]\w+|(?:and[-_])?conditions) )? (?: [/.?] | $ )
    | / (?: blogs? | news | pages | forums? ) (?: / | $ )"""
)


class LinkKind(Enum):
    """The value is what a draft's comments call them."""

    PRODUCT = "products"
    PAGER = "further pages of a listing"
    LISTING = "listings"
    SITEMAP = "sitemaps"
    UNKNOWN = "perhaps listings"
    ARTICLE = "articles and pages about the shop"
    UNWANTED = "carts, accounts and searches"


class Sign(Enum):
    """What a page shows of one of its links."""

    PRICED = "it is the main link of a box with a price"
    PICTURED = "it is the main link of a box with a picture"
    TURNS_A_PAGE = "it is a number or an arrow"
    IN_MENU = "it is in a menu or the breadcrumbs"


class LinkClassifier:
    """What the bundled rules "auto" know of carts, sitemaps and products' URLs."""

    def __init__(self) -> None:
        self._auto = load_rules(str(bundled_rules()["auto"]), {})

    def is_unwanted(self, url: str) -> bool:
        return self._rule_for(url).max_hop == 0

    def kind_of(self, url: str, signs: set[Sign]) -> LinkKind:
        rule = self._rule_for(url)
        if rule.max_hop == 0:
            return LinkKind.UNWANTED
        if rule.priority == 3 and re.search(r"(?i)\.(?:xml|txt)\b", url):
            return LinkKind.SITEMAP
        if is_paged(url) or Sign.TURNS_A_PAGE in signs:
            return LinkKind.PAGER
        if rule.priority == 2 and not _LISTING.search(url.rpartition("/product")[2]):
            return LinkKind.PRODUCT
        if _ABOUT_THE_SHOP.search(urlsplit(url).path):
            return LinkKind.ARTICLE
        if Sign.PRICED in signs and not is_home(url):
            return LinkKind.PRODUCT
        is_listing = is_home(url) or _LISTING.search(url) or Sign.IN_MENU in signs
        return LinkKind.LISTING if is_listing else LinkKind.UNKNOWN

    def may_be_a_product(self, url: str, signs: set[Sign]) -> bool:
        """For a shop that shows no prices beside its links."""
        return Sign.PICTURED in signs or self._rule_for(url).priority == 1

    def _rule_for(self, url: str) -> SeekerRule:
        return next(rule for rule in self._auto.seekers["shop"].rules if rule.admits(url))


def signs_on(page: Page, anchors: Anchors) -> Iterator[tuple[str, Sign]]:
    """What an HTML page shows of each of its links."""
    pagers = pager_links(anchors, page.url)
    tiles = Tiles(page.quick_doc, {anchor: url for anchor, url in anchors.items() if url not in pagers})
    priced = {tile.url for each in tiles.lists for tile in each}
    in_menus = {url for anchor, url in anchors.items() if _is_in_menu(anchor)} - priced
    yield from ((url, Sign.TURNS_A_PAGE) for url in pagers)
    yield from ((url, Sign.PRICED) for url in priced)
    yield from ((url, Sign.IN_MENU) for url in in_menus)
    yield from ((url, Sign.PICTURED) for url in tiles.pictured() - in_menus)


def _is_in_menu(anchor: _Element) -> bool:
    return any(
        roles.own_roles(node) & (roles.FRAME | roles.CRUMBS) or "categor" in node.get("class", "").lower()
        for node in anchor.iterancestors()
        if node.tag not in ("body", "html")
    )


def names_a_listing(name: str) -> bool:
    """Is it a parameter like "category"?"""
    return bool(_LISTING.search(f"?{name}="))
