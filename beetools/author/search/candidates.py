"""The readings that give a target value in a page or row, cheapest first."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from beetools.author.search.context import FieldContext
from beetools.author.search.conversions import Conversion, conversions_of
from beetools.author.search.data_paths import paths_to
from beetools.author.search.locations import Location, LocationKind, locations_in
from beetools.author.search.scoring import cost_of, is_in_a_card
from beetools.author.search.selectors import ScoredSource, SelectorBuilder
from beetools.author.search.targets import Target, is_same
from beetools.rules.model import Reading, Source

FRAGILE = 7.0  # a cost from which a reading is not to be trusted unchecked

_COST_MARGIN = 7.0  # of the cheapest reading
_MOST_LOCATIONS = 24
_MOST_TRIES = 70
_MOST_FOR_A_LOCATION = 5


class Candidate(NamedTuple):
    """A reading that gives the target, and its cost: the lower, the likelier to last."""

    cost: float
    reading: Reading
    origin: int  # the same for the readings of one location


def candidates(context: FieldContext, target: Target, own: Collection[str] = ()) -> list[Candidate]:
    """The readings for the target.

    `own` is text in lower case that only this product has, and none may use.
    """
    selectors = SelectorBuilder(context.row_element, target.words, own)
    result: list[Candidate] = []
    for origin, (cost, location, conversions) in enumerate(
        locations_of(context, target, own)[:_MOST_LOCATIONS]
    ):
        highest_cost = min((each.cost for each in result), default=math.inf) + _COST_MARGIN
        if cost + conversions[0].cost > highest_cost:
            break
        ways = ways_to(location, selectors, target.style.all)
        for conversion in conversions:
            near = [way for way in ways if cost + conversion.cost + way.cost <= highest_cost]
            readings = _readings(context, target, location, conversion, near)
            result += (Candidate(cost + more, reading, origin) for more, reading in readings)
    result.sort(key=lambda each: each.cost)
    return [each for each in result if each.cost <= result[0].cost + _COST_MARGIN]


def locations_of(
    context: FieldContext, target: Target, own: Collection[str] = ()
) -> list[tuple[float, Location, list[Conversion]]]:
    """The locations that have the value, the likeliest first, each with its cost."""
    found = [
        (cost_of(location, target, context), location, conversions)
        for location in locations_in(context)
        if (conversions := conversions_of(location, target, context.page, own))
    ]
    return sorted(found, key=lambda each: each[0] + each[2][0].cost)


def ways_to(location: Location, selectors: SelectorBuilder, is_list: bool = False) -> list[ScoredSource]:
    element, source = location.element, location.source
    if element is None:
        ways = [ScoredSource(0.0, Source())]
    elif location.kind is LocationKind.CODE:
        ways = [ScoredSource(0.0, Source(css="script"))]
    elif location.kind is LocationKind.OWN_TEXT:
        ways = selectors.to_own_text(element, location.after)
    else:
        ways = selectors.to_element(element, source.attr)
    ways = [ScoredSource(cost, replace(way, attr=source.attr, js=source.js)) for cost, way in ways]
    if location.kind is not LocationKind.DATA:
        return ways
    paths = paths_to(location.document, location.path, is_list=is_list)
    both = [
        ScoredSource(cost + more, replace(way, json=path)) for cost, way in ways[:3] for more, path in paths
    ]
    return sorted(both, key=lambda way: way.cost)


def _readings(
    context: FieldContext,
    target: Target,
    location: Location,
    conversion: Conversion,
    ways: list[ScoredSource],
) -> Iterator[tuple[float, Reading]]:
    kept = 0.0
    # The last ones spell out the most, so they are there if nothing shorter works.
    for cost, source in [*ways[:_MOST_TRIES], *ways[_MOST_TRIES:][-3:]]:
        reading = replace(conversion.reading, source=source)
        value = context.read(reading)
        if target.accepts(value) and (doubt := _doubt(context, target, location, reading)) is not None:
            yield cost + conversion.cost + doubt, _shortened(reading, location)
            kept += 1 if doubt == 0 else 0.34
            if kept >= _MOST_FOR_A_LOCATION:
                return


def _doubt(context: FieldContext, target: Target, location: Location, reading: Reading) -> float | None:
    """The extra cost of being only the first of several matches. None if the value comes from elsewhere."""
    if reading.all:
        return min(2.0, (len(context.read(reading)) - len(target.value)) * 0.3)
    if location.kind is LocationKind.OWN_TEXT:
        return 1.5 * (len(set(map(str, context.read(replace(reading, all=True))))) > 1)
    hits = list(islice(context.hits(reading), 8))
    if (
        hits
        and hits[0][0] is not location.element
        and location.kind in (LocationKind.TEXT, LocationKind.ATTRIBUTE)
    ):
        return None
    rivals = sum(not is_same(value, hits[0][1]) for _, value in hits)
    return (rivals and 1.5 + 0.3 * rivals) + 2.0 * _fits_cards(context, reading.source)


def _fits_cards(context: FieldContext, source: Source) -> bool:
    """Does it also match in a recommended product's card? A page without the value would get that one."""
    found = islice(context.hits(Reading(source=replace(source, js=None, json=None))), 8)
    return any(is_in_a_card(element, context) for element, _ in found)


def _shortened(reading: Reading, location: Location) -> Reading:
    """The `content` of a <meta> is its text."""
    source = reading.source
    if (
        location.kind is LocationKind.ATTRIBUTE
        and source.attr == "content"
        and (source.css or "").startswith("meta")
    ):
        return replace(reading, source=replace(reading.source, attr=None))
    return reading
