"""Format 2: passes by site, each product's text stored once, and views of each site's state."""

from beetools.db.migrations.builder import SchemaBuilder, columns_of

_NEWS = "('new', 'changed', 'gone')"


def second_format(make: SchemaBuilder) -> None:
    for view in ("products", "changes", "links"):
        make.run(f"DROP VIEW {view}")
    _queue(make)
    _site_knowledge(make)
    _pages(make)
    _snapshots(make)
    _sites(make)
    _product_views(make)
    _site_views(make)


def _queue(make: SchemaBuilder) -> None:
    make.table("carried_sites", ("site",), columns_of(text="site", whole="began"))
    make.run("ALTER TABLE tasks RENAME COLUMN deaths TO failures")
    make.add_columns("tasks", columns_of(text="site offer", whole="second_look watched"))
    own_site = "CASE WHEN host LIKE 'www.%' THEN substr(host, 5) ELSE host END"
    seed_site = f"CASE WHEN hop > 0 THEN {make.member('spec', 'seed_site')} END"
    make.run(f"UPDATE tasks SET site = COALESCE({seed_site}, {own_site})")
    # Partial, or SQLite would read all of it for a question about a state alone.
    make.run("CREATE INDEX tasks_of_site ON tasks (site, state) WHERE site IS NOT NULL")
    make.run("CREATE INDEX tasks_watched ON tasks (watched) WHERE watched <> 0")
    hosts = columns_of(text="wait_reason", whole="paused refusals", real="set_delay steered_at")
    make.add_columns("hosts", hosts)
    make.run("CREATE INDEX hosts_steered ON hosts (steered_at) WHERE steered_at IS NOT NULL")


def _site_knowledge(make: SchemaBuilder) -> None:
    make.run("ALTER TABLE likenesses RENAME TO trap_signatures")
    make.table("site_facts", ("site", "name"), columns_of(text="site name value"))
    make.table("held_links", ("site", "url"), columns_of(text="site url kind value link alias_of"))
    make.run("CREATE INDEX held_links_of_kind ON held_links (site, kind)")
    make.run("CREATE INDEX held_links_of_alias ON held_links (alias_of) WHERE alias_of IS NOT NULL")
    entries = columns_of(
        text="site url listing part source digest", whole="page seen_pass changed_pass offer_pass stale"
    )
    make.table("index_entries", ("url", "listing", "part"), entries)
    make.run("CREATE INDEX index_entries_of_listing ON index_entries (site, listing)")


def _pages(make: SchemaBuilder) -> None:
    for old, new in (("setbacks", "failures"), ("normal", "baseline"), ("normal_rules", "baseline_rules")):
        make.run(f"ALTER TABLE pages RENAME COLUMN {old} TO {new}")
    added = columns_of(
        text="role names version fingerprint incomplete needs_browser",
        whole="optional listed look title_round",
    )
    make.add_columns("pages", added)
    counts = "COALESCE(baseline, mined, '')"
    make.run(
        f"""UPDATE pages SET look = 2 * read_round, role = CASE
        WHEN {counts} LIKE '%"merge":true%' THEN 'part' WHEN {counts} LIKE '%"listing":true%' THEN 'listing'
        WHEN EXISTS (SELECT 1 FROM sightings WHERE page = request) THEN 'product'
        WHEN content = 'missing' AND {counts} LIKE '%"rows":1,%' THEN 'product'
        WHEN content IN ('read', 'unclear') THEN 'links' END"""
    )
    # Format 1 kept no record of what the listings named, and these pages cannot earn one any more.
    make.run("UPDATE pages SET listed = 1 WHERE content = 'unclear' AND hop > 0")


