"""Format 3: one numbering of passes, held links as tasks, one table of links, and typed site knowledge."""

import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from beetools.core import json_text
from beetools.core.urls import host_of
from beetools.db.database import Row, chunks
from beetools.db.migrations.builder import SchemaBuilder, columns_of
from beetools.db.migrations.format_3_views import make_views

Renumbering = Callable[[int], int]

_LIVE = "(state IN ('pending', 'waiting', 'leased') OR due_at IS NOT NULL)"
_RENAMED = {
    "tasks": "variant>payload offer>offer_digest",
    "pages": "round>pass_number read_round>read_pass title_round>title_pass",
    "sites": "accepted_round>accepted_pass distrusted_round>distrusted_pass",
    "sightings": "held_for>unjudged",
    "change_log": "round>last_pass",
    "pass_sites": "round>number",
}


def third_format(make: SchemaBuilder) -> None:
    make.run("ALTER TABLE site_rounds RENAME TO pass_sites")
    for table, pairs in _RENAMED.items():
        for old, new in (pair.split(">") for pair in pairs.split()):
            make.run(f"ALTER TABLE {table} RENAME COLUMN {old} TO {new}")
    renumbered = _passes(make)
    _site_passes(make, renumbered)
    _tasks(make)
    _links(make)
    _knowledge(make)
    _kinds(make, renumbered)
    make.add_columns("page_links", columns_of(text="tile"))
    make.add_columns("pages", columns_of(whole="tiles total"))
    make.add_columns("sightings", columns_of(text="other_prices"))
    make.add_columns("catalogue", columns_of(text="witness doubt"))
    make_views(make)
    for table in ("rounds", "carried_sites", "site_facts", "held_links", "index_entries"):
        make.run(f"DROP TABLE {table}")
    make.run("DROP INDEX sites_open")
    make.drop_columns("sites", "round visited_round is_open feeders started_at visited_at notes")
    make.drop_columns("pages", "miners names listed")
    make.drop_columns("sightings", "upgrade")


def _insert(make: SchemaBuilder, table: str, columns: str, rows: Iterator[Row] | list[Row]) -> None:
    names = columns.split()
    insert = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
    make.run_for_each(f"{insert} ON CONFLICT DO NOTHING", rows)


def _facts(make: SchemaBuilder, which: str) -> Iterator[tuple[str, str, Any]]:
    for site, name, value in make.rows(f"SELECT site, name, value FROM site_facts WHERE {which}"):
        if (fact := json_text.loads(value)) is not None:
            yield site, name, fact


def _passes(make: SchemaBuilder) -> Renumbering:
    """Gives the frontier's passes the numbers of the linkdb's rounds, which users have seen."""
    rounds = [*make.rows("SELECT pass_number, number, opened_at FROM rounds ORDER BY number")]
    last_round = {of_pass: number for of_pass, number, _ in rounds}
    known = sorted(last_round)
    shift = rounds[-1][1] - rounds[-1][0] if rounds else 0

    def renumbered(old: int) -> int:
        at = bisect_left(known, old)  # a pass that recorded nothing joins the next
        return old and int(last_round[known[at]] if at < len(known) else old + shift)

    old = [*make.rows("SELECT number, opened_at, rules, edited_pass FROM passes ORDER BY number")]
    passes: dict[int, Row] = {number: (number, opened_at, None, 0) for _, number, opened_at in rounds}
    passes |= {renumbered(row[0]): (renumbered(row[0]), *row[1:3], renumbered(row[3])) for row in old}
    make.run("DELETE FROM passes")
    make.add_columns("passes", columns_of(text="sources"))
    _insert(make, "passes", "number opened_at rules edited_pass", [*passes.values()])

    make.table("renumbering", ("was",), columns_of(whole="was now"))
    _insert(make, "renumbering", "was now", [(row[0], renumbered(row[0])) for row in old])
    for table, columns in (
        ("tasks", "pass_number linked_pass second_look"),
        ("index_entries", "seen_pass changed_pass offer_pass"),
    ):
        new = (
            f"{name} = COALESCE((SELECT now FROM renumbering WHERE was = {name}), {name})"
            for name in columns.split()
        )
        if any(renumbered(row[0]) != row[0] for row in old):
            make.run(f"UPDATE {table} SET {', '.join(new)}")
    make.run("DROP TABLE renumbering")
    return renumbered


