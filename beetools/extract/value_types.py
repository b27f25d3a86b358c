"""The `type` of a field. A value that is not of its type is no value."""

from __future__ import annotations

import re
from typing import Any

from beetools.core import json_text
from beetools.parse.page import Page
from beetools.parse.text import single_spaced
from beetools.parse.values.numbers import PLAIN_DECIMAL, in_major_units, read_number
from beetools.rules.model import NUMBER_TYPES, Reading

_NO = frozenset(("false", "no", "n", "off", "0", "0.0", "none", "null", "nein", "non"))
_AMBIGUOUS = re.compile(r"\d[.,]\d{3}(?!\d)")


def as_text(value: Any) -> str:
    """As JSON spells it, so that 12 and 12.0 are one."""
    if isinstance(value, str):
        return value
    is_whole = isinstance(value, float) and value.is_integer()
    return json_text.to_text(int(value) if is_whole else value)


def typed(value: Any, reading: Reading, page: Page, is_plain: bool) -> Any:
    """`is_plain` says that a number in a string was written for machines."""
    if reading.type == "bool":
        return single_spaced(value).lower() not in _NO if isinstance(value, str) else bool(value)
    if isinstance(value, dict | list):
        return None
    if reading.type in NUMBER_TYPES:
        return _number(value, reading, is_plain)
    if reading.type == "url":
        return page.absolute(as_text(value))
    if reading.type == "currency":
        from beetools.parse.values.currencies import country_of, read_currency

        return read_currency(as_text(value), country_of(page.url))
    return single_spaced(as_text(value)) if reading.type == "text" else as_text(value)


def _number(value: Any, reading: Reading, is_plain: bool) -> float | None:
    if isinstance(value, bool):
        return None
    number = _number_in(value.strip(), reading, is_plain) if isinstance(value, str) else value
    if number is not None and (reading.minor_unit or reading.type != "int" or isinstance(number, float)):
        number = in_major_units(number, reading.minor_unit or 0)
    if number is None or reading.type != "int":
        return number
    return int(number) if number == int(number) else None


def _number_in(text: str, reading: Reading, is_plain: bool) -> float | None:
    # "12.90" has one reading, whatever the rules say of the decimal mark.
    decimal = reading.decimal if reading.decimal and _AMBIGUOUS.search(text) else None
    if is_plain and not decimal and not text.isdecimal() and PLAIN_DECIMAL.fullmatch(text):
        return float(text) if abs(float(text)) < float("inf") else None
    if reading.type != "price":
        return read_number(text, decimal, is_count=reading.type == "int")
    from beetools.parse.values.prices import read_price

    return read_price(text, decimal)
