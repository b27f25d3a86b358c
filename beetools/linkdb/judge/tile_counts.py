"""Makes the catalogue agree with the listings: a product for each tile, and none twice."""

from collections import Counter, defaultdict

from beetools.core import json_text
from beetools.crawl.pages import LINKS_ONLY, PAGES, PRODUCT, READ, look_in
from beetools.db.database import Database, chunks
from beetools.linkdb.judge.moved_products import rename
from beetools.linkdb.judge.witness import IS_AUTO_MINED, IS_TILE, is_priced
from beetools.linkdb.record.newcomers import list_newcomers
from beetools.linkdb.rows import (
    ABSENT,
    ANNOUNCED,
    CATALOGUE,
    CHANGES,
    GONE,
    PROMISED,
    REMOVED,
    SEEN,
    SIGHTINGS,
    CatalogueRow,
    Change,
    Sighting,
    Site,
    storable_key,
)
from beetools.linkdb.snapshots import save_sightings
from beetools.shop.fields import STANDARD_FIELDS
from beetools.shop.twins import are_twins
from beetools.shop.urls.products import idle_parameters, is_listing_like
from beetools.shop.urls.spelling import without_noise

_MOST_NAMESAKES = 20


def keep_promises(db: Database, site: Site, now: float) -> None:
    """Makes a product of each priced tile whose page gave none, where its neighbours lead to products."""
    promised = _promised(db, site)
    known = SIGHTINGS.select(
        db, f"WHERE page IN (SELECT request FROM pages WHERE site = ?) AND miner = '{PROMISED}'", site.name
    )
    changed = []
    for one in known:
        fresh = promised.pop(one.page, None)
        state, data = (SEEN, fresh.data) if fresh else (ABSENT, one.data)
        if (state, data) != (one.state, one.data):
            one.snapshot = one.snapshot if data == one.data else 0
            one.state, one.data, one.unjudged = state, data, site.name
            changed.append(one)
    if promised:
        names = {
            json_text.loads(row.data).get("name")
            for row in CATALOGUE.stream(db, f"WHERE site = ? AND state <> '{GONE}'", site.name)
        }
        for one in promised.values():
            if (
                name := json_text.loads(one.data)["name"]
            ) not in names:  # else it is another address of that one
                names.add(name)
                changed.append(one)
    save_sightings(db, changed)
    for chunk in chunks(changed):
        pages = PAGES.select(db, "WHERE request IN ?", [one.page for one in chunk])
        list_newcomers(db, chunk, {page.request: page for page in pages}, now)


def _promised(db: Database, site: Site) -> dict[str, Sighting]:
    tiles = f"FROM page_links JOIN pages ON request = target WHERE page_links.site = ? AND {IS_TILE}"
    barren = db.rows(
        f"SELECT request, source, tile {tiles} AND role = '{LINKS_ONLY}' AND content = '{READ}'"
        f" AND final_url IS NULL AND {IS_AUTO_MINED} AND pages.site = ? ORDER BY request, slot",
        *(site.name, site.name),
    )
    if not barren:
        return {}
    fruitful = db.pairs(f"SELECT source, COUNT(*) {tiles} AND role = '{PRODUCT}' GROUP BY source", site.name)
    counts, promised = Counter(source for _, source, _ in barren), dict[str, Sighting]()
    for url, source, text in barren:
        tile = json_text.loads(text)
        is_among_products = fruitful.get(source, 0) >= counts[source]
        if (
            is_among_products
            and is_priced(tile)
            and isinstance(tile.get("name"), str)
            and not is_listing_like(url)
        ):
            key = storable_key(without_noise(url, idle_parameters(url, tile["name"], None)))
            product = {name: tile.get(name) for name in STANDARD_FIELDS} | {"url": url}
            data = json_text.to_text(product | {"_site": site.name, "_key": key, "_miner": PROMISED})
            since = look_in(site.pass_number)
            promised.setdefault(
                url, Sighting(url, site.name, key, PROMISED, SEEN, data, site.name, lost_look=since)
            )
    return promised


def merge_twins(db: Database, site: Site, now: float) -> None:
    """Takes a product that no tile links to for its twin, if one of those has a tile."""
    if not db.exists(f"page_links WHERE site = ? AND {IS_TILE}", site.name):
        return
    has_tile = (
        "EXISTS (SELECT 1 FROM sightings JOIN page_links ON target = page WHERE sightings.key = catalogue.key"
        f" AND sightings.site = catalogue.site AND sightings.state = '{SEEN}' AND {IS_TILE})"
    )
    is_read = (
        f"EXISTS (SELECT 1 FROM pages WHERE request = home AND content = '{READ}' AND role = '{PRODUCT}'"
        f""" AND {IS_AUTO_MINED} AND mined LIKE '%"rows":1,%')"""
    )
    clauses = f"WHERE site = ? AND key LIKE 'http%' AND state <> '{GONE}' AND {is_read} AND"
    unlisted = defaultdict(list)
    for row in CATALOGUE.stream(db, f"{clauses} NOT {has_tile}", site.name):
        unlisted[_looks(row)].append(row.key)
    pairs = [
        (row.key, key)
        for row in (CATALOGUE.stream(db, f"{clauses} {has_tile}", site.name) if unlisted else ())
        for key in unlisted.get(_looks(row), [])[:_MOST_NAMESAKES]
    ]
    uses = Counter(key for _, key in pairs)
    for pair in pairs:
        rows = CATALOGUE.select(db, "WHERE site = ? AND key IN ?", site.name, list(pair))
        if uses[pair[1]] == 1 and len(rows) == 2 and are_twins(*(json_text.loads(row.data) for row in rows)):
            kept, twin = sorted(rows, key=lambda row: (row.state != ANNOUNCED, row.key != pair[0]))
            _merge(db, site, kept, twin, now)


def _looks(row: CatalogueRow) -> int:
    product = json_text.loads(row.data)
    return hash(json_text.to_text([product.get("name"), product.get("price")]))


def _merge(db: Database, site: Site, kept: CatalogueRow, twin: CatalogueRow, now: float) -> None:
    if twin.state == ANNOUNCED:
        removal = Change(
            site.name, twin.key, REMOVED, twin.data, 0, site.pass_number, now, snapshot=twin.snapshot
        )
        CHANGES.insert(db, [removal])
    rename(db, site.name, twin.key, kept.key)