def _site_passes(make: SchemaBuilder, renumbered: Renumbering) -> None:
    make.add_columns(
        "pass_sites", columns_of(text="cover seed_sites", whole="last_pass is_open", real="visited_at")
    )
    make.run("UPDATE pass_sites SET last_pass = number")
    latest = next(make.rows("SELECT COALESCE(MAX(number), 0) FROM passes"))[0]
    began = {site: renumbered(number) for site, number in make.rows("SELECT site, began FROM carried_sites")}
    rows = {}
    for site, number, last, is_open, feeders, started_at, visited_at in make.rows(
        "SELECT name, round, visited_round, is_open, feeders, started_at, visited_at FROM sites"
    ):
        passes = json_text.loads(feeders or "{}")
        goes_on = is_open and any(
            renumbered(at or 0) == began.get(name, latest) for name, at in passes.items()
        )
        is_current = goes_on or number >= began.get(site, latest)
        seed_sites = json_text.to_text(sorted(passes)) if passes else None
        rows[site, number] = (
            latest if is_current else last,
            is_open,
            seed_sites,
            started_at,
            visited_at or started_at or 0,
        )
    covers = {site: fact for site, _, fact in _facts(make, "name = 'cover'")}
    current = {site: number for (site, number), row in rows.items() if row[0] == latest}
    for site in (began.keys() | covers.keys()) - current.keys():
        current[site] = began.get(site, latest)
        rows[site, current[site]] = (latest, 0, None, None, None)
    _insert(make, "pass_sites", "site number", [*rows])
    make.run_for_each(
        "UPDATE pass_sites SET last_pass = ?, is_open = ?, seed_sites = ?, started_at ="
        " COALESCE(started_at, ?),"
        " visited_at = ? WHERE site = ? AND number = ?",
        [(*row, *name) for name, row in rows.items()],
    )
    make.run_for_each(
        "UPDATE pass_sites SET cover = ? WHERE site = ? AND number = ?",
        [
            (json_text.to_text(listings), site, current[site])
            for site, (number, listings) in covers.items()
            if listings is not None and renumbered(number) == began.get(site, latest)
        ],
    )
    make.run("CREATE INDEX pass_sites_current ON pass_sites (last_pass, site)")
    make.run("CREATE INDEX pass_sites_open ON pass_sites (last_pass) WHERE is_open = 1")


