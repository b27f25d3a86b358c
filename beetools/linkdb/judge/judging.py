"""Judges the finished rounds of sites. This is the only source of changes."""

from collections.abc import Iterator
from dataclasses import dataclass

from beetools.core import json_text
from beetools.db.database import CHUNK, Database
from beetools.linkdb.judge import absences
from beetools.linkdb.judge.coverage import Coverage, coverage_of
from beetools.linkdb.judge.evidence import entries_of, evidence_of, hold_successors
from beetools.linkdb.judge.examining import Examination, examine, unpriced_note
from beetools.linkdb.judge.moved_products import follow_moves
from beetools.linkdb.judge.survey import survey
from beetools.linkdb.judge.verdicts import SiteFindings, Verdict, verdict_on
from beetools.linkdb.rows import (
    CHANGES,
    GONE,
    PART,
    PASSING_FAILURES,
    READ,
    SEEN,
    SITE_ROUNDS,
    SITES,
    UNANNOUNCED,
    Site,
    SiteRound,
)
from beetools.linkdb.snapshots import save_entries, save_sightings


@dataclass
class _Case:
    """A site with all that was found out about its round."""

    site: Site
    coverage: Coverage
    examination: Examination
    findings: SiteFindings


def judge(db: Database, sites: list[Site]) -> None:
    """All are examined first, as a product may have a part from another site."""
    cases = [_prepare(db, site, absences.clear_up_pages(db, site)) for site in sites]
    for case in cases:
        site, alarms = case.site, case.examination.alarms
        site.is_open, site.feeders, site.alarms = 0, None, json_text.to_text(alarms) if alarms else None
        site.distrusted_round = site.round if alarms else site.distrusted_round
    SITES.update(db, sites)
    untrusted = set(db.column("SELECT name FROM sites WHERE alarms IS NOT NULL")) if sites else ()
    for case in cases:
        case.findings.untrusted_sites = untrusted
        _conclude(db, case, [] if case.site.alarms else _apply(db, case))


def accept(db: Database, sites: list[Site], round_number: int) -> None:
    """Takes what the sites showed as real: all of it for an untrusted one, else its lasting unclear pages."""
    for site in sites:
        was_untrusted = site.alarms is not None
        # A few unclear pages were not the cause of the alarm, and may yet pass.
        is_the_cause = was_untrusted and examine(db, site, None).is_mostly_unclear
        absences.take_at_face_value(db, site, 0 if is_the_cause else PASSING_FAILURES)
        site.alarms, site.distrusted_round = None, 0
        site.visited_round = round_number if was_untrusted else site.visited_round
        case = _prepare(db, site, coverage_of(db, site))
        case.findings.visited_round = round_number
        case.findings.is_accepted, case.findings.doubts_losses = was_untrusted, False
        _conclude(db, case, _apply(db, case))


def _prepare(db: Database, site: Site, coverage: Coverage) -> _Case:
    findings = SiteFindings(site.name, site.round, site.visited_round, db.now(), site.distrusted_round)
    findings.looks = absences.close_listings(db, site, coverage.has_gaps)
    findings.waiting = follow_moves(db, site, findings.now)
    absences.drop_landings(db, site)
    hold_successors(db, site)
    surveyed = survey(db, site)
    examination = examine(db, site, surveyed.currency_alarm)
    findings.habits, findings.usual_fields = surveyed.habits, examination.usual_fields
    findings.doubts_losses, findings.is_edited = examination.is_undecided, examination.is_edited
    findings.is_first_harvest = _is_first_harvest(db, site)
    return _Case(site, coverage, examination, findings)


def _is_first_harvest(db: Database, site: Site) -> bool:
    """Its pages may also give products under another `_site`."""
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
    """Turns the held sightings into entries and changes. Gives notes for the user."""
    site, findings = case.site, case.findings
    clashes, clashing_key = 0, ""
    for verdicts in _verdicts(db, findings):
        _carry_out(db, verdicts, findings)
        keys = [verdict.entry.key for verdict in verdicts if verdict.has_clash and verdict.entry]
        clashes, clashing_key = clashes + len(keys), clashing_key or "".join(keys[:1])
    _note_seen(db, site)
    if not findings.doubts_losses:
        _take_as_baseline(db, site)
    absences.forget_spent_pages(db, site)
    site.counters = json_text.to_text(findings.habits.counters) if findings.habits.counters else None
    clash = f'{clashes} keys, such as "{clashing_key}", name different products; choose a better key'
    return [clash] * bool(clashes) + unpriced_note(db, site)


