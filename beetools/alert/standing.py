"""The alerts that are a standing and not a change: where my products stand, and which crawls have failed.

Each is told once, and again only after it has ceased to hold. No I/O.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from beetools.alert.alerts import ALONE, BELOW_TARGET, TROUBLE, UNDERCUT, Alert
from beetools.alert.backlog import Criteria
from beetools.alert.state import STANDING, Bookmark, Position
from beetools.core import json_text
from beetools.core.records import Record
from beetools.present.health import OK
from beetools.present.rivals import RivalOffer, my_id, my_name
from beetools.shop.offers import offer_of

_FAILED = "failed"


class Outside(NamedTuple):
    """What a run knows beside its databases."""

    rivals: Sequence[RivalOffer] | None = None  # None without --mine
    failures: Mapping[str, str] = {}  # by the name of the crawl, its error or ""


def failed_crawls(
    bookmark: Bookmark, failures: Mapping[str, str], criteria: Criteria, now: float
) -> Iterator[Alert]:
    for name, error in failures.items():
        subject = json_text.to_text([_FAILED, name, error])
        earlier = [each for each in bookmark.standing if json_text.loads(each)[:2] == [_FAILED, name]]
        bookmark.standing = {each: since for each, since in bookmark.standing.items() if each not in earlier}
        bookmark.standing |= {subject: None} if error else {}
        if TROUBLE in criteria.kinds and bool(error) != bool(earlier):
            old, new = (OK, _FAILED) if error else (_FAILED, OK)
            message = "It could not be run, so its news is missing." if error else "It runs again."
            yield Alert(
                TROUBLE,
                name,
                None,
                None,
                name,
                None,
                old,
                new,
                None,
                now,
                message=message,
                reasons=error.splitlines(),
            )


def about_mine(
    position: Position, alerts: list[Alert], rivals: Sequence[RivalOffer], criteria: Criteria, now: float
) -> list[Alert]:
    """The troubles, the other alerts that concern my products, and what has newly come to stand."""
    bookmark = position[STANDING]
    kept = list(_of_my_products(alerts, rivals, bookmark))
    drops = {_offer_of(one): one for one in kept if one.alert == "price_drop"}
    sold_out = {one.my_id for one in kept if one.alert == "sold_out"}
    had_rivals = sold_out | {
        my_id(mine) for each in bookmark.rivals.values() for mine in each if mine.get("_rivalled")
    }
    # An offer that cannot be judged today stays as it was told.
    unjudged = {
        _subject(kind, one)
        for one in rivals
        if one.unsure or one.gap is None
        for kind in (UNDERCUT, BELOW_TARGET)
    }
    before, due = bookmark.standing, []
    bookmark.standing = {
        each: since
        for each, since in before.items()
        if each in unjudged or json_text.loads(each)[0] == _FAILED
    }
    for kind, rival in _standing(rivals):
        subject = _subject(kind, rival)
        is_news = kind != ALONE or my_id(rival.mine) in had_rivals
        since = bookmark.standing[subject] = before.get(subject, now if is_news else None)
        if since is not None and criteria.has_lasted(since, now):
            bookmark.standing[subject] = None
            if kind in criteria.kinds:
                due.append(_alert(kind, rival, drops.get(_offer_of(rival)), since))
    _remember(bookmark, rivals, {key for each in position.values() for key in each.backlogs})
    undercuts = {_offer_of(one) for one in due if one.alert == UNDERCUT}
    return due + [one for one in kept if one.alert != "price_drop" or _offer_of(one) not in undercuts]


def _of_my_products(alerts: list[Alert], rivals: Sequence[RivalOffer], bookmark: Bookmark) -> Iterator[Alert]:
    by_product = defaultdict(list)
    for rival in rivals:
        by_product[rival.site, rival.key].append(rival)
    for alert in alerts:
        offers = by_product.get((alert.site, alert.key or ""), [])
        if alert.alert == TROUBLE:
            yield alert
        elif alert.alert == "gone":  # bee-match no longer sees it
            known = bookmark.rivals.get(json_text.to_text([alert.site, alert.key]), [])
            mine = (each for each in known if alert.variant in (None, each.get("_variant")))
            yield from (dataclasses.replace(alert, mine=_public(each)) for each in mine)
        else:
            # The move of a product's only variant is told as the product's.
            same = (
                one
                for one in offers
                if one.variant == alert.variant
                or (alert.variant is None and (len(offers) == 1 or alert.alert == "new"))
            )
            for one in (one for one in same if not one.unsure):
                if (
                    alert.variant
                    or not one.variant
                    or alert.alert in ("new", "sold_out", "back_in_stock")
                    or alert.new == one.price
                ):
                    yield dataclasses.replace(alert, variant=one.variant, mine=one.mine, gap=one.gap)


def _standing(rivals: Sequence[RivalOffer]) -> Iterator[tuple[str, RivalOffer]]:
    by_mine = defaultdict(list)
    for rival in rivals:
        by_mine[my_id(rival.mine)].append(rival)
        if rival.counts and (rival.gap or 0) < 0:
            yield UNDERCUT, rival
        # A minimum advertised price may be asked.
        if (
            rival.in_stock
            and not rival.unsure
            and rival.like_price
            and rival.like_price < (rival.mine.get("target") or 0)
        ):
            yield BELOW_TARGET, rival
    for offers in by_mine.values():
        sure = [one for one in offers if not one.unsure]
        if sure and not any(one.in_stock for one in offers) and offer_of(sure[0].mine).in_stock is not False:
            yield ALONE, sure[0]


def _subject(kind: str, rival: RivalOffer) -> str:
    return json_text.to_text([kind, my_id(rival.mine), *([] if kind == ALONE else [rival.site])])


def _offer_of(one: Alert | RivalOffer) -> tuple[object, ...]:
    return one.site, one.key, one.variant, my_id(one.mine or {})


def _alert(kind: str, rival: RivalOffer, drop: Alert | None, since: float) -> Alert:
    alert = Alert(
        kind,
        rival.site,
        rival.key,
        rival.url,
        rival.name,
        rival.variant,
        None,
        rival.price,
        rival.currency or None,
        since,
        mine=rival.mine,
        gap=rival.gap,
    )
    if kind == ALONE:
        return dataclasses.replace(alert, old="InStock", new="OutOfStock", price=rival.price)
    target = rival.mine["target"] if kind == BELOW_TARGET else None
    if drop is None or drop.new != rival.price:
        return dataclasses.replace(alert, target=target)
    return dataclasses.replace(drop, alert=kind, target=target)


def _remember(bookmark: Bookmark, rivals: Sequence[RivalOffer], waiting_keys: set[str]) -> None:
    """For the next run, which must know whose product has gone, and which of mine had a rival in stock."""
    known = defaultdict(list)
    for one in (one for one in rivals if not one.unsure):
        mine = {"sku": one.mine.get("sku"), "name": my_name(one.mine)} | {
            name: one.mine[name]
            for name in ("_key", "gtin", "variant", "price", "currency")
            if one.mine.get(name)
        }
        known[json_text.to_text([one.site, one.key])].append(
            mine | {"_variant": one.variant, "_rivalled": one.in_stock}
        )
    seen = {json_text.to_text([one.site, one.key]) for one in rivals if one.unsure}
    bookmark.rivals = {
        offer: mine
        for offer, mine in bookmark.rivals.items()
        if offer in seen or json_text.loads(offer)[1] in waiting_keys
    } | known


def _public(mine: Record) -> Record:
    return {name: value for name, value in mine.items() if name not in ("_variant", "_rivalled")}
