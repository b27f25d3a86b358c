"""Finds the differences between two versions of a product that are the shop's doing."""

from collections.abc import Collection
from dataclasses import dataclass, field

from beetools.core import json_text
from beetools.core.records import Record
from beetools.linkdb.judge import noise
from beetools.linkdb.judge.evidence import Observation
from beetools.linkdb.judge.variants import variant_changes, without_choice
from beetools.linkdb.rows import OLD_PRICE_GONE, SAME_PAGE, Entry
from beetools.shop.fields import OFFER_FIELDS, has_value, watched_values


@dataclass
class Differences:
    """What has changed in one product."""

    fields: Record = field(default_factory=dict)  # the old and the new value of each
    variants: list[Record] = field(default_factory=list)
    is_revised: bool = False  # its history needs the new values, even if they are no news


@dataclass
class Habits:
    """What differs in so many of a site's products that it is no change in any."""

    counters: Collection[str] = ()
    reread_fields: Collection[str] = ()  # an upgraded miner reads them in another way


def differences(
    old: Entry, new: Entry, main: Observation, merges: list[Observation], is_edited: bool, habits: Habits
) -> Differences:
    if old.data == new.data:
        return Differences()
    before, after = json_text.loads(old.data), json_text.loads(new.data)
    fields = {
        name: values
        for name, values in _watched_fields(old, before, after, main, merges, is_edited).items()
        if not _is_noise(name, values, habits.counters)
    }
    if old.home != new.home:
        fields.pop("breadcrumbs", None)  # they show the way by which the other page was reached
    variants = variant_changes(*fields["variants"]) if "variants" in fields else []
    fields = without_choice(fields, before, after, variants)
    if is_upgraded := old.version != new.version:
        fields, variants = _despite_upgrade(fields, variants, main, habits)
    has_other_offer = any(before.get(name) != after.get(name) for name in OFFER_FIELDS)
    return Differences(fields, variants, is_upgraded or has_other_offer)


def _is_noise(name: str, values: list[object], counters: Collection[str]) -> bool:
    if noise.comparable(name, values[0]) == noise.comparable(name, values[1]):
        return True
    return bool(counters) and noise.moved_numbers(name, *values).issubset(counters)


def _despite_upgrade(
    fields: Record, variants: list[Record], main: Observation, habits: Habits
) -> tuple[Record, list[Record]]:
    """The differences that a newer miner cannot explain: for the automatic one, only price and stock."""
    upgrade, is_auto = main.sighting.upgrade, main.mined.get("auto")
    if upgrade == SAME_PAGE:
        return {}, []

    def is_real(name: str, values: list[object]) -> bool:
        if name == "price" and upgrade == OLD_PRICE_GONE:
            return True
        is_telling = name in ("price", "availability") and has_value(values[1])
        return has_value(values[0]) and name not in habits.reread_fields and (is_telling or not is_auto)

    kept = {name: values for name, values in fields.items() if is_real(name, values)}
    if not is_auto:
        return kept, variants if "variants" in kept else []
    variants = [
        change | {"fields": real}
        for change in variants
        if (real := {name: values for name, values in change["fields"].items() if is_real(name, values)})
        and ("variants" not in habits.reread_fields or "price" in kept or "availability" in real)
    ]
    with_them = ["regular_price", "currency"] * ("price" in kept) + ["variants"] * bool(variants)
    return kept | {name: fields[name] for name in with_them if name in fields}, variants


def _watched_fields(
    old: Entry, before: Record, after: Record, main: Observation, merges: list[Observation], is_edited: bool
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


def _with_part(watched: Record, product: Record, merge: Observation, old: Entry, is_edited: bool) -> Record:
    """A part that comes for the first time was only late, as when its request had failed."""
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
