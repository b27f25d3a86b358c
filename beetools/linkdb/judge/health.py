"""Finds the fields that a site's miners have stopped filling."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from beetools.core.records import Record
from beetools.shop.fields import FORMER_PRICES

USUALLY_FILLED = 0.8
ALARMING_DROP = 0.3
SMALLEST_LOSS = 5
SMALLEST_VANISHING = 10  # of a field that only some products have
ALWAYS_FILLED = 0.95
SMALLEST_PROFILE = 10

_ANY_PRODUCT = ""  # counted like a field, by the page


@dataclass
class PageGroup:
    """Pages that have the same counts now, and had the same in the last trusted pass."""

    baseline: dict[str, Record]
    mined: dict[str, Record]
    is_edited: bool
    is_unclear: bool
    count: int
    url: str


@dataclass
class Fill:
    """How often one field was filled on the same pages, before and now."""

    rows_before: int = 0
    filled_before: int = 0
    rows_now: int = 0
    filled_now: int = 0
    url: str = ""  # of a page on which it fell

    def add(self, before: tuple[int, int], now: tuple[int, int], pages: PageGroup) -> None:
        """Each pair is the filled rows and all rows of one page."""
        self.filled_before += before[0] * pages.count
        self.rows_before += before[1] * pages.count
        self.filled_now += now[0] * pages.count
        self.rows_now += now[1] * pages.count
        if now[0] / now[1] < before[0] / before[1]:
            self.url = self.url or pages.url

    @property
    def rate_before(self) -> float:
        return self.filled_before / self.rows_before

    @property
    def rate_now(self) -> float:
        return self.filled_now / self.rows_now

    @property
    def lost(self) -> int:
        return round(self.rate_before * self.rows_now) - self.filled_now


@dataclass
class Health:
    """What the fill rates say of a site's miners."""

    alarms: list[Record] = field(default_factory=list)
    is_undecided: bool = False  # a field fell, but in too few products to tell why


def is_most(lost: int, had: int, has_survivors: bool) -> bool:
    """Has a product lost most of its fields? Half is enough where none of the rest has kept its value."""
    return lost > 0 and (2 * lost > had or (2 * lost == had and not has_survivors))


def usual_fields(baselines: Iterable[tuple[dict[str, Record], int]]) -> dict[str, list[str]]:
    """By miner, the fields that nearly all of its products had. A pair is a page's counts, and how many."""
    rows: dict[str, int] = defaultdict(int)
    filled: dict[tuple[str, str], int] = defaultdict(int)
    for baseline, pages in baselines:
        for miner, entry in baseline.items():
            rows[miner] += entry["rows"] * pages * _gives_products(entry)
            for name, count in entry["filled"].items():
                filled[miner, name] += count * pages
    usual = defaultdict(list)
    for (miner, name), count in filled.items():
        if rows[miner] >= SMALLEST_PROFILE and count >= ALWAYS_FILLED * rows[miner]:
            usual[miner].append(name)
    return dict(usual)


def health_of(sample: Collection[PageGroup], usual: dict[str, list[str]], is_whole_site: bool) -> Health:
    health = Health()
    for (miner, name), fill in _fills(sample, usual).items():
        has_dropped = (
            fill.rate_before >= USUALLY_FILLED and fill.rate_now <= (1 - ALARMING_DROP) * fill.rate_before
        )
        if _is_alarming(fill, has_dropped, is_whole_site):
            health.alarms.append({"message": _alarm(miner, name, fill), "miner": miner, "url": fill.url})
        elif not is_whole_site and (has_dropped or (fill.filled_before and not fill.filled_now)):
            health.is_undecided = True
    return health


def _is_alarming(fill: Fill, has_dropped: bool, is_whole_site: bool) -> bool:
    if not has_dropped:
        return fill.lost >= SMALLEST_VANISHING and not fill.filled_now
    return fill.lost >= SMALLEST_LOSS or (is_whole_site and fill.rate_now < fill.rate_before / 2)


def _fills(sample: Collection[PageGroup], usual: dict[str, list[str]]) -> dict[tuple[str, str], Fill]:
    fills: dict[tuple[str, str], Fill] = defaultdict(Fill)
    for pages in sample:
        for miner in {**pages.baseline, **pages.mined}:
            baseline, now = pages.baseline.get(miner), pages.mined.get(miner)
            if baseline and _gives_products(baseline) and (now or pages.is_unclear):
                _compare(baseline, now or {"rows": 0, "filled": {}}, miner, pages, fills)
            elif now and _gives_products(now):
                for name in (name for name in usual.get(miner, ()) if name in now["filled"]):
                    fills[miner, name].add((now["rows"],) * 2, (now["filled"][name], now["rows"]), pages)
    return fills


def _compare(
    baseline: Record, now: Record, miner: str, pages: PageGroup, fills: dict[tuple[str, str], Fill]
) -> None:
    if not now.get("empty"):  # the shop itself says that the list has ended
        fills[miner, _ANY_PRODUCT].add((1, 1), (_gives_products(now), 1), pages)
    rows = now["rows"] or baseline["rows"] * pages.is_unclear
    for name, count in baseline["filled"].items() if rows else ():
        has_left_the_rules = pages.is_edited and now["filled"] and name not in now["filled"]
        if not (has_left_the_rules or (name in FORMER_PRICES and baseline.get("auto"))):
            fills[miner, name].add((count, baseline["rows"]), (now["filled"].get(name, 0), rows), pages)


def _gives_products(entry: Record) -> bool:
    return bool(entry["rows"]) and any(entry["filled"].values())


def _alarm(miner: str, name: str, fill: Fill) -> str:
    if name == _ANY_PRODUCT:
        what = f"it finds nothing on {fill.lost} of {fill.rows_now} pages that had products"
    else:
        rates = f"from {fill.rate_before:.0%} to {fill.rate_now:.0%}"
        what = f'the fill rate of the field "{name}" fell {rates} of {fill.rows_now} products'
    return f'miner "{miner}": {what}, as on {fill.url}'
