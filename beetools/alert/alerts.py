"""An alert, its kinds, and their order of importance."""

import dataclasses
import uuid
from collections.abc import Iterable
from dataclasses import dataclass

from beetools.core import json_text
from beetools.core.durations import timestamp
from beetools.core.records import Record
from beetools.present import moves
from beetools.shop.offers import share_of

TROUBLE, BELOW_TARGET = "trouble", "below_target"
HEADINGS = {TROUBLE: "Trouble", BELOW_TARGET: "Below target", **moves.HEADINGS}
PRICE_KINDS = (BELOW_TARGET, "price_drop", "price_rise")

_RANKS = {kind: rank for rank, kind in enumerate(HEADINGS)}
_OPTIONAL = ("price", "target", "message", "reasons", "rules_changed")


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

    @property
    def share(self) -> float | None:
        if isinstance(self.old, str) or isinstance(self.new, str):
            return None
        return share_of(self.old, self.new)

    @property
    def id(self) -> str:
        """The same in every run that tells of it."""
        facts = [self.alert, self.site, self.key, self.variant, self.old, self.new, int(self.at)]
        return uuid.uuid5(uuid.NAMESPACE_URL, json_text.to_text(facts)).urn

    def as_record(self) -> Record:
        record = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        record["at"] = timestamp(self.at)
        return {name: value for name, value in record.items() if value is not None or name not in _OPTIONAL}


def by_importance(alerts: Iterable[Alert]) -> list[Alert]:
    """Each once, as a watchlist and the crawl of a whole shop may both have seen it."""
    distinct = {
        (one.alert, one.site, one.key, one.variant, one.old, one.new, one.target): one for one in alerts
    }
    return sorted(
        distinct.values(), key=lambda one: (_RANKS[one.alert], -abs(one.share or 0), one.site, one.name)
    )
