"""The page as a reader meets it: runs of text in order, and what each is a part of."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import chain, compress, count
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from beetools.shop.shown.captions import language_of
from beetools.shop.shown.roles import BRAND, FRAME, own_roles

if TYPE_CHECKING:
    from lxml.etree import _Element

# A menu of options is one line to a reader, however long it is.
_UNREAD = ("script", "style", "title", "noscript", "template", "option", "textarea")
_INDEXED = (
    *_UNREAD,
    "meta",
    "link",
    "h1",
    "h2",
    "form",
    "input",
    "button",
    "select",
    "label",
    "img",
    "tr",
    "dt",
    "nav",
    "footer",
)
_LONGEST_RUN = 100_000  # characters
_LARGEST_CARD = 160  # elements
_AROUND_BUTTON = 40  # runs
_NOT_A_PAGE = re.compile(r"(?i)^(?:#|javascript:|mailto:|tel:|$)|\.(?:jpe?g|png|webp|gif|avif|pdf)(?:$|\?)")
_DIGIT = re.compile("[0-9]")
_MONEY = re.compile(
    r"(?:[$£€¥￥₹₽₺₩₪₱฿]|Rp|Rs|kr|CHF|EUR|USD)\.?\s*\d|\d[.,]\d\d(?!\d)|\d[.,]-"
    r"|\d\s*(?:[€$₽₴₸₫円元원]|kr|zł|Kč|Ft|руб|грн|тг|lei|TL|EUR)"
)


class Run(NamedTuple):
    text: str  # with white space folded
    owner: _Element


_new_run: Callable[[tuple[str, _Element]], Run] = partial(tuple.__new__, Run)  # twice as fast as Run()


class Outline:
    """The runs of text of a page or of a tile in reading order, and the roles of the elements that hold them.

    Roles are worked out on demand, for the few elements that are asked about.
    """

    def __init__(self, root: _Element, url: str) -> None:
        self.root = root
        self.url = url
        self.language = language_of([root, *root.iterancestors()][-1])
        self._own_path, _, self._own_query = unquote(url).partition("#")[0].partition("?")
        self.elements = list(root.iter())
        self.position = dict(zip(self.elements, count()))
        self._by_tag: dict[object, list[_Element]] = {tag: [] for tag in _INDEXED}
        for element in root.iter(*_INDEXED):  # each search of the tree costs as much as this one
            self._by_tag[element.tag].append(element)
        found = sorted(self._texts())
        texts = [" ".join(entry[2][:_LONGEST_RUN].split()) for entry in found]
        self.runs = list(map(_new_run, zip(texts, map(itemgetter(3), found), strict=True)))
        self._run_positions = [entry[0] for entry in found]
        self._own: dict[_Element, int] = {}
        self._inherited: dict[_Element, int] = {}
        self._in_card: dict[_Element, bool] = {}
        self._roots = {root, *root.iterchildren("body")}  # their classes describe the whole page
        self._spine: set[_Element] = set()
        self.anchor = 0  # the index of the title's first run

    def _texts(self) -> Iterator[tuple[int, int, str, _Element]]:
        unread = {element for tag in _UNREAD for element in self._by_tag[tag]}
        first = -len(self.elements)
        for n, element in enumerate(self.elements):
            if (text := element.text) and element not in unread and not text.isspace():
                yield n, first, text, element
            if (
                (tail := element.tail)
                and not tail.isspace()
                and n
                and (parent := element.getparent()) is not None
            ):
                yield self.end(element) - 1, -n, tail, parent

    def tagged(self, *tags: str, runs: range | None = None) -> list[_Element]:
        """The elements of these indexed tags in order, or those of them that stand at these runs."""
        found: list[_Element] = []
        for tag in tags:
            elements = self._by_tag[tag]
            if runs is not None:
                start, stop = (
                    bisect_left(elements, end, key=self.run_index) for end in (runs.start, runs.stop)
                )
                elements = elements[start:stop]
            found += elements
        return sorted(found, key=self.position.__getitem__) if tags[1:] else found

    def centre_on(self, title: _Element) -> None:
        """What holds the title is the product's own, whatever its class says ("has-related")."""
        self._spine = {title, *title.iterancestors()}
        self._inherited = dict.fromkeys(self._spine, 0)
        self._in_card = dict.fromkeys(self._spine, False)
        self.anchor = self.run_index(title)

    def assign(self, elements: list[_Element], role: int) -> None:
        """Gives elements a role that their content shows, and their names do not."""
        for element in elements:
            self._own[element] = self.own_roles(element) | role
            for inner in element.iter():
                self._inherited.pop(inner, None)

    def holds_title(self, element: _Element) -> bool:
        return element in self._spine

    def end(self, element: _Element) -> int:
        """The position after the element's last descendant."""
        node: _Element | None = element
        while node is not None:
            if (following := node.getnext()) is not None:
                return self.position.get(following, len(self.elements))
            node = node.getparent()
        return len(self.elements)

    def size(self, element: _Element) -> int:
        return self.end(element) - self.position[element]

    def shared_ancestor(self, one: _Element, other: _Element) -> _Element:
        first, last = sorted((self.position[one], self.position[other]))
        node = self.elements[last]
        while self.position[node] > first and (parent := node.getparent()) is not None:
            node = parent
        return node

    def run_index(self, element: _Element) -> int:
        """The index of the first run in or after the element."""
        return bisect_left(self._run_positions, self.position[element])

    def runs_in(self, element: _Element) -> list[Run]:
        runs = self.runs[self.run_index(element) : bisect_left(self._run_positions, self.end(element))]
        while runs and self.position[runs[-1].owner] < self.position[element]:
            runs.pop()  # the element's tail
        return runs

    def text(self, element: _Element) -> str:
        return " ".join(run.text for run in self.runs_in(element))

    def has_money(self, runs: Iterable[Run]) -> bool:
        text = " ".join([run[0][:70] for run in runs])
        return bool(_DIGIT.search(text) and _MONEY.search(text))

    def has_money_after(self, element: _Element) -> bool:
        start = self.run_index(element)
        return self.has_money(self.runs[start : start + 20])

    def around_title(self, before: int, after: int) -> Iterator[tuple[int, Run]]:
        start = max(0, self.anchor - before)
        return enumerate(self.runs[start : self.anchor + after], start)

    def outside_menus(self, start: int, stop: int) -> Iterator[tuple[int, Run]]:
        """These runs but for those in a <nav> or in the page's <footer>, which are often most of them."""
        start = max(0, start)
        return compress(enumerate(self.runs[start:stop], start), self._is_outside_menus[start:stop])

    @cached_property
    def _is_outside_menus(self) -> bytearray:
        flags = bytearray([1]) * len(self.runs)
        for menu in self.tagged("nav", "footer"):
            if not self.holds_title(menu) and self.own_roles(menu) & FRAME:
                start, size = self.run_index(menu), len(self.runs_in(menu))
                flags[start : start + size] = bytes(size)
        return flags

    def around_offer(self, before: int, after: int, button: int | None) -> Iterator[tuple[int, Run]]:
        """The runs around the title, and those around the buy button if that is further down."""
        runs = self.outside_menus(self.anchor - before, self.anchor + after)
        if button is None:
            return runs
        start = max(self.anchor + after, button - _AROUND_BUTTON)
        return chain(runs, self.outside_menus(start, max(0, button + _AROUND_BUTTON)))

    def own_roles(self, element: _Element) -> int:
        if (roles := self._own.get(element)) is None:
            roles = self._own[element] = own_roles(element)
        return roles

    def roles(self, element: _Element) -> int:
        """The roles of the element and of all that hold it."""
        if (known := self._inherited.get(element)) is not None:
            return known
        unknown = []
        node: _Element | None = element
        while node is not None and node not in self._inherited:
            unknown.append(node)
            node = None if node is self.root else node.getparent()
        roles = 0 if node is None else self._inherited[node]
        for node in reversed(unknown):
            if node not in self._roots:
                roles |= self.own_roles(node)
            self._inherited[node] = roles
        return roles

    def near_roles(self, element: _Element, levels: int = 3) -> int:
        """The roles of the element and of its nearest small ancestors."""
        roles = self.own_roles(element)
        for _, node in zip(range(levels - 1), element.iterancestors(), strict=False):
            if node in self._spine or node not in self.position or self.size(node) > 30:
                break
            roles |= self.own_roles(node)
        return roles

    def in_card(self, element: _Element) -> bool:
        """Whether the element lies in the summary of another product, as lists and carousels show them."""
        unknown = []
        node: _Element | None = element
        while node is not None and node not in self._in_card and self.size(node) <= _LARGEST_CARD:
            unknown.append(node)
            node = node.getparent()
        verdict = node is not None and self._in_card.get(node, False)
        for node in reversed(unknown):
            verdict = self._in_card[node] = verdict or self._is_card(node)
        return verdict

    def _is_card(self, element: _Element) -> bool:
        links = list(self.links_away(element))
        if not links:
            return False
        if any(
            self._is_twin(links[0], element, other) for other in (element.getnext(), element.getprevious())
        ):
            return True
        if element.tag in ("li", "article") and any(
            next(a.iterancestors("h2", "h3", "h4"), None) is not None for a in links
        ):
            return True
        pictured = {link.get("href") for link in links if next(link.iter("img"), None) is not None}
        is_named = any(link.get("href") in pictured and len(self.text(link)) > 3 for link in links)
        is_named = is_named or (links[0].get("href") in pictured and self._is_captioned(links[0]))
        return is_named and self.size(element) <= 45 and len({link.get("href") for link in links}) <= 3

    def _is_captioned(self, link: _Element) -> bool:
        """Whether a heading follows the linked picture, and then a price."""
        start = self.run_index(link)
        runs = self.runs[start : start + 3]
        is_headed = (
            bool(runs)
            and runs[0].owner.tag in ("h2", "h3", "h4", "h5")
            and not self.holds_title(runs[0].owner)
        )
        return (
            is_headed
            and not self.has_money(runs[:1])
            and self.has_money(runs)
            and not self.near_roles(link) & BRAND
        )

    def _is_twin(self, link: _Element, element: _Element, other: _Element | None) -> bool:
        if (
            other is None
            or other.tag != element.tag
            or other in self._spine
            or self.size(other) > _LARGEST_CARD
        ):
            return False
        is_alike = 0.4 < self.size(other) / self.size(element) < 2.5
        if element.tag not in ("li", "article") and not is_alike:
            return False
        other_link = next(self.links_away(other), None)
        if other_link is None or other_link.get("href") == link.get("href"):
            return False
        return _look(other_link) == _look(link) and all(_MONEY.search(self.text(e)) for e in (element, other))

    def links_away(self, element: _Element) -> Iterator[_Element]:
        return (link for link in element.iter("a") if self.leads_away(link.get("href") or ""))

    def leads_away(self, href: str) -> bool:
        if _NOT_A_PAGE.search(href) or "add-to-cart=" in href:
            return False
        path, _, query = unquote(href).partition("#")[0].partition("?")
        own_path, own_query = self._own_path, self._own_query
        if not own_path.rstrip("/").endswith(path.rstrip("/")) or (path == "/" and own_path.count("/") > 3):
            return True
        return bool(query and own_query and query != own_query and "variant" not in query)


def _look(link: _Element) -> tuple[object, ...]:
    parent = link.getparent()
    nodes = [link] if parent is None else [link, parent]
    return tuple((node.tag, re.sub(r"\d+|\s.*", "", node.get("class") or "")) for node in nodes)
