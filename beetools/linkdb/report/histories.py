"""Each product of the catalogue with the prices that it has had."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter

from beetools.core import json_text
from beetools.core.records import Record
from beetools.db.database import Database
from beetools.linkdb.report.charts import Point
from beetools.linkdb.report.essentials import currency_of, price_of
from beetools.linkdb.rows import GONE

_MOST_PRICES = 60  # the latest, so that the page does not grow with the years

_EVER_CHANGED = (
    "EXISTS (SELECT 1 FROM change_log AS other"
    " WHERE other.key = entry.key AND other.site = entry.site AND other.change <> 'new')"
)


@dataclass
class History:
    product: Record
    changed_at: float
    prices: list[Point]  # None while it was gone or had no price
    move: float | None = None  # the latest change of price, as a share of the price before
    moved_in_round: int = 0  # 0 if no change tells of it


def histories(db: Database, now: float, *, only_changed: bool = False) -> Iterator[History]:
    rows = db.stream(
        "SELECT entry.site, entry.key, data, changed_at, at, round, change, product FROM catalogue AS entry"
        " LEFT JOIN change_log AS log ON log.key = entry.key AND log.site = entry.site"
        f" WHERE state <> '{GONE}' AND {_EVER_CHANGED if only_changed else 'TRUE'}"
        " ORDER BY entry.site, entry.key, id"
    )
    for (_, _, data, changed_at), its_rows in groupby(rows, itemgetter(0, 1, 2, 3)):
        history = History(json_text.loads(data), changed_at, [])
        changes = (
            (at, round_number, None if change == "gone" else json_text.loads(product))
            for *_, at, round_number, change, product in its_rows
            if change
        )
        # Today's price may be in no change, where the miner's `watch` leaves prices out.
        _trace(history, chain(changes, [(now, 0, history.product)]))
        yield history


def _trace(history: History, versions: Iterable[tuple[float, int, Record | None]]) -> None:
    """A price in another currency than today's is not comparable, and leaves a gap."""
    points: deque[Point] = deque(maxlen=_MOST_PRICES)
    currency, last = currency_of(history.product), None
    for at, round_number, product in versions:
        is_comparable = product and (not currency or currency_of(product) in ("", currency))
        price = price_of(product) if product and is_comparable else None
        if price != (points[-1][1] if points else None):
            points.append((at, price))
        if price is not None and last is not None and price != last:
            history.move, history.moved_in_round = (price - last) / abs(last) if last else None, round_number
        last = last if price is None else price
    history.prices = list(points)