def _tasks(make: SchemaBuilder) -> None:
    """Moves the frontier's notes out of the tasks' records, and makes tasks of the held links."""
    make.add_columns("tasks", columns_of(text="reason kind detail alias_of listing", whole="printed"))
    notes = ("trial", "scout", "listing", "printed")
    has_notes = " OR ".join(f"""spec LIKE '%"{name}":%'""" for name in notes)
    for chunk in chunks([*make.rows(f"SELECT id, spec, {_LIVE} FROM tasks WHERE {has_notes}")]):
        rows = []
        for task_id, text, is_live in chunk:
            spec = json_text.loads(text)
            kind, is_scout, listing, printed = (spec.pop(name, None) for name in notes)
            rows.append(
                (json_text.to_text(spec), kind if is_live else None, listing, int(bool(printed)), task_id)
            )
            if is_scout:  # its held link stands for it
                make.run(f"UPDATE tasks SET due_at = NULL, visited_at = NULL WHERE id = {task_id:d}")
        make.run_for_each("UPDATE tasks SET spec = ?, kind = ?, listing = ?, printed = ? WHERE id = ?", rows)
    retired = f"NOT {_LIVE} AND once = 0 AND (state <> 'reached' OR watched < 0)"
    make.run(f"UPDATE tasks SET reason = 'it was failing, or brought nothing new' WHERE {retired}")
    make.run(f"UPDATE tasks SET state = 'held' WHERE {retired} AND state = 'spared' AND error IS NULL")
    columns = "url payload host site spec hop priority once state reason kind detail alias_of"
    counts = "linked_pass pass_number again attempts failures"
    make.run_for_each(
        f"INSERT INTO tasks ({', '.join(f'{columns} {counts}'.split())}) VALUES ({'?, ' * 13}0, 0, 0, 0, 0)"
        " ON CONFLICT (url, payload) DO UPDATE SET spec = excluded.spec, reason = excluded.reason,"
        " kind = excluded.kind, detail = excluded.detail, alias_of = excluded.alias_of"
        " WHERE tasks.due_at IS NULL AND tasks.state NOT IN ('pending', 'waiting', 'leased')",
        _held_tasks(make),
    )
    make.run("CREATE INDEX tasks_of_kind ON tasks (site, kind) WHERE kind IS NOT NULL")
    make.run("CREATE INDEX tasks_of_alias ON tasks (alias_of) WHERE alias_of IS NOT NULL")


def _held_tasks(make: SchemaBuilder) -> Iterator[Row]:
    """Leaves out the links of traps, which the next pass meets again."""
    select = "SELECT site, url, kind, value, link, alias_of FROM held_links WHERE kind NOT LIKE 'trap %'"
    for site, url, kind, detail, text, alias_of in make.rows(select):
        link = json_text.loads(text)
        order = link.get("hop") or 0, link.get("priority") or 0, int(bool(link.get("once")))
        dropped = ("url", "hop", "priority", "once", "lastmod", "entry", "part", "pager", "trial", "listing")
        spec = json_text.to_text({key: value for key, value in link.items() if key not in dropped})
        reason = f"left alone with the others of its kind ({kind})"
        yield url, "", host_of(url), site, spec, *order, "held", reason, kind, detail, alias_of


def _links(make: SchemaBuilder) -> None:
    columns = (
        "target slot site source kind listing entry",
        "lost_pass seen_pass changed_pass offer_pass stale",
    )
    make.table("page_links", ("target", "slot"), columns_of(text=columns[0], whole=columns[1]))
    into = f"INSERT INTO page_links ({', '.join(' '.join(columns).split())})"
    make.run(
        f"""{into} SELECT entries.url, entries.listing || ' ' || part, entries.site,
        COALESCE(rtrim(tasks.url || ' ' || payload), ''),
        CASE source WHEN 'listing' THEN 'tile' ELSE source END,
        entries.listing, entries.digest, 0, seen_pass, changed_pass, offer_pass, stale
        FROM index_entries AS entries LEFT JOIN tasks ON tasks.id = page"""
    )
    make.run("CREATE INDEX page_links_from ON page_links (source)")
    make.run("CREATE INDEX page_links_of_site ON page_links (site, listing)")
    its_listing = "SELECT MIN(listing) FROM page_links WHERE source = rtrim(url || ' ' || payload)"
    make.run(f"UPDATE tasks SET listing = ({its_listing}) WHERE EXISTS ({its_listing.replace('MIN', '')})")
    unchanged = "listing lost_pass seen_pass offer_pass stale"
    for (site,) in [*make.rows("SELECT DISTINCT site FROM pages WHERE names IS NOT NULL")]:
        rows = ((*row, "", 0, 0, 0, 1) for row in _named_pages(make, site))
        _insert(make, "page_links", f"target slot site source kind {unchanged}", rows)
    make.run(
        f"""{into} SELECT request, '', site, '', 'plain', '', NULL, pass_number - listed + 1, 0, NULL, 0, 1
        FROM pages WHERE listed > 0 AND content <> 'missing'
        AND NOT EXISTS (SELECT 1 FROM page_links WHERE target = request)"""
    )


