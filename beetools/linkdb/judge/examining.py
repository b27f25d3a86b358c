"""Decides whether what a pass saw of one site can be trusted. The manual states these thresholds."""

from dataclasses import dataclass

from beetools.core.records import REFUSALS, Record
from beetools.crawl.pages import MISSING, READ, UNCLEAR
from beetools.db.database import Database
from beetools.linkdb.judge import health
from beetools.linkdb.rows import ABSENT, ANNOUNCED, UNANNOUNCED, Site, mined_in
from beetools.present.health import REFUSED

SMALLEST_OUTAGE = 5
SMALLEST_MASS_REMOVAL = 10

_PAGES_IN_A_PROFILE = 2000
_PAGES_OF_A_SHELL = 5  # it answers the guessed sitemaps too
_HAD_PRODUCTS = "baseline <> '{}'"


@dataclass
class Examination:
    """Whether a site's pass is trusted: it is if there are no `alarms`.

    An alarm marked "unread" means that nothing was read, so --accept cannot cure it.
    """

    alarms: list[Record]
    is_undecided: bool
    is_edited: bool
    is_mostly_unclear: bool
    usual_fields: dict[str, list[str]]


def examine(db: Database, site: Site, currency_alarm: str | None) -> Examination:
    sample, usual = _sample(db, site), _usual_fields(db, site)
    left_out = f"pages WHERE site = ? AND pass_number <= ? AND content = '{READ}' AND {_HAD_PRODUCTS}"
    mining = health.health_of(sample, usual, not db.exists(left_out, site.name, site.accepted_pass))
    is_edited = any(pages.is_edited for pages in sample)
    unread = _no_seed(db, site, bool(mining.alarms)) or _outage(db, site)
    alarms = [{"message": unread, "unread": True}] * bool(unread) + mining.alarms
    if not alarms and (nothing := _no_products(db, site, sample)):
        alarms = [{"message": nothing, "unread": True}]
    for message in (None if alarms else _mass_removal(db, site, is_edited), currency_alarm):
        alarms += [{"message": message}] if message else []
    unclear = sum(pages.count for pages in sample if pages.is_unclear)
    is_mostly_unclear = unclear >= health.ALARMING_DROP * sum(
        pages.count for pages in sample if pages.baseline
    )
    return Examination(alarms, mining.is_undecided, is_edited, is_mostly_unclear, usual)


def _sample(db: Database, site: Site) -> list[health.PageGroup]:
    """All pages since the last trusted pass, so that many small passes add up."""
    rows = db.rows(
        "SELECT baseline, mined, baseline_rules, rules, content, COUNT(*), MIN(url) FROM pages"
        " WHERE site = ? AND pass_number > ? AND mined IS NOT NULL"
        f" AND (content = '{UNCLEAR}' OR (content = '{READ}' AND read_pass > ?))"
        " GROUP BY 1, 2, 3, 4, 5 ORDER BY 7",
        *(site.name, site.accepted_pass, site.accepted_pass),
    )
    return [
        health.PageGroup(
            mined_in(baseline), mined_in(mined), old not in (None, rules), content == UNCLEAR, count, url
        )
        for baseline, mined, old, rules, content, count, url in rows
    ]


def _usual_fields(db: Database, site: Site) -> dict[str, list[str]]:
    if not site.accepted_pass:
        return {}
    some = f"SELECT baseline FROM pages WHERE site = ? AND {_HAD_PRODUCTS} LIMIT {_PAGES_IN_A_PROFILE}"
    rows = db.rows(f"SELECT baseline, COUNT(*) FROM ({some}) AS baselines GROUP BY baseline", site.name)
    return health.usual_fields((mined_in(baseline), count) for baseline, count in rows)


def _no_seed(db: Database, site: Site, has_miner_alarms: bool) -> str | None:
    """A seed that was a product's page may be gone like any other."""
    is_gone = f"COALESCE(content = '{MISSING}' AND {_HAD_PRODUCTS} AND links IS NULL, FALSE)"
    is_sound = f"({is_gone} OR (error IS NULL AND COALESCE(content, '') <> '{UNCLEAR}'))"
    seeds = "pages WHERE site = ? AND hop = 0"
    failed = db.rows(
        f"SELECT url, message, status FROM {seeds} AND pass_number = ? AND NOT {is_sound} LIMIT 1",
        site.name,
        site.pass_number,
    )
    if not failed or db.exists(f"{seeds} AND {is_sound}", site.name):
        return None
    url, message, status = failed[0]
    if message is None:
        return None if has_miner_alarms else f"the start page {url} has lost its links or products"
    return f"{REFUSED if status in (401, 403) else 'no start page could be fetched'}: {url}: {message}"


