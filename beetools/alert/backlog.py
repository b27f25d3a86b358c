"""The net change of a product since it was last told of, and the alerts that are due for it. No I/O."""

import dataclasses
from collections.abc import Collection
from dataclasses import dataclass, field

from beetools.alert.alerts import BELOW_TARGET, HEADINGS, Alert
from beetools.core.records import Record
from beetools.present.markup import web_url
from beetools.present.moves import PRESENCE, PRICE, STOCK, Move, moves_in, new_variant_ids, without_echoes
from beetools.shop.fields import name_of
from beetools.shop.offers import Offer, currency_of, offers_of

# A price is followed twice: from where a move was last told, and from where it was last compared with the
# target. The second has no old value if it never was.
_TARGET = "target"
_WOBBLE = 0.1  # a further step of less than this share of a move does not restart its wait
_STOCK_WORDS = ("OutOfStock", "InStock")


@dataclass(frozen=True)
class Criteria:
    """What the user wants to be told."""

    kinds: Collection[str] = tuple(HEADINGS)
    least_share: float = 0
    hold: float = 0

    def has_lasted(self, since: float, now: float) -> bool:
        return abs(now - since) >= self.hold  # a time in the future is from a clock that was wrong


@dataclass(slots=True)
class UntoldMove:
    """A move from the value that was last told to the latest."""

    move: Move
    since: float
    rules_changed: bool = False


@dataclass(slots=True)
class Backlog:
    """A product's untold moves, with what an alert must say of the product."""

    name: str = ""
    url: str | None = None
    currency: str = ""
    variant_count: int = 0
    prices: dict[str, float | None] = field(default_factory=dict)  # by variant id; the product's is ""
    moves: list[UntoldMove] = field(default_factory=list)
    sold_out: list[str] = field(default_factory=list)  # variant ids


def _describe(backlog: Backlog, product: Record) -> dict[str, Offer]:
    offers = offers_of(product)
    backlog.name, backlog.url = name_of(product), web_url(product.get("url"))
    backlog.currency, backlog.variant_count = currency_of(product), len(offers) - 1
    backlog.sold_out = [
        key
        for key, offer in offers.items()
        if offer.in_stock is False or (offer.in_stock is None and offers[""].in_stock is False)
    ]
    return offers


def add_change(backlog: Backlog, change: Record, has_target: bool) -> None:
    offers = _describe(backlog, change["product"])
    moves, ids = moves_in(change, offers), new_variant_ids(change)
    for one in backlog.moves:
        one.move.variant_id = ids.get(one.move.variant_id, one.move.variant_id)
    # A variant that has gone is told with its last price.
    backlog.prices |= {move.variant_id: move.old for move in moves if move.aspect == PRICE}
    backlog.prices |= {key: offer.price for key, offer in offers.items()}
    if has_target:
        arrivals = {move.variant_id for move in moves if move.kind == "new"}
        moves += [
            dataclasses.replace(move, aspect=_TARGET)
            for move in moves
            if move.aspect == PRICE and (move.old is not None or arrivals & {"", move.variant_id})
        ]
    untold = {_subject(one.move): one for one in backlog.moves}
    for move in moves:
        step = UntoldMove(move, change["at"], bool(change.get("rules_changed")))
        untold[_subject(move)] = _joined(untold.get(_subject(move)), step)
    backlog.moves = [one for one in untold.values() if one.move.old != one.move.new]


def add_target(backlog: Backlog, product: Record, target: float, since: float) -> None:
    """Notes the prices that meet a target with which they were never compared."""
    untold = {_subject(one.move): one for one in backlog.moves}
    for key, offer in _describe(backlog, product).items():
        move = Move(_TARGET, key, backlog.currency, offer.variant, None, offer.price)
        crossing = untold.get(_subject(move))
        if _meets(move, target) and not (crossing and _meets(crossing.move, target)):
            untold[_subject(move)] = UntoldMove(move, since)
    backlog.moves = list(untold.values())


def _meets(move: Move, target: float | None) -> bool:
    if target is None or move.new is None:
        return False
    return move.new <= target and (move.old is None or move.old > target)


def _subject(move: Move) -> tuple[str, str, str]:
    return move.aspect, move.variant_id, move.currency


def _joined(first: UntoldMove | None, second: UntoldMove) -> UntoldMove:
    if first and first.move.new == second.move.new:
        return first
    # Between moves that do not meet lies a better reading of the page, which is not the shop's doing.
    if first is None or first.move.new not in (None, second.move.old):
        return second
    start, middle, end = first.move.old, first.move.new, second.move.new
    if start is None:
        if second.move.aspect == _TARGET:  # it has still not been compared with the target
            second.move.old = None
        return second
    is_wobble = middle is not None and end is not None and abs(end - middle) < _WOBBLE * abs(middle - start)
    return UntoldMove(
        dataclasses.replace(second.move, old=start),
        first.since if is_wobble else second.since,
        first.rules_changed or second.rules_changed,
    )


def take_due(
    backlog: Backlog, site: str, key: str, target: float | None, criteria: Criteria, now: float
) -> list[Alert]:
    """Leaves in the backlog what is too small, too young, of unknown outcome or cannot be bought."""
    presences = {one.move.variant_id: one for one in backlog.moves if one.move.aspect == PRESENCE}
    due, waiting = [], []
    for one in backlog.moves:
        # What has come or gone is told as that, and not also by its price and stock.
        presence = presences.get("") or presences.get(one.move.variant_id)
        is_out_of_reach = _kind(one.move, target) == BELOW_TARGET and one.move.variant_id in backlog.sold_out
        if is_out_of_reach or not criteria.has_lasted((presence or one).since, now):
            waiting.append(one)
        elif presence and presence is not one and one.move.aspect != _TARGET:
            continue
        elif not presence and _may_yet_matter(one.move, criteria):
            waiting.append(one)
        elif _kind(one.move, target) in criteria.kinds:
            due.append(one)
    backlog.moves = waiting
    told = without_echoes([one.move for one in due], backlog.variant_count)
    return [_alert(one, backlog, site, key, target) for one in due if any(one.move is move for move in told)]


def _may_yet_matter(move: Move, criteria: Criteria) -> bool:
    if move.new is None:
        return move.old is not None
    return move.share is not None and abs(move.share) < criteria.least_share


def _kind(move: Move, target: float | None) -> str | None:
    if move.aspect != _TARGET:
        return move.kind
    return BELOW_TARGET if _meets(move, target) else None


def _alert(untold: UntoldMove, backlog: Backlog, site: str, key: str, target: float | None) -> Alert:
    move, price = untold.move, backlog.prices.get(untold.move.variant_id)
    old: float | str | None = move.old
    new: float | str | None = move.new
    if move.aspect == STOCK:
        old, new = _STOCK_WORDS[bool(old)], _STOCK_WORDS[bool(new)]
    elif move.aspect == PRESENCE:
        old, new = (None, price) if new else (price, None)
    is_target = move.aspect == _TARGET
    return Alert(
        BELOW_TARGET if is_target else str(move.kind),
        *(site, key, backlog.url, backlog.name, move.variant, old, new),
        move.currency or backlog.currency or None,
        untold.since,
        price=price if move.aspect == STOCK else None,
        target=target if is_target else None,
        rules_changed=untold.rules_changed or None,
        sold_out=(move.variant_id in backlog.sold_out and move.aspect != STOCK and new is not None) or None,
    )
