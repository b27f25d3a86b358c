"""--explain: for one page, what each field matched, and why not."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from lxml.etree import _Element

from beetools.core import json_text
from beetools.core.records import Record
from beetools.core.time_limit import TimeLimit, TookTooLong
from beetools.extract.fields import Row
from beetools.extract.sources import find
from beetools.extract.values import content_of, extracted, mapped, value_of
from beetools.mine.drafts import feed_on, findings_on
from beetools.mine.mining import MinedPage, Mining
from beetools.mine.near_miss import label_of, why_nothing
from beetools.mine.products import MinerResult, PageContext
from beetools.mine.reports import why_not_mined
from beetools.parse.values.price_markup import is_struck
from beetools.rules.model import Field, Miner, Reading, Source
from beetools.shop.fields import has_value

_LONGEST_VALUE = 100
_MOST_ROWS = 3


def explain(record: Record, outcome: MinedPage, mining: Mining) -> Iterator[str]:
    yield outcome.origin.page.url if outcome.origin else record["url"]
    if outcome.origin is None and not outcome.problems:
        yield f"  {why_not_mined(record)}"
    for name, result in outcome.results.items():
        assert outcome.origin
        yield f'  miner "{name}": {len(result.products)} product(s)'
        try:
            with TimeLimit(outcome.origin.page.size):
                lines = list(_miner(mining.miners[name], result, outcome.origin))
        except (TookTooLong, ValueError) as error:
            lines = [f"cannot be explained: {error}"]
        yield from _indented(_indented(iter(lines)))
    for _, message in outcome.problems:
        yield f"  problem: {message}"


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def _miner(miner: Miner, result: MinerResult, origin: PageContext) -> Iterator[str]:
    page, found = origin.page, {}
    if miner.auto and (feed := feed_on(page)):
        found = next(iter(feed.values()))
        yield f"a Merchant feed of {len(feed)} item(s), of which this is the first"
        yield from (f"{name} = {_shown(value)}" for name, value in found.items())
    elif miner.auto:
        findings = findings_on(page)
        found = findings.fields or {}
        yield f"{'a' if findings.fields else 'not a'} product's page: {findings.reason}"
        for name, value in found.items():
            yield f"{name} = {_shown(value)}"
            yield f"  from {findings.sources[name]}" if name in findings.sources else "  not found"
    elif miner.tiles:
        yield (
            "the tiles of the page's main list"
            if result.products
            else "it has no list of tiles with a link and a price"
        )
        yield from (
            _shown({name: each[name] for name in ("name", "price")}) for each in result.products[:_MOST_ROWS]
        )
        return
    if page.is_table:
        yield "the reply is a table, read as a JSON list of rows by header name"
    outer = {"url": page.url, **origin.context, **found}.get
    if miner.plugin:
        yield f"the plug-in {miner.plugin.class_name} gave {result.mined['rows']} row(s)"
    elif miner.each:
        rows = [Row(miner.fields, page, outer, node) for node in find(miner.each, page)]
        reason = f"{len(rows)} row(s)" if rows else why_nothing(miner.each, page, None)
        yield f"each {_described(miner.each)}: {reason}"
        yield from _rows(rows)
    else:
        yield from _fields(Row(miner.fields, page, outer))
    for name in result.mined.get("handed_down", ()):
        yield f"{name} = {_shown(origin.context[name])}, handed down by the task"
    for reason in dict.fromkeys(result.dropped):
        yield f"not written: {result.dropped.count(reason)}, because {reason}"
    if keys := [_shown(product["_key"]) for product in result.products[:_MOST_ROWS]]:
        yield f"_key = {', '.join(keys)}{', …' * (len(result.products) > _MOST_ROWS)}"


def _rows(rows: list[Row]) -> Iterator[str]:
    """The first row, and the first of each other pattern of empty fields."""
    firsts: dict[tuple[bool, ...], int] = {}
    for number, row in enumerate(rows):
        firsts.setdefault(tuple(value is None for value in row.values().values()), number)
    for number in list(firsts.values())[:_MOST_ROWS]:
        yield f"row {number + 1}:"
        yield from _indented(_fields(rows[number]))


def _fields(row: Row) -> Iterator[str]:
    for name, field in row.fields.items():
        value = row.get(name)
        note = (
            " (the default)" if name in row.defaulted else " (required)" * (field.required and value is None)
        )
        yield f"{name} = {_shown(value)}{note}"
        yield from _indented(_readings(row, field))


def _readings(row: Row, field: Field) -> Iterator[str]:
    for reading in field.readings:
        if reading.source.css:
            _ = row.page.doc  # so that the matches come with the elements around them
        found = list(row.matches(reading))
        start = f"{_reading_described(reading)}:"
        if not found and reading.format is not None:
            yield f"{start} a field that it names is null"
        elif not found:
            yield f"{start} {why_nothing(reading.each or reading.source, row.page, row.node)}"
        elif reading.each:
            yield f"{start} {len(found)} row(s)"
            yield from _indented(_rows([Row(reading.fields, row.page, row.get, node) for node in found]))
        else:
            yield f"{start} {_outcome(found, reading, field, row)}"
        if found and (reading.each or row.value(reading, field) is not None):
            return


def _outcome(found: list[Any], reading: Reading, field: Field, row: Row) -> str:
    values = [value_of(match, reading, row.page, field.default is not None) for match in found]
    count = f"{len(found)} match{'es' * (len(found) > 1)}"
    winner = next((number for number, value in enumerate(values) if value is not None), None)
    if winner is None:
        return f"{count}, but {_why_no_value(found[0], reading, field, row)}"
    if reading.all:
        return f"{count}, of which {sum(value is not None for value in values)} gave a value"
    match = found[winner]
    text = f"{count}; read {_shown(content_of(match, reading, row.page))}"
    if isinstance(match, _Element):
        text += f" in {label_of(match)}"
        if any(map(is_struck, (match, *match.iterancestors()))):
            text += ", WHICH IS STRUCK OUT"
    others = list({_shown(value): 0 for value in values if value not in (None, values[winner])})
    return f"{text}; later matches give {', '.join(others[:3])}" if others else text


def _why_no_value(match: Any, reading: Reading, field: Field, row: Row) -> str:
    value = content_of(match, reading, row.page)
    if not has_value(value):
        if not isinstance(match, _Element):
            return "it is empty"
        names = [str(name) for name in match.attrib if name not in ("class", "id", "style")]
        return f"{label_of(match)} has no text" + (f'; "attr" can read {", ".join(names)}' if names else "")
    if reading.regex:
        text, (value, _) = value, extracted(value, match, reading.regex)
        if not has_value(value):
            return f"regex '{reading.regex.pattern}' finds nothing in {_shown(text)}"
    if reading.map is not None and mapped(value, reading, field.default is not None) is None:
        return f"the map has no {_shown(value)}"
    return f"{_shown(value)} is not of type {reading.type}"


def _reading_described(reading: Reading) -> str:
    if reading.each:
        return f"each {_described(reading.each)}"
    if reading.format is not None:
        return f'format "{reading.format}"'
    given = "the URL" if reading.from_url else "a constant" if reading.value is not None else ""
    return ", ".join(filter(None, (given, _described(reading.source)))) or "the whole text"


def _described(source: Source) -> str:
    return ", ".join(f'{key} "{value}"' for key, value in vars(source).items() if value)


def _shown(value: Any) -> str:
    text = json_text.to_text(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
