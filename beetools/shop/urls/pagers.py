"""Finds a listing's page number in a URL."""

import re

from beetools.core.urls import address_of, pairs_of, with_pairs

_PAGE = "page|seite|pagina|strona|stranka|strana|stranica|sayfa|sida|sivu|oldal|halaman|trang"
# As in "page", "currentPage", "page_no" and Bitrix's "PAGEN_1", but not in "per_page" or "page_id".
_PARAMETER = (
    rf"(?![\w-]*per[-_]?page)[\w-]*(?:{_PAGE})(?:d|[-_]?(?:n[our][a-z]*|index)|n_\d+)?|pg|offset|start"
)
_FOLDER = rf"(?:/|(?<=[^/])[-_,])(?:{_PAGE}|paged)[-_/=]?\d+(?:\.\w+)?/?"
PAGED = rf"(?i:[?&](?:{_PARAMETER})=\d+|^[^?]*{_FOLDER}(?:\?|$))"
PAGE_IN_PATH = re.compile(f"(?i){_FOLDER}$")
_PAGED = re.compile(PAGED)
_PLACE = re.compile(rf"(?i)(?:{_PARAMETER})=\d+|(?:cursor|after)=.*")
_SHORT_PLACE = re.compile(r"(?i)p=\d+")  # or a product's id
_NUMBER = re.compile(r"([0-9]{1,18})")


def is_paged(url: str) -> bool:
    """Does the URL spell out a page number or an offset?"""
    return bool(_PAGED.search(url))


def is_later_page(url: str) -> bool:
    """Does the URL spell out a place past the first page?"""
    found = _PAGED.search(url)
    return found is not None and any(int(number) > 1 for number in _NUMBER.findall(found[0])[-1:])


def is_place(pair: str) -> bool:
    """Does this "name=value" give a place in a listing: a page number, an offset or a cursor?"""
    return bool(_PLACE.fullmatch(pair))


def listing_of(url: str) -> str:
    """The URL without its place, which is the same for all pages of a listing."""
    address = PAGE_IN_PATH.sub("", address_of(url)).rstrip("/")
    return with_pairs(address, [pair for pair in pairs_of(url) if not is_place(pair)])


def turns_the_page(url: str, page_url: str) -> bool:
    """Does a link differ from its page in nothing but its place?"""
    if not (is_paged(url) or any(map(_SHORT_PLACE.fullmatch, pairs_of(url)))):
        return False
    return _rest(url) == _rest(page_url)


def _rest(url: str) -> tuple[str, set[str]]:
    listing = listing_of(url)
    pairs = {pair for pair in pairs_of(listing) if not _SHORT_PLACE.fullmatch(pair)}
    return address_of(listing).removesuffix(".html"), pairs


def moved_number(url: str, other: str) -> tuple[int, int] | None:
    """The number in each of two URLs, if they differ in nothing else. That holds however a pager is spelt."""
    ours, theirs = _NUMBER.split(url), _NUMBER.split(other)
    if ours[::2] != theirs[::2]:
        return None
    moves = [(int(a), int(b)) for a, b in zip(ours[1::2], theirs[1::2], strict=True) if a != b]
    return moves[0] if len(moves) == 1 else None