def _snapshots(make: SchemaBuilder) -> None:
    """The three tables that held products are made anew, as older SQLites cannot drop a column."""
    make.table("snapshots", ("id",), {"id": int, "data": str})
    for table in ("change_log", "sightings", "catalogue"):
        make.run(f"ALTER TABLE {table} RENAME TO old_{table}")
    _change_log(make)
    _sightings(make)
    make.run("CREATE INDEX sightings_for_now ON sightings (key)")  # or the next step would be quadratic
    _catalogue(make)
    make.run("DROP INDEX sightings_for_now")
    for table in ("change_log", "sightings", "catalogue"):
        make.run(f"DROP TABLE old_{table}")
    for table in ("snapshots", "change_log", "sightings"):
        make.continue_ids(table)
    make.run("CREATE INDEX change_log_of_round ON change_log (round)")
    make.run("CREATE INDEX change_log_of_site ON change_log (site, pass_number)")
    make.run("CREATE INDEX change_log_of_product ON change_log (key)")
    make.run("CREATE INDEX sightings_on_page ON sightings (page)")
    make.run("CREATE INDEX sightings_of_product ON sightings (key, site)")
    make.run("CREATE INDEX sightings_held ON sightings (held_for, id) WHERE held_for IS NOT NULL")
    make.run("CREATE INDEX sightings_alike ON sightings (content_hash) WHERE content_hash IS NOT NULL")
    make.table("key_aliases", ("alias", "site"), columns_of(text="alias site key"))


def _change_log(make: SchemaBuilder) -> None:
    changes = columns_of(
        text="site key change fields variants last_known",
        whole="snapshot round pass_number rules_changed first_harvest",
        real="at",
    )
    make.table("change_log", ("id",), {"id": int, **changes})
    make.run("INSERT INTO snapshots (id, data) SELECT id, product FROM old_change_log")
    kept = "id, site, key, change, fields, last_known, round, rules_changed, at"
    make.run(
        f"""INSERT INTO change_log ({kept}, variants, snapshot, pass_number, first_harvest)
        SELECT {kept}, '[]', id, round, CASE WHEN round = first_round THEN 1 ELSE 0 END FROM old_change_log
        JOIN (SELECT site, MIN(round) AS first_round FROM old_change_log GROUP BY site) AS firsts
        USING (site)"""
    )


_SAME_AS_A_CHANGE = "(SELECT MAX(id) FROM old_change_log WHERE key = old.key AND product = old.data)"
_LAST_SNAPSHOT = "(SELECT COALESCE(MAX(id), 0) FROM snapshots)"


def _sightings(make: SchemaBuilder) -> None:
    sightings = columns_of(
        text="page site key miner state held_for content_hash upgrade", whole="snapshot lost_look"
    )
    make.table("sightings", ("id",), {"id": int, **sightings})
    kept = "id, page, site, key, miner, state, held_for"
    make.run(
        f"""INSERT INTO sightings ({kept}, content_hash, lost_look, snapshot)
        SELECT {kept}, likeness, 0, COALESCE({_SAME_AS_A_CHANGE}, {_LAST_SNAPSHOT} + id)
        FROM old_sightings AS old"""
    )
    make.run(
        "INSERT INTO snapshots (id, data) SELECT snapshot, data FROM sightings JOIN old_sightings USING (id)"
        f" WHERE snapshot > {_LAST_SNAPSHOT}"
    )


def _catalogue(make: SchemaBuilder) -> None:
    entries = columns_of(
        text="site key state parts emptied miner home version",
        whole="snapshot",
        real="first_seen_at changed_at seen_at",
    )
    make.table("catalogue", ("site", "key"), entries)
    kept = "site, key, state, parts, emptied, miner, home, first_seen_at, changed_at"
    same_as_a_sighting = (
        "(SELECT MAX(snapshot) FROM sightings JOIN snapshots ON snapshots.id = snapshot"
        " WHERE key = old.key AND data = old.data)"
    )
    make.run(
        f"""INSERT INTO catalogue ({kept}, seen_at, snapshot) SELECT {kept},
        COALESCE((SELECT fetched_at FROM pages WHERE request = old.home AND failures = 0), changed_at),
        COALESCE({_SAME_AS_A_CHANGE}, {same_as_a_sighting}, {_LAST_SNAPSHOT} + ROW_NUMBER() OVER ())
        FROM old_catalogue AS old"""
    )
    make.run(
        "INSERT INTO snapshots (id, data) SELECT snapshot, data"
        f" FROM catalogue JOIN old_catalogue USING (site, key) WHERE snapshot > {_LAST_SNAPSHOT}"
    )


