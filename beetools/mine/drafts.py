"""Reads a page's drafts: the rows that a miner finds, before keys and requirements make products of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from beetools.core.errors import PageProblem
from beetools.core.records import Record
from beetools.extract.fields import Row
from beetools.extract.sources import find, items_of
from beetools.extract.value_types import as_text
from beetools.parse.page import Page
from beetools.rules.model import Fields, Miner
from beetools.shop.fields import FORMER_PRICES, STANDARD_FIELDS

if TYPE_CHECKING:
    from beetools.mine.auto import Extraction

_INHERITED = ("price", "availability", "sku")


@dataclass
class Draft:
    """One row of values that a miner read."""

    values: Record
    missing: list[str] = field(default_factory=list)  # required fields that have no value
    stand_ins: set[str] = field(default_factory=set)  # fields whose value hides a selector that found nothing
    row: Row | None = None
    key: str | None = None  # in place of its URL, for an item of a feed
    idle_parameters: Sequence[str] = ()  # those of its URL that are no part of its key
    notes: Record = field(default_factory=dict)  # what the linkdb should know of how the values were read


def declared_names(miner: Miner) -> list[str]:
    """The fields that each of the miner's products has, as far as the rules tell."""
    return [*(name for name in miner.fields if name != miner.explode), *_exploded_fields(miner)]


def _exploded_fields(miner: Miner) -> Fields:
    readings = miner.fields[miner.explode].readings if miner.explode in miner.fields else []
    return {name: nested for reading in readings for name, nested in reading.fields.items()}


def read_drafts(miner: Miner, page: Page, context: Record, is_watched: bool = False) -> list[Draft]:
    """`is_watched` says that the user asked for this very URL, and for no other page of its shop."""
    if miner.auto:
        return _automatic(miner, page, context, is_watched)
    if miner.tiles:
        from beetools.mine.tiles import tile_rows

        return [
            _of_tile(found, box, miner, page, context) for found, box in tile_rows(page, bool(miner.fields))
        ]
    outer = {"url": page.url, **context}.get
    nodes = find(miner.each, page) if miner.each else [None]
    return [_draft(Row(miner.fields, page, outer, node)) for node in nodes]


def plugin_drafts(items: list[Record]) -> list[Draft]:
    return [Draft({name: value for name, value in item.items() if name[:1] != "_"}) for item in items]


def findings_on(page: Page) -> Extraction:
    from beetools.mine.auto import find_product

    return page.remember("findings", lambda: find_product(page))


def _draft(row: Row) -> Draft:
    values = row.values()
    return Draft(
        values, row.missing(), {name for name in row.defaulted if _has_lost_its_source(row, name)}, row
    )


def _has_lost_its_source(row: Row, name: str) -> bool:
    """A default for "Sold out" is a reading, as is false for an absent badge. Others may hide a redesign."""
    declared = row.fields[name]
    return not isinstance(declared.default, bool) and not any(
        True for reading in declared.readings for _ in row.matches(reading)
    )


def feed_on(page: Page) -> dict[str, Record]:
    """The products of a Merchant feed, by key."""
    if not (page.is_xml or page.is_json):
        return {}
    from beetools.mine.auto.feed import feed_products

    return page.remember("feed", lambda: feed_products(page))


def _automatic(miner: Miner, page: Page, context: Record, is_watched: bool) -> list[Draft]:
    from beetools.shop.urls.products import idle_parameters

    if feed := feed_on(page):
        drafts = ((key, _corrected(found, miner, page, context)) for key, found in feed.items())
        return [replace(draft, key=key) for key, draft in drafts if draft]
    extraction = findings_on(page)
    if extraction.is_unread:
        raise PageProblem("truncated", f"the page is not read, as {extraction.reason}")
    found = extraction.fields
    if found and is_watched and extraction.is_one_variant:
        draft = _corrected(found | {"url": page.url}, miner, page, context)
        return [draft] if draft else []
    if (draft := _corrected(found, miner, page, context)) is None:
        return []
    url, name, sku = (as_text(draft.values[key] or "") for key in ("url", "name", "sku"))
    is_own_price = "price" in miner.fields and "price" not in draft.stand_ins
    is_own_stock = "availability" in miner.fields and "availability" not in draft.stand_ins
    notes = {
        "own_price": is_own_price,
        "other_prices": not is_own_price and extraction.other_prices,
        "stock_assumed": extraction.is_stock_assumed and not is_own_stock,
    }
    return [replace(draft, idle_parameters=idle_parameters(url or page.url, name, sku), notes=notes)]


