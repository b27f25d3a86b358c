"""Prices as people write them and as machines do."""

from __future__ import annotations

import math
import re
import unicodedata
from typing import NamedTuple

from beetools.parse.values.currencies import THREE_DECIMALS, is_sign, read_currency, sign_pattern
from beetools.parse.values.numbers import PLAIN_DECIMAL
from beetools.parse.values.units import in_main_units

_SIMPLE = re.compile(r"\s*[$£€]?\s?([0-9]{1,9})(?:[.,]([0-9]{2}))?\s?[$£€]?\s*")
_LONGEST_TEXT = 5000

_MARKS = {ord(c): "'" for c in "’‘ʼ`´′"} | {0x66B: ".", 0x66C: ",", 0x60C: ",", 0x2212: "-"}
_INVISIBLE = dict.fromkeys([0xAD, 0x61C, 0x2060, 0xFEFF, *range(0x200B, 0x2010), *range(0x202A, 0x202F)])
_TRANSLATION: dict[int, str | None] = {**_MARKS, **_INVISIBLE, **dict.fromkeys(range(0x2066, 0x206A))}

_UNITS = r"(?:[kmc]?[glm]|ml|oz|lbs?|ft|pcs?|pack|x|×|шт|кг|г|мл)\b"
# Patterns as text, since `re` compiles them on first use and most runs read simple prices only.
_NUMBER = rf"""(?x)
    (?: \d{{1,3}} (?:[ ']\d{{3}}(?!\d|\ ?(?:%|{_UNITS})))+
      | \d+ | (?<![\w.])\.*(?=\.\d) | (?<=[$£€]\.)(?=\.\d) )  # ".75" has no whole part
    (?:[.,]\d+)*
    (?: (?<![.,]\d\d) \ ?[.,]\ \d\d (?![\d%]|[.,]\d) )?    # "119. 95"
"""
_NOT_AN_AMOUNT = r"(?:\d{1,2}[./-]\d{1,2}[./-]\d{2}(?:\d\d)?|\d{4}-\d\d-\d\d)(?![\d,.])"
_DISCOUNT = r"(?i)\b(?:save|saving|sparen?|économisez|ahorra|risparmi|экономия)\W{0,3}$"
_NOW = r"(?i)\b(?:now|jetzt|maintenant|ahora|agora|nu|teraz|nyní)(?: only| nur)?\W{0,3}$"
_FREE = r"(?i)\W*(?:free|gratis|gratuit|kostenlos|бесплатно|zdarma|無料|免费)\W*"
_THRESHOLD = r"(?i)\bfree (?:shipping|delivery)\b[^\d]{0,25}\b(?:over|orders?|above|from)\b[^\d]{0,10}$"


class _Amount(NamedTuple):
    digits: str
    sign: str  # the currency beside it, or ""
    before: str  # the text before the amount and its sign
    is_negative: bool


def read_price(text: str, decimal: str | None = None) -> float | None:
    """The price in a text meant for people, or None. `decimal` ("." or ",") settles "1.234"."""
    if decimal is None and (simple := _SIMPLE.fullmatch(text)):
        return float(f"{simple[1]}.{simple[2] or 0}")
    return _read_any_price(text, decimal)


def read_decimal(value: object) -> float | None:
    """A price meant for machines (JSON, `content=`), where "39.000" is 39."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    if isinstance(value, str) and not PLAIN_DECIMAL.fullmatch(value.strip()):
        return read_price(value)
    try:
        return _finite(float(value))
    except OverflowError:
        return None


def read_cell_price(text: str, decimal: str | None = None) -> float | None:
    """A spreadsheet's cell, which may also hold a number with an exponent, or an error such as #DIV/0!."""
    if text.startswith("#"):
        return None
    return (
        read_decimal(text)
        if "e" in text.lower() and PLAIN_DECIMAL.fullmatch(text)
        else read_price(text, decimal)
    )


def _finite(number: float) -> float | None:
    return number if math.isfinite(number) else None


def _read_any_price(text: str, decimal: str | None) -> float | None:
    text = _normalised(text)
    amounts = _amounts(text)
    if not amounts:
        return 0.0 if re.fullmatch(_FREE, text) else None
    amount = _likeliest(amounts)
    # Loading price-parser takes longer than mining a few hundred pages.
    from price_parser.parser import parse_number

    number = parse_number(amount.digits, decimal or _evident_decimal(amount))
    if number is None:
        return None
    return _finite(float(-number if amount.is_negative else number))


