"""How a link's URL relates to its page's: grown from it, below it, or a turn of its pager."""

import functools
import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from beetools.core.records import Record
from beetools.core.urls import address_of
from beetools.shop.urls.pagers import moved_number
from beetools.shop.urls.sessions import is_token

MOST_REPEATS = 3
MOST_SEGMENTS = 20
MOST_PARAMETERS = 30
MOST_VALUES = 10
MOST_ADDITIONS = 12

_OF_A_PATH = ("a path that repeats itself", f"over {MOST_SEGMENTS} folders")
_NEARBY = 10
_LARGEST_STEP = 1000
_MOST_FRESH_TOKENS = 3
_NUMBER = re.compile(r"([0-9]{1,18})")


class Growth(NamedTuple):
    """What a link has too much of."""

    reason: str
    may_be_real: bool = False  # it names a folder that its page's URL lacks, as a deeper category would
    is_extreme: bool = False  # it has twice the limit


def growth(page_url: str, url: str) -> Growth | None:
    """How a link outgrows its page's URL. One that is merely long, from a page that is not, has not grown."""
    if len(url) <= len(page_url):
        return None
    if _adds_once_more(page_url, url):
        return Growth("the same text added again and again")
    crowded = _crowded(page_url)
    measures = _measures(url) if crowded else []
    excess = [
        (size, most, reason) for size, most, reason in measures if size > max(most, crowded.get(reason, size))
    ]
    if not excess:
        return None
    has_new_name = not set(address_of(url).split("/")[3:]) <= {"", *address_of(page_url).split("/")}
    may_be_real = has_new_name and all(reason in _OF_A_PATH for *_, reason in excess)
    return Growth(excess[0][2], may_be_real, any(size > 2 * most for size, most, _ in excess))


@functools.lru_cache(maxsize=1)
def _crowded(page_url: str) -> dict[str, int]:
    """The measures in which the page's own URL is near the limit."""
    return {reason: size for size, most, reason in _measures(page_url) if size >= most * 2 // 3}


def _adds_once_more(page_url: str, url: str) -> bool:
    size = len(url) - len(page_url)
    if size * MOST_ADDITIONS > len(page_url):
        return False
    end = _shared_start(page_url, url) + size
    return url[end:] == page_url[end - size :] and url.endswith(
        url[end - size : end] * (MOST_ADDITIONS + 1), 0, end
    )


def _shared_start(ours: Sequence[str], theirs: Sequence[str]) -> int:
    differences = (at for at, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b)
    return next(differences, min(len(ours), len(theirs)))


def descent(page_url: str, url: str) -> str:
    """The path from the page's folder down to the link, if that is in a folder below it."""
    folder = page_url.partition("?")[0].rpartition("/")[0] + "/"
    rest = url[len(folder) :].partition("?")[0] if url.startswith(folder) else ""
    return rest if "/" in rest else ""


def _measures(url: str) -> list[tuple[int, int, str]]:
    address, _, query = url.partition("?")
    host, *segments = address.split("/")[2:] or [""]
    # Ids are often spread over folders, as in /0/0/0/0/17.html.
    names = [name for name in [*host.split("."), *segments] if name and not name.isdigit()]
    pairs = [pair for pair in query.split("&") if pair]
    values = [
        f"{name}={item}"
        for name, value in map(_split, pairs)
        for item in value.split(",")
        if not item.isdigit()
    ]
    return [
        (_commonest(names), MOST_REPEATS, _OF_A_PATH[0]),
        (len(segments), MOST_SEGMENTS, _OF_A_PATH[1]),
        (max(_commonest(pairs), _commonest(values)), MOST_REPEATS, "a query that repeats itself"),
        (
            _commonest([_split(pair)[0] for pair in pairs]),
            MOST_VALUES,
            f"over {MOST_VALUES} values of a parameter",
        ),
        (len(pairs), MOST_PARAMETERS, f"over {MOST_PARAMETERS} parameters"),
        (len(re.findall(r"\?|%(?:25)*3[Ff]", query)), MOST_REPEATS, "URLs nested in their query"),
    ]


def _commonest(items: list[str]) -> int:
    return 1 if len(set(items)) == len(items) else max(Counter(items).values())


def _split(pair: str) -> tuple[str, str]:
    name, _, value = pair.partition("=")
    return name, value


def _is_nearby(ours: str, theirs: str) -> bool:
    """Do the texts differ in one number only, and by a few pages? An offset moves in steps: 48, 72, 96."""
    if not (moved := moved_number(ours, theirs)):
        return False
    a, b = moved
    step = max(math.gcd(a, b), math.gcd(a - 1, b - 1))
    return abs(a - b) <= min(_LARGEST_STEP, _NEARBY * (step if step >= 4 else 1))


class PagerLinks:
    """The links that lead to the page's own URL with a nearby number, a fresh token or other parameters."""

    def __init__(self, page_url: str, links: list[Record]) -> None:
        self._address, _, query = page_url.partition("?")
        self._pairs = {_split(pair) for pair in query.split("&") if pair}
        self._stem = _NUMBER.split(self._address[8:].partition("/")[2], maxsplit=1)[0].rpartition("/")[0]
        self._links = [link for link in links if self._is_sibling(link["url"].partition("?")[0])]
        self.urls = {link["url"] for link in self._links}
        self._has_moved = any(address_of(url) != self._address for url in self.urls)

    def _is_sibling(self, address: str) -> bool:
        if address == self._address:
            return True
        return (
            abs(len(address) - len(self._address)) <= 2
            and self._stem in address
            and _is_nearby(self._address, address)
        )

    def traits(self) -> list[str]:
        """What the whole family shares: all the parameters on offer, but for the page's place among them.

        So a link that adds ?product=812 sets its page apart, and one more mix of the same filters does not.
        """
        own = dict(self._pairs)
        moving: set[str] = set()
        fresh: set[tuple[str, str]] = set()
        offered: set[tuple[str, str]] = set()
        for pair, is_cursor in self._linked_pairs():
            name, value = _split(pair)
            if (name, value) in self._pairs:
                continue
            if is_cursor or _is_nearby(own.get(name, ""), value):
                moving.add(name)
            else:
                (fresh if is_token(own.get(name, "")) and is_token(value) else offered).add((name, value))
        if len(fresh) <= _MOST_FRESH_TOKENS:
            moving |= {name for name, _ in fresh}
        else:
            offered |= fresh
        offered |= {(name, value) for name, value in self._pairs if name not in moving}
        address = _NUMBER.sub("#", self._address) if self._has_moved else self._address
        return [address, *sorted(f"{name}={value}" for name, value in offered)]

    def _linked_pairs(self) -> set[tuple[str, bool]]:
        queries = ((link["url"].partition("?")[2], bool(link.get("once"))) for link in self._links)
        return {(pair, is_cursor) for query, is_cursor in queries for pair in query.split("&") if pair}


def relative_form(page_url: str, url: str) -> str:
    """A link, in a form that stays the same when the page and all near it move to another folder."""
    ours, theirs = page_url.partition("?")[0].split("/"), url.split("/")
    shared = _shared_start(ours[:-1], theirs[:-1])
    rest = theirs[shared:]
    if _is_nearby(ours[shared], rest[0]):
        rest[0] = "±"
    return f"{'.' if shared == len(ours) - 1 else shared}/{'/'.join(rest)}"
