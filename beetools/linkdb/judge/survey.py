"""Looks over all of a site's differing products before any is judged, for what they have in common."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from beetools.core import json_text
from beetools.core.records import Record
from beetools.crawl.pages import PRODUCT
from beetools.db.database import Database, chunks
from beetools.linkdb.judge import noise
from beetools.linkdb.judge.differences import is_currency_reread
from beetools.linkdb.judge.evidence import best_of, catalogue_rows, evidence_of
from beetools.linkdb.rows import ANNOUNCED, SEEN, Site
from beetools.shop.fields import has_value, own_values

SMALLEST_COUNTER = 3
SMALLEST_CURRENCY_SWITCH = 5

_MOST_PLACES = 10_000
_MOST_COUNTERS = 100

_DIFFERING = f"""SELECT COALESCE(pages.version, '') <> COALESCE(catalogue.version, ''),
    (SELECT data FROM snapshots WHERE id = catalogue.snapshot),
    (SELECT data FROM snapshots WHERE id = sightings.snapshot)
    FROM sightings JOIN pages ON request = page
    JOIN catalogue ON catalogue.site = sightings.site AND catalogue.key = sightings.key
    WHERE unjudged = ? AND sightings.state = '{SEEN}' AND catalogue.state = '{ANNOUNCED}'
    AND catalogue.miner = sightings.miner AND (home = page OR role = 'listing')"""
_SEEN_ELSEWHERE = f"""SELECT DISTINCT sightings.key FROM sightings JOIN pages ON request = page
    JOIN catalogue ON catalogue.site = sightings.site AND catalogue.key = sightings.key
    WHERE unjudged = ? AND sightings.site = ? AND sightings.state = '{SEEN}'
    AND catalogue.state = '{ANNOUNCED}'
    AND catalogue.miner = sightings.miner AND home <> page AND role = '{PRODUCT}'"""


@dataclass
class Survey:
    """What the differences of a site's products have in common."""

    counters: list[str]
    currency_alarm: str | None


class _DifferenceCounts:
    """Counts the products that show each kind of difference."""

    def __init__(self) -> None:
        self.places: Counter[str] = Counter()
        self.currencies: Counter[tuple[str, str]] = Counter()

    def add(self, old: Record, new: Record, is_upgraded: bool) -> None:
        differing = [name for name, value in own_values(new, {}).items() if value != old.get(name)]
        for name in differing:
            places = noise.moved_numbers(name, old.get(name), new[name])
            if noise.NOT_A_COUNTER not in places:
                self.places.update(
                    one for one in places if one in self.places or len(self.places) < _MOST_PLACES
                )
        if not (is_upgraded and is_currency_reread(old, new)):
            self.add_currencies(old, new)

    def add_currencies(self, old: Record, new: Record) -> None:
        if has_value(old.get("currency")) and new.get("currency") not in (None, "", old["currency"]):
            self.currencies[str(old["currency"]), str(new["currency"])] += 1


def survey(db: Database, site: Site) -> Survey:
    tally = _DifferenceCounts()
    for is_upgraded, old, new in db.stream(_DIFFERING, site.name):
        if old != new:
            tally.add(json_text.loads(old), json_text.loads(new), is_upgraded)
    for old_values, new_values in _on_other_pages(db, site):
        tally.add_currencies(old_values, new_values)
    read = _products_read(db, site) if tally.places or tally.currencies else 0
    found = [place for place, count in tally.places.items() if count >= SMALLEST_COUNTER and 2 * count > read]
    counters = list(dict.fromkeys([*found, *json_text.loads(site.counters or "[]")]))[:_MOST_COUNTERS]
    return Survey(counters, _currency_alarm(tally.currencies, read))


def _on_other_pages(db: Database, site: Site) -> Iterator[tuple[Record, Record]]:
    """The old and the new values of each product that another page now speaks for."""
    for keys in chunks(db.column(_SEEN_ELSEWHERE, site.name, site.name)):
        for evidence in evidence_of(db, catalogue_rows(db, [(site.name, key) for key in keys]), {}):
            seen = [each for each in evidence.observations if each.sighting.state == SEEN]
            row, best = evidence.row, best_of(seen, evidence.row)
            if row and best and best.page.request != row.home and best.page.version == row.version:
                yield json_text.loads(row.data), best.product


def _products_read(db: Database, site: Site) -> int:
    """Counts the known products that were read since the last trusted pass."""
    return int(
        db.value(
            "SELECT COUNT(DISTINCT sightings.key) FROM pages JOIN sightings ON page = request"
            " JOIN catalogue ON catalogue.site = sightings.site AND catalogue.key = sightings.key"
            f" WHERE pages.site = ? AND pass_number > ? AND failures = 0 AND sightings.state = '{SEEN}'"
            f" AND catalogue.state = '{ANNOUNCED}'",
            *(site.name, site.accepted_pass),
        )
    )


def _currency_alarm(switches: Counter[tuple[str, str]], read: int) -> str | None:
    count = switches.total()
    if count < SMALLEST_CURRENCY_SWITCH and 2 * count <= read:
        return None
    old, new = switches.most_common(1)[0][0]
    return f"the currency of {count} of {max(read, count)} products has turned from {old[:20]} to {new[:20]}"
