"""Finds the tiles of a listing: the boxes that each show one product, with a link and a price."""

from __future__ import annotations

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from beetools.core import json_text
from beetools.parse.text import own_text, visible_text
from beetools.parse.values.currencies import has_amount, has_sign
from beetools.shop.anchors import Anchors

if TYPE_CHECKING:
    from lxml.etree import _Element

    from beetools.parse.page import Page

_MOST_LEVELS = 10  # from a link or a price up to its tile
_MOST_LINKS = 12  # different ones, in a tile
_LONGEST_TILE = 2000  # characters
_LONGEST_PRICE, _LONGEST_SIGN = 60, 10
_ITEMS = ("li", "article", "a")
_ASIDES = ("aside", "nav", "header", "footer")
_ASIDE_NAME = re.compile(
    r"(?i)(?<!with-)(?<!has-)(?<!no-)side-?(?:bar|box)|col(?:umn)?[-_]?(?:left|right)|(?:left|right)[-_]?col|nav-?column"
    r"|related|recent|viewed|up-?sell|cross-?sell|best-?sell|popular|mini-?cart"
)
_NONZERO = re.compile(r"\d*[1-9]\d*")
_OG_TYPES = ("product", "og:product", "product.item")
_PRODUCT_TYPE = re.compile(rb'"@type"\s*:\s*"Product(?:Group)?"')
_STOCK_CLASS = re.compile(r"(?i)(?<![\w-])[\w-]*(?:stock|sold|avail|disabled)[\w-]*")


class Tile(NamedTuple):
    url: str
    box: _Element
    links: list[_Element]  # those that lead to the product


