"""The section on how often each miner finds each field, now and in the last trusted pass."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from beetools.core.cli import shortened
from beetools.core.records import Record
from beetools.crawl.pages import READ, UNCLEAR
from beetools.linkdb.report.charts import bar
from beetools.linkdb.report.layout import nothing, section
from beetools.linkdb.report.shops import Shop
from beetools.linkdb.rows import mined_in
from beetools.present.health import UNTRUSTED
from beetools.present.markup import Html, tag
from beetools.present.wording import counted

_MOST_FIELDS = 60
_MOST_SHOPS = 100
_NOTABLE_DROP = 5  # points


@dataclass
class _FillCounts:
    """How many rows one miner found on a site, and how many of them had each field."""

    rows: int = 0
    empty_pages: int = 0
    filled: Counter[str] = field(default_factory=Counter)

    def add(self, counts: Record, pages: int) -> None:
        self.rows += counts["rows"] * pages
        self.empty_pages += 0 if counts["rows"] else pages
        self.filled.update({name: count * pages for name, count in counts["filled"].items()})

    def percent(self, name: str) -> int:
        """Rounded, but never up to 100 or down to 0."""
        filled = self.filled[name]
        if filled in (0, self.rows):
            return 100 * bool(filled)
        return min(max(round(100 * filled / (self.rows or 1)), 1), 99)


def fill_rates(shops: list[Shop]) -> Html:
    blocks: list[Html] = []
    for shop in shops[:_MOST_SHOPS]:
        if miners := _miners_of(shop):
            is_open = shop.health and shop.health.condition == UNTRUSTED
            blocks.append(tag("details", tag("summary", shop.label), miners, open="" if is_open else None))
    if not blocks:
        return section("Fill rates", "", nothing("No page has been mined yet."))
    remark = "The share of a miner's rows that have each field, on every page as last read."
    return section("Fill rates", remark, blocks)


def _miners_of(shop: Shop) -> list[Html]:
    now: dict[str, _FillCounts] = defaultdict(_FillCounts)
    trusted: dict[str, _FillCounts] = defaultdict(_FillCounts)
    for mined, baseline, pages in shop.db.stream(
        "SELECT mined, baseline, COUNT(*) FROM pages"
        f" WHERE site = ? AND content IN ('{READ}', '{UNCLEAR}') GROUP BY 1, 2 ORDER BY 3 DESC, 1",
        shop.site,
    ):
        for tallies, column in ((now, mined), (trusted, baseline)):
            for miner, counts in mined_in(column).items():
                tallies[miner].add(counts, pages)
    return [_miner(name, now[name], trusted[name]) for name in sorted(now)]


def _miner(name: str, now: _FillCounts, trusted: _FillCounts) -> Html:
    found = counted(now.rows, "row")
    if now.empty_pages:
        found += f", and none on {counted(now.empty_pages, 'page')}"
    fields = list({**now.filled, **trusted.filled})
    rows = [_field(field, now, trusted) for field in fields[:_MOST_FIELDS]]
    more = tag("p.faint", f"and {len(fields) - len(rows):,} more") if fields[_MOST_FIELDS:] else None
    return tag(
        "div", tag("h3", name or "unnamed miner", " ", tag("span.faint", found)), tag("div.rates", rows), more
    )


def _field(name: str, now: _FillCounts, trusted: _FillCounts) -> Html:
    rate, before = now.percent(name), trusted.percent(name)
    has_dropped = before - rate >= _NOTABLE_DROP
    return tag(
        "div",
        tag("span", shortened(name, 80)),
        tag("span", tag("span.bad", f"{before}% → ") if has_dropped else None, f"{rate}%"),
        bar(rate / 100, "bad" if has_dropped else "calm"),
    )
