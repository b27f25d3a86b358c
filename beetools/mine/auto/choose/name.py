"""Chooses the product's name, without the shop's name or words for search engines."""

from __future__ import annotations

import re

from beetools.mine.auto.document import Document
from beetools.mine.auto.sources.head import TITLE_BREAK, main_part
from beetools.mine.auto.sources.markup import types_of
from beetools.shop.claims import Claim, Found, claimed, plain
from beetools.shop.shown.headings import SEARCH_TEXTS, SELLING
from beetools.shop.shown.roles import NAME
from beetools.shop.urls.products import url_parts
from beetools.shop.words import similarity

_SEARCH_TEXTS = [re.compile(text, re.IGNORECASE) for text in SEARCH_TEXTS]
_BEFORE_SHOP = re.compile(rf"{TITLE_BREAK.pattern}| (?:at|bei|im|chez|bij|hos) ")
_SHOP_TYPES = frozenset({"website", "organization", "onlinestore", "store", "localbusiness"})


def find_name(document: Document, marked_up: list[Claim]) -> Found | None:
    declared, heading = claimed(marked_up, "name"), document.heading
    if declared and (not heading or is_about(document, marked_up[0]) or document.outline.anchor == 0):
        if declared[0] == heading:
            return (_without_search_text(heading, is_heading=True), declared[1])
        if not (heading and _only_adds_to(heading, declared[0])):
            return _without_search_text(_without_shop(declared[0], document)), declared[1]
    if heading and not _is_a_fragment(document):
        name = _without_shop(heading, document) if "|" in heading else heading
        return _without_search_text(name, is_heading=True), "the page's heading"
    titles = (_without_shop(title, document) for title in document.head.titles())
    title = plain(next(map(main_part, titles), None))
    return (_without_search_text(title), "the page's title") if title else None


def _is_a_fragment(document: Document) -> bool:
    """Whether the page has no heading, and the text that stands in for one only begins the page's title."""
    assert document.title is not None
    is_heading = any(e.tag in ("h1", "h2") for e in (document.title, *document.title.iterancestors()))
    title = main_part(plain(document.head.tags.get("og:title")) or "")
    return not (is_heading or document.outline.near_roles(document.title) & NAME) and title.startswith(
        f"{document.heading} "
    )


def is_about(document: Document, claim: Claim) -> bool:
    """Whether the page goes by the claimed name, or has none of its own."""
    titles = [title for title in (document.heading, *document.head.titles()) if title]
    return not titles or any(similarity(claim.get("name") or "", title) >= 0.45 for title in titles)


def _only_adds_to(heading: str, name: str) -> bool:
    """Whether `name` is the heading with words for search engines, or with more after a break."""
    before, found, after = name.lower().partition(heading.lower())
    return bool(found and (SELLING.search(f"{before} {after}") or (not before and TITLE_BREAK.match(after))))


def _without_shop(name: str, document: Document) -> str:
    shops = [thing.get("name") for thing in document.things["JSON-LD"] if types_of(thing) & _SHOP_TYPES]
    host = (url_parts(document.page.url).hostname or "").removeprefix("www.")
    known = {
        _bare(shop) for shop in (*shops, document.head.tags.get("og:site_name"), host, host.partition(".")[0])
    }
    title_parts = TITLE_BREAK.split(document.head.title)
    known |= {_bare(title_parts[-1])} if "|" in document.head.title and len(title_parts) > 1 else set()
    for mark in _BEFORE_SHOP.finditer(name[:300]):
        if mark.start() and _bare(TITLE_BREAK.split(name[mark.end() :])[0]) in known - {""}:
            return main_part(name[: mark.start()]) if "|" in name[: mark.start()] else name[: mark.start()]
    first, *rest = TITLE_BREAK.split(name, 1)
    return rest[0] if any(rest) and _bare(first) in known else name


def _bare(name: object) -> str:
    return re.sub(r"[\W_]|online|shop|store|official", "", (plain(name) or "").lower())


def _without_search_text(name: str, is_heading: bool = False) -> str:
    """A heading is more likely to mean its words, as a book called "Shop Class at Home" does."""
    if len(name) > 300 or (is_heading and not re.search(r"(?i)online|kaufen|купить", name)):
        return name
    for pattern in _SEARCH_TEXTS:
        if match := pattern.fullmatch(name):
            name = match[1]
    return name
