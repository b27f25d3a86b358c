"""Hears a shop's listings as a second witness to the prices that the automatic miner has read."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from beetools.core import json_text
from beetools.core.records import Record
from beetools.crawl.links import TILE
from beetools.db.database import CHUNK, Database
from beetools.linkdb.judge.evidence import Observation, ProductEvidence
from beetools.linkdb.rows import (
    ABSENT,
    ANNOUNCED,
    CONFIRMED,
    DOUBTED,
    GONE,
    MENDED,
    PROMISED,
    SEEN,
    UNANNOUNCED,
    UNLISTED,
    CatalogueRow,
    mined_in,
)
from beetools.shop.testimony import confirms, doubt_of, mended, without_guesses

IS_TILE = f"kind = '{TILE}' AND tile IS NOT NULL AND lost_pass = 0"
IS_AUTO_MINED = """mined LIKE '%"auto":true%'"""
_NO_PAGE = "only its listing shows it, as no product could be read from its page"


class Witness(NamedTuple):
    """A tile with a price."""

    values: Record
    is_current: bool  # its listing was read since the product's page last changed


def witnesses_of(db: Database, site: str, keys: Collection[str]) -> dict[str, list[Witness]]:
    """The tiles that lead to each of these products, the latest to have changed first."""
    found = defaultdict(list)
    for key, text, is_current in db.rows(
        "SELECT key, tile, entry <> '' AND seen_pass >= offer_pass FROM sightings"
        " JOIN page_links ON target = page"
        f" WHERE key IN ? AND sightings.site = ? AND state <> '{ABSENT}' AND {IS_TILE}"
        " ORDER BY COALESCE(changed_pass, 0) DESC, slot",
        *(list(keys), site),
    ):
        if is_priced(tile := json_text.loads(text)):
            found[key].append(Witness(tile, bool(is_current)))
    return found


def is_priced(tile: Record) -> bool:
    """Has it a price, and only numbers for amounts? A user's own stage may have written anything."""
    prices = tile.get("prices") or []
    amounts = [tile.get("price"), tile.get("highest") or 0, *(prices if isinstance(prices, list) else [None])]
    return all(type(each) in (int, float) for each in amounts)


def is_checked(mined: Record) -> bool:
    return bool(mined.get("auto")) and not (mined.get("listing") or mined.get("own_price"))


def reopen_unconfirmed(db: Database, site: str) -> None:
    """Has the products judged again that a tile has mended or may mend, as tiles change by themselves."""
    keys = f"SELECT key FROM catalogue WHERE site = ? AND witness IN ('{MENDED}', '{DOUBTED}')"
    db.execute(
        f"UPDATE sightings SET unjudged = ? WHERE site = ? AND key IN ({keys}) AND unjudged IS NULL"
        f" AND state = '{SEEN}'",
        *(site, site, site),
    )


def mend(db: Database, site: str, all_evidence: list[ProductEvidence]) -> None:
    """Gives the observations their tiles' prices, where the page leaves room for that.

    A listing may lag. So a price that was confirmed is never mended, and one that was mended waits for the
    listing.
    """
    cases = [
        (each, evidence.row if evidence.row and evidence.row.state == ANNOUNCED else None)
        for evidence in all_evidence
        for each in evidence.observations
        if each.sighting.state == SEEN and each.sighting.site == site and is_checked(each.mined)
    ]
    witnesses = witnesses_of(db, site, {each.sighting.key for each, _ in cases}) if cases else {}
    for observation, row in cases:
        if tiles := [each.values for each in witnesses.get(observation.sighting.key, ())]:
            _mend(observation, row, tiles)


def _mend(observation: Observation, row: CatalogueRow | None, tiles: list[Record]) -> None:
    one = observation.sighting

    def take(data: str) -> None:
        one.data, one.snapshot = data, row.snapshot if row and row.data == data else 0

    product = without_guesses(read := observation.product, tiles)
    if product is not read:
        take(json_text.to_text(product))
    if (row and row.witness == CONFIRMED) or any(confirms(tile, product) for tile in tiles):
        return
    if better := mended(product, json_text.loads(one.other_prices or "[]"), tiles):
        take(json_text.to_text(better))
        observation.is_mended = True
    elif row and row.witness == MENDED and any(confirms(tile, json_text.loads(row.data)) for tile in tiles):
        take(row.data)
        observation.is_mended = True


def review(db: Database, site: str, only_new: bool = False) -> None:
    """Notes of each product whether its tiles confirm its price."""
    if not db.exists(f"pages WHERE site = ? AND {IS_AUTO_MINED}", site):
        db.execute(
            "UPDATE catalogue SET witness = NULL, doubt = NULL WHERE site = ? AND witness IS NOT NULL", site
        )
        return
    select = (
        "SELECT key, data, miner, mined, witness, doubt FROM catalogue"
        " JOIN snapshots ON snapshots.id = snapshot"
        " LEFT JOIN pages ON request = home WHERE catalogue.site = ? AND key > ?"
        f""" AND state {f"= '{UNANNOUNCED}'" if only_new else f"<> '{GONE}'"} ORDER BY key LIMIT {CHUNK}"""
    )
    last_key = ""
    while rows := db.rows(select, site, last_key):
        last_key, witnesses, updates = rows[-1][0], witnesses_of(db, site, [row[0] for row in rows]), []
        for key, data, miner, mined, *before in rows:
            now: tuple[str | None, str | None] = (DOUBTED, _NO_PAGE) if miner == PROMISED else (None, None)
            if is_checked(mined_in(mined).get(miner, {})):
                now = _testimony(json_text.loads(data), witnesses.get(key, []), before[0])
            updates += [(*now, site, key)] * (now != tuple(before))
        db.execute_for_each("UPDATE catalogue SET witness = ?, doubt = ? WHERE site = ? AND key = ?", updates)


def _testimony(
    product: Record, witnesses: list[Witness], before: str | None
) -> tuple[str | None, str | None]:
    """The product's `witness` and `doubt`."""
    if any(confirms(each.values, product) for each in witnesses):
        return MENDED if before == MENDED else CONFIRMED, None
    if current := [each.values for each in witnesses if each.is_current]:
        return DOUBTED, doubt_of(product, current[0])
    return None if witnesses or product.get("price") is None else UNLISTED, None
