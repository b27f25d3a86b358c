"""Values that the page prints after a label: "SKU: A-1", or a table's row."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from beetools.mine.auto.phrases import captions
from beetools.shop.claims import Found, plain
from beetools.shop.shown.outline import Outline
from beetools.shop.shown.roles import CHOICE, ELSEWHERE, HIDDEN
from beetools.shop.words import as_code

if TYPE_CHECKING:
    from lxml.etree import _Element

_KINDS = {"mpn": captions.MPN, "gtin": captions.GTIN, "sku": captions.SKU, "brand": captions.BRAND}
_ANY_LABEL = "|".join(f"(?P<{kind}>{pattern.pattern})" for kind, pattern in _KINDS.items())
_LABELLED = re.compile(
    rf"\W{{0,3}}(?:{_ANY_LABEL})(?:(?P<mark>(?:\s*[.:：#№]|\s[-–](?!\w))+\s*)|\s+|$|(?<=#))"
)
_BREAK = re.compile(r" [|/•·] |[,;] (?=\D{2,20}[:#])| \((?=\D{2,20}[:#.] ?\w)")
_LOGO_WORDS = re.compile(
    r"(?i)^\(image for\)|^brand:|\b(?:brand )?logo(?:tipo|type)?\b(?: (?:of|von|de|di)\b)?|логотип"
)
_DIRECTION_MARKS = dict.fromkeys([0x200E, 0x200F])
_BEFORE, _AFTER = 60, 900  # runs around the title


class Labelled(NamedTuple):
    """A code or brand, with the label that the page prints before it."""

    kind: str
    label: str
    value: str
    is_hidden: bool
    distance: int  # from the title in runs; those above it count threefold


def labelled(values: list[Labelled], kind: str) -> Iterator[Found]:
    return ((found.value, f'the label "{found.label}"') for found in values if found.kind == kind)


def without_label(code: str) -> str:
    """Markup may take in the label too: "SKU: A-1"."""
    match = _LABELLED.match(code.lower())
    is_label = match and match["mark"] and (":" in match["mark"] or match[0].endswith(" "))
    return code[match.end() :] or code if match and is_label else code


def labelled_values(outline: Outline) -> list[Labelled]:
    """Those that are the product's own, nearest to the title first."""
    found = [
        value
        for index, run in outline.outside_menus(outline.anchor - _BEFORE, outline.anchor + _AFTER)
        for text in _parts(run.text)
        if (match := _LABELLED.match(text.lower()))
        for value in _read(outline, index, text, match)
    ]
    return sorted(found, key=lambda value: (value.is_hidden, value.distance))


def _parts(text: str) -> list[str]:
    """Where a label may begin. A long text may end with one: "... and more. Item no: 7"."""
    if len(text) <= 100:
        return _BREAK.split(text)
    return re.split(r"(?<=\w{4})[.!] ", text[-60:])[1:] if ":" in text[-40:] else []


def _read(outline: Outline, index: int, text: str, match: re.Match[str]) -> Iterator[Labelled]:
    owner = outline.runs[index].owner
    kind = next(kind for kind in _KINDS if match[kind])
    rest = text[match.end() :].translate(_DIRECTION_MARKS).strip(" :")
    if kind == "brand" and rest and not (match["mark"] or match["by"]):
        return  # "Brand new"
    if match["by"] and not match["mark"] and (rest[:1].islower() or len(rest.split()) > 4):
        return  # "Made by hand"
    value = rest or (kind == "brand" and _next_logo(outline, index)) or _next_value(outline, index)
    if kind != "brand":
        is_announced = (bool(match["mark"]) or not rest) and match[kind] not in captions.VAGUE
        value = as_code(value, is_announced) or ""
    roles = outline.roles(owner)
    if 0 < len(value) <= 60 and not roles & (ELSEWHERE | CHOICE) and not outline.in_card(owner):
        distance = max(index - outline.anchor, 3 * (outline.anchor - index))
        yield Labelled(kind, match[kind], value, bool(roles & HIDDEN), distance)


def _next_logo(outline: Outline, index: int) -> str | None:
    """The name of a picture that stands between the run and the next."""
    start = outline.position[outline.runs[index].owner]
    images = (element for element in outline.elements[start : start + 8] if element.tag == "img")
    return next((logo_name(image) for image in images if outline.run_index(image) == index + 1), None)


def logo_name(image: _Element) -> str | None:
    link = next(image.iterancestors("a"), image)
    name = image.get("alt") or image.get("title") or link.get("title") or ""
    return plain(_LOGO_WORDS.sub("", name).strip(" :-–|")) if len(name) <= 60 else None


def _next_value(outline: Outline, index: int) -> str:
    label = outline.runs[index].owner
    for text, owner in outline.runs[index + 1 : index + 3]:
        if value := text.translate(_DIRECTION_MARKS).strip(" :：#"):
            is_heading_too = (
                label.tag == owner.tag == "th" and outline.size(outline.shared_ancestor(label, owner)) > 3
            )
            is_heading_too |= owner.tag in ("h2", "h3", "h4") and label.tag not in ("h2", "h3", "h4")
            return "" if is_heading_too or value.endswith(":") or text.endswith(":") else value
    return ""
