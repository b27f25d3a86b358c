"""Reads how many products a listing says that it has."""

from __future__ import annotations

import re
from itertools import dropwhile, takewhile
from typing import TYPE_CHECKING

from beetools.parse.text import own_text, visible_text
from beetools.shop.shown.captions import says
from beetools.shop.shown.tiles import Tile

if TYPE_CHECKING:
    from lxml.etree import _Element

_NUMBER = r"(\d{1,3}(?:[., ]\d{3})+|\d+)"
_SPAN_OF_ALL = re.compile(
    rf"\D*{_NUMBER} ?(?:[-–]|[^\W\d]{{1,3}}) ?{_NUMBER} ?[^\d.,]{{1,12}}{_NUMBER}(?:\D+\d*\D*)?"
)
_ALL = re.compile(rf"\D{{0,12}}{_NUMBER} ?(\D{{2,20}})")
_FEWEST_TILES = 4  # on a page that is one of several
_LONGEST = 80
_MOST_PARTS = 6


def stated_total(root: _Element, tiles: list[Tile]) -> int | None:
    """Reads "1-24 of 480" where the page has 24 tiles, or "480 products" just above them."""
    if len(tiles) < _FEWEST_TILES:
        return None
    for text in filter(None, map(_short_text, root.iter("p", "div", "span"))):
        if found := _SPAN_OF_ALL.fullmatch(text):
            first, last, total = map(_whole, found.groups())
            if last - first + 1 == len(tiles) and total >= last:
                return total
    above = takewhile(lambda each: each is not tiles[0].box, root.iter())
    texts = map(_short_text, dropwhile(lambda each: each.tag != "h1", above))
    counts = (found for text in texts if (found := _ALL.fullmatch(text)))
    totals = {_whole(found[1]) for found in counts if says("count", found[2].lower())}
    return totals.pop() if len(totals) == 1 else None


def _short_text(element: _Element) -> str:
    """Its text if that is one short line, and not in a link or a label, as a filter's count is."""
    own = own_text(element) if len(element) <= _MOST_PARTS else ""
    if not own.strip() or len(own) > 10 * _LONGEST or any(len(child) for child in element):
        return ""
    is_control = (
        element.tag in ("a", "option", "label", "script")
        or next(element.iterancestors("a", "label"), None) is not None
    )
    text = "" if is_control else visible_text(element)
    return text if len(text) <= _LONGEST else ""


def _whole(digits: str) -> int:
    return int(re.sub(r"\D", "", digits))