def _sites(make: SchemaBuilder) -> None:
    added = columns_of(text="feeders counters", whole="visited_round is_open", real="started_at visited_at")
    make.add_columns("sites", added)
    its_round = "FROM rounds WHERE number = sites.round"
    # Format 1 had one pass for all sites, so an open round waits for every site that has tasks left.
    make.run(
        f"""UPDATE sites SET visited_round = round, started_at = (SELECT opened_at {its_round}),
        visited_at = (SELECT MAX(fetched_at) FROM pages WHERE site = sites.name),
        is_open = (SELECT COUNT(*) {its_round} AND judged_at IS NULL),
        feeders = (SELECT '{{"' || site || '":' || (SELECT pass_number {its_round}) || '}}' FROM tasks
            WHERE url = (SELECT MIN(url) FROM pages WHERE site = sites.name AND round = sites.round)
            LIMIT 1)"""
    )
    make.run("CREATE INDEX sites_open ON sites (name) WHERE is_open = 1")
    rounds = columns_of(
        text="site reasons notes",
        whole="round trusted complete first_harvest products unchecked pages failed bytes",
        real="started_at judged_at",
    )
    make.table("site_rounds", ("site", "round"), rounds)
    # Format 1 did not keep which sites a round had visited: each counts from its first change on.
    is_distrusted = "number = distrusted_round AND (alarms IS NOT NULL OR number < accepted_round)"
    make.run(
        f"""INSERT INTO site_rounds
        (site, round, started_at, judged_at, trusted, complete, first_harvest, notes, reasons)
        SELECT name, number, opened_at, judged_at, CASE WHEN {is_distrusted} THEN 0 ELSE 1 END, 1,
        CASE WHEN number <= COALESCE(first_round, number) THEN 1 ELSE 0 END,
        CASE WHEN number = sites.round THEN COALESCE(notes, '[]') ELSE '[]' END,
        CASE WHEN {is_distrusted} THEN '["the pass was not trusted"]' ELSE '[]' END FROM sites
        LEFT JOIN (SELECT site, MIN(round) AS first_round FROM change_log GROUP BY site) AS firsts
        ON site = name JOIN rounds ON judged_at IS NOT NULL AND number <= sites.round
        AND number >= COALESCE(first_round, sites.round)"""
    )


def _product_views(make: SchemaBuilder) -> None:
    members = ", ".join(f"{make.member('data', name)} AS {name}" for name in ("url", "name", "price"))
    with_data = "JOIN snapshots ON snapshots.id = snapshot"
    make.view(
        "products",
        f"SELECT site, key, {members}, data AS product, {_moments(make, 'first_seen_at changed_at seen_at')}"
        f" FROM catalogue {with_data} WHERE state <> 'gone'",
    )
    make.view(
        "changes",
        f"SELECT change_log.id AS id, change, site, key, {members}, {_moments(make, 'at')}, fields,"
        " data AS product, last_known, rules_changed, pass_number AS pass, first_harvest, variants"
        f" FROM change_log {with_data} WHERE change IN {_NEWS}",
    )
    make.view(
        "versions",
        f"SELECT change_log.id AS id, site, key, pass_number AS pass, {_moments(make, 'at')}, change,"
        f" data AS product FROM change_log {with_data}",
    )


def _site_views(make: SchemaBuilder) -> None:
    outcome = (
        f"site_rounds.round AS pass, {make.moment('site_rounds.started_at')} AS started_at,"
        f" {make.moment('judged_at')} AS at, trusted, complete, first_harvest, products, unchecked, pages,"
        " failed, bytes, reasons, site_rounds.notes AS notes"
    )
    make.view("site_passes", f"SELECT site, {outcome} FROM site_rounds")
    make.view(
        "site_status",
        f"SELECT name AS site, {outcome}, is_open AS open, {_moments(make, 'visited_at')} FROM sites"
        " LEFT JOIN site_rounds ON site = name"
        " AND site_rounds.round = (SELECT MAX(round) FROM site_rounds WHERE site = name)",
    )
    failure = (
        "CASE WHEN failures > 0 THEN COALESCE(message, 'it looks like a block page or an error page')"
        " WHEN problems IS NOT NULL THEN 'a seeker or a miner failed on it' END"
    )
    on_page = "FROM sightings WHERE page = request AND state <> 'absent'"
    make.view(
        "links",
        "SELECT url, site, hop, referer, status, error, message, final_url, bytes,"
        f" {_moments(make, 'fetched_at')}, round AS pass, {failure} AS failure,"
        f" (SELECT COUNT(*) {on_page}) AS products,"
        f" CASE WHEN role = 'product' THEN (SELECT MIN(key) {on_page}) END AS key FROM pages",
    )


def _moments(make: SchemaBuilder, columns: str) -> str:
    return ", ".join(f"{make.moment(column)} AS {column}" for column in columns.split())
