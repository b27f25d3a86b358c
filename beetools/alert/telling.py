"""One run of bee-alert: find each destination's news, deliver it, and move the state on."""

import copy
import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from beetools.alert import news
from beetools.alert.alerts import Alert, by_importance
from beetools.alert.backlog import Criteria
from beetools.alert.digest import atom
from beetools.alert.history import SiteHistory
from beetools.alert.state import Position, State
from beetools.core.errors import BeeError

log = logging.getLogger(__name__)


@dataclass
class Delivery:
    """The alerts for a destination, and where it will stand once it has them."""

    position: Position
    alerts: list[Alert] = field(default_factory=list)


def prepare(
    state: State,
    destinations: Iterable[str],
    histories: Iterable[SiteHistory],
    criteria: Criteria,
    now: float,
) -> dict[str, Delivery]:
    """Also notes in the state where new sites start, so that a failed first delivery is repeated."""
    common = Delivery(copy.deepcopy(state.position))
    deliveries = {
        name: Delivery(copy.deepcopy(state.own_positions[name])) if name in state.own_positions else common
        for name in destinations
    }
    distinct = {id(one): one for one in deliveries.values()}.values()
    for history in histories:
        if history.id not in state.position:
            state.position[history.id] = news.first_bookmark(history, state.ran_at, now)
        for delivery in distinct:
            if history.id not in delivery.position:
                delivery.position[history.id] = copy.deepcopy(state.position[history.id])
            delivery.alerts += news.advance(delivery.position[history.id], history, criteria, now)
    for delivery in distinct:
        delivery.alerts = by_importance(delivery.alerts)
    return deliveries


def deliver(
    state: State,
    deliveries: Mapping[str, Delivery],
    send: Callable[[str, list[Alert]], None],
    save: Callable[[State], None],
) -> bool:
    """Tells whether all were delivered. A crash repeats at most the one that was under way."""
    save(state)
    is_all_delivered = True
    for name, delivery in deliveries.items():
        try:
            send(name, delivery.alerts)
        except BeeError as error:
            log.error("%s", error)
            is_all_delivered = False
        else:
            state.own_positions[name] = delivery.position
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
