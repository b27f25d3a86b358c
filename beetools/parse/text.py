"""An element's text as a reader sees it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element

_UNSEEN = frozenset("script style template noscript noembed noframes iframe head title datalist".split())  # noqa: SIM905
_BLOCKS = frozenset(
    """address article aside blockquote body br button caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol optgroup
    option p pre section select summary table tbody td textarea tfoot th thead tr ul""".split()  # noqa: SIM905
)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# Hints for line breaking. The joiners stay, as they are part of the spelling in some scripts.
_INVISIBLE = "\u00ad\u200b\u2060\ufeff"
_LONG_TEXT = 100_000
_PIECE_OF_WORDS = re.compile(r"(?s).{1,65000}\S*")


def single_spaced(text: str) -> str:
    """Each run of white space as one space, and none at the ends."""
    if not text.isascii():
        for character in _INVISIBLE:
            text = text.replace(character, "")
    if len(text) > _LONG_TEXT:  # a list of its words would take ten times the memory
        pieces = (found[0] for found in _PIECE_OF_WORDS.finditer(text))
        return " ".join(filter(None, (" ".join(piece.split()) for piece in pieces)))
    return " ".join(text.split())


def visible_text(element: _Element) -> str:
    """No scripts, styles or templates inside `element` count, and blocks separate words."""
    if len(element) == 0:
        return single_spaced(element.text or "")
    parts = [element.text or ""]
    todo: list[_Element | str] = [*list(element)[::-1]]  # no recursion: pages nest deeper than Python does
    while todo:
        node = todo.pop()
        if isinstance(node, str):
            parts.append(node)
            continue
        todo.append(node.tail or "")
        if node.tag == "sup" and "".join(parts[-8:])[-1:].isdigit():
            parts.append("".join(map(str, node.itertext())).translate(_RAISED))  # 19⁹⁹ is not 1999
        elif _is_seen(node):
            gap = " " if node.tag in _BLOCKS else ""
            parts += (gap, node.text or "")
            todo += (gap, *list(node)[::-1])
    return single_spaced("".join(parts))


def own_text(element: _Element) -> str:
    """The text that is in none of its children."""
    return "".join([element.text or "", *(child.tail or "" for child in element)])


def _is_seen(node: _Element) -> bool:
    tag = node.tag
    return isinstance(tag, str) and (tag not in _UNSEEN or node.get("shadowrootmode") is not None)


def is_in_template(element: _Element) -> bool:
    """A template's content is no part of the page, unless it is a shadow root that the browser attaches."""
    return any(template.get("shadowrootmode") is None for template in element.iterancestors("template"))
