"""The element that names the product, around which all else is looked for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from beetools.mine.auto.dom.labels import without_label
from beetools.parse.text import visible_text
from beetools.shop.shown.outline import Outline
from beetools.shop.shown.roles import CRUMBS, FRAME, HIDDEN, LINK, NAME, OTHERS, POPUP, REVIEWS
from beetools.shop.words import similarity

if TYPE_CHECKING:
    from lxml.etree import _Element

_GOOD_ENOUGH = 3.5
_BY_TAG = {"h1": 2.0, "h2": 0.7, "h3": 0.3}


def find_title(outline: Outline, names: list[str]) -> _Element | None:
    """`names` are what the page calls itself in its head and markup."""
    scores = {h: _score(outline, h, names) for h in outline.tagged("h1")[:30]}
    if max(scores.values(), default=0) < _GOOD_ENOUGH:
        for element in _lookalikes(outline, names):
            scores.setdefault(element, _score(outline, element, names))
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best] > 0.5 else None


def heading_text(outline: Outline, title: _Element, names: list[str]) -> str:
    """Without a code or badge that shares the heading with the name."""
    text = visible_text(title)
    runs = outline.runs_in(title)
    if len(runs) > 1 and not any(text in name for name in names):
        if without_label(runs[-1].text) != runs[-1].text:
            return text.removesuffix(runs[-1].text).strip()
        longest = max((run.text for run in runs), key=len)
        if len(longest) * 5 >= len(text) * 3 and any(name.startswith(longest) for name in names):
            return longest
    return text


def _lookalikes(outline: Outline, names: list[str]) -> list[_Element]:
    folded = [name.lower() for name in names]
    owners = [run.owner for run in outline.runs if _is_most_of_a_name(run.text, folded)]
    return owners[:20] + outline.tagged("h2")[:12]


def _is_most_of_a_name(text: str, names: list[str]) -> bool:
    if not 4 <= len(text) <= 250:
        return False
    text = text.lower()
    return any(name.startswith(text[:30]) or (text in name and len(text) * 3 >= len(name)) for name in names)


def _score(outline: Outline, element: _Element, names: list[str]) -> float:
    text = outline.text(element)
    if not text or len(text) > 400:
        return 0
    score = 4 * max((similarity(text, name) for name in names), default=0)
    parent = element.getparent()
    score += _BY_TAG.get(str(element.tag)) or _BY_TAG.get("" if parent is None else str(parent.tag), 0)
    score += bool(outline.near_roles(element, 2) & NAME)
    score += 0.8 * outline.has_money_after(element)
    roles = outline.roles(element)
    score -= 2.5 * bool(roles & (FRAME | OTHERS | REVIEWS | HIDDEN | POPUP))
    score -= (1 if element.tag == "h1" else 4) * bool(roles & CRUMBS)
    is_link = roles & LINK or next(outline.links_away(element), None) is not None
    return score - 1.5 * bool(is_link)