def _named_pages(make: SchemaBuilder, site: str) -> Iterator[Row]:
    """The links to a site's pages with products, of which format 2 kept checksums with each listing."""
    of_site = "FROM pages WHERE site = '" + site.replace("'", "''") + "'"
    targets = {
        f"{zlib.crc32(url.encode(errors='replace')):08x}": request
        for request, *urls in make.rows(
            f"SELECT request, url, final_url {of_site} AND role IN ('product', 'listing')"
        )
        for url in filter(None, urls)
    }
    seed_site = "COALESCE((SELECT MIN(site) FROM tasks WHERE url = pages.url), site)"
    for source, its_site, names, title in make.rows(
        f"SELECT request, {seed_site}, names, title {of_site} AND names IS NOT NULL"
    ):
        kind = "sitemap" if title is None and ("sitemap" in source or ".xml" in source) else "plain"
        slot = json_text.digest(source)
        for start in range(0, len(names), 8):
            if target := targets.get(names[start : start + 8]):
                yield target, slot, its_site, source, kind


def _knowledge(make: SchemaBuilder) -> None:
    names = {"homes": "seed_folders", "params": "switches", "lastmod proved honest": "is_lastmod_honest"}
    of_aliases = {"rules": "alias_rules", "folders": "idle_folders", "naming": "naming"}
    sites: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    plain = "'sessions', 'suspects', 'views', 'adopted', 'lastmod proved honest'"
    for site, name, fact in _facts(make, f"name IN ({plain}, 'market', 'aliases', 'debts')"):
        if name == "debts":
            fact = {key.replace("listing ", "tile "): debt for key, debt in fact.items()}
        parts = fact if name in ("market", "aliases") else {name: fact}
        sites[site] |= {
            (of_aliases if name == "aliases" else names).get(key, key): each for key, each in parts.items()
        }
    make.table("site_knowledge", ("site",), columns_of(text="site data"))
    _insert(
        make, "site_knowledge", "site data", [(site, json_text.to_text(data)) for site, data in sites.items()]
    )
    make.table("stand_ins", ("site", "name"), columns_of(text="site name url final_url canonical"))
    stand_ins = (
        (site, name, *(fact if isinstance(fact, list) else (fact, None, None)))
        for site, name, fact in _facts(make, "name LIKE 'first:%' OR name LIKE 'product:%'")
    )
    _insert(make, "stand_ins", "site name url final_url canonical", stand_ins)


def _kinds(make: SchemaBuilder, renumbered: Renumbering) -> None:
    passes = "first_pass latest_pass found_in"
    columns = columns_of(
        text="site digest kind tried gap", whole=f"finds has_products {passes} gap_pass", real="queued spent"
    )
    make.table("url_kinds", ("site", "digest"), columns)
    budgets = (
        (
            *(
                site,
                name.partition(":")[2],
                json_text.to_text(fact["tried"]),
                fact["finds"],
                int(fact["has_products"]),
            ),
            *(fact["queued"], fact["spent"], 0, *(renumbered(fact[each]) for each in passes.split())),
        )
        for site, name, fact in _facts(make, "name LIKE 'budget:%'")
    )
    _insert(
        make, "url_kinds", f"site digest tried finds has_products queued spent gap_pass {passes}", budgets
    )
    gaps = [
        (site, name.partition(":")[2], number)
        for site, name, number in _facts(make, "name LIKE 'unexplored:%'")
    ]
    make.run_for_each(
        "UPDATE url_kinds SET kind = ?, gap_pass = ?, gap = 'a sample of their kind gave"
        " products' WHERE site = ? AND digest = ?",
        [(kind, renumbered(number), site, json_text.digest(kind)) for site, kind, number in gaps],
    )
