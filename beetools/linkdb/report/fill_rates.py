"""The section on how often each miner finds each field, now and in the last trusted pass."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from beetools.core.records import Record
from beetools.db.database import Database
from beetools.linkdb.report.charts import bar
from beetools.linkdb.report.markup import Html, counted, nothing, section, shortened, tag
from beetools.linkdb.rows import READ, UNCLEAR, Site, mined_in

_MOST_FIELDS = 60
_OPEN_SITES = 3
_NOTABLE_DROP = 5  # points


@dataclass
class _Tally:
    rows: int = 0
    empty_pages: int = 0
    filled: Counter[str] = field(default_factory=Counter)

    def add(self, counts: Record, pages: int) -> None:
        self.rows += counts["rows"] * pages
        self.empty_pages += 0 if counts["rows"] else pages
        self.filled.update({name: count * pages for name, count in counts["filled"].items()})

    def percent(self, name: str) -> int:
        """Only all is 100 and only none is 0."""
        filled = self.filled[name]
        if filled in (0, self.rows):
            return 100 * bool(filled)
        return min(max(round(100 * filled / (self.rows or 1)), 1), 99)


def fill_rates(db: Database, sites: list[Site]) -> Html:
    blocks: list[Html] = []
    for site in sites:
        if miners := _miners_of(db, site):
            summary = tag(
                "summary", site.name, " ", tag("span.pill.bad", "untrusted") if site.alarms else None
            )
            is_open = len(blocks) < _OPEN_SITES
            blocks.append(tag("details", summary, miners, open="" if is_open else None))
    if not blocks:
        return section("Fill rates", "", nothing("No page has been mined yet."))
    remark = "The share of a miner's rows that have each field, on every page as last read."
    return section("Fill rates", remark, tag("div.scroll.tall", blocks))


def _miners_of(db: Database, site: Site) -> list[Html]:
    now: dict[str, _Tally] = defaultdict(_Tally)
    trusted: dict[str, _Tally] = defaultdict(_Tally)
    for mined, normal, pages in db.stream(
        "SELECT mined, normal, COUNT(*) FROM pages"
        f" WHERE site = ? AND content IN ('{READ}', '{UNCLEAR}') GROUP BY 1, 2 ORDER BY 3 DESC, 1",
        site.name,
    ):
        for tallies, column in ((now, mined), (trusted, normal)):
            for miner, counts in mined_in(column).items():
                tallies[miner].add(counts, pages)
    return [_miner(name, now[name], trusted[name]) for name in sorted(now)]


def _miner(name: str, now: _Tally, trusted: _Tally) -> Html:
    found = counted(now.rows, "row") + f", and none on {counted(now.empty_pages, 'page')}" * bool(
        now.empty_pages
    )
    fields = list({**now.filled, **trusted.filled})
    rows = [_field(field, now, trusted) for field in fields[:_MOST_FIELDS]]
    more = tag("p.faint", f"and {len(fields) - len(rows):,} more") if fields[_MOST_FIELDS:] else None
    return tag(
        "div", tag("h3", name or "unnamed miner", " ", tag("span.faint", found)), tag("div.rates", rows), more
    )


def _field(name: str, now: _Tally, trusted: _Tally) -> Html:
    rate, before = now.percent(name), trusted.percent(name)
    has_dropped = before - rate >= _NOTABLE_DROP
    return tag(
        "div",
        tag("span", shortened(name, 80)),
        tag("span", tag("span.bad", f"{before}% → ") if has_dropped else None, f"{rate}%"),
        bar(rate / 100, "bad" if has_dropped else "calm"),
    )
