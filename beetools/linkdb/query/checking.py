"""`check`: says of each site whether it can be trusted, and whether all of it was seen."""

import shlex
from dataclasses import dataclass, field
from functools import partial

from beetools.core import json_text
from beetools.core.errors import BeeError
from beetools.core.records import Record
from beetools.crawl.pages import UNCLEAR
from beetools.crawl.passes import latest_pass
from beetools.crawl.tasks import has_open_tasks, open_sites
from beetools.db.database import Database
from beetools.linkdb.judge import judging, witness
from beetools.linkdb.query.confirmations import Confirmations, confirmations_of, doubts_of, summary_of
from beetools.linkdb.rows import LAST_PASS, SITES, UNANNOUNCED

_PAGES_TO_REPAIR_FROM = 4
_STILL_OPEN = "its pass is still open"


@dataclass
class SiteStanding:
    """The outcome of a site's latest judged pass."""

    site: str
    alarms: list[Record] = field(default_factory=list)  # why it is not trusted
    gaps: list[str] = field(default_factory=list)  # why it is not complete
    notes: list[str] = field(default_factory=list)
    products: int = 0
    unchecked: int = 0
    is_current: bool = False  # the latest pass has judged it
    is_open: bool = False
    confirmations: Confirmations = field(default_factory=Confirmations)

    @property
    def is_complete(self) -> bool:
        return not (self.gaps or self.is_open)

    def as_record(self) -> Record:
        reasons = [*(alarm["message"] for alarm in self.alarms), *self.gaps, *[_STILL_OPEN] * self.is_open]
        facts = {"site": self.site, "trusted": not self.alarms, "complete": self.is_complete}
        facts |= {"products": self.products, "unchecked": self.unchecked}
        return facts | {
            "confirmed": self.confirmations.confirmed,
            "doubted": self.confirmations.doubted,
            "reasons": reasons,
        }


@dataclass
class Standing:
    """What `check` has to say of the latest pass."""

    summary: str
    sites: list[SiteStanding]

    @property
    def alarms(self) -> list[str]:
        return [f"{one.site}: {alarm['message']}" for one in self._current for alarm in one.alarms]

    @property
    def notes(self) -> list[str]:
        notes = [f"{one.site}: incomplete: {gap}" for one in self._current for gap in one.gaps]
        notes += [f"{one.site}: {note}" for one in self._current for note in one.notes]
        return notes + [
            f"{one.site}: not visited in this pass, and still untrusted: {one.alarms[0]['message']}"
            for one in self.sites
            if one.alarms and not (one.is_current or one.is_open)
        ]

    @property
    def is_complete(self) -> bool:
        return all(one.is_complete for one in self.sites if one.is_current or one.is_open)

    @property
    def _current(self) -> list[SiteStanding]:
        return [one for one in self.sites if one.is_current]


def standing(db: Database) -> Standing:
    latest = latest_pass(db).number
    sites = _sites(db, latest)
    still_open = [one.site for one in sites if one.is_open]
    if not any(one.is_current for one in sites):
        is_open = has_open_tasks(db)
        return Standing(
            "still open; it is judged when it is finished" if is_open else "no page was recorded", sites
        )
    counts = db.pairs("SELECT change, COUNT(*) FROM change_log WHERE last_pass = ? GROUP BY change", latest)
    summary = ", ".join(f"{counts.get(kind, 0)} {kind}" for kind in ("new", "changed", "gone"))
    if still_open:
        more = f" and {len(still_open) - 1} more sites" if still_open[1:] else ""
        summary += f"; still open for {still_open[0]}{more}"
    return Standing(summary, sites)


def testimony(db: Database, standing: Standing) -> tuple[list[str], list[str]]:
    """What the listings say of the prices of the latest pass's sites: counts, and doubts."""
    counts, doubts = [], list[str]()
    for one in (one for one in standing.sites if (one.is_current or one.is_open) and not one.alarms):
        if summary := summary_of(db, one.site, one.confirmations, one.products, one.is_open):
            counts.append(f"{one.site}: {summary}")
        doubts += (f"{one.site}: {doubt}" for doubt in doubts_of(db, one.site, one.confirmations))
    return counts, doubts


