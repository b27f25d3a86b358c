"""What a digest lists, and the words for each entry, whatever its format."""

import dataclasses
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from beetools.alert.alerts import BELOW_TARGET, HEADINGS, PRICE_KINDS, TROUBLE, Alert
from beetools.core.cli import shortened
from beetools.present.health import OK
from beetools.present.moves import counted_kind
from beetools.present.wording import counted, shown_price, shown_share, with_variant

MOST_ENTRIES = 100
RECOVERY = "Working again"

_MOST_NAMED = 4  # variants in an entry, and sites in a count
_LONGEST_URL = 500
_LONGEST_REASON = 240
_NOTHING = "Nothing to tell"


@dataclass
class DigestSection:
    """The alerts of one kind. Those for variants that moved alike are one entry."""

    kind: str
    entries: list[Alert]
    left_out: list[Alert] = dataclasses.field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.entries) + len(self.left_out)

    @property
    def is_recovery(self) -> bool:
        return self.kind == TROUBLE and all(one.new == OK for one in self.entries + self.left_out)

    @property
    def heading(self) -> str:
        return f"{RECOVERY if self.is_recovery else HEADINGS[self.kind]} ({self.size:,})"


def sections_of(alerts: list[Alert], most: int) -> list[DigestSection]:
    """`alerts` are in their order of importance. Each kind gets an equal share of the room that it needs."""
    on_target = {(one.site, one.key, one.variant) for one in alerts if one.alert == BELOW_TARGET}
    listed = (
        one
        for one in alerts
        if one.alert != "price_drop" or (one.site, one.key, one.variant) not in on_target
    )
    sections = [DigestSection(kind, _merged(same)) for kind, same in groupby(listed, lambda one: one.alert)]
    for done, section in enumerate(sorted(sections, key=lambda one: one.size)):
        room = math.ceil(most / (len(sections) - done))
        section.entries, section.left_out = section.entries[:room], section.entries[room:]
        most -= len(section.entries)
    return sections


def _merged(alerts: Iterator[Alert]) -> list[Alert]:
    alike: dict[object, list[Alert]] = {}
    for one in alerts:
        alike.setdefault((one.site, one.key, one.old, one.new, one.price), []).append(one)
    return [
        dataclasses.replace(first, variant=_listed([one.variant for one in (first, *rest) if one.variant]))
        if rest
        else first
        for first, *rest in alike.values()
    ]


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)


def subject_of(alerts: list[Alert]) -> str:
    parts = []
    for section in sections_of(alerts, len(alerts)):
        if section.kind == TROUBLE:
            recovered = sum(one.new == OK for one in section.entries)
            counts = {"in trouble": section.size - recovered, "working again": recovered}
            parts += [f"{counted(count, 'shop')} {words}" for words, count in counts.items() if count]
        else:
            parts.append(counted_kind(section.size, section.kind))
    return ", ".join(parts) or _NOTHING


def title_of(alert: Alert) -> str:
    return with_variant(shortened(alert.name, 120), shortened(alert.variant or "", 120))


def price_words(alert: Alert) -> tuple[str, str, str]:
    """The old price, the price now, and the percentage. Each may be empty."""
    prices = [value for value in (alert.old, alert.new, alert.price) if isinstance(value, int | float)]
    if not prices:
        return "", "", ""
    old = shown_price(prices[0]) if alert.alert in PRICE_KINDS and prices[1:] else ""
    return old, shown_price(prices[-1], alert.currency), shown_share(alert.share) if alert.share else ""


def remarks_on(alert: Alert) -> list[str]:
    if alert.message:
        return [alert.message, *(shortened(reason, _LONGEST_REASON) for reason in (alert.reasons or [])[:3])]
    remarks = [
        alert.target is not None and f"target {shown_price(alert.target)}",
        alert.rules_changed and "after an edit of the rules",
        alert.site,
    ]
    return [" · ".join(remark for remark in remarks if remark)]


def summary_of(alert: Alert) -> str:
    old, new, percentage = price_words(alert)
    if old:
        return f"{old} → {new} ({percentage})" if percentage else f"{old} → {new}"
    return f"was {new}" if new and alert.alert == "gone" else new


def count_by_site(alerts: list[Alert]) -> str:
    counts = Counter(one.site for one in alerts).most_common()
    if len(counts) == 1:
        return f"{len(alerts):,} more at {counts[0][0]}"
    return f"{len(alerts):,} more: " + _listed([f"{count:,} at {site}" for site, count in counts])


def url_of(alert: Alert) -> str | None:
    return alert.url if len(alert.url or "") <= _LONGEST_URL else None