class Tiles:
    """The tiles among the `anchors` of one page."""

    def __init__(self, root: _Element, anchors: Anchors) -> None:
        self._root, self._anchors = root, anchors
        self._links: defaultdict[_Element, list[_Element]] = defaultdict(list)
        for anchor in anchors:
            for node in (anchor, *islice(anchor.iterancestors(), _MOST_LEVELS)):
                self._links[node].append(anchor)
        self._prices: defaultdict[_Element, list[str]] = defaultdict(list)
        self._priced: set[_Element] = set()  # the boxes around prices
        self._text_of = functools.cache(visible_text)

    @functools.cached_property
    def lists(self) -> list[list[Tile]]:
        """The tiles that look alike and stand alike, in the order of the page."""
        groups: defaultdict[object, dict[_Element, None]] = defaultdict(dict)
        prices = list(self._shown_prices())
        self._priced = {node for price, _ in prices for node in islice(price.iterancestors(), _MOST_LEVELS)}
        for price, text in prices:
            if (box := self._tile_around(price)) is not None:
                self._prices[box].append(text)
                around = [*box.iterancestors()]
                groups[box.tag, *map(_look, around[:1]), *(node.tag for node in around)][box] = None
        return [[*map(self._tile, self._with_unpriced(group))] for group in groups.values()]

    def _tile(self, box: _Element) -> Tile:
        url = self._main_link(box)
        return Tile(url, box, [link for link in self._links[box] if self._anchors[link] == url])

    def pictured(self) -> set[str]:
        """The main links of the boxes with a picture, for a shop that shows no prices."""
        boxes = map(self._tile_around, self._root.iter("img"))
        return {self._main_link(box) for box in boxes if box is not None}

    @functools.cached_property
    def main_list(self) -> list[Tile]:
        """The tiles that the page is about. Boxes at the side often show random products."""
        lists = self.lists
        lists = [tiles for tiles in lists if not lists[1:] or not self._is_aside(tiles[0].box)] or lists
        lists = [tiles for tiles in lists if any(map(_has_picture, (tile.box for tile in tiles)))] or lists
        heading = next(self._root.iter("h1"), None)
        if lists[1:] and heading is not None:
            order = {
                node: at for at, node in enumerate(self._root.iter("h1", *{t[0].box.tag for t in lists}))
            }
            lists = [tiles for tiles in lists if order[tiles[0].box] > order[heading]] or lists
        longest = max(map(len, lists), default=0)
        return next((tiles for tiles in lists if 2 * len(tiles) >= longest), [])

    def _is_aside(self, box: _Element) -> bool:
        """Does it lie in a sidebar, a menu or a box of suggestions?

        What holds the heading is none of these.
        """
        return any(
            (each.tag in _ASIDES or _ASIDE_NAME.search(f"{each.get('class')} {each.get('id')}"))
            and each.tag not in ("body", "html")
            and each.find(".//h1") is None
            for each in box.iterancestors()
        )

    def entries(self) -> dict[str, str]:
        """A digest of all that the main list shows of each product, in whatever words."""
        shown = defaultdict(list)
        for tile in self.main_list:
            shown[tile.url].append(self._content(tile.box))
        return {url: json_text.digest(sorted(contents)) for url, contents in shown.items()}

    def _shown_prices(self) -> Iterator[tuple[_Element, str]]:
        """The smallest elements that hold an amount. Only the surroundings of links are searched."""
        inside: set[_Element] = set()
        for top in self._small_boxes():
            for node in top.iter("*"):
                is_named = "price" in node.get("class", "").lower()
                if node in inside or not (is_named or self._has_a_sign(node)):
                    continue
                for holder in (node, *islice(node.iterancestors(), 0 if is_named else 2)):
                    if _NONZERO.search(text := visible_text(holder)):
                        if is_named or has_amount(text):
                            inside.update(holder.iter("*"))
                            yield holder, text
                        break

    def _has_a_sign(self, node: _Element) -> bool:
        """In its own text: alone, or beside a number. "Gifts under £20" is a link's label."""
        own = own_text(node).strip()
        if not own or len(own) > _LONGEST_PRICE or (len(own) > _LONGEST_SIGN and not _NONZERO.search(own)):
            return False
        is_a_label = node in self._anchors and len(node) == 0 and len(own.split()) > 2
        return node.tag not in ("script", "style", "option") and not is_a_label and has_sign(own)

    def _small_boxes(self) -> list[_Element]:
        small = {node for node in self._links if self._is_small(node)}
        return [node for node in self._links if node in small and node.getparent() not in small]

    def _is_small(self, node: _Element) -> bool:
        links = self._links.get(node, ())
        return len(links) <= _MOST_LINKS or (
            len(links) <= 4 * _MOST_LINKS and len({self._anchors[link] for link in links}) <= _MOST_LINKS
        )

    def _tile_around(self, inner: _Element) -> _Element | None:
        """The largest small box around an element that holds no second box of its like."""
        box = None
        for node in (inner, *islice(inner.iterancestors(), _MOST_LEVELS)):
            if node.tag in ("body", "html") or not self._is_small(node) or node.find(".//h1") is not None:
                break
            if node in self._links:
                box = node
                if self._has_rival(node):
                    break
        return box if box is not None and len(self._text_of(box)) <= _LONGEST_TILE else None

    def _has_rival(self, box: _Element) -> bool:
        near = (*islice(box.itersiblings(), 4), *islice(box.itersiblings(preceding=True), 4))
        return any(
            other in self._links
            and other.tag == box.tag
            and (other in self._priced or box.tag in _ITEMS or _is_alike(other, box))
            and self._main_link(other) != self._main_link(box)
            for other in near
        )

    def _main_link(self, box: _Element) -> str:
        """The commonest, else the one on a picture or a heading, else the first."""
        links = self._links[box]
        counts = Counter(self._anchors[link] for link in links)

        def weight(link: _Element) -> tuple[int, bool]:
            is_title = next(link.iter("img", "h2", "h3", "h4"), None) is not None
            return counts[self._anchors[link]], is_title or any(
                True for _ in link.iterancestors("h2", "h3", "h4")
            )

        return self._anchors[max(links, key=weight)]

    def _with_unpriced(self, boxes: dict[_Element, None]) -> list[_Element]:
        """A product that is sold out may show no price."""
        first = next(iter(boxes))
        parents = dict.fromkeys(parent for box in boxes if (parent := box.getparent()) is not None)
        return [
            box
            for parent in parents
            for box in parent.iterchildren("*")
            if box in boxes
            or (
                box in self._links
                and box not in self._priced
                and _is_alike(box, first)
                and self._is_small(box)
            )
        ]

    def _content(self, box: _Element) -> list[str]:
        """Numbers count only in prices and links, as counters and countdowns move by themselves."""
        marks = {word for node in box.iter("*") for word in _STOCK_CLASS.findall(node.get("class", ""))}
        if box.find(".//*[@disabled]") is not None:
            marks.add("disabled")
        names = [visible_text(link) for link in self._links[box] if len(link) == 0]
        return [_NONZERO.sub("#", self._text_of(box)), *self._prices.get(box, ()), *names, *sorted(marks)]


def _look(box: _Element) -> tuple[object, str]:
    """Its tag, and its first class without what tells rows apart."""
    return box.tag, re.sub(r"(?is)odd|even|[\s\d].*", "", box.get("class", "").strip())


def _is_alike(box: _Element, other: _Element) -> bool:
    return _look(box) == _look(other) and _has_picture(box) == _has_picture(other)


def _has_picture(box: _Element) -> bool:
    return next(box.iter("img"), None) is not None


def declares_a_product(page: Page) -> bool:
    """Does the markup say that the page is one product's? Its tiles are then a sidebar's."""
    for meta in page.quick_doc.iter("meta"):
        name = meta.get("property") or meta.get("name") or ""
        if name.endswith(":price:amount") or (
            name == "og:type" and meta.get("content", "").lower() in _OG_TYPES
        ):
            return True
    content = page.utf8
    # Categories have such markup too, for stars in search results.
    if b"AggregateOffer" in content or b"offers" not in content:
        return False
    if declared := len(_PRODUCT_TYPE.findall(content)):
        return declared == 1 or b'"hasVariant"' in content
    return content.count(b'schema.org/Product"') == 1
