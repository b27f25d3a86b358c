"""An alert, its kinds, and their order of importance."""

import dataclasses
import uuid
from collections.abc import Iterable
from dataclasses import dataclass

from beetools.core import json_text
from beetools.core.durations import timestamp
from beetools.core.records import Record
from beetools.present import moves
from beetools.present.health import WORST_FIRST
from beetools.present.rivals import my_id
from beetools.shop.offers import share_of

UNDERCUT, TROUBLE, BELOW_TARGET, ALONE = "undercut", "trouble", "below_target", "alone_in_stock"
HEADINGS = {
    UNDERCUT: "Undercut",
    TROUBLE: "Trouble",
    BELOW_TARGET: "Below target",
    ALONE: "Alone in stock",
    **moves.HEADINGS,
}
PRICE_KINDS = (UNDERCUT, BELOW_TARGET, "price_drop", "price_rise")

_RANKS = {kind: rank for rank, kind in enumerate(HEADINGS)}
_OPTIONAL = (
    "price",
    "target",
    "message",
    "reasons",
    "rules_changed",
    "sold_out",
    "lowest_ever",
    "doubt",
    "mine",
)


@dataclass(frozen=True, slots=True)
class Alert:
    """One thing to tell. bee-alert(1) describes the fields."""

    alert: str
    site: str
    key: str | None
    url: str | None
    name: str
    variant: str | None
    old: float | str | None
    new: float | str | None
    currency: str | None
    at: float
    price: float | None = None
    target: float | None = None
    message: str | None = None
    reasons: list[str] | None = None
    rules_changed: bool | None = None
    sold_out: bool | None = None
    lowest_ever: bool | None = None
    doubt: str | None = None
    mine: Record | None = None
    gap: float | None = None

    @property
    def my_id(self) -> str:
        return my_id(self.mine) if self.mine else ""

    @property
    def entry_id(self) -> str:
        """The same for the variants that moved alike, which a digest tells as one."""
        return json_text.digest([self.alert, self.site, self.key, self.old, self.new, self.price, self.my_id])

    @property
    def share(self) -> float | None:
        if isinstance(self.old, str) or isinstance(self.new, str):
            return None
        return share_of(self.old, self.new)

    @property
    def id(self) -> str:
        """The same in every run that tells of it."""
        facts = [self.alert, self.site, self.key, self.variant, self.old, self.new, int(self.at)]
        facts += [self.my_id] * bool(self.mine)
        return uuid.uuid5(uuid.NAMESPACE_URL, json_text.to_text(facts)).urn

    def as_record(self) -> Record:
        record = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        record["at"] = timestamp(self.at)
        optional = _OPTIONAL if self.mine else (*_OPTIONAL, "gap")
        return {name: value for name, value in record.items() if value is not None or name not in optional}


def by_importance(alerts: Iterable[Alert]) -> list[Alert]:
    """Each once, as a watchlist and the crawl of a whole shop may both have seen it.

    The shops that compete for one of my products stand together, in the place of the most important.
    """
    distinct = {(one.entry_id, one.variant, one.target): one for one in alerts}
    groups: dict[object, list[Alert]] = {}
    for number, one in enumerate(sorted(distinct.values(), key=_importance)):
        groups.setdefault((one.alert, one.my_id or number), []).append(one)
    return [one for group in groups.values() for one in group]


def _importance(alert: Alert) -> tuple[int, float, str, str]:
    if alert.alert == TROUBLE:
        weight: float = WORST_FIRST.index(str(alert.new)) if alert.new in WORST_FIRST else -1
    else:
        weight = -abs((alert.gap if alert.alert == UNDERCUT else alert.share) or 0)
    return _RANKS[alert.alert], weight, alert.site, alert.name
