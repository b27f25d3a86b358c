"""The readings that give a wanted value in a place, cheapest first."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from lxml.etree import _Element

from beetools.author.search.conversions import Conversion, conversions_of
from beetools.author.search.data_paths import paths_to
from beetools.author.search.holders import Holder, Kind, holders_in
from beetools.author.search.place import Place
from beetools.author.search.selectors import Selectors, Way
from beetools.author.search.wanted import FORMER_WORDS, Wanted, is_number, is_same, words_in
from beetools.mine.auto import roles
from beetools.rules.model import Reading, Source

FRAGILE = 7.0  # a cost from which a reading is not to be trusted unchecked

_BY_KIND = {
    Kind.TEXT: 0,
    Kind.OWN_TEXT: 1.5,
    Kind.ATTRIBUTE: 2,
    Kind.DATA: 3,
    Kind.ADDRESS: 2.5,
    Kind.CODE: 4,
}
_BY_ROLE = {
    roles.FRAME: 3,
    roles.OTHERS: 4,
    roles.REVIEWS: 1.5,
    roles.CRUMBS: 1,
    roles.POPUP: 2,
    roles.CHOICE: 2,
}
_SALE_WORDS = {"sale", "special", "discounted", "reduced", "promo"}  # other products lack these
_MOST_HOLDERS = 24
_MOST_TRIES = 70
_MOST_FOR_A_HOLDER = 6


class Candidate(NamedTuple):
    cost: float
    reading: Reading
    origin: int  # the same for the readings of one holder


def candidates(place: Place, wanted: Wanted, own: Collection[str] = ()) -> list[Candidate]:
    """`own` is text in lower case that only this product has, and that no reading may lean on."""
    found = []
    for holder in holders_in(place):
        if conversions := conversions_of(holder, wanted, place.page, own):
            cost = _cost_of(holder, wanted, place)
            found.append((cost + conversions[0].cost, cost, holder, conversions))
    found.sort(key=lambda each: each[0])
    selectors = Selectors(place.row_element, wanted.words, own)
    result = [
        Candidate(cost + more, reading, origin)
        for origin, (_, cost, holder, conversions) in enumerate(found[:_MOST_HOLDERS])
        for conversion in conversions
        for more, reading in _readings(
            place, wanted, holder, conversion, ways_to(holder, selectors, wanted.style.all)
        )
    ]
    return sorted(result, key=lambda each: each.cost)


def ways_to(holder: Holder, selectors: Selectors, is_list: bool = False) -> list[Way]:
    element, source = holder.element, holder.source
    if element is None:
        ways = [Way(0.0, Source())]
    elif holder.kind is Kind.CODE:
        ways = [Way(0.0, Source(css="script"))]
    elif holder.kind is Kind.OWN_TEXT:
        ways = selectors.to_own_text(element, holder.after)
    else:
        ways = selectors.to_element(element, source.attr)
    ways = [Way(cost, replace(way, attr=source.attr, js=source.js)) for cost, way in ways]
    if holder.kind is not Kind.DATA:
        return ways
    paths = paths_to(holder.document, holder.path, is_list=is_list)
    both = [Way(cost + more, replace(way, json=path)) for cost, way in ways[:3] for more, path in paths]
    return sorted(both, key=lambda way: way.cost)


def _readings(
    place: Place, wanted: Wanted, holder: Holder, conversion: Conversion, ways: list[Way]
) -> Iterator[tuple[float, Reading]]:
    kept = 0.0
    # The last ones spell out the most, so they are there if nothing shorter works.
    for cost, source in [*ways[:_MOST_TRIES], *ways[_MOST_TRIES:][-3:]]:
        reading = replace(conversion.reading, source=source)
        value = place.read(reading)
        if wanted.accepts(value) and (doubt := _doubt(place, wanted, holder, reading)) is not None:
            yield cost + conversion.cost + doubt, _shortened(reading, holder)
            kept += 1 if doubt == 0 else 0.34
            if kept >= _MOST_FOR_A_HOLDER:
                return


def _doubt(place: Place, wanted: Wanted, holder: Holder, reading: Reading) -> float | None:
    """None if the value comes from another holder. Being the first of several matches may be luck."""
    if reading.all:
        return min(2.0, (len(place.read(reading)) - len(wanted.value)) * 0.3)
    if holder.kind is Kind.OWN_TEXT:
        return 1.5 * (len(set(map(str, place.read(replace(reading, all=True))))) > 1)
    hits = list(islice(place.hits(reading), 8))
    if hits and hits[0][0] is not holder.element and holder.kind in (Kind.TEXT, Kind.ATTRIBUTE):
        return None
    return 1.8 * any(not is_same(value, hits[0][1]) for _, value in hits)


def _shortened(reading: Reading, holder: Holder) -> Reading:
    """The `content` of a <meta> is its text."""
    source = reading.source
    if holder.kind is Kind.ATTRIBUTE and source.attr == "content" and (source.css or "").startswith("meta"):
        return replace(reading, source=replace(reading.source, attr=None))
    return reading


def _cost_of(holder: Holder, wanted: Wanted, place: Place) -> float:
    """How unlikely it is that the same spot has this field on every page."""
    cost, element, names = float(_BY_KIND[holder.kind]), holder.element, _names_around(holder)
    is_named = bool(names & wanted.words)
    if holder.source.attr in ("content", "href", "src", "datetime"):
        cost = 0.8 if holder.source.attr == "content" or wanted.style.type == "url" else 1.5
    elif holder.kind is Kind.DATA and not (holder.source.js or holder.source.attr):
        cost = 0.0 if element is None else 0.7 if "ld+json" in element.get("type", "") else 2.5
    is_common = is_number(wanted.first) or len(str(wanted.first)) < 5
    cost += 0 if is_named else 4 if is_common and holder.kind not in (Kind.TEXT, Kind.OWN_TEXT) else 0.8
    cost -= 0.4 * (words_in(wanted.name) <= names)
    if wanted.is_current_price:
        cost += 2 * bool(names & {*FORMER_WORDS, "min", "max", "low", "high", "total", "excl"})
        is_on_sale = names & _SALE_WORDS or (element is not None and element.xpath("ancestor-or-self::ins"))
        cost += 2.5 * bool(is_on_sale and not words_in(wanted.name) & _SALE_WORDS)
    elif words_in(wanted.name) & FORMER_WORDS:
        cost += 2 * (not (names & FORMER_WORDS or (element is not None and is_struck(element))))
    if element is None or element.tag == "script":
        return cost
    around = _roles_around(element, place.row_element)
    cost += sum(more for role, more in _BY_ROLE.items() if around & role)
    return cost + 5 * (wanted.is_current_price and is_struck(element))


def _names_around(holder: Holder) -> set[str]:
    if holder.kind is Kind.DATA:
        return words_in(" ".join([key for key in holder.path if isinstance(key, str)][-2:]))
    if (element := holder.element) is None or holder.kind is Kind.CODE:
        return set()
    names = [str(element.tag) if element.tag in ("h1", "img") else "", holder.source.attr or ""]
    is_general = holder.source.attr in (None, "content", "value", "href", "src", "title")
    for node in [element, *islice(element.iterancestors(), 1)] if is_general else ():
        names += [node.get(name, "") for name in ("class", "id", "itemprop", "property", "name")]
    label = holder.after if holder.kind is Kind.OWN_TEXT else element.getprevious()
    if label is not None and holder.kind is not Kind.ATTRIBUTE and isinstance(label.tag, str):
        names += [(label.text or "")[:30] * (len(label) == 0), holder.text[:20]]
    return words_in(" ".join(names))


def _roles_around(element: _Element, row: _Element | None, levels: int = 50) -> int:
    around = 0
    for node in [element, *islice(element.iterancestors(), levels - 1)]:
        if node is row or node.tag in ("body", "html"):
            break
        around |= roles.own_roles(node)
    return around


def is_struck(element: _Element) -> bool:
    """Whether it shows a price that no longer holds."""
    return bool(_roles_around(element, None, 3) & roles.FORMER)


def reads_struck(place: Place, reading: Reading) -> bool:
    return any(is_struck(element) for element, _ in islice(place.hits(reading), 1))
