"""One run of bee-alert: find each destination's news, deliver it, and move the state on."""

import copy
import dataclasses
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from beetools.alert import news
from beetools.alert.alerts import Alert, by_importance
from beetools.alert.backlog import Criteria
from beetools.alert.digest import atom
from beetools.alert.history import SiteHistory
from beetools.alert.standing import Outside, about_mine, failed_crawls
from beetools.alert.state import STANDING, Bookmark, Position, State
from beetools.core.errors import BeeError

log = logging.getLogger(__name__)


@dataclass
class Delivery:
    """The alerts for a destination, and where it will stand once it has them."""

    position: Position
    alerts: list[Alert] = field(default_factory=list)


def prepare(
    state: State,
    destinations: Mapping[str, str],
    histories: Iterable[SiteHistory],
    outside: Outside,
    criteria: Criteria,
    now: float,
) -> dict[str, Delivery]:
    """Also notes in the state where new sites start, so that a failed first delivery is repeated.

    `destinations` has the id of each, and that of its whole URL, by which a state of version 1 knows it.
    """
    common = Delivery(copy.deepcopy(state.position))
    deliveries = {}
    for name, url_id in destinations.items():
        own = state.own_positions.get(name, state.own_positions.get(url_id))
        deliveries[name] = common if own is None else Delivery(copy.deepcopy(own))
    distinct = {id(one): one for one in deliveries.values()}.values()
    # An undercut is told with the drop that led to it.
    wide = (
        dataclasses.replace(criteria, kinds={*criteria.kinds, "price_drop", "sold_out"})
        if outside.rivals
        else criteria
    )
    for history in histories:
        if history.id not in state.position:
            state.position[history.id] = news.first_bookmark(history, state.ran_at, now)
        for delivery in distinct:
            if history.id not in delivery.position:
                delivery.position[history.id] = copy.deepcopy(state.position[history.id])
            bookmark = delivery.position[history.id]
            if outside.rivals == []:  # bee-match has failed, and the changes wait for it
                delivery.alerts += news.trouble(bookmark, history, criteria, now)
            else:
                delivery.alerts += news.advance(bookmark, history, wide, now)
    for delivery in distinct:
        alerts = delivery.alerts
        if outside.rivals or outside.failures:
            alerts += failed_crawls(
                delivery.position.setdefault(STANDING, Bookmark()), outside.failures, criteria, now
            )
        if outside.rivals:
            alerts = about_mine(delivery.position, alerts, outside.rivals, criteria, now)
        delivery.alerts = by_importance(one for one in alerts if one.alert in criteria.kinds)
    return deliveries


def deliver(
    state: State,
    deliveries: Mapping[str, Delivery],
    send: Callable[[str, list[Alert]], Iterator[list[Alert]]],
    save: Callable[[State], None],
) -> bool:
    """Tells whether all were delivered. A crash repeats at most the message that was under way.

    `send` gives the entries of each message but the last, once that has arrived.
    """
    save(state)
    is_all_delivered = True
    for name, delivery in deliveries.items():
        try:
            sent = set(state.sent.get(name, ()))
            for entries in send(
                name, [one for one in delivery.alerts if not sent or one.entry_id not in sent]
            ):
                state.sent.setdefault(name, []).extend(one.entry_id for one in entries)
                save(state)
        except BeeError as error:
            log.error("%s", error)
            is_all_delivered = False
        else:
            state.own_positions[name] = delivery.position
            state.sent.pop(name, None)
            if deliveries.keys() - {name}:
                save(state)
    if is_all_delivered:
        first = next(iter(deliveries.values()))
        state.position, state.recent = first.position, atom.with_latest(state.recent, first.alerts)
        state.own_positions = {
            name: one.position for name, one in deliveries.items() if one.position != first.position
        }
        save(state)
    return is_all_delivered
