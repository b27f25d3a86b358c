"""Compares two lists of variants, one variant at a time."""

from typing import Any

from beetools.core.records import Record
from beetools.linkdb.judge.noise import comparable
from beetools.shop.fields import FORMER_PRICES, has_value
from beetools.shop.variants import paired

# The product's fields that change when a page shows another variant first, and those that reveal it.
_FOLLOW_THE_CHOICE = ("name", "images", "gtin", "mpn", *FORMER_PRICES)
_NAME_THE_CHOICE = ("sku", "price")


def variant_changes(old: Any, new: Any) -> list[Record]:
    """An item for each variant that is new, changed or gone."""
    before, after = _variants_in(old), _variants_in(new)
    pairs = paired(before, after)
    changes = [_change("changed", after[now], _fields(before[was], after[now])) for was, now in pairs.items()]
    kept = set(pairs.values())
    return [
        *(change for change in changes if change["fields"]),
        *(_change("new", variant, {}) for at, variant in enumerate(after) if at not in kept),
        *(_change("gone", variant, {}) for at, variant in enumerate(before) if at not in pairs),
    ]


def without_choice(fields: Record, before: Record, after: Record, changes: list[Record]) -> Record:
    """The product's changed fields, less those that only show another of its variants than before."""
    old, new = _variants_in(before.get("variants")), _variants_in(after.get("variants"))

    def is_choice(name: str, values: list[Any]) -> bool:
        was_shown, is_shown = ([one.get(name) for one in side] for side in (old, new))
        has_moved = any(change["fields"].get(name) == values for change in changes)
        return values[0] in was_shown and values[1] in is_shown and not has_moved

    chosen = {name for name, values in fields.items() if is_choice(name, values) and name in _named(old)}
    if chosen.intersection(_NAME_THE_CHOICE):
        chosen.update(name for name in _FOLLOW_THE_CHOICE if name == "name" or name not in _named(old))
    return {name: values for name, values in fields.items() if name not in chosen}


def _named(variants: list[Record]) -> set[str]:
    return {name for variant in variants for name, value in variant.items() if has_value(value)}


def _variants_in(value: Any) -> list[Record]:
    """The variants in a field. One that is a bare text, like "XL", has that as its name."""
    items = value if isinstance(value, list) else []
    return [item if isinstance(item, dict) else {"name": item} for item in items]


def _fields(old: Record, new: Record) -> Record:
    pairs = {name: [old.get(name), new.get(name)] for name in {**old, **new}}
    return {
        name: pair
        for name, pair in pairs.items()
        if any(map(has_value, pair)) and comparable(name, pair[0]) != comparable(name, pair[1])
    }


def _change(kind: str, variant: Record, fields: Record) -> Record:
    return {"change": kind, "sku": variant.get("sku"), "name": variant.get("name"), "fields": fields}