def review_open_sites(db: Database) -> None:
    """Holds the new products of a pass that was cut short against the listings that it has read so far."""
    for site in db.column("SELECT site FROM pass_sites WHERE is_open = 1"):
        if db.exists(f"catalogue WHERE site = ? AND state = '{UNANNOUNCED}'", site):
            db.transact(partial(witness.review, db, site, only_new=True), alone=True)


def _sites(db: Database, latest: int) -> list[SiteStanding]:
    sites = {}
    for name, alarms, last_pass, is_open, reasons, notes, unchecked in db.rows(
        f"SELECT name, alarms, {LAST_PASS}, open, reasons, notes, unchecked FROM sites"
        " JOIN site_status ON site = name WHERE EXISTS (SELECT 1 FROM pages WHERE pages.site = name)"
    ):
        one = sites[name] = SiteStanding(name, json_text.loads(alarms or "[]"), is_open=bool(is_open))
        one.gaps, one.notes = (
            json_text.loads(reasons or "[]")[len(one.alarms) :],
            json_text.loads(notes or "[]"),
        )
        one.unchecked, one.is_current = unchecked or 0, last_pass == latest and not is_open
    for name in open_sites(db):
        sites.setdefault(name, SiteStanding(name)).is_open = True
    for name, count in db.rows("SELECT site, COUNT(*) FROM catalogue WHERE state <> 'gone' GROUP BY site"):
        if name in sites:
            sites[name].products, sites[name].confirmations = count, confirmations_of(db, name)
    return [sites[name] for name in sorted(sites)]


def advice(db: Database, standing: Standing, rules: str | None) -> list[str]:
    """What to do about the untrusted sites."""
    alarms = [alarm for one in standing.sites if one.is_current for alarm in one.alarms]
    name = shlex.quote(db.name)
    lines = ["the pass is not trusted, and what it saw there is held until one is"]
    if broken_page := next((alarm["url"] for alarm in alarms if "url" in alarm), None):
        with_rules = f"-r {shlex.quote(rules or 'RULES')}"
        fetch = f"bee-fetch {with_rules} {shlex.join(_pages_like(db, broken_page))}"
        lines.append(f"after a redesign: {fetch} | bee-rules repair {with_rules} {name} > mended.toml")
    lines.append(
        "once the shop or the rules are mended, crawl again; --force also visits the pages that are not due"
    )
    if not all(alarm.get("unread") for alarm in alarms):
        lines.append(f"if the change is real: bee-linkdb check --accept {name}")
    return lines


def _pages_like(db: Database, url: str) -> list[str]:
    """Picks several pages like this one, as the product on one may really have changed."""
    alike = "pages AS one JOIN pages AS other USING (site, pass_number, mined) WHERE one.request = ?"
    return db.column(f"SELECT other.url FROM {alike} LIMIT {_PAGES_TO_REPAIR_FROM}", url) or [url]


def accept(db: Database) -> list[str]:
    """Takes what the finished sites showed as real, and gives the names of those that were untrusted."""

    def work() -> list[str]:
        has_unclear_pages = f"EXISTS (SELECT 1 FROM pages WHERE site = name AND content = '{UNCLEAR}')"
        sites = SITES.select(db, f"WHERE alarms IS NOT NULL OR {has_unclear_pages} ORDER BY name")
        still_open = {*open_sites(db), *db.column("SELECT site FROM pass_sites WHERE is_open = 1")}
        sites = [site for site in sites if site.name not in still_open]
        if still_open and not sites:
            raise BeeError(f"{db.name}: a pass is open; finish the crawl, and accept what it has found then")
        untrusted = [site.name for site in sites if site.alarms]
        judging.accept(db, sites, latest_pass(db).number)
        return untrusted

    return db.transact(work, alone=True)
