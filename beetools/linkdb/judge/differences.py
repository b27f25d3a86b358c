"""Finds the differences between two versions of a product that are the shop's doing."""

from collections.abc import Collection
from dataclasses import dataclass, field

from beetools.core import json_text
from beetools.core.records import Record
from beetools.linkdb.judge import noise
from beetools.linkdb.judge.evidence import Observation
from beetools.linkdb.judge.variants import variant_changes, without_choice
from beetools.linkdb.rows import PROMISED, CatalogueRow
from beetools.parse.values.currencies import share_a_sign
from beetools.shop.fields import OFFER_FIELDS, PRICE_TERMS, has_value, watched_values


@dataclass
class Differences:
    """What has changed in one product."""

    fields: Record = field(default_factory=dict)  # the old and the new value of each
    variants: list[Record] = field(default_factory=list)
    is_revised: bool = False  # its history needs the new values, even if they are no news
    reread: Record = field(default_factory=dict)  # values that an older beetools only read in another way


def differences(
    old: CatalogueRow,
    new: CatalogueRow,
    main: Observation,
    merges: list[Observation],
    is_edited: bool,
    counters: Collection[str],
) -> Differences:
    if old.data == new.data:
        return Differences()
    before, after = json_text.loads(old.data), json_text.loads(new.data)
    named = {name for each in (main, *merges) for name in each.mined.get("watch") or ()}
    fields = {
        name: values
        for name, values in _watched_fields(old, before, after, main, merges, is_edited).items()
        if not _is_noise(name, values, () if name in named else counters)
    }
    if old.home != new.home:
        fields.pop("breadcrumbs", None)  # they show the way by which the other page was reached
        if main.mined.get("tiles"):
            fields = {name: values for name, values in fields.items() if not _is_layout(name, values)}
    variants = variant_changes(*fields["variants"]) if "variants" in fields else []
    fields = without_choice(fields, before, after, variants)
    is_upgraded, reread = old.version != new.version, {}
    if is_upgraded and is_currency_reread(before, after):
        reread["currency"] = after.get("currency")
        fields.pop("currency", None)
    if (is_upgraded or old.miner == PROMISED) and main.mined.get("auto"):
        fields, variants = _price_and_stock(fields, variants)
    has_other_offer = any(before.get(name) != after.get(name) for name in OFFER_FIELDS)
    return Differences(fields, variants, is_upgraded or has_other_offer, reread)


def _is_noise(name: str, values: list[object], counters: Collection[str]) -> bool:
    if noise.comparable(name, values[0]) == noise.comparable(name, values[1]):
        return True
    return bool(counters) and noise.moved_numbers(name, *values).issubset(counters)


def _is_layout(name: str, values: list[object]) -> bool:
    """Do two listings differ so by their layout? Each has its size of picture, and may cut names short."""
    short, long = sorted((str(value).rstrip(". …") for value in values), key=len)
    return name == "images" or (name == "name" and long.startswith(short))


def is_currency_reread(before: Record, after: Record) -> bool:
    """Could an upgrade alone have changed the currency? It could if the price is the same, or the sign is."""
    old, new = before.get("currency"), after.get("currency")
    return old != new and (before.get("price") == after.get("price") or share_a_sign(str(old), str(new)))


def _price_and_stock(fields: Record, variants: list[Record]) -> tuple[Record, list[Record]]:
    """Keeps of an upgraded automatic miner's differences only the prices and stock that it read before."""

    def told(differing: Record) -> Record:
        return {
            name: differing[name]
            for name in ("price", "availability")
            if has_value(differing.get(name, [None])[0])
        }

    kept = told(fields)
    variants = [change | {"fields": real} for change in variants if (real := told(change["fields"]))]
    with_them = [*PRICE_TERMS] * ("price" in kept) + ["variants"] * bool(variants)
    return kept | {name: fields[name] for name in with_them if name in fields}, variants


def _watched_fields(
    old: CatalogueRow,
    before: Record,
    after: Record,
    main: Observation,
    merges: list[Observation],
    is_edited: bool,
) -> Record:
    """The old and the new value of each watched field that differs."""
    if not is_edited and old.miner == main.sighting.miner:
        # A plug-in leaves out what it does not find. A field that left the rules has not changed.
        after = dict.fromkeys(main.baseline.get("filled", ())) | after
    watched = watched_values(after, main.mined)
    for observation in merges:
        watched = _with_part(watched, after, observation, old, is_edited)
    if old.miner != main.sighting.miner and not is_edited:
        # Two miners spell a name or a size each in its own way.
        watched = {name: value for name, value in watched.items() if _are_numbers(before.get(name), value)}
    return {
        name: [before.get(name), value] for name, value in watched.items() if _differ(before.get(name), value)
    }


def _with_part(
    watched: Record, product: Record, merge: Observation, old: CatalogueRow, is_edited: bool
) -> Record:
    """Adds a part's watched fields.

    One that comes for the first time was only late, as after a failed request.
    """
    is_late = not (is_edited or merge.sighting.miner in json_text.loads(old.parts or "{}"))
    known, watch = json_text.loads(old.data), merge.mined.get("watch")
    for name in merge.mined.get("filled", ()):
        if (is_late and not has_value(known.get(name))) or (watch is not None and name not in watch):
            watched.pop(name, None)
        elif watch is not None:
            watched[name] = product.get(name)
    return watched


def _are_numbers(*values: object) -> bool:
    return all(type(value) in (int, float) for value in values)


def _differ(old: object, new: object) -> bool:
    return old != new and (has_value(old) or has_value(new))