def _verdicts(db: Database, findings: SiteFindings) -> Iterator[list[Verdict]]:
    held = f"SELECT id, site, key FROM sightings WHERE held_for = ? AND id > ? ORDER BY id LIMIT {CHUNK}"
    last_id = 0
    while rows := db.rows(held, findings.site, last_id):
        last_id = rows[-1][0]
        identities = dict.fromkeys(row[1:] for row in rows)
        all_evidence = evidence_of(db, identities | entries_of(db, identities), {})
        yield [verdict_on(evidence, findings) for evidence in all_evidence]


def _carry_out(db: Database, verdicts: list[Verdict], findings: SiteFindings) -> None:
    save_entries(db, [verdict.entry for verdict in verdicts if verdict.entry])
    changes = [(verdict.change, verdict.entry) for verdict in verdicts if verdict.change]
    # A part from this site may have changed another site's product.
    others = list({change.site for change, _ in changes} - {findings.site})
    rounds = db.pairs("SELECT name, round FROM sites WHERE name IN ?", others) if others else {}
    for change, entry in changes:
        change.snapshot = entry.snapshot if entry else change.snapshot
        change.pass_number = rounds.get(change.site, change.pass_number)
    CHANGES.insert(db, [change for change, _ in changes])
    save_entries(db, [], [verdict.withdrawn for verdict in verdicts if verdict.withdrawn])
    weighed = [one.id for verdict in verdicts for one in verdict.weighed]
    db.execute("UPDATE sightings SET held_for = NULL, upgrade = NULL WHERE id IN ?", weighed)
    save_sightings(db, [], [one for verdict in verdicts for one in verdict.spent])


def _note_seen(db: Database, site: Site) -> None:
    """Also for the products that have not changed."""
    shown = (
        f"FROM pages JOIN sightings ON page = request WHERE state = '{SEEN}' AND held_for IS NULL"
        f" AND failures = 0 AND role <> '{PART}'"
    )
    db.execute(
        f"UPDATE catalogue SET seen_at = (SELECT MAX(fetched_at) {shown} AND key = catalogue.key"
        " AND sightings.site = catalogue.site),"
        " version = COALESCE((SELECT version FROM pages WHERE request = home), version)"
        f" WHERE (site, key) IN (SELECT sightings.site, key {shown} AND pages.site = ? AND round > ?)",
        *(site.name, site.accepted_round),
    )


def _take_as_baseline(db: Database, site: Site) -> None:
    db.execute(
        "UPDATE pages SET baseline = mined, baseline_rules = rules"
        f" WHERE site = ? AND round >= ? AND read_round > ? AND content = '{READ}' AND mined IS NOT NULL"
        " AND (mined <> COALESCE(baseline, '') OR rules <> COALESCE(baseline_rules, ''))",
        *(site.name, site.accepted_round, site.distrusted_round),
    )
    site.accepted_round = site.round


def _conclude(db: Database, case: _Case, notes: list[str]) -> None:
    """Writes the site's row, and the outcome of its round."""
    site, coverage = case.site, case.coverage
    alarms = [alarm["message"] for alarm in json_text.loads(site.alarms or "[]")]
    pages, failed, size = db.rows(
        "SELECT COUNT(*), COUNT(CASE WHEN failures > 0 AND (optional = 0 OR role IS NOT NULL) THEN 1 END),"
        " SUM(bytes) FROM pages WHERE site = ? AND round = ?",
        *(site.name, site.round),
    )[0]
    outcome = SiteRound(
        site.name,
        site.round,
        site.started_at,
        case.findings.now,
        trusted=not alarms,
        complete=not coverage.reasons,
        first_harvest=case.findings.is_first_harvest,
        products=db.value(f"SELECT COUNT(*) FROM catalogue WHERE site = ? AND state <> '{GONE}'", site.name),
        unchecked=coverage.unchecked,
        pages=pages,
        failed=failed,
        bytes=int(size or 0),
        reasons=json_text.to_text([*alarms, *coverage.reasons]),
        notes=json_text.to_text([*notes, *coverage.notes]),
    )
    SITES.update(db, [site])
    SITE_ROUNDS.put(db, [outcome])
