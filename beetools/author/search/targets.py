"""A value that a field should give, and what the field's name says of it."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from beetools.parse.text import single_spaced
from beetools.parse.values.currencies import CODES, has_amount, is_sign, sign_pattern
from beetools.parse.values.numbers import read_number
from beetools.parse.values.prices import read_price
from beetools.rules.model import Reading

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]+")
_TYPOGRAPHY = str.maketrans("‘’‚“”„–—‑", "'''\"\"\"---")
_NUMBER = re.compile(r"-?\d(?:[\d.,' ]*\d)?")

PRICE_WORDS = frozenset("price cost amount preis prix precio prezzo preco prijs pris cena msrp rrp".split())  # noqa: SIM905
FORMER_WORDS = frozenset("regular old was former list original compare before msrp rrp uvp strike".split())  # noqa: SIM905
# In the order in which they suit as a product's key.
CODE_WORDS = ("sku", "id", "gtin", "ean", "upc", "isbn", "asin", "barcode", "code", "ref", "reference", "mpn")
_SYNONYMS = (
    PRICE_WORDS,
    {*CODE_WORDS, "article", "artikel", "model", "number"},
    {"name", "title", "heading", "headline", "h"},
    {"stock", "availability", "available", "inventory", "quantity", "qty", "instock"},
    {"brand", "vendor", "manufacturer", "maker", "marke", "marque"},
    {"image", "images", "img", "photo", "picture", "gallery"},
    {"description", "desc", "summary"},
    {"category", "categories", "breadcrumb", "breadcrumbs"},
    {"rating", "stars", "score"},
    {"url", "link", "href"},
)


def words_in(text: str) -> set[str]:
    """Of names like "productPrice" or "price-now"."""
    return {word.lower() for word in _WORD.findall(text)}


def loosely(text: str) -> str:
    """Without what a style sheet or a keyboard changes: case, and the kind of quotes and dashes."""
    return single_spaced(
        text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY))
    ).lower()


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_same(one: Any, other: Any) -> bool:
    if isinstance(one, str) and isinstance(other, str):
        return single_spaced(one) == single_spaced(other)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


@dataclass
class Target:
    """The value that a field should give.

    `style` has the steps, such as `type`, that a reading starts from.
    """

    name: str
    value: Any
    style: Reading = field(default_factory=Reading)
    is_typed_in: bool = False  # by a person, who need not spell it exactly or list every item

    @property
    def first(self) -> Any:
        return self.value[0] if self.style.all and isinstance(self.value, list) else self.value

    @cached_property
    def words(self) -> set[str]:
        """Those that a page would use for this field."""
        own = words_in(self.name) | (PRICE_WORDS if self.style.type == "price" else set())
        return own.union(*(group for group in _SYNONYMS if own & group))

    @cached_property
    def is_current_price(self) -> bool:
        return bool(self.words & PRICE_WORDS) and not words_in(self.name) & FORMER_WORDS

    @cached_property
    def is_former_price(self) -> bool:
        return bool(self.words & PRICE_WORDS) and not self.is_current_price

    def is_item(self, value: Any, item: Any) -> bool:
        if self.is_typed_in and isinstance(value, str) and isinstance(item, str):
            return loosely(value) == loosely(item)
        return is_same(value, item)

    def accepts(self, value: Any) -> bool:
        if not (self.style.all and self.is_typed_in):
            return self.is_item(value, self.value)
        return all(any(self.is_item(each, item) for each in value or ()) for item in self.value)


def typed_in(name: str, texts: list[str]) -> list[Target]:
    """What FIELD=VALUE may mean, the likeliest first. Several values of one field make a list."""
    meanings = [_meanings(words_in(name), single_spaced(text)) for text in texts]
    is_list = len(texts) > 1
    return [
        Target(
            name,
            [each[kind] for each in meanings] if is_list else value,
            Reading(type=kind, all=is_list),
            True,
        )
        for kind, value in meanings[0].items()
        if all(kind in each for each in meanings)
    ]


def _meanings(name: set[str], text: str) -> dict[str | None, Any]:
    """The value under each type that it may have."""
    as_text: dict[str | None, Any] = {None: text}
    if re.fullmatch(r"(?:https?://|/|\.\./)\S+", text):
        return {"url": text} | as_text
    if text.lower() in ("true", "false"):
        return {"bool": text.lower() == "true"} | as_text
    if "currency" in name and (is_sign(text) or text.upper() in CODES):
        return {"currency": text} | as_text
    if name & {*CODE_WORDS, "name", "title", "model", "number"} and not name & PRICE_WORDS:
        return as_text
    return _numbers(name, text) or as_text


def _numbers(name: set[str], text: str) -> dict[str | None, Any]:
    is_bare = _NUMBER.fullmatch(text)
    is_amount = has_amount(text) and _NUMBER.fullmatch(sign_pattern().sub("", text).strip(" .,-"))
    if is_amount or (is_bare and name & PRICE_WORDS):
        price = read_price(text)
        return {} if price is None else {"price": price}
    number = read_number(text) if is_bare and not re.fullmatch(r"0\d+|\d{10,}|.* .*", text) else None
    if number is None:
        return {}
    is_measure = name & {"rating", "stars", "score", "weight", "width", "height", "length", "size", "volume"}
    return {"int" if isinstance(number, int) and not is_measure else "float": number}
