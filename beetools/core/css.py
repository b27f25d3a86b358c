"""CSS selectors, with the meaning that they have in a browser's `querySelectorAll`.

cssselect's own XPath goes from left to right, and libxml2 merges each step's results in quadratic time.
So a selector becomes one test of each element here, which looks up and back from it as a browser does.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from cssselect import HTMLTranslator, SelectorError, parse
from cssselect.parser import (
    Attrib,
    Class,
    CombinedSelector,
    Element,
    FunctionalPseudoElement,
    Hash,
    Pseudo,
    Selector,
    Tree,
)
from cssselect.xpath import XPathExpr
from lxml.etree import _Element

from beetools.core.text import is_in_template
from beetools.core.walk import Walk
from beetools.core.xpath import XPath

_PIECE = re.compile(r"""(?si)\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|:not\(|\s*::text\b|.""")
_MAY_LOOK_AHEAD = re.compile(
    r"(?i)(?<![:\\]):(?!:|(?:not|is|where|root|(?:first|nth)-(?:child|of-type))(?![\w-]))|\\\\"
)
_COMMON_TAGS = ("div", "span", "a", "li", "p", "td", "i")
_BACKWARDS = {" ": "ancestor", ">": "parent", "+": "preceding-sibling", "~": "preceding-sibling"}
_LITERAL_OR_SIBLING_COUNT = re.compile(
    r"""'[^']*'|"[^"]*"|count\(((?:preceding|following)-sibling::[\w*:.-]+)\) = (\d+)"""
)


class Css:
    """Raises ValueError. `in_row` leaves out the context itself, which only `:scope` names."""

    def __init__(self, selector: str, *, is_xml: bool = False, in_row: bool = False) -> None:
        try:
            parsed = parse(_in_cssselect_terms(selector))
            attrs = [_attr_of(one) for one in parsed]
            self.trees = [one.parsed_tree for one in parsed]
            paths = _paths(self.trees, attrs, _Translator(xhtml=is_xml), in_row)
        except SelectorError as error:
            raise ValueError(str(error)) from None
        self.attr = attrs[0] if len(set(attrs)) == 1 else None  # of a ::attr(), left to the caller to read
        self.enters_templates = is_xml or bool(re.search(r"(?i)(?<![\w.#=\"'-])template(?![\w-])", selector))
        self._xpath = XPath(" | ".join(paths), is_xml=is_xml)
        # Then what follows an element's start tag has no say in whether it matches.
        self.only_looks_back = len(set(attrs)) == 1 and not _MAY_LOOK_AHEAD.search(selector)
        is_walkable = len(parsed) == 1 and not (is_xml or in_row or paths[0].startswith("self::"))
        self._clue = _clue(self.trees[0]) if is_walkable else None
        self._test = (
            XPath("self" + paths[0].removeprefix("descendant-or-self")) if self._clue else self._xpath
        )

    def __call__(self, context: _Element) -> list[Any]:
        found = self._xpath(context)
        if self.enters_templates or not found or is_in_template(context):
            return found
        return [match for match in found if isinstance(match, str) or not is_in_template(match)]

    def along(self, walk: Walk) -> Iterator[Any]:
        """What calling it with the root gives, but lazily, testing only the elements that look likely."""
        if self._clue is None:
            yield from self(walk.root)
            return
        attribute, part = self._clue
        for element in walk.with_attribute(attribute, part) if attribute else walk.root.iter(part):
            if self._test(element) and (self.enters_templates or not is_in_template(element)):
                yield element


def _clue(tree: Any) -> tuple[str | None, str] | None:
    """An attribute and a part of its value that every match has; or None and their tag."""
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


class _Translator(HTMLTranslator):
    def xpath_attrib_includes(self, xpath: XPathExpr, name: str, value: str | None) -> XPathExpr:
        """The cheap test first: nearly every element fails it."""
        xpath.add_condition(f"contains({name}, {self.xpath_literal(value or '')})")
        return super().xpath_attrib_includes(xpath, name, value)

    def xpath_scope_pseudo(self, xpath: XPathExpr) -> XPathExpr:
        return xpath  # its path starts on the self axis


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


def _paths(trees: list[Tree], attrs: list[str | None], translator: _Translator, in_row: bool) -> list[str]:
    axis = "descendant" if in_row else "descendant-or-self"
    is_uniform = len(set(attrs)) == 1
    if is_uniform and len(trees) > 1 and not any(map(_starts_at_scope, trees)):
        tests = (f"self::{_step(tree, translator)}" for tree in trees)
        paths = [f"{axis}::*[{' or '.join(tests)}]"]
    else:
        paths = [
            (
                f"self::{translator.xpath(tree)}"
                if _starts_at_scope(tree)
                else f"{axis}::{_step(tree, translator)}"
            )
            + (f"/@*[name() = {translator.xpath_literal(attr)}]" if attr and not is_uniform else "")
            for tree, attr in zip(trees, attrs, strict=True)
        ]
    return [_LITERAL_OR_SIBLING_COUNT.sub(_without_counting, path) for path in paths]


def _without_counting(found: re.Match[str]) -> str:
    """To count the siblings of each of many rows takes quadratic time."""
    if not found[1]:
        return found[0]
    siblings, count = found[1], int(found[2])
    return f"({f'{siblings}[{count}] and ' if count else ''}not({siblings}[{count + 1}]))"


def _starts_at_scope(tree: Any) -> bool:
    while not isinstance(tree, Element):
        if isinstance(tree, Pseudo) and tree.ident == "scope":
            return True
        tree = tree.selector
    return False


def _step(tree: Tree, translator: _Translator) -> str:
    """A node test with predicates, which the elements pass that `tree` matches."""
    if not isinstance(tree, CombinedSelector):
        return str(translator.xpath(tree))
    return f"{translator.xpath(tree.subselector)}[{_leads_back(tree, translator)}]"


def _leads_back(tree: CombinedSelector, translator: _Translator) -> str:
    left, axis = tree.selector, _BACKWARDS[tree.combinator]
    if tree.combinator == "+":
        return f"{axis}::*[1]/self::{_step(left, translator)}"
    if tree.combinator == ">":
        is_row = translator.xpath(tree.subselector).element == "tr"
        parent = f"{axis}::{_step(left, translator)}"
        return f"{parent} or parent::tbody/{parent}" if is_row else parent
    if isinstance(left, CombinedSelector) and left.combinator == tree.combinator:
        # If the nearest does not lead on, no other does; trying all would take exponential time.
        return f"{axis}::{translator.xpath(left.subselector)}[1][{_leads_back(left, translator)}]"
    return f"{axis}::{_step(left, translator)}[1]"
