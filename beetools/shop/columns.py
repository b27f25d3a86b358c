"""Finds which column of a table, or which key of a record, holds which field.

The headers are in columns.toml.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from beetools.parse.values.currencies import CODES
from beetools.shop.words import folded, squashed

# What --column may name.
FIELDS = (
    *("sku", "name", "brand", "gtin", "mpn", "price", "sale_price", "cost", "target", "vat", "currency"),
    *("condition", "availability", "url", "site", "description", "size", "colour"),
)
_TAXES = {"gross": "included", "net": "excluded"}
_QUALIFIERS = (*_TAXES, "other")
_WITHIN = ("gtin", "price", "sku", "mpn")  # may be one word of a longer header, as in "EAN-Code"
_ASIDE = re.compile(r"[(\[（].*?[)\]）]|^g:")
_SCOPE = re.compile(r"-[a-z]{2}_[A-Z]{2}(-\w+)?$")  # Akeneo's locale and channel
_WEAK = 1000

Named = tuple[tuple[str, str], ...]  # --column's fields and headers


class KnownColumn(NamedTuple):
    """A column whose field is known."""

    header: str
    rank: int  # the lowest is the surest

    @property
    def tax(self) -> str | None:
        return next(
            (tax for kind, tax in _TAXES.items() if _qualifier(kind).search(_spaced(self.header))), None
        )

    @property
    def is_weak(self) -> bool:
        return self.rank >= _WEAK


Columns = dict[str, list[KnownColumn]]  # each field's, the likeliest first


@lru_cache(maxsize=256)
def columns_of(headers: tuple[str, ...], named: Named = ()) -> Columns:
    """The user's word comes first, then our own names, then the usual headers."""
    found: Columns = {
        field: [KnownColumn(header, -2)] for field, name in named if (header := header_like(name, headers))
    }
    chosen, taken = set(found), {column.header for columns in found.values() for column in columns}
    for header in headers:
        for field, rank in () if header in taken else _meanings(header):
            if field not in chosen:
                found.setdefault(field, []).append(KnownColumn(header, rank))
    for columns in found.values():
        columns.sort(
            key=lambda column: (column.is_weak, column.tax == "excluded", column.tax is None, column.rank)
        )
    if "regular_price" in found and ("price" not in found or found["price"][0].is_weak):
        found["price"] = found["regular_price"]
    if "price" in chosen and "sale_price" not in chosen:
        found.pop("sale_price", None)
    if "name" not in found and "description" in found:
        found["name"] = found.pop("description")
    return found


@lru_cache(maxsize=256)
def watchlist_keys(keys: tuple[str, ...], field: str) -> list[str]:
    """The keys of a harvested product that hold a watchlist's column for this field, the likeliest first.

    Such a key has "my_" before it where the miner has a field of its name.
    """
    columns = columns_of(tuple(key.removeprefix("my_") for key in keys)).get(field, [])
    headers = (column.header for column in columns if not column.is_weak)
    return [f"my_{header}" if f"my_{header}" in keys else header for header in headers]


def header_like(name: str, headers: Sequence[str]) -> str | None:
    alike = (header for header in headers if folded(header).split() == folded(name).split())
    return name if name in headers else next(alike, None)


@lru_cache(maxsize=4096)
def _meanings(header: str) -> list[tuple[str, int]]:
    if header in FIELDS:
        return [(header, -1)]
    words = [
        word
        for word in re.split(r"([\W_]+)", _SCOPE.sub("", _ASIDE.sub("", header[:100])))
        if word not in CODES
    ]
    text = _spaced("".join(words))
    bare = _qualifier("net").sub(" ", _qualifier("gross").sub(" ", text))
    for form in (text, bare):
        if meanings := _headers().get(re.sub(r"\d+", "0", squashed(form))):
            return list(meanings.items())
    if text and not bare.strip():  # "Netto" or "TTC" alone
        return [("price", _WEAK)]
    within = {
        field for word in text.split() for field, rank in _headers().get(word, {}).items() if rank < _WEAK
    }
    if _qualifier("other").search(_spaced(header)) or within - set(_WITHIN) - {"name", "vat", "url", "site"}:
        return []
    return [(field, 2 * _WEAK) for field in _WITHIN if field in within][:1]


def _spaced(text: str) -> str:
    return re.sub(r"[\W_]+", " ", folded(text)).strip()


@cache
def _languages() -> list[dict[str, str]]:
    return list(tomllib.loads(files(__package__).joinpath("columns.toml").read_text("utf-8")).values())


def _phrases(kind: str) -> Iterator[tuple[int, str]]:
    for language in _languages():
        yield from enumerate(filter(None, map(str.strip, language.get(kind, "").split(","))))


@cache
def _headers() -> dict[str, dict[str, int]]:
    """Each squashed header's fields, with its rank for each."""
    headers: dict[str, dict[str, int]] = {}
    for field in dict.fromkeys(
        field for language in _languages() for field in language if field not in _QUALIFIERS
    ):
        for place, phrase in _phrases(field):
            fields = headers.setdefault(squashed(folded(phrase.replace("#", "0"))), {})
            fields.setdefault(field, place + _WEAK * phrase.startswith("("))
    return headers


@cache
def _qualifier(kind: str) -> re.Pattern[str]:
    phrases = sorted((_spaced(phrase) for _, phrase in _phrases(kind)), key=len, reverse=True)
    # A script without spaces has no bounds between its words, and "不" negates what follows.
    return re.compile("|".join(rf"\b{each}\b" if each < "\u3000" else f"(?<!不){each}" for each in phrases))
