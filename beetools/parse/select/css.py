"""CSS selectors, with the meaning that they have in a browser's `querySelectorAll`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from cssselect import HTMLTranslator, SelectorError, parse
from cssselect.parser import (
    FunctionalPseudoElement,
    Selector,
)
from lxml.etree import _Element

from beetools.parse.select.css_to_xpath import PathWriter
from beetools.parse.text import is_in_template

_PIECE = re.compile(r"""(?si)\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|:not\(|\s*::text\b|.""")


class Css:
    """A compiled selector. Raises ValueError. `in_row` leaves out the context, unless `:scope` names it."""

    def __init__(self, selector: str, *, is_xml: bool = False, in_row: bool = False) -> None:
        writer = PathWriter(is_xml=is_xml, in_row=in_row)
        try:
            parsed = parse(_in_cssselect_terms(selector))
            attrs = [_attr_of(one) for one in parsed]
            trees = [one.parsed_tree for one in parsed]
            paths = writer.paths(trees, attrs)
        except SelectorError as error:
            raise ValueError(str(error)) from None
        self.attr = attrs[0] if len(set(attrs)) == 1 else None  # of a ::attr(), left to the caller to read
        self.enters_templates = is_xml or bool(re.search(r"(?i)(?<![\w.#=\"'-])template(?![\w-])", selector))
        self._xpath = writer.memo.compiled(" | ".join(paths))
        is_one_step = len(paths) == 1 and paths[0].startswith("descendant") and len(set(attrs)) == 1
        self._first = writer.memo.compiled(f"{paths[0]}[1]") if is_one_step else None

    def __call__(self, context: _Element) -> list[Any]:
        return self._outside_templates(self._xpath(context), context)

    def lazily(self, context: _Element) -> Iterator[Any]:
        """The same matches. Most fields take the first, at which libxml2 can stop."""
        first = self._first(context) if self._first else None
        given = self._outside_templates(first or [], context)
        yield from given
        if first != []:
            yield from self(context)[len(given) :]

    def _outside_templates(self, found: list[Any], context: _Element) -> list[Any]:
        if self.enters_templates or found in ([], [context]) or is_in_template(context):
            return found
        return [match for match in found if isinstance(match, str) or not is_in_template(match)]


def for_a_browser(selector: str) -> str:
    """The selector as "css=...", or as "xpath=..." if it has an addition of cssselect's, like :contains()."""
    if not re.search(r":contains\(|!=|::", selector):
        return f"css={selector}"
    translator = HTMLTranslator()
    return "xpath=" + " | ".join(map(translator.selector_to_xpath, parse(_in_cssselect_terms(selector))))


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
