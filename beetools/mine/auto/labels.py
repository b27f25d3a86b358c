"""Values that the page prints after a label: "SKU: A-1", or a table's row."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from beetools.mine.auto import phrases
from beetools.mine.auto.outline import Outline
from beetools.mine.auto.roles import CHOICE, ELSEWHERE, HIDDEN

_KINDS = {
    "mpn": phrases.MPN_LABEL,
    "gtin": phrases.GTIN_LABEL,
    "sku": phrases.SKU_LABEL,
    "brand": phrases.BRAND_LABEL,
}
_ANY_LABEL = "|".join(f"(?P<{kind}>{pattern.pattern})" for kind, pattern in _KINDS.items())
_LABELLED = re.compile(
    rf"\W{{0,3}}(?:{_ANY_LABEL})(?:(?P<mark>(?:\s*[.:：#№]|\s[-–](?!\w))+\s*)|\s+|$|(?<=#))"
)
_CODE = re.compile(r"#?([A-Za-z0-9А-Я](?:[\w./+-]*\w)?(?: (?:\d[\d.]*\d|[A-Z]*\d[A-Z\d-]*)(?![\w%]))*)")
_DIRECTION_MARKS = dict.fromkeys([0x200E, 0x200F])
_BEFORE, _AFTER = 60, 900  # runs around the title


class Labelled(NamedTuple):
    kind: str
    label: str
    value: str
    is_hidden: bool


def labelled_values(outline: Outline) -> list[Labelled]:
    """Those that are the product's own, nearest to the title first."""
    found = [
        (index - outline.anchor if index >= outline.anchor else 3 * (outline.anchor - index), labelled)
        for index, run in outline.around_title(_BEFORE, _AFTER)
        if len(run.text) <= 80
        for text in run.text.split(" | ")
        if (match := _LABELLED.match(text.lower()))
        for labelled in _read(outline, index, text, match)
    ]
    return [labelled for _, labelled in sorted(found, key=lambda pair: (pair[1].is_hidden, pair[0]))]


def _read(outline: Outline, index: int, text: str, match: re.Match[str]) -> Iterator[Labelled]:
    owner = outline.runs[index].owner
    kind = next(kind for kind in _KINDS if match[kind])
    rest = text[match.end() :].translate(_DIRECTION_MARKS).strip(" :")
    if kind == "brand" and rest and not match["mark"]:
        return  # "Brand new"
    value = rest or _next_value(outline, index)
    if kind != "brand":
        value = as_code(value, is_announced=bool(match["mark"]) or not rest) or ""
    roles = outline.roles(owner)
    if 0 < len(value) <= 60 and not roles & (ELSEWHERE | CHOICE) and not outline.in_card(owner):
        yield Labelled(kind, match[kind], value, bool(roles & HIDDEN))


def _next_value(outline: Outline, index: int) -> str:
    label = outline.runs[index].owner
    for text, owner in outline.runs[index + 1 : index + 3]:
        if value := text.translate(_DIRECTION_MARKS).strip(" :：#"):
            is_heading_too = (
                label.tag == owner.tag == "th" and outline.size(outline.shared_ancestor(label, owner)) > 3
            )
            return "" if is_heading_too or value.endswith(":") or text.endswith(":") else value
    return ""


def as_code(text: str, is_announced: bool = False) -> str | None:
    """The code at the start of `text`. One without a digit must be all there is, and not a plain word."""
    match = _CODE.match(text)
    if not match or not 2 <= len(code := match[1]) <= 40:
        return None
    if re.search(r"\d", code):
        return code if len(code) > 2 or code == text else None
    is_code_like = len(code) > 3 and (code.isupper() or bool(re.search(r"\w[-_]\w", code)))
    return code if is_announced and code == text and is_code_like else None
