"""Recognises a product whose URL, and with it its key, has changed, and gives it its old key back."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from beetools.core import json_text
from beetools.core.records import Record
from beetools.crawl.pages import PRODUCT
from beetools.db.database import Database
from beetools.linkdb.rows import (
    ABSENT,
    ANNOUNCED,
    CATALOGUE,
    PROMISED,
    SEEN,
    SIGHTINGS,
    UNANNOUNCED,
    CatalogueRow,
    Site,
)
from beetools.linkdb.snapshots import save_catalogue, save_sightings

LONGEST_WAIT = 7 * 86400

_BY_URL = "site = ? AND key LIKE 'http%' AND state"
_ITS_SIGHTINGS = "SELECT 1 FROM sightings WHERE key = catalogue.key AND site = catalogue.site"


class _Marks(NamedTuple):
    """What tells a product from others, wherever it is."""

    key: str
    name: str
    sku: str
    gtin: str
    is_sku_from_url: bool
    since: float

    @classmethod
    def of(cls, row: CatalogueRow) -> "_Marks":
        product: Record = json_text.loads(row.data)
        name, sku, gtin = (str(product.get(field) or "") for field in ("name", "sku", "gtin"))
        return cls(row.key, name, sku, gtin.lstrip("0"), sku in row.key, row.first_seen_at)

    @property
    def codes(self) -> list[str]:
        """A number in the URL may only stand in for a SKU, so it counts together with the name."""
        sku = f"sku {self.sku} {self.name if self.is_sku_from_url else ''}"
        return [f"gtin {self.gtin}"] * bool(self.gtin) + [sku, f"sku {self.sku} {self.name}"] * bool(self.sku)

    def contradicts(self, other: "_Marks") -> bool:
        if self.gtin and other.gtin:
            return self.gtin != other.gtin
        are_own_skus = self.sku and other.sku and not (self.is_sku_from_url and other.is_sku_from_url)
        return self.sku != other.sku and bool(are_own_skus or self.name != other.name)


def follow_moves(db: Database, site: Site, now: float) -> set[str]:
    """Gives the keys of the newcomers that must wait, as an old page that may be theirs is yet to be read."""
    if not db.exists(f"catalogue WHERE {_BY_URL} = '{ANNOUNCED}'", site.name):
        return set()
    unannounced = CATALOGUE.stream(db, f"WHERE {_BY_URL} = '{UNANNOUNCED}'", site.name)
    newcomers = {row.key: _Marks.of(row) for row in unannounced}
    if not newcomers:
        return set()
    pairs, waiting = set(), set()
    for old, new, has_ended in _candidates(db, site, newcomers):
        if has_ended:
            pairs.add((old.key, new.key))
        elif old.name == new.name and now < new.since + LONGEST_WAIT:
            waiting.add(new.key)
    uses = Counter(key for pair in pairs for key in pair)
    for old_key, new_key in sorted(pairs):
        if uses[old_key] == uses[new_key] == 1:
            rename(db, site.name, new_key, old_key)
    return waiting


def _candidates(
    db: Database, site: Site, newcomers: dict[str, _Marks]
) -> Iterator[tuple[_Marks, _Marks, bool]]:
    """Each known product that this pass did not see, a newcomer that may be it, and whether it has ended."""
    by_code = defaultdict(list)
    for marks in newcomers.values():
        for code in marks.codes:
            by_code[code].append(marks.key)
    in_its_place = db.pairs(
        "SELECT old.key, new.key FROM sightings AS old JOIN pages ON request = old.page"
        " JOIN sightings AS new ON new.page = request AND "
        f" old.miner IN (new.miner, '{PROMISED}')"
        f" WHERE old.unjudged = ? AND old.state = '{ABSENT}' AND role = '{PRODUCT}' AND new.state = '{SEEN}'",
        site.name,
    )
    lacking = f"SELECT key FROM sightings WHERE unjudged = ? AND state = '{ABSENT}'"
    ended = set(db.column(lacking, site.name))
    is_fresh = "SELECT 1 FROM pages WHERE request = page AND read_pass >= ? AND failures = 0"
    unseen = f"NOT EXISTS ({_ITS_SIGHTINGS} AND state = '{SEEN}' AND EXISTS ({is_fresh}))"
    for row in CATALOGUE.stream(
        db, f"WHERE {_BY_URL} = '{ANNOUNCED}' AND {unseen}", site.name, site.pass_number
    ):
        old = _Marks.of(row)
        successor = newcomers.get(in_its_place.get(old.key, ""))
        if successor and not old.contradicts(successor):
            yield old, successor, True
            continue
        for new in (newcomers[key] for code in old.codes for key in by_code.get(code, [])[:3]):
            if not (old.gtin and new.gtin and old.gtin != new.gtin):
                yield old, new, old.key in ended


def rename(db: Database, site: str, new_key: str, old_key: str) -> None:
    """The newcomer's sightings become the old product's, and so will its later ones."""
    select = "WHERE key = ? AND site = ?"
    (old,), newcomer = (CATALOGUE.select(db, select, key, site) for key in (old_key, new_key))
    moved, renamed = SIGHTINGS.select(db, select, new_key, site), SIGHTINGS.select(db, select, new_key, site)
    for one in renamed:
        data = json_text.loads(one.data) | {"_key": json_text.loads(old.data)["_key"]}
        one.id, one.snapshot, one.key, one.data = 0, 0, old_key, json_text.to_text(data)
    places = {(one.page, one.miner) for one in moved}
    replaced = [one for one in SIGHTINGS.select(db, select, old_key, site) if (one.page, one.miner) in places]
    save_catalogue(db, [], newcomer)
    save_sightings(db, renamed, [*moved, *replaced])
    db.execute(
        "INSERT INTO key_aliases (alias, site, key) VALUES (?, ?, ?)"
        " ON CONFLICT (alias, site) DO UPDATE SET key = excluded.key",
        *(new_key, site, old_key),
    )
