"""Each product that a shop has or had, with its moves and the timeline of each variant."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from beetools.core import json_text
from beetools.core.records import Record
from beetools.db.database import chunks
from beetools.linkdb.report.shops import Shop
from beetools.present.moves import PRESENCE, Move, moves_in, new_variant_ids, without_echoes
from beetools.present.views import SELECT_CHANGES, change_in, seconds
from beetools.present.wording import listed, variant_label
from beetools.shop.fields import field_names, name_of
from beetools.shop.offers import Offer, currency_of, offers_of

MOST_STEPS = 60  # the latest, so that the page does not grow with the years
GONE = "gone"
STATES = {True: "in", False: "out", None: None}


class TimelineStep(NamedTuple):
    """What a product or variant cost from a time on."""

    at: int
    price: float | None
    currency: str
    state: str | None  # one of STATES, or GONE


@dataclass
class Timeline:
    """The prices and stock of a product or variant over time."""

    variant: str | None
    steps: list[TimelineStep] = field(default_factory=list)


@dataclass
class DatedMoves:
    """What one change did to a product."""

    pass_number: int
    at: int
    moves: list[Move]  # the biggest of each kind, with the names of all the variants that made one
    other_fields: Record  # the old and new value of those that are neither price nor stock
    rules_changed: bool


@dataclass
class ProductHistory:
    """A product as it stands or last stood, and how it came to be so."""

    key: str
    product: Record
    offers: dict[str, Offer]
    seen_at: int = 0  # 0 if it is gone
    timelines: dict[str, Timeline] = field(default_factory=dict)  # by variant id; empty if it never changed
    changes: list[DatedMoves] = field(default_factory=list)
    is_gone: bool = False
    doubt: str | None = None


def histories(shop: Shop) -> Iterator[ProductHistory]:
    """Most products never change, and their one change is not read."""
    db, site = shop.db, shop.site
    changed = {
        key for (key,) in db.stream("SELECT key FROM changes WHERE site = ? AND first_harvest = 0", site)
    }
    products = db.stream(
        "SELECT key, product, seen_at, doubt FROM products WHERE site = ? ORDER BY key", site
    )
    for rows in chunks(products):
        keys = [key for key, *_ in rows if key in changed]
        traced = {one.key: one for one in _traced(shop, keys)}
        changed.difference_update(keys)
        for key, text, seen_at, doubt in rows:
            product = json_text.loads(text)
            history = ProductHistory(key, product, offers_of(product), seconds(seen_at), doubt=doubt)
            if past := traced.get(key):
                history.timelines, history.changes = past.timelines, past.changes
            # Today's price may be in no change, as when the miner's `watch` leaves prices out.
            if past and (past.is_gone or past.offers != history.offers):
                _extend(history, max(history.seen_at, history.changes[-1].at))
            yield history
    for keys in chunks(sorted(changed)):
        # The others have left a watchlist.
        yield from (history for history in _traced(shop, keys) if history.is_gone)


def _traced(shop: Shop, keys: list[str]) -> Iterator[ProductHistory]:
    # The `||` keeps SQLite to the index of keys. By that of sites it would read all changes for each chunk.
    wanted = f"{SELECT_CHANGES} WHERE key IN ? AND site || '' = ? ORDER BY key, id"
    rows = shop.db.stream(wanted, keys, shop.site)
    for key, changes in groupby(map(change_in, rows), itemgetter("key")):
        history = ProductHistory(key, {}, {})
        for change in changes:
            history.product, history.is_gone = change["product"], change["change"] == GONE
            history.offers = offers_of(history.product)
            ids = new_variant_ids(change)
            history.timelines = {ids.get(old, old): line for old, line in history.timelines.items()}
            _extend(history, change["at"])
            if not change["first_harvest"]:
                history.changes.append(_dated_moves(change, history.offers))
        yield history


def _dated_moves(change: Record, offers: dict[str, Offer]) -> DatedMoves:
    moves = without_echoes([move for move in moves_in(change, offers) if move.kind], len(offers) - 1)
    names = field_names(tuple(change["product"]))
    told = (names.price, names.stock, "variants") if moves else ()
    other = {name: values for name, values in change["fields"].items() if name not in told}
    leading = list(_leading(moves, name_of(change["product"]), len(offers) - 1))
    return DatedMoves(change["pass"], change["at"], leading, other, bool(change["rules_changed"]))


def _leading(moves: list[Move], name: str, variant_count: int) -> Iterator[Move]:
    by_size = sorted(moves, key=lambda move: -abs(move.share or 0))
    for kind in dict.fromkeys(move.kind for move in by_size):
        same = [move for move in by_size if move.kind == kind]
        names = [label for move in same if (label := variant_label(name, move.variant))]
        is_all = len(names) == variant_count > 1 and same[0].aspect != PRESENCE
        yield dataclasses.replace(
            same[0], variant=f"all {variant_count} variants" if is_all else listed(names, 3) or None
        )


def _extend(history: ProductHistory, at: int) -> None:
    """Adds a step to each timeline that does not end as the product now stands."""
    offers, currency = {} if history.is_gone else history.offers, currency_of(history.product)
    history.timelines |= {
        key: Timeline(one.variant) for key, one in offers.items() if key not in history.timelines
    }
    for key, timeline in history.timelines.items():
        offer = offers.get(key)
        values = (offer.price, currency, STATES[offer.in_stock]) if offer else (None, "", GONE)
        if not timeline.steps or timeline.steps[-1][1:] != values:
            timeline.steps = [*timeline.steps[1 - MOST_STEPS :], TimelineStep(at, *values)]
