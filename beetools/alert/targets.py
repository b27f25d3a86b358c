"""A product's target price, as somebody typed it into a watchlist."""

import logging
import re

from beetools.core.records import Record
from beetools.parse.values.currencies import CODES, read_currency
from beetools.parse.values.prices import read_cell_price, read_decimal
from beetools.shop.columns import watchlist_keys
from beetools.shop.fields import name_of
from beetools.shop.offers import currency_of, offer_of

log = logging.getLogger(__name__)


def target_of(product: Record) -> float | None:
    """Of the targets of several rows, the lowest that the price has met, or else the next that it would."""
    if (key := next(iter(watchlist_keys(tuple(product), "target")), None)) is None:
        return None
    cells = product[key] if isinstance(product[key], list) else [product[key]]
    targets = sorted(target for cell in cells if (target := _target_in(cell, product)) is not None)
    price = offer_of(product).price
    return next(
        (target for target in targets if price is not None and price <= target), max(targets, default=None)
    )


def _target_in(cell: object, product: Record) -> float | None:
    if not isinstance(cell, str):
        return read_decimal(cell)
    if not cell.strip():
        return None
    target, currency = _amount(cell, offer_of(product).price), currency_of(product)
    if target is None:
        log.warning('%s: the target "%s" is not a price; write one such as 35.50', name_of(product), cell)
    elif currency in CODES and _names_another_currency(cell, currency):
        log.warning('%s: the target "%s" is not in %s, and is not used', name_of(product), cell, currency)
        return None
    return target


def _amount(cell: str, price: float | None) -> float | None:
    """A formula makes "35.991" of 90% of 39.99, so three digits are decimals if that is nearer the price."""
    amount = read_cell_price(cell)
    if amount and price and re.search(r"(?<![\d.,])\d{1,3}[.,]\d{3}(?![\d.,])", cell) and amount > 30 * price:
        return amount / 1000
    return amount


def _names_another_currency(text: str, currency: str) -> bool:
    """A code begins with its country, which settles a shared sign such as "$" in its favour."""
    return read_currency(text, currency[:2].lower()) not in (None, currency)
