"""Judges the finished passes of sites. This is the only source of changes."""

from collections.abc import Iterator
from dataclasses import dataclass

from beetools.core import json_text
from beetools.crawl.pages import PART, READ
from beetools.db.database import CHUNK, Database
from beetools.linkdb.judge import absences, tile_counts, witness
from beetools.linkdb.judge.coverage import Coverage, coverage_of
from beetools.linkdb.judge.evidence import catalogue_rows, evidence_of, reopen_successors
from beetools.linkdb.judge.examining import Examination, examine, unpriced_note
from beetools.linkdb.judge.moved_products import follow_moves
from beetools.linkdb.judge.survey import survey
from beetools.linkdb.judge.verdicts import SiteFindings, Verdict, verdict_on
from beetools.linkdb.rows import CHANGES, GONE, PASSING_FAILURES, SEEN, SITES, UNANNOUNCED, Site
from beetools.linkdb.snapshots import save_catalogue, save_sightings


@dataclass
class _Case:
    """A site with all that was found out about its pass."""

    site: Site
    coverage: Coverage
    examination: Examination
    findings: SiteFindings


def judge(db: Database, sites: list[Site]) -> None:
    """Judges the latest pass of each site.

    All are examined first, as a product may have a part from another.
    """
    cases = [_prepare(db, site, absences.clear_up_pages(db, site)) for site in sites]
    for case in cases:
        site, alarms = case.site, case.examination.alarms
        site.alarms = json_text.to_text(alarms) if alarms else None
        site.distrusted_pass = site.pass_number if alarms else site.distrusted_pass
    SITES.update(db, sites)
    untrusted = set(db.column("SELECT name FROM sites WHERE alarms IS NOT NULL")) if sites else ()
    for case in cases:
        case.findings.untrusted_sites = untrusted
        _conclude(db, case, [] if case.site.alarms else _apply(db, case))


def accept(db: Database, sites: list[Site], pass_number: int) -> None:
    """Takes what the sites showed as real: all of it for an untrusted one, else its lasting unclear pages."""
    for site in sites:
        was_untrusted = site.alarms is not None
        # A few unclear pages were not the cause of the alarm, and may yet pass.
        is_the_cause = was_untrusted and examine(db, site, None).is_mostly_unclear
        absences.take_at_face_value(db, site, 0 if is_the_cause else PASSING_FAILURES)
        site.alarms, site.distrusted_pass = None, 0
        if was_untrusted:
            carry = "UPDATE pass_sites SET last_pass = ? WHERE site = ? AND number = ?"
            db.execute(carry, pass_number, site.name, site.pass_number)
        case = _prepare(db, site, coverage_of(db, site))
        case.findings.last_pass = pass_number
        case.findings.is_accepted, case.findings.suspects_losses = was_untrusted, False
        _conclude(db, case, _apply(db, case))


def _prepare(db: Database, site: Site, coverage: Coverage) -> _Case:
    findings = SiteFindings(site.name, site.pass_number, site.last_pass, db.now(), site.distrusted_pass)
    findings.looks = absences.close_listings(db, site, coverage.has_gaps)
    findings.waiting = follow_moves(db, site, findings.now)
    absences.drop_landings(db, site)
    tile_counts.merge_twins(db, site, findings.now)
    tile_counts.keep_promises(db, site, findings.now)
    reopen_successors(db, site)
    witness.reopen_unconfirmed(db, site.name)
    surveyed = survey(db, site)
    examination = examine(db, site, surveyed.currency_alarm)
    findings.counters, findings.usual_fields = surveyed.counters, examination.usual_fields
    findings.suspects_losses, findings.is_edited = examination.is_undecided, examination.is_edited
    findings.is_first_harvest = _is_first_harvest(db, site)
    return _Case(site, coverage, examination, findings)


def _is_first_harvest(db: Database, site: Site) -> bool:
    """Has none of the site's products been announced? Its pages may give products under another `_site`."""
    is_announced = f"catalogue.state <> '{UNANNOUNCED}'"
    from_its_pages = (
        "pages JOIN sightings ON page = request JOIN catalogue ON catalogue.site = sightings.site"
        f" AND catalogue.key = sightings.key WHERE pages.site = ? AND {is_announced}"
    )
    return not (
        db.exists(f"catalogue WHERE site = ? AND {is_announced}", site.name)
        or db.exists(from_its_pages, site.name)
    )


