"""What a digest lists, and the words for each entry, whatever its format."""

import dataclasses
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from beetools.alert.alerts import ALONE, BELOW_TARGET, HEADINGS, PRICE_KINDS, TROUBLE, UNDERCUT, Alert
from beetools.core.cli import shortened
from beetools.core.records import Record
from beetools.present.health import OK
from beetools.present.moves import counted_kind
from beetools.present.rivals import my_name
from beetools.present.wording import counted, listed, shown_price, shown_share, variant_label, with_variant
from beetools.shop.fields import text_of

RECOVERY = "Working again"

_MOST_PLAIN = 300
_PLAIN_KINDS = ("price_drop", "price_rise", "new", "gone")
_IMPLIED = {BELOW_TARGET: "price_drop", ALONE: "sold_out"}  # one entry tells both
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


def is_plain(alert: Alert) -> bool:
    """Whether it may be just counted, where there are hundreds like it."""
    return alert.alert in _PLAIN_KINDS and not alert.mine


def sections_of(alerts: list[Alert]) -> list[DigestSection]:
    """`alerts` are in their order of importance.

    The plain kinds share their room equally, as they need it.
    """
    told = {(one.site, one.key, one.variant, _IMPLIED[one.alert]) for one in alerts if one.alert in _IMPLIED}
    rest = (one for one in alerts if (one.site, one.key, one.variant, one.alert) not in told)
    sections = [DigestSection(kind, _merged(same)) for kind, same in groupby(rest, lambda one: one.alert)]
    plain, most = [one for one in sections if is_plain(one.entries[0])], _MOST_PLAIN
    for done, section in enumerate(sorted(plain, key=lambda one: one.size)):
        room = math.ceil(most / (len(plain) - done))
        section.entries, section.left_out = section.entries[:room], section.entries[room:]
        most -= len(section.entries)
    return sections


def parts_of(
    sections: list[DigestSection], fits: Callable[[list[DigestSection]], bool]
) -> list[list[DigestSection]]:
    """The digest as several, each with as many entries as fit, and at least one."""
    parts: list[list[DigestSection]] = [[]]
    for section in sections:
        for entry in section.entries:
            piece = DigestSection(
                section.kind, [entry], section.left_out if entry is section.entries[-1] else []
            )
            longer = [*parts[-1], piece]
            if parts[-1] and (last := parts[-1][-1]).kind == section.kind:
                longer[-2:] = [dataclasses.replace(piece, entries=[*last.entries, entry])]
            if not parts[-1] or fits(longer):
                parts[-1] = longer
            else:
                parts.append([piece])
    return parts


def _merged(alerts: Iterator[Alert]) -> list[Alert]:
    alike: dict[str, list[Alert]] = {}
    for one in alerts:
        alike.setdefault(one.entry_id, []).append(one)
    return [
        dataclasses.replace(
            first,
            variant=listed(
                [label for one in (first, *rest) if (label := variant_label(one.name, one.variant))]
            ),
        )
        if rest
        else first
        for first, *rest in alike.values()
    ]


def subject_of(sections: list[DigestSection]) -> str:
    parts = []
    for section in sections:
        if section.kind == TROUBLE:
            recovered = sum(one.new == OK for one in section.entries)
            counts = {"in trouble": section.size - recovered, "working again": recovered}
            parts += [f"{counted(count, 'shop')} {words}" for words, count in counts.items() if count]
        elif section.kind == UNDERCUT:
            parts.append(f"{counted(len({one.my_id for one in section.entries}), 'product')} undercut")
        else:
            parts.append(counted_kind(section.size, section.kind))
    return ", ".join(parts) or _NOTHING


def title_of(alert: Alert) -> str:
    return with_variant(shortened(alert.name, 120), shortened(alert.variant or "", 240))


def my_title(mine: Record) -> tuple[str, str]:
    """The name of my product, and its price in words."""
    price = mine.get("price")
    return shortened(
        my_name(mine), 120
    ), f"mine {shown_price(price, text_of(mine.get('currency')))}" if price else ""


def gap_words(alert: Alert) -> str:
    if alert.gap is None or alert.sold_out or alert.alert in (ALONE, "sold_out"):
        return ""
    return (
        f"{shown_share(alert.gap)[1:]} {'below' if alert.gap < 0 else 'above'} mine"
        if alert.gap
        else "same as mine"
    )


def by_my_product(entries: list[Alert]) -> Iterator[tuple[Record | None, list[Alert]]]:
    for _, same in groupby(entries, lambda one: one.my_id or id(one)):
        group = list(same)
        yield group[0].mine, group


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
        alert.sold_out and "but sold out",
        alert.lowest_ever and "lowest price ever seen",
        alert.rules_changed and "after new rules or an upgrade",
        alert.doubt and f"doubted: {shortened(alert.doubt, _LONGEST_REASON)}",
        not alert.mine and alert.site,
    ]
    return [" · ".join(remark for remark in remarks if remark)]


def summary_of(alert: Alert) -> str:
    old, new, percentage = price_words(alert)
    if old:
        return f"{old} → {new} ({percentage})" if percentage else f"{old} → {new}"
    return f"was {new}" if new and alert.alert in ("gone", ALONE) else new


def count_by_site(alerts: list[Alert]) -> str:
    counts = Counter(one.site for one in alerts).most_common()
    if len(counts) == 1:
        return f"{len(alerts):,} more at {counts[0][0]}"
    return f"{len(alerts):,} more: " + listed([f"{count:,} at {site}" for site, count in counts])


def url_of(alert: Alert) -> str | None:
    return alert.url if len(alert.url or "") <= _LONGEST_URL else None
