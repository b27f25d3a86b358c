"""The database's products, each paired with the page or row that it came from."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from beetools.author.samples import context_of
from beetools.author.search.context import FieldContext
from beetools.author.search.locations import LocationKind, locations_in
from beetools.author.search.targets import is_same
from beetools.core import json_text
from beetools.core.records import Record, page_url
from beetools.core.urls import site_of
from beetools.db.database import Database
from beetools.linkdb.query import catalogue
from beetools.mine.drafts import declared_names, exploded, read_drafts
from beetools.mine.keys import key_of
from beetools.parse.text import single_spaced
from beetools.rules.model import Fields, Miner
from beetools.shop.urls.spelling import normalise

_MOST_ROWS = 60  # of one page
_LONGEST_MARK = 200


class Example(NamedTuple):
    """A page or a row, and the values that it used to give."""

    context: FieldContext
    values: Record  # as they were


class KnownRows(NamedTuple):
    """A page or a row, and the rows that it used to have in it."""

    context: FieldContext
    rows: list[Record]


def known_rows_by_miner(
    db: Database, records: list[Record], miners: dict[str, Miner]
) -> dict[str, list[KnownRows]]:
    contexts = [context_of(record) for record in records]
    addresses = [{record["url"], page_url(record), normalise(record["url"]) or ""} for record in records]
    products_of: list[dict[tuple[str, str], Record]] = [{} for _ in records]
    with db.snapshot():
        for url, product in catalogue.products_from(db, set[str]().union(*addresses)):
            for at in (at for at, urls in enumerate(addresses) if url in urls):
                products_of[at][product["_miner"], product["_key"]] = product
        strangers = [at for at, products in enumerate(products_of) if not products]
        for at, product in _by_identity(db, {at: contexts[at] for at in strangers}, miners):
            products_of[at][product["_miner"], product["_key"]] = product
    known_rows = defaultdict(list)
    for context, record, products in zip(contexts, records, products_of, strict=True):
        # A product that several miners make up is filed under one of them.
        for name in {*(record.get("miners") or ()), *(name for name, _ in products)} & miners.keys():
            names = {*declared_names(miners[name])}
            own = [each for each in products.values() if each["_miner"] == name or names <= each.keys()]
            if own:
                known_rows[name].append(KnownRows(context, _as_mined(own, miners[name])))
    return known_rows


def _by_identity(
    db: Database, contexts: dict[int, FieldContext], miners: dict[str, Miner]
) -> Iterator[tuple[int, Record]]:
    """For saved pages, and for those that have moved: the products of the same key or URL."""
    clues: defaultdict[tuple[str, str | None], list[int]] = defaultdict(list)
    for at, context in contexts.items():
        for name, miner in miners.items():
            drafts = [] if miner.plugin else read_drafts(miner, context.page, context.inherited)
            for draft in exploded(drafts, miner) if miner.explode else drafts:
                clues[name, key_of(draft.values, miner.key)].append(at)
            clues[name, context.page.url].append(at)
    for product in catalogue.products(db) if contexts else ():
        name = product.get("_miner", "")
        for at in {*clues.get((name, product["_key"]), ()), *clues.get((name, product.get("url") or ""), ())}:
            if site_of(contexts[at].page.url) in ("", product["_site"]):
                yield at, product


def _as_mined(products: list[Record], miner: Miner) -> list[Record]:
    """As they were before `explode`."""
    if not miner.explode:
        return products
    readings = miner.fields[miner.explode].readings if miner.explode in miner.fields else []
    inner = [name for reading in readings for name in reading.fields]
    rows: dict[str, Record] = {}
    for product in products:
        shared = {name: product.get(name) for name in miner.fields if name not in (*inner, miner.explode)}
        row = rows.setdefault(json_text.digest(shared), shared)
        if inner:
            row.setdefault(miner.explode, []).append({name: product.get(name) for name in inner})
    return list(rows.values())


def marks_of(rows: list[Record], fields: Fields) -> list[list[str]]:
    """For each row, the texts that no other row has."""
    texts = [
        {single_spaced(value)[:_LONGEST_MARK] for name in fields if isinstance(value := row.get(name), str)}
        - {""}
        for row in rows
    ]
    uses = Counter(text for each in texts for text in each)
    return [sorted((text for text in each if uses[text] == 1), key=len, reverse=True) for each in texts]


def paired(contexts: list[FieldContext], rows: list[Record], fields: Fields) -> list[Example]:
    """Each old row with the new one that shows most of it, wherever in the list that has moved."""
    rows = rows[:_MOST_ROWS]
    marks = marks_of(rows, fields)
    if not any(marks) and len(contexts) == len(rows):
        return list(map(Example, contexts, rows))
    scores = [
        (score, -at, -number)
        for at, context in enumerate(contexts[: 4 * _MOST_ROWS])
        for number, score in enumerate(_scores(context, rows, marks, fields))
        if score
    ]
    pairs: dict[int, int] = {}
    for _, at, number in sorted(scores, reverse=True):
        if -at not in pairs and -number not in pairs.values():
            pairs[-at] = -number
    return [Example(contexts[at], rows[number]) for at, number in sorted(pairs.items())]


def _scores(
    context: FieldContext, rows: list[Record], marks: list[list[str]], fields: Fields
) -> Iterator[float]:
    texts = context.page.remember(("texts", id(context.node)), lambda: _texts_in(context))
    whole, now = "\n".join(texts), context.row(fields).values()
    for row, own in zip(rows, marks, strict=True):
        shown = sum(2 if mark in texts else 1 for mark in own if has_mark(whole, mark))
        yield shown and shown + sum(_is_kept(row.get(name), value) for name, value in now.items()) / 2


def _is_kept(old: Any, new: Any) -> bool:
    return old is not None and is_same(old, new)


def _texts_in(context: FieldContext) -> set[str]:
    locations = [each for each in locations_in(context) if each.text]
    links = (each.text for each in locations if each.kind is not LocationKind.TEXT and " " not in each.text)
    return {
        *(single_spaced(each.text) for each in locations),
        *filter(None, map(context.page.absolute, links)),
    }


def has_mark(text: str, mark: str) -> bool:
    """Not as part of a longer name: "Mug 1" is not in "Mug 12"."""
    return mark in text and bool(re.search(rf"(?<![^\W_]){re.escape(mark)}(?![^\W_])", text))
