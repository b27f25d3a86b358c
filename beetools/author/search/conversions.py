"""The steps that turn a location's content into the target value: `regex`, `type` and their like."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from beetools.author.search.locations import Location, LocationKind
from beetools.author.search.regexes import regexes_for, regexes_in_code, spans_of
from beetools.author.search.targets import PRICE_WORDS, Target, is_number, loosely, words_in
from beetools.extract.values import value_of
from beetools.parse.page import Page
from beetools.rules.model import Reading

_LONGEST_FOR_A_NUMBER = 300
_LONGEST_SURPLUS = 1500  # characters around the value
_MOST_KEPT = 2


class Conversion(NamedTuple):
    cost: float
    reading: Reading  # with no selector and no path yet


def conversions_of(location: Location, target: Target, page: Page, own: Collection[str]) -> list[Conversion]:
    """The cheapest conversions that work; none if the location does not have the value."""
    if not _may_hold(location, target):
        return []
    # How a value is read depends on the kind of its source.
    source = replace(
        location.source, json="path" if location.kind is LocationKind.DATA else None, xpath="selector"
    )
    tried = sorted(_conversions(location, target, own), key=lambda each: each.cost)
    working: list[Conversion] = []
    for cost, reading in tried:
        value = value_of(location.match, replace(reading, source=source), page)
        if len(working) < _MOST_KEPT and value is not None and target.is_item(value, target.first):
            working.append(Conversion(cost, replace(reading, from_url=location.kind is LocationKind.ADDRESS)))
    return working


def _may_hold(location: Location, target: Target) -> bool:
    """A quick test, for the many thousand locations of a page."""
    value, text, style = target.first, location.text, target.style
    if isinstance(value, dict | list) or isinstance(location.match, dict | list):
        return bool(location.match == value)
    if style.type == "html":
        return location.kind in (LocationKind.TEXT, LocationKind.DATA)
    if style.map is not None or style.type == "currency":
        return len(text) < _LONGEST_FOR_A_NUMBER
    if isinstance(value, bool):
        return isinstance(location.match, bool) or text.lower() in ("true", "false", "yes", "no")
    if style.type == "url":
        return location.kind in (LocationKind.ATTRIBUTE, LocationKind.DATA) and not re.search(
            r"^[^/.?]*$|\s.*\s.*\s", text
        )
    if is_number(value):
        clue = str(int(abs(value)))[-3:] if abs(value) >= 1 else ""
        is_short = len(text) < _LONGEST_FOR_A_NUMBER or location.kind is LocationKind.CODE
        return is_short and (clue in text or bool(re.search(r"(?![0-9])\d", text[:50])))
    is_short = len(text) < len(value) + _LONGEST_SURPLUS or location.kind is LocationKind.CODE
    return is_short and (
        loosely(value[:20]) in location.loose_text or (location.kind is LocationKind.DATA and "&" in text)
    )


def _conversions(location: Location, target: Target, own: Collection[str]) -> Iterator[Conversion]:
    style, text = target.style, location.text
    plain = replace(style, regex=None, minor_unit=None, decimal=None)
    if location.kind is not LocationKind.CODE:
        yield from _whole(location, target, plain)
    if style.regex or style.minor_unit or style.decimal:
        yield Conversion(-0.3, style)
        yield Conversion(0.2, replace(style, regex=None))
    if isinstance(target.first, bool | dict | list) or style.type in ("url", "html", "currency"):
        return
    for span in spans_of(target, text) if style.map is None else ():
        if location.kind is LocationKind.CODE:
            regexes = regexes_in_code(target, text, span)
        else:
            regexes = regexes_for(target, text, span, own) if span != (0, len(text)) else iter(())
        for cost, regex in regexes:
            is_long = len(text) > span[1] - span[0] + 80 and location.kind is not LocationKind.CODE
            yield Conversion(cost + 0.6 + is_long, replace(plain, regex=re.compile(regex)))


def _whole(location: Location, target: Target, plain: Reading) -> Iterator[Conversion]:
    """Without a regex."""
    if not is_number(target.first):
        yield Conversion(min(len(location.text) / 20, 4.0) if plain.type == "currency" else 0.0, plain)
        if plain.type is None and location.kind is LocationKind.DATA:
            # A code that JSON has as a number, or markup.
            yield Conversion(0.1, replace(plain, type="text"))
        return
    kind = plain.type or ("int" if isinstance(target.first, int) else "float")
    cost = _cost_of_surplus(location.text, kind)
    yield Conversion(cost, plain)
    typed = replace(plain, type=kind)
    yield Conversion(cost + 0.1, typed)
    yield from (Conversion(cost + 0.5, replace(typed, decimal=mark)) for mark in ",.")
    names = words_in(f"{location.path} {location.source.attr}")
    if location.text.isdecimal() and target.words & PRICE_WORDS and names & {*PRICE_WORDS, "cents"}:
        yield Conversion(0.6, replace(typed, minor_unit=2))


def _cost_of_surplus(text: str, kind: str) -> float:
    """The cost of other words and numbers around the value, which may come first on another page."""
    others = len(re.findall(r"\d+(?:[., ]\d+)*", text)) - 1
    letters = len(re.findall(r"[^\W\d]", text))
    is_code = re.fullmatch(r"\S*[A-Za-z_/]\S*", text) and (kind != "price" or letters > 4)
    wordy = min(letters / 15, 3.0) if kind == "price" else 1.5 * (letters > 0) + min(letters / 30, 2.0)
    return min(others, 3) * 1.2 + wordy + 4.0 * bool(is_code)
