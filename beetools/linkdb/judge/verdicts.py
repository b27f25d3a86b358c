"""Decides what a trusted pass makes of one product: new, changed, gone, the same, or not to be said yet."""

import dataclasses
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from beetools.core import json_text
from beetools.core.records import Record
from beetools.linkdb.judge.differences import Differences, differences
from beetools.linkdb.judge.evidence import Observation, ProductEvidence, best_of, row_from
from beetools.linkdb.judge.health import is_most
from beetools.linkdb.rows import (
    ABSENT,
    ANNOUNCED,
    GONE,
    PASSING_FAILURES,
    PROMISED,
    REVISED,
    SEEN,
    UNANNOUNCED,
    CatalogueRow,
    Change,
    Sighting,
)
from beetools.shop.fields import has_value, own_values


@dataclass
class SiteFindings:
    """What holds for all the products of the site that is being judged."""

    site: str
    pass_number: int  # the site's own
    last_pass: int
    now: float
    distrusted_pass: int = 0  # what was lost on a page read no later than this needs another visit
    suspects_losses: bool = False  # the sample is too small to tell a loss from a redesign
    is_accepted: bool = False
    is_edited: bool = False
    usual_fields: Mapping[str, Collection[str]] = field(default_factory=dict)  # by miner
    is_first_harvest: bool = False
    looks: Mapping[str, int] = field(default_factory=dict)  # by miner, the earliest at any of its listings
    counters: Collection[str] = ()  # the places in its texts where a number moves by itself
    waiting: Collection[str] = ()  # newcomers that may be known products at a new address
    untrusted_sites: Collection[str] = ()


@dataclass
class Verdict:
    """The rows to write for one product. An empty verdict leaves its sightings unjudged."""

    row: CatalogueRow | None = None
    change: Change | None = None
    withdrawn: CatalogueRow | None = None  # it leaves the catalogue without any news
    weighed: list[Sighting] = field(default_factory=list)
    spent: list[Sighting] = field(default_factory=list)
    has_clash: bool = False


def verdict_on(evidence: ProductEvidence, findings: SiteFindings) -> Verdict:
    own = [observation for observation in evidence.observations if not observation.is_merge]
    lacking = [observation for observation in own if observation.sighting.state == ABSENT]
    standing = [
        observation
        for observation in own
        if observation.sighting.state != ABSENT and not (lacking and observation.is_abandoned)
    ]
    main = best_of(standing, evidence.row)
    if main is None:
        return _on_absence(evidence, own, lacking, findings)
    if not _is_usable(main, findings) or _is_older_than_home(main, evidence):
        return Verdict()
    verdict = _on_presence(evidence, main, findings)
    verdict.has_clash = bool(standing[1:]) and any(_clashes(main, other) for other in standing)
    return verdict


def _is_usable(observation: Observation, findings: SiteFindings) -> bool:
    return (
        observation.sighting.state == SEEN and observation.sighting.unjudged not in findings.untrusted_sites
    )


def _is_older_than_home(main: Observation, evidence: ProductEvidence) -> bool:
    """Was the product's own page read after this one, whose values would then be old?"""
    home = evidence.row.home if evidence.row and evidence.row.state == ANNOUNCED else None
    return any(
        observation.page.request == home and main.page.read_pass < observation.page.read_pass
        for observation in evidence.observations
    )


def _clashes(main: Observation, other: Observation) -> bool:
    if main.is_listing or main.mined.get("auto") or other.sighting.miner != main.sighting.miner:
        return False
    is_as_fresh = other.sighting.state == SEEN and other.page.read_pass == main.page.read_pass
    return is_as_fresh and own_values(other.product, other.mined) != own_values(main.product, main.mined)


def _on_absence(
    evidence: ProductEvidence, own: list[Observation], lacking: list[Observation], findings: SiteFindings
) -> Verdict:
    row, verdict = evidence.row, Verdict()
    proof = next((observation for observation in lacking if _proves_absence(observation, findings)), None)
    if row and row.state != GONE:
        if proof is None or not _is_confirmed(lacking, findings):
            return verdict
        if row.state == UNANNOUNCED:
            verdict.withdrawn = row
        else:
            verdict.row = dataclasses.replace(row, state=GONE, changed_at=findings.now)
            verdict.change = _change("gone", verdict.row, _last_known(row), proof, findings)
    verdict.spent = [observation.sighting for observation in own]
    _release(
        [observation for observation in evidence.observations if observation.is_merge], verdict, findings
    )
    return verdict


def _proves_absence(observation: Observation, findings: SiteFindings) -> bool:
    one = observation.sighting
    is_trusted = one.unjudged == findings.site and observation.page.read_pass > findings.distrusted_pass
    return is_trusted and (not observation.is_listing or one.miner in findings.looks)


def _is_confirmed(lacking: list[Observation], findings: SiteFindings) -> bool:
    """Is the absence sure?

    For a product that only listings had, all must be read after the look that missed it.
    """
    if findings.is_accepted or not all(observation.is_listing for observation in lacking):
        return True
    return any(findings.looks.get(one.sighting.miner, 0) > _missed_at(lacking) for one in lacking)


def _missed_at(lacking: list[Observation]) -> int:
    return max(observation.sighting.lost_look for observation in lacking)