def _outage(db: Database, site: Site) -> str | None:
    """A 404 is an answer, and a page that our own limits keep out was not tried."""
    tried = f"pages WHERE site = ? AND pass_number = ? AND COALESCE(error, '') NOT IN {REFUSALS}"
    tried += " AND (optional = 0 OR role IS NOT NULL)"
    failing = f"{tried} AND error IS NOT NULL AND failures > 0"
    failed = db.value(f"SELECT COUNT(*) FROM {failing}", site.name, site.pass_number)
    total = failed and db.value(f"SELECT COUNT(*) FROM {tried}", site.name, site.pass_number)
    if 2 * failed <= total or not failed:
        return None
    is_whole = _is_seeded(db, site) and not db.exists(
        "pages WHERE site = ? AND pass_number < ?", site.name, site.pass_number
    )
    if failed < SMALLEST_OUTAGE and not is_whole:
        return None
    example = f"SELECT url, message FROM {failing} ORDER BY url LIMIT 1"
    url, message = db.rows(example, site.name, site.pass_number)[0]
    return f"{failed} of {total} fetches failed, as {url}: {message}"


def unpriced_note(db: Database, site: Site) -> list[str]:
    """A note for a site whose miners look for prices and find none."""
    rows = priced = 0
    select = f"SELECT mined, COUNT(*) FROM pages WHERE site = ? AND content = '{READ}' GROUP BY mined"
    for mined, count in db.stream(select, site.name):
        for entry in mined_in(mined).values():
            rows += count * entry["rows"] * ("price" in entry["filled"])
            priced += entry["filled"].get("price", 0)
    advice = (
        "the shop may show them only after a login or the choice of a region, or only to a browser (--render)"
    )
    return [f"no product has a price; {advice}"] if rows and not priced else []


def _is_seeded(db: Database, site: Site) -> bool:
    return db.exists("pages WHERE site = ? AND hop = 0", site.name)


def _no_products(db: Database, site: Site, sample: list[health.PageGroup]) -> str | None:
    """A site that a crawl only passes through need have none, as long as another has."""
    if not sample or db.exists("catalogue WHERE site = ?", site.name):
        return None
    mined = [pages for pages in sample if any(not entry.get("merge") for entry in pages.mined.values())]
    if db.exists("catalogue"):
        leads_elsewhere = not db.exists(
            "pages WHERE site = ? AND (hop > 0 OR COALESCE(links, 0) = 0)", site.name
        )
        if not mined or leads_elsewhere or not _is_seeded(db, site):
            return None
    if not mined:
        return f"the miners found nothing, as no page reached one; try bee-seek --explain on {sample[0].url}"
    count = sum(pages.count for pages in mined)
    shell = "; a shop that is drawn by scripts needs --render, and their hosts in the rules" * (
        count <= _PAGES_OF_A_SHELL
    )
    return f"the miners found nothing on {count} pages; try bee-mine --explain on {mined[0].url}{shell}"


def _mass_removal(db: Database, site: Site, is_edited: bool) -> str | None:
    """After an edit of the rules, products may only have got other keys."""
    same = "site = lack.site AND key = lack.key"
    gone, page = db.rows(
        f"SELECT COUNT(DISTINCT key), MIN(page) FROM sightings AS lack"
        f" WHERE unjudged = ? AND state = '{ABSENT}'"
        f" AND NOT EXISTS (SELECT 1 FROM sightings WHERE {same} AND state <> '{ABSENT}')"
        f" AND EXISTS (SELECT 1 FROM catalogue WHERE {same} AND state = '{ANNOUNCED}')",
        site.name,
    )[0]
    if gone < SMALLEST_MASS_REMOVAL:
        return None
    states = db.pairs("SELECT state, COUNT(*) FROM catalogue WHERE site = ? GROUP BY state", site.name)
    if 2 * (gone - is_edited * states.get(UNANNOUNCED, 0)) <= states.get(ANNOUNCED, 0):
        return None
    return f"{gone} of {states.get(ANNOUNCED, 0)} products would be gone at once, as from {page}"
