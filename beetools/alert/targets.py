"""A product's target price, as somebody typed it into a watchlist."""

import logging
import re

from beetools.core.records import Record
from beetools.parse.values.currencies import CODES, read_currency
from beetools.parse.values.prices import read_decimal, read_price
from beetools.shop.fields import name_of
from beetools.shop.offers import currency_of, offer_of

log = logging.getLogger(__name__)

_COLUMNS = ("my_target", "target")  # the first where the miner has a `target` of its own


def target_of(product: Record) -> float | None:
    cells = {name.strip().lower(): value for name, value in product.items()}
    cell = next((cells[name] for name in _COLUMNS if name in cells), None)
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
    amount = read_price(cell)
    if amount and price and re.search(r"(?<![\d.,])\d{1,3}[.,]\d{3}(?![\d.,])", cell) and amount > 30 * price:
        return amount / 1000
    return amount


def _names_another_currency(text: str, currency: str) -> bool:
    """A code begins with its country, which settles a shared sign such as "$" in its favour."""
    return read_currency(text, currency[:2].lower()) not in (None, currency)