def _of_tile(found: Record, box: Any, miner: Miner, page: Page, context: Record) -> Draft:
    from beetools.shop.urls.products import idle_parameters

    draft = _over(found, Row(miner.fields, page, (context | found).get, box))
    return replace(draft, idle_parameters=idle_parameters(found["url"], found["name"] or "", None))


def _corrected(found: Record | None, miner: Miner, page: Page, context: Record) -> Draft | None:
    """What was found automatically, and over it the miner's own fields."""
    known = {name: value for name, value in (found or {}).items() if value is not None}
    row = Row(miner.fields, page, {"url": page.url, **context, **known}.get)
    if found is None and not _vouches_for_a_product(row, _draft(row)):
        return None
    draft = _over(found or dict.fromkeys(STANDARD_FIELDS), row)
    if "tax" not in miner.fields and draft.values["price"] != known.get("price"):
        draft.values["tax"] = None  # it was said of another amount
    return draft


def _over(found: Record, row: Row) -> Draft:
    """The row's values. Those that were found without rules stand in for any that it lacks."""
    draft = _draft(row)
    unread = {name for name, value in draft.values.items() if value is None or name in row.defaulted}
    filled_in = {name: found[name] for name in unread if found.get(name) is not None}
    draft.values = found | draft.values | filled_in
    draft.missing = [name for name in draft.missing if name not in filled_in]
    draft.stand_ins |= filled_in.keys()
    return draft


def _vouches_for_a_product(row: Row, draft: Draft) -> bool:
    """A heading is on every page; a price, or all that the rules require, is not."""
    if any(declared.required for declared in row.fields.values()):
        return not draft.missing
    return draft.values.get("price") is not None and "price" not in row.defaulted


def exploded(drafts: list[Draft], miner: Miner) -> Iterator[Draft]:
    """A draft for each row of the `explode` field. A product without variants stays as it is."""
    name, blank = miner.explode or "", dict.fromkeys(declared_names(miner))
    for draft in drafts:
        shared = blank | {key: value for key, value in draft.values.items() if key != name}
        parts = _parts(draft, name)
        if miner.auto and name == "variants" and name not in miner.fields:
            lacking = [key for key in _INHERITED if not any(part.values[key] for part in parts)]
            parts = [Draft(_as_a_product(part.values, shared, lacking)) for part in parts]
        for part in parts or [_sole_part(shared, _exploded_fields(miner))]:
            missing = [key for key in draft.missing if key != name or not parts] + part.missing
            stand_ins = (draft.stand_ins - part.values.keys()) | part.stand_ins
            values = shared | part.values
            yield replace(draft, values=values, missing=missing, stand_ins=stand_ins, row=None)


def _as_a_product(variant: Record, product: Record, lacking: list[str]) -> Record:
    """A variant under its product's name, with the product's values for what all variants lack."""
    own, name = variant["name"], product.get("name")
    is_whole = own and as_text(name or "").casefold() in own.casefold()
    values = variant | {"name": own if is_whole else f"{name} - {own}" if own else name}
    values |= {key: product.get(key) for key in lacking}
    return values if values["price"] == product.get("price") else values | dict.fromkeys(FORMER_PRICES)


def _sole_part(shared: Record, fields: Fields) -> Draft:
    """Stands for the variants of a product that has none, so their defaults and requirements hold for it."""
    unread = {name: declared for name, declared in fields.items() if shared[name] is None}
    defaults = {name: declared.default for name, declared in unread.items() if declared.default is not None}
    missing = [name for name, declared in unread.items() if declared.required and name not in defaults]
    return Draft(defaults, missing, set(defaults))


def _parts(draft: Draft, name: str) -> list[Draft]:
    if draft.row and name in draft.row.nested and name not in draft.stand_ins:
        return [_draft(row) for row in draft.row.nested[name]]
    value = draft.values.get(name)
    items: list[Any] = [] if value is None else items_of(value)
    return plugin_drafts([item if isinstance(item, dict) else {name: item} for item in items])