def _on_presence(evidence: ProductEvidence, main: Observation, findings: SiteFindings) -> Verdict:
    old = evidence.row
    merges = [one for one in evidence.observations if one.is_merge and _is_usable(one, findings)]
    row = row_from(main, merges, old, ANNOUNCED, findings.now)
    verdict = Verdict(row)
    if old is None or old.state != ANNOUNCED:
        if _is_suspect_newcomer(main, findings):
            return Verdict()
        last_known = _last_known(old) if old and old.state == GONE else {}
        verdict.change = _change("new", row, last_known, main, findings)
        verdict.change.first_harvest |= _was_there_before(main, findings) and not last_known
    else:
        found = differences(old, row, main, merges, _is_edited(main, findings), findings.counters)
        if _is_suspect_loss(old, found.fields, [main, *merges], findings):
            return Verdict()
        last_known = _last_known(old) | found.reread
        if found.fields:
            verdict.change = _change("changed", row, last_known, main, findings, found)
        else:
            verdict.change = _change(REVISED, row, {}, main, findings) if found.is_revised else None
            row.changed_at = old.changed_at
    if last_known:
        product = json_text.loads(row.data)
        emptied = {name: value for name, value in last_known.items() if not has_value(product.get(name))}
        row.emptied = json_text.to_text(emptied) if emptied else None
    _release(evidence.observations, verdict, findings)
    return verdict


def _was_there_before(main: Observation, findings: SiteFindings) -> bool:
    """Is a newcomer no news from the shop?

    The user has just named its page, or the miner has learnt to read it.
    """
    if main.page.baseline is None:
        return main.page.hop == 0 and not main.is_listing
    return bool(main.mined.get("auto")) and not main.baseline.get("rows") and _is_edited(main, findings)


def _is_suspect_newcomer(main: Observation, findings: SiteFindings) -> bool:
    """Does a newcomer lack what the site's products have? Alone on its page, it waits for one more pass."""
    if main.sighting.key in findings.waiting and not findings.is_accepted:
        return True
    if main.sighting.miner == PROMISED and not findings.is_first_harvest:  # its page may be a block page
        return findings.pass_number < main.sighting.lost_look // 2 + PASSING_FAILURES
    usual = findings.usual_fields.get(main.sighting.miner)
    if not usual or findings.is_accepted:
        return False
    product = main.product
    lacking = sum(name in product and not has_value(product[name]) for name in usual)
    is_first_visit = main.page.baseline is None and main.page.read_pass == findings.pass_number
    return bool(lacking) and (_is_suspect(main, findings) or (is_first_visit and 2 * lacking > len(usual)))


def _is_suspect_loss(
    old: CatalogueRow, fields: Record, observations: list[Observation], findings: SiteFindings
) -> bool:
    if findings.is_accepted or all(has_value(new) for _, new in fields.values()):
        return False
    before = own_values(json_text.loads(old.data), observations[0].mined)
    after = before | {name: new for name, (_, new) in fields.items()}
    is_suspect = any(
        observation.sighting.unjudged and _is_suspect(observation, findings) for observation in observations
    )
    return (
        is_suspect
        or _has_lost_most_fields(before, after)
        or _has_just_lost_price(fields, after, observations[0])
    )


def _has_lost_most_fields(old: Record, new: Record) -> bool:
    had = [name for name, value in old.items() if name in new and has_value(value)]
    lost = sum(not has_value(new[name]) for name in had)
    return is_most(lost, len(had), any(old[name] == new[name] for name in had))


def _has_just_lost_price(fields: Record, product: Record, main: Observation) -> bool:
    """Has a product that is for sale lost its price in this pass? That counts only once the next agrees."""
    is_lost = "price" in fields and not has_value(product["price"])
    is_sold_out = product.get("availability") in ("OutOfStock", False)
    return is_lost and not is_sold_out and main.page.look // 2 <= main.sighting.lost_look // 2


def _is_suspect(observation: Observation, findings: SiteFindings) -> bool:
    return findings.suspects_losses or observation.page.read_pass <= findings.distrusted_pass


def _is_edited(observation: Observation, findings: SiteFindings) -> bool:
    page = observation.page
    return findings.is_edited if page.baseline_rules is None else page.baseline_rules != page.rules


def _release(observations: list[Observation], verdict: Verdict, findings: SiteFindings) -> None:
    for one in (
        observation.sighting for observation in observations if observation.sighting.unjudged == findings.site
    ):
        (verdict.spent if one.state == ABSENT else verdict.weighed).append(one)


def _last_known(row: CatalogueRow) -> Record:
    values = own_values(json_text.loads(row.data), {})
    emptied: Record = json_text.loads(row.emptied or "{}")
    return emptied | {name: value for name, value in values.items() if has_value(value)}


def _change(
    kind: str,
    row: CatalogueRow,
    last_known: Record,
    source: Observation,
    findings: SiteFindings,
    found: Differences | None = None,
) -> Change:
    change = Change(row.site, row.key, kind, row.data, findings.last_pass, findings.pass_number, findings.now)
    change.last_known, change.snapshot = json_text.to_text(last_known), row.snapshot
    change.rules_changed, change.first_harvest = _is_edited(source, findings), findings.is_first_harvest
    if found:
        change.fields, change.variants = json_text.to_text(found.fields), json_text.to_text(found.variants)
    return change
