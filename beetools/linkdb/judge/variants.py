"""Compares two lists of variants, one variant at a time."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from beetools.core.products import has_value
from beetools.core.records import Record
from beetools.linkdb.judge.noise import comparable

# The product's fields that change when a page shows another variant first, and those that reveal it.
_FOLLOW_THE_CHOICE = ("name", "images", "gtin", "mpn", "regular_price")
_NAME_THE_CHOICE = ("sku", "price")

_IDENTITIES: tuple[Callable[[Record], object], ...] = (
    lambda variant: str((variant.get("sku"), variant.get("name"))),
    lambda variant: variant.get("sku") and str(variant["sku"]),
    lambda variant: variant.get("name") and str(variant["name"]),
)


def variant_changes(old: Any, new: Any) -> list[Record]:
    """An item for each variant that is new, changed or gone."""
    pairs, gone, added = _paired(_variants_in(old), _variants_in(new))
    changes = [_change("changed", after, _fields(before, after)) for before, after in pairs]
    return [
        *(change for change in changes if change["fields"]),
        *(_change("new", variant, {}) for variant in added),
        *(_change("gone", variant, {}) for variant in gone),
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
    """A variant that is a bare text, like "XL", has that as its name."""
    items = value if isinstance(value, list) else []
    return [item if isinstance(item, dict) else {"name": item} for item in items]


def _paired(
    old: list[Record], new: list[Record]
) -> tuple[list[tuple[Record, Record]], list[Record], list[Record]]:
    """The pairs that are one variant, and the old and the new ones that have no partner."""
    pairs = []
    for identity in (lambda variant: str(comparable("", variant)), *_IDENTITIES):
        uses = Counter(map(identity, old)) + Counter(map(identity, new))
        waiting: dict[object, list[Record]] = {}
        for variant in old:
            waiting.setdefault(identity(variant), []).append(variant)
        unpaired = []
        for variant in new:
            name = identity(variant)
            # Variants that share one SKU are not told apart by it.
            if name and waiting.get(name) and (uses[name] == 2 or identity not in _IDENTITIES[1:]):
                pairs.append((waiting[name].pop(0), variant))
            else:
                unpaired.append(variant)
        old, new = [variant for rest in waiting.values() for variant in rest], unpaired
    return pairs, old, new


def _fields(old: Record, new: Record) -> Record:
    pairs = {name: [old.get(name), new.get(name)] for name in {**old, **new}}
    return {
        name: pair
        for name, pair in pairs.items()
        if any(map(has_value, pair)) and comparable(name, pair[0]) != comparable(name, pair[1])
    }


def _change(kind: str, variant: Record, fields: Record) -> Record:
    return {"change": kind, "sku": variant.get("sku"), "name": variant.get("name"), "fields": fields}
