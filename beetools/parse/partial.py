"""Finding a selector's first matches in a page's source, and parsing only those elements.

A miner's few fields then cost a fraction of the whole tree. Wherever the result could differ from the
tree's, the search gives up.
"""

from __future__ import annotations

import functools
import re
from bisect import bisect_right, insort
from collections.abc import Generator, Iterator
from html.entities import html5
from typing import TYPE_CHECKING

from beetools.parse.html.repair import VOID
from beetools.parse.html.tags import (
    RAW_TEXT,
    TAG,
    attributes_of,
    in_any_case,
    skipping_pattern,
    token_pattern,
)
from beetools.parse.html.tree import TAG_OF_THE_PAGE, parse_element, parse_html

if TYPE_CHECKING:
    from lxml.etree import _Element

    from beetools.parse.select.css import Clue, Css

_LONGEST_ELEMENT = 20_000  # bytes
_MOST_ELEMENTS = 50  # for one selector; beyond that the whole tree is cheaper
_HIDING = ("template", "plaintext")
# The tree makes up, merges or moves these, so their tags in the source do not tell where they are.
_REARRANGED = frozenset(("html", "head", "body", "frameset", "tbody", "tr", "form", "br", *VOID))
_EMPTY = frozenset(("area", "base", "col", "hr", "img", "input", "link", "meta", "param"))


class _NeedsTree(Exception):
    """Only the whole tree can tell the selector's further matches."""


class SourceSearch:
    """The search through one page's UTF-8 source. Its selectors share what is known of the tokens."""

    def __init__(self, content: bytes) -> None:
        self._content = content.replace(b"\0", b"")
        self._boundaries = [0]  # places between two tokens, outside all templates

    def matches(self, css: Css) -> Generator[_Element, None, int | None]:
        """The matches in the order of the page. If it gives up, it returns how many it gave."""
        given = 0
        try:
            for match in self._matches(css):
                yield match
                given += 1
        except _NeedsTree:
            return given
        return None

    def _matches(self, css: Css) -> Iterator[_Element]:
        clue = css.outer_clue
        if clue is None or (clue[0] is None and clue[1] in (*_REARRANGED, *_HIDING)):
            raise _NeedsTree
        if clue[0] and self._body and _has_clue(self._body, clue[0], clue[1].encode(), b"&"):
            raise _NeedsTree  # the body comes first, however late its tag does
        at = 0
        for _ in range(_MOST_ELEMENTS):
            if not (tag := self._next_tag(clue, at)):
                return
            if parsed := self._element(tag):
                element, at = parsed
                yield from css(element)
            elif css.may_start_at(_alone(tag)):
                break
            else:
                at = tag.end()
        raise _NeedsTree

    @functools.cached_property
    def _body(self) -> re.Match[bytes] | None:
        return self._next_tag((None, "body"), 0)

    def _next_tag(self, clue: Clue, at: int) -> re.Match[bytes] | None:
        """The next start tag that has the clue."""
        content, (attribute, text) = self._content, clue
        part, start = text.encode(), at
        while (hit := content.find(part, at) if attribute else _next_start_tag(text, content, at)) >= 0:
            tag, at = self._tag_around(hit)
            if tag and not tag["slash"] and _has_clue(tag, attribute, part):
                break
        end = len(content) if hit < 0 else hit
        start = content.find(b"&", start, end) if attribute else -1
        if start >= 0 and _references_to(text).search(content, start, end):
            raise _NeedsTree
        return tag if hit >= 0 else None

    def _tag_around(self, place: int) -> tuple[re.Match[bytes] | None, int]:
        """The tag that holds the place, if one does, and where to look on."""
        content = self._content
        at = self._boundaries[bisect_right(self._boundaries, place) - 1]
        while at <= place:
            at = skipping_pattern(_HIDING).match(content, at, place).end()  # type: ignore[union-attr]
            insort(self._boundaries, at)
            if content[at] != ord("<"):
                break
            if not (token := token_pattern().match(content, at)):
                raise _NeedsTree
            tag = TAG.match(content, at)
            if tag and not tag["slash"] and _name_of(tag) in _HIDING:
                parsed = self._element(tag)
                if not parsed or tag.end() > place or b"shadowrootmode" in content[at : parsed[1]].lower():
                    raise _NeedsTree
                at = parsed[1]
            elif (at := token.end()) > place:
                return tag if tag and tag.end() > place else None, at
        return None, max(at, place + 1)

    def _element(self, tag: re.Match[bytes]) -> tuple[_Element, int] | None:
        """The element that the tag starts and where it ends, if it can be parsed by itself."""
        if _name_of(tag) in _REARRANGED or not tag["name"].isascii() or not (end := self._end_of(tag)):
            return None
        element = parse_element(self._content[tag.start() : end])
        return None if element is None else (element, end)

    def _end_of(self, tag: re.Match[bytes]) -> int | None:
        """Where the end tag of the same name and depth ends. The parser has the last word on that."""
        name, content = _name_of(tag), self._content
        if name in _EMPTY:
            return tag.end()
        limit = len(content) if name in RAW_TEXT else tag.start() + _LONGEST_ELEMENT
        depth = 0
        for found in _tags_like(name).finditer(content, tag.start(), limit):
            depth += -1 if found[1] else 1
            if not depth:
                return found.end()
        return None


def _name_of(tag: re.Match[bytes]) -> str:
    return tag["name"].lower().decode(errors="replace")


def _has_clue(tag: re.Match[bytes], attribute: str | None, *parts: bytes) -> bool:
    if attribute is None:
        return tag["name"].lower() in parts
    return any(map(attributes_of(tag).get(attribute.encode(), b"").__contains__, parts))


def _alone(tag: re.Match[bytes]) -> _Element:
    """The root of a page that has only this tag."""
    if TAG_OF_THE_PAGE.match(tag[0]):
        raise _NeedsTree
    return parse_html(tag[0])[0]


def _next_start_tag(name: str, content: bytes, at: int) -> int:
    found = _tags_like(name).search(content, at)
    return found.start() if found else -1


@functools.lru_cache(256)
def _tags_like(name: str) -> re.Pattern[bytes]:
    """Matches the start of a start tag, or a plain end tag, wherever it stands."""
    spelt = in_any_case(name).encode()
    return re.compile(rb"<(?:(/%b\s*+>)|%b(?=[\s/>]))" % (spelt, spelt))


@functools.lru_cache(256)
def _references_to(text: str) -> re.Pattern[bytes]:
    """Matches a character reference by which the source could spell a part of the text."""
    numbers = sorted(map(ord, set(text)))
    names = [name for name, meaning in html5.items() if meaning.isascii() and set(meaning) & set(text)]
    decimal, hexadecimal = "|".join(map(str, numbers)), "|".join(f"{number:x}" for number in numbers)
    spellings = (rf"#0*(?:{decimal})(?!\d)", rf"#(?i:x0*(?:{hexadecimal})(?![0-9a-f]))", *names)
    return re.compile(f"&(?:{'|'.join(spellings)})".encode())