def _apply(db: Database, case: _Case) -> list[str]:
    """Turns the unjudged sightings into catalogue rows and changes, and gives notes for the user."""
    site, findings = case.site, case.findings
    clashes, clashing_key = 0, ""
    for verdicts in _verdicts(db, findings):
        _carry_out(db, verdicts, findings)
        keys = [verdict.row.key for verdict in verdicts if verdict.has_clash and verdict.row]
        clashes, clashing_key = clashes + len(keys), clashing_key or "".join(keys[:1])
    _note_seen(db, site)
    witness.review(db, site.name)
    if not findings.suspects_losses:
        _take_as_baseline(db, site)
    absences.forget_spent_pages(db, site)
    site.counters = json_text.to_text(findings.counters) if findings.counters else None
    clash = f'{clashes} keys, such as "{clashing_key}", name different products; choose a better key'
    return [clash] * bool(clashes) + unpriced_note(db, site)


def _verdicts(db: Database, findings: SiteFindings) -> Iterator[list[Verdict]]:
    held = f"SELECT id, site, key FROM sightings WHERE unjudged = ? AND id > ? ORDER BY id LIMIT {CHUNK}"
    last_id = 0
    while rows := db.rows(held, findings.site, last_id):
        last_id = rows[-1][0]
        identities = dict.fromkeys(row[1:] for row in rows)
        all_evidence = evidence_of(db, identities | catalogue_rows(db, identities), {})
        witness.mend(db, findings.site, all_evidence)
        yield [verdict_on(evidence, findings) for evidence in all_evidence]


def _carry_out(db: Database, verdicts: list[Verdict], findings: SiteFindings) -> None:
    save_catalogue(db, [verdict.row for verdict in verdicts if verdict.row])
    changes = [(verdict.change, verdict.row) for verdict in verdicts if verdict.change]
    # A part from this site may have changed another site's product.
    others = list({change.site for change, _ in changes} - {findings.site})
    passes = {site.name: site.pass_number for site in SITES.select(db, "WHERE name IN ?", others)}
    for change, row in changes:
        change.snapshot = row.snapshot if row else change.snapshot
        change.pass_number = passes.get(change.site, change.pass_number)
    CHANGES.insert(db, [change for change, _ in changes])
    save_catalogue(db, [], [verdict.withdrawn for verdict in verdicts if verdict.withdrawn])
    weighed = [one.id for verdict in verdicts for one in verdict.weighed]
    db.execute("UPDATE sightings SET unjudged = NULL WHERE id IN ?", weighed)
    save_sightings(db, [], [one for verdict in verdicts for one in verdict.spent])


def _note_seen(db: Database, site: Site) -> None:
    """Notes when each product was last seen, whether or not it has changed."""
    shown = (
        f"FROM pages JOIN sightings ON page = request WHERE state = '{SEEN}' AND unjudged IS NULL"
        f" AND failures = 0 AND role <> '{PART}'"
    )
    db.execute(
        f"UPDATE catalogue SET seen_at = (SELECT MAX(fetched_at) {shown} AND key = catalogue.key"
        " AND sightings.site = catalogue.site),"
        " version = COALESCE((SELECT version FROM pages WHERE request = home), version)"
        f" WHERE (site, key) IN (SELECT sightings.site, key {shown} AND pages.site = ? AND pass_number > ?)",
        *(site.name, site.accepted_pass),
    )


def _take_as_baseline(db: Database, site: Site) -> None:
    db.execute(
        "UPDATE pages SET baseline = mined, baseline_rules = rules"
        f" WHERE site = ? AND pass_number >= ? AND read_pass > ? AND content = '{READ}' AND mined IS NOT NULL"
        " AND (mined <> COALESCE(baseline, '') OR rules <> COALESCE(baseline_rules, ''))",
        *(site.name, site.accepted_pass, site.distrusted_pass),
    )
    site.accepted_pass = site.pass_number


def _conclude(db: Database, case: _Case, notes: list[str]) -> None:
    """Writes the site's row, and the outcome of its pass."""
    site, coverage = case.site, case.coverage
    alarms = [alarm["message"] for alarm in json_text.loads(site.alarms or "[]")]
    pages, failed, size = db.rows(
        "SELECT COUNT(*), COUNT(CASE WHEN failures > 0 AND (optional = 0 OR role IS NOT NULL) THEN 1 END),"
        " SUM(bytes) FROM pages WHERE site = ? AND pass_number = ?",
        *(site.name, site.pass_number),
    )[0]
    db.execute(
        "UPDATE pass_sites SET judged_at = ?, trusted = ?, complete = ?, first_harvest = ?, products = ?,"
        " unchecked = ?, pages = ?, failed = ?, bytes = ?, reasons = ?, notes = ? WHERE site = ?"
        " AND number = ?",
        *(case.findings.now, not alarms, not coverage.reasons, case.findings.is_first_harvest),
        db.value(f"SELECT COUNT(*) FROM catalogue WHERE site = ? AND state <> '{GONE}'", site.name),
        *(coverage.unchecked, pages, failed, int(size or 0)),
        *(json_text.to_text([*alarms, *coverage.reasons]), json_text.to_text([*notes, *coverage.notes])),
        *(site.name, site.pass_number),
    )
    SITES.update(db, [site])
