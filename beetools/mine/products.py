"""Turns a miner's drafts into products, and counts the filled fields so that a broken miner is noticed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Required, TypedDict, cast

from beetools.core import json_text
from beetools.core.records import Record
from beetools.core.urls import site_of
from beetools.extract.sources import matches
from beetools.mine.drafts import Draft, declared_names, exploded
from beetools.mine.keys import key_of, url_keys
from beetools.parse.page import Page
from beetools.rules.model import Miner
from beetools.shop.fields import drop_unwritable, has_value


class MinedEntry(TypedDict, total=False):
    """One miner's entry under a page's "mined". A key that would be false or empty is left out."""

    rows: Required[int]
    filled: Required[dict[str, int]]  # for each field, the rows in which it has a value
    watch: list[str]
    listing: bool  # the page may have several products
    merge: bool
    auto: bool
    tiles: bool
    own_price: bool  # a field of the rules has read the price, in place of the automatic miner
    other_prices: list[float]  # further amounts on the page that could be the price
    stock_assumed: bool  # nothing on the page says that the product can be bought
    handed_down: list[str]  # fields that come from the task's context
    empty: bool  # the list of rows is there, with nothing in it
    unwritten: list[str]  # keys of the rows that were dropped


@dataclass
class PageContext:
    """What the products of one page have in common."""

    page: Page
    context: Record
    strip_params: Collection[str] = ()
    asked_from: str | None = None  # the page for whose product a `merge` miner's request was made
    is_portion: bool = False  # the page is a part of a large feed
    is_watched: bool = False  # the user listed its URL, and no link is followed from it


@dataclass
class MinerResult:
    """What one miner made of one page."""

    mined: MinedEntry
    products: list[Record] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)  # why, for each row that is not written
    clashing: list[str] = field(default_factory=list)  # keys of several different rows
    unwritable: list[str] = field(default_factory=list)  # fields whose value JSON cannot carry
    has_hashed_keys: bool = False


def products_of(drafts: list[Draft], name: str, miner: Miner, origin: PageContext) -> MinerResult:
    unwritable = [name for draft in drafts for name in drop_unwritable(draft.values)]
    if miner.explode:
        drafts = list(exploded(drafts, miner))
    rows = [_completed(draft.values, miner, origin) for draft in drafts]
    keys = _keys(drafts, rows, miner, origin)
    site = site_of((miner.merge and origin.asked_from) or origin.page.url)
    entries = _distinct(drafts, rows, keys)
    result = MinerResult(_statistics([draft for draft, _, _ in entries], miner, origin))
    for draft, row, key in entries:
        if reason := _reason_to_drop(draft, key, miner):
            result.dropped.append(reason)
            if key:
                result.mined.setdefault("unwritten", []).append(key)
        else:
            result.products.append(row | {"_site": site, "_key": key, "_miner": name})
    result.unwritable = list(dict.fromkeys(unwritable))
    uses = Counter(product["_key"] for product in result.products)
    result.clashing = [key for key, count in uses.items() if count > 1]
    result.has_hashed_keys = miner.key == ["url"] and any("/" not in key for key in uses)
    return result


def _completed(values: Record, miner: Miner, origin: PageContext) -> Record:
    """With the URL first, and the context where the miner has no field of that name."""
    page, context, url = origin.page, origin.context, values.get("url")
    if isinstance(url, str):
        url = page.absolute(url)
    row = {"url": None, **values}
    for name, value in context.items():
        if row.get(name) is None and name not in miner.fields:
            row[name] = value
    row["url"] = url or (miner.merge and context.get("url")) or page.url
    return row


def _keys(drafts: list[Draft], rows: list[Record], miner: Miner, origin: PageContext) -> list[str | None]:
    if miner.key != ["url"]:
        return [key_of(row, miner.key) for row in rows]
    if drafts and drafts[0].key:
        # Whether two items share a link cannot be told from one portion.
        return [
            f"{row['url']}#{row.get('sku')}" if origin.is_portion else draft.key
            for draft, row in zip(drafts, rows, strict=True)
        ]
    # On a listing, the page's URL cannot stand in for the link that a row lacks.
    needs_link = miner.each and "url" in miner.fields
    own = [
        draft.values | {"url": None if needs_link and not draft.values.get("url") else row["url"]}
        for draft, row in zip(drafts, rows, strict=True)
    ]
    idle = {name for draft in drafts for name in draft.idle_parameters}
    return url_keys(own, origin.page.url, [*origin.strip_params, *idle])


def _distinct(
    drafts: list[Draft], rows: list[Record], keys: list[str | None]
) -> list[tuple[Draft, Record, str | None]]:
    """A product that a page shows twice counts once."""
    entries = list(zip(drafts, rows, keys, strict=True))
    if len(set(keys)) == len(keys):
        return entries
    firsts: dict[object, tuple[Draft, Record, str | None]] = {}
    for number, (draft, row, key) in enumerate(entries):
        firsts.setdefault((key, json_text.dumps(row)) if key else number, (draft, row, key))
    return list(firsts.values())


def _reason_to_drop(draft: Draft, key: str | None, miner: Miner) -> str | None:
    if draft.missing:
        return f'the required field "{draft.missing[0]}" has no value'
    if not (miner.plugin or any(map(has_value, draft.values.values()))):
        return "no field has a value"
    return f"the key ({', '.join(miner.key)}) is null" if key is None else None


def _statistics(drafts: list[Draft], miner: Miner, origin: PageContext) -> MinedEntry:
    filled = dict.fromkeys(declared_names(miner), 0)
    for draft in drafts:
        for name, value in draft.values.items():
            filled[name] = filled.get(name, 0) + (has_value(value) and name not in draft.stand_ins)
    facts = {
        "listing": bool(
            miner.each or miner.tiles or (miner.plugin and drafts[1:]) or (drafts and drafts[0].key)
        ),
        "merge": miner.merge,
        "auto": miner.auto,
        "tiles": miner.tiles,
        **(drafts[0].notes if drafts else {}),
        "handed_down": [
            name for name in origin.context if not (name == "url" or name in miner.fields or filled.get(name))
        ],
        "empty": not drafts and miner.each and any(rows == [] for rows in matches(miner.each, origin.page)),
    }
    watch = {} if miner.watch is None else {"watch": miner.watch}
    entry = {"rows": len(drafts), "filled": filled, **watch, **{k: v for k, v in facts.items() if v}}
    return cast("MinedEntry", entry)
