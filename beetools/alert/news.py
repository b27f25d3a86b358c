"""What there is to tell of one site since its bookmark."""

import dataclasses
from itertools import dropwhile

from beetools.alert.alerts import TROUBLE, Alert
from beetools.alert.backlog import Backlog, Criteria, add_change, add_target, take_due
from beetools.alert.history import SiteHistory
from beetools.alert.state import Bookmark
from beetools.present.health import OK, UNVISITED, health_of
from beetools.shop.offers import offers_of


def first_bookmark(history: SiteHistory, last_run_at: float | None, now: float) -> Bookmark:
    """Before the latest pass; or at the start, if all of the history has come since the last run."""
    passes = history.passes
    if last_run_at is not None and passes[0].at >= int(last_run_at):
        return Bookmark()
    bookmark = Bookmark(*history.last_change(before_pass=passes[-1].number))
    bookmark.targets = {
        key: one.target for key, one in history.targeted.items() if one.first_pass < passes[-1].number
    }
    if passes[1:] and health_of(passes, now).condition == OK:
        bookmark.condition = health_of(passes[:-1], passes[-2].at).condition
    return bookmark


def advance(bookmark: Bookmark, history: SiteHistory, criteria: Criteria, now: float) -> list[Alert]:
    """Moves the bookmark to the end of the history, and gives the alerts that are due."""
    for change in history.changes_after(bookmark.change_id, bookmark.change_at):
        backlog = bookmark.backlogs.setdefault(change["key"], Backlog())
        add_change(backlog, change, has_target=change["key"] in history.targeted)
        if not backlog.moves:
            del bookmark.backlogs[change["key"]]
    bookmark.change_id, bookmark.change_at = history.last_change()
    _note_targets(bookmark, history)
    alerts = trouble(bookmark, history, criteria, now)
    for key, backlog in bookmark.backlogs.items():
        due = take_due(backlog, history.site, key, bookmark.targets.get(key), criteria, now)
        alerts += (_with_remarks(alert, key, history) for alert in due)
    bookmark.backlogs = {key: backlog for key, backlog in bookmark.backlogs.items() if backlog.moves}
    return alerts


def _with_remarks(alert: Alert, key: str, history: SiteHistory) -> Alert:
    """Says whether its price is doubted, and whether it has never been so low."""
    is_lowest = False
    if alert.alert == "price_drop" and isinstance(alert.new, int | float):
        offers = (one for one in history.earlier_offers(key) if one.currency == (alert.currency or ""))
        prices = [one.price for one in offers if one.price and one.variant == alert.variant]
        is_lowest = min(dropwhile(lambda price: price == alert.new, reversed(prices)), default=0) > alert.new
    return dataclasses.replace(alert, doubt=history.doubts.get(key), lowest_ever=is_lowest or None)


def _note_targets(bookmark: Bookmark, history: SiteHistory) -> None:
    """A target that is new or edited may be met with no change of price. It waits until there is a price."""
    known, bookmark.targets = bookmark.targets, {}
    for key, one in history.targeted.items():
        if known.get(key) != one.target:
            if all(offer.price is None for offer in offers_of(one.product).values()):
                continue
            backlog = bookmark.backlogs.setdefault(key, Backlog())
            add_target(backlog, one.product, one.target, one.changed_at)
        bookmark.targets[key] = one.target


def trouble(bookmark: Bookmark, history: SiteHistory, criteria: Criteria, now: float) -> list[Alert]:
    health, site, told = health_of(history.passes, now), history.site, bookmark.condition
    if health.condition == told or not criteria.has_lasted(health.since, now):
        return []
    if health.condition == UNVISITED and not history.has_products():  # it has left the watchlist
        return []
    bookmark.condition = health.condition
    message = "The shop is read in full again." if health.condition == OK else health.summary
    values = (site, None, None, site, None, told, health.condition, None, health.since)
    alert = Alert(TROUBLE, *values, message=message, reasons=list(health.reasons))
    return [alert] if TROUBLE in criteria.kinds else []