def _normalised(text: str) -> str:
    """ASCII digits and separators, single spaces, and cents after a decimal mark."""
    text = " ".join(text.split())[:_LONGEST_TEXT]
    if not text.isascii():
        text = _in_ascii_digits(text)
    text = re.sub(r"(?<=\d)(?<![.,]\d\d) (?=[.,]\d\d(?!\d))", "", text)  # "12 ,95 €"
    text = re.sub(r"(?<![\w.,)])(?:[-–—]+[.,]|,)(?=\d\d(?![\d%]))", "0.", text)  # ",95 €", "Fr. -.95"
    return in_main_units(text) if re.search(r"\d ?(?:[^\W\d]|[¢￠])", text) else text


def _in_ascii_digits(text: str) -> str:
    text = re.sub(r"(?<=\d)[.,]?([⁰¹²³⁴-⁹]{2})", r".\1", text)
    text = unicodedata.normalize("NFKC", re.sub(r"(?<![.⁰¹²³⁴-⁹])[¹²³]", " ", text).translate(_TRANSLATION))
    text = re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text)
    if text.count("€") == 1:  # "35€99"
        text = re.sub(r"(?<![.,]\d\d)(?<=\d) ?€ ?(\d\d)(?![\d%.,]| ?(?:%|[a-z]{1,2}\b))", r",\1 €", text)
    return text


def _amounts(text: str) -> list[_Amount]:
    """Every number that may be money: no percentages, dates or measures."""
    text = re.sub(rf"(?<![\d.,]){_NOT_AN_AMOUNT}", " ", text)
    signs = [match for match in sign_pattern().finditer(text) if is_sign(match[0])]
    ends, starts = {m.end(): m for m in signs}, {m.start(): m for m in signs}
    amounts: list[_Amount] = []
    for number in re.finditer(_NUMBER, text):
        start, end = number.span()
        after = text[end : end + 24]
        if after.lstrip().startswith(("%", "٪")):
            continue
        gap = re.search(r"\.? ?-?$", text[max(0, start - 3) : start])
        prefix = ends.get(start) or ends.get(start - len(gap[0] if gap else ""))
        # The lower end of "26 - 50 €" shares the sign of the upper.
        gap = re.match(r" ?(?:[-–—~]|to|bis|à) ?\d[\d.,]* ?|(?:[.,:]?[-–—]{1,2}|\.)? ?", after)
        suffix = starts.get(end + len(gap[0] if gap else ""))
        if suffix and not prefix and re.match(r"(?:[.,]?\d)", text[suffix.end() : suffix.end() + 2]):
            suffix = None  # in "2 $10" the sign is the second number's
        sign = prefix or suffix
        if not sign and re.match(rf" ?{_UNITS}", after):
            continue
        lead = prefix.start() if prefix else start
        before = text[max(0, lead - 60) : lead]
        if re.search(_THRESHOLD, before):
            continue
        is_negative = bool(re.search(r"(?:^|[:(] ?)[-–]$", before) or (prefix and text[start - 1] == "-"))
        digits = re.sub(r"[ ']|^\.+(?=\.)", "", number[0])
        amounts.append(_Amount(digits, sign[0] if sign else "", before, is_negative))
    return amounts


def _likeliest(amounts: list[_Amount]) -> _Amount:
    """The first with a currency, unless words or a minus show that it is a saving or the former price."""

    def merit(amount: _Amount) -> tuple[bool, ...]:
        is_saving = amount.is_negative or bool(re.search(_DISCOUNT, amount.before))
        is_now = bool(re.search(_NOW, amount.before) and amount.digits.strip("0.,"))
        has_cents = bool(re.search(r"[.,]\d\d$", amount.digits))
        return not is_saving, bool(amount.sign), is_now, not amount.sign and has_cents

    return max(amounts, key=merit)


def _evident_decimal(amount: _Amount) -> str | None:
    """The decimal mark before three digits, which price-parser always takes for thousands."""
    match = re.fullmatch(r"(.*)([.,])\d{3}", amount.digits)
    if not match or match[2] in match[1]:
        return None
    whole, mark = match.groups()
    is_evident = whole in ("", "0") or len(whole) > 3
    if is_evident and not whole.startswith("."):
        return mark
    currency = read_currency(f"1 {amount.sign}")
    if currency in THREE_DECIMALS and mark == ("," if currency == "TND" else "."):
        return mark
    return "." if currency == "TND" else None
