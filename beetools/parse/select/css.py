"""CSS selectors, with the meaning that they have in a browser's `querySelectorAll`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from cssselect import SelectorError, parse
from cssselect.parser import (
    Attrib,
    Class,
    CombinedSelector,
    Element,
    FunctionalPseudoElement,
    Hash,
    Selector,
)
from lxml.etree import _Element

from beetools.parse.select.css_to_xpath import PathWriter
from beetools.parse.select.walk import Walk
from beetools.parse.select.xpath import XPath
from beetools.parse.text import is_in_template

_PIECE = re.compile(r"""(?si)\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|:not\(|\s*::text\b|.""")
_COMMON_TAGS = ("div", "span", "a", "li", "p", "td", "i")

Clue = tuple[str | None, str]  # an attribute and a part of its value, or None and a tag


class Css:
    """A compiled selector. Raises ValueError. `in_row` leaves out the context, unless `:scope` names it."""

    def __init__(self, selector: str, *, is_xml: bool = False, in_row: bool = False) -> None:
        writer = PathWriter(is_xml=is_xml, in_row=in_row)
        try:
            parsed = parse(_in_cssselect_terms(selector))
            attrs = [_attr_of(one) for one in parsed]
            self.trees = [one.parsed_tree for one in parsed]
            paths = writer.paths(self.trees, attrs)
        except SelectorError as error:
            raise ValueError(str(error)) from None
        self.attr = attrs[0] if len(set(attrs)) == 1 else None  # of a ::attr(), left to the caller to read
        self.enters_templates = is_xml or bool(re.search(r"(?i)(?<![\w.#=\"'-])template(?![\w-])", selector))
        self._xpath = writer.memo.compiled(" | ".join(paths))
        is_walkable = len(parsed) == 1 and not (is_xml or in_row or paths[0].startswith("self::"))
        # The memo lasts for one evaluation, so it would be worked out anew for each element of a walk.
        self.clue = _clue(self.trees[0]) if is_walkable and not writer.memo.is_used else None
        self._test = XPath("self" + paths[0].removeprefix("descendant-or-self")) if self.clue else self._xpath
        outer = _outermost(self.trees[0]) if is_walkable and not self.enters_templates else None
        # Every match is, or lies inside, an element with this clue, whose start tag alone makes it one.
        self.outer_clue = _plain(_clue(outer)) if outer else None
        if outer and self.outer_clue:
            self._outer = XPath(writer.paths([outer], [None])[0])

    def may_start_at(self, root: _Element) -> bool:
        """Whether an element of this tree fits the selector's first part. It needs an `outer_clue`."""
        return bool(self._outer(root))

    def __call__(self, context: _Element) -> list[Any]:
        found = self._xpath(context)
        if self.enters_templates or found in ([], [context]) or is_in_template(context):
            return found
        return [match for match in found if isinstance(match, str) or not is_in_template(match)]

    def along(self, walk: Walk) -> Iterator[Any]:
        """What calling it with the root gives, but lazily, testing only the elements that look likely."""
        if self.clue is None:
            yield from self(walk.root)
            return
        attribute, part = self.clue
        for element in walk.with_attribute(attribute, part) if attribute else walk.root.iter(part):
            if self._test(element) and (self.enters_templates or not is_in_template(element)):
                yield element


def _outermost(tree: Any) -> Any:
    """The selector's first part, unless it has a pseudo-class or the second part is its sibling."""
    combinator = " "
    while isinstance(tree, CombinedSelector):
        tree, combinator = tree.selector, tree.combinator
    part = tree
    while isinstance(part, Class | Hash | Attrib):
        part = part.selector
    return tree if isinstance(part, Element) and combinator in " >" else None


def _plain(clue: Clue | None) -> Clue | None:
    return clue if clue and re.fullmatch(r"[\w:./+-]+", clue[1], re.ASCII) else None


def _clue(tree: Any) -> Clue | None:
    """What every match has."""
    tree, clue = tree.subselector if isinstance(tree, CombinedSelector) else tree, None
    while not isinstance(tree, Element):
        if isinstance(tree, Class):
            clue = "class", tree.class_name
        elif isinstance(tree, Hash):
            clue = "id", tree.id
        elif isinstance(tree, Attrib) and tree.operator != "!=" and not (tree.namespace or clue):
            is_plain = re.fullmatch("[a-z][a-z0-9-]*", tree.attrib) and not getattr(tree, "flag", None)
            clue = (
                (tree.attrib, str(tree.value.value)) if is_plain and tree.value and tree.value.value else None
            )
        tree = tree.selector
    tag = (tree.element or "").lower()
    is_plain_tag = not tree.namespace and re.fullmatch("[a-z][a-z0-9-]*", tag)
    return clue if clue and tag in ("", *_COMMON_TAGS) else (None, tag) if is_plain_tag else clue


def _in_cssselect_terms(selector: str) -> str:
    """`:not(a, b)` as `:not(a):not(b)`, `> a` as `:scope > a`, and no `::text`: text is read anyway."""
    pieces: list[str] = []
    open_brackets: list[str] = []
    is_at_start = True
    for piece in _PIECE.findall(selector.strip()):
        is_text = piece.lstrip().lower() == "::text"
        if is_at_start and (is_text or piece in (">", "+", "~")):
            pieces.append(":scope")
        if piece in ("(", "[") or piece.lower() == ":not(":
            open_brackets.append(piece.lower())
        elif piece in (")", "]"):
            del open_brackets[-1:]
        is_at_start = (piece == "," and not open_brackets) or (is_at_start and piece.isspace())
        if not is_text:
            pieces.append("):not(" if piece == "," and open_brackets[-1:] == [":not("] else piece)
    return re.sub(r"^(?=::attr\()", ":scope", "".join(pieces))


def _attr_of(selector: Selector) -> str | None:
    pseudo = selector.pseudo_element
    if pseudo is None:
        return None
    if isinstance(pseudo, FunctionalPseudoElement) and pseudo.name == "attr" and len(pseudo.arguments) == 1:
        return str(pseudo.arguments[0].value)
    raise SelectorError("the only pseudo-elements are ::text and ::attr(name)")
