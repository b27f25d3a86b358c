"""What a product offers a buyer (name, price, stock and variants), whatever its miner calls the fields."""

import functools
import re
from collections import Counter
from typing import NamedTuple

from beetools.core.records import Record
from beetools.parse.values.prices import read_decimal
from beetools.present.wording import shortened
from beetools.tables.cells import as_text

_LONGEST_NAME = 200
# The likeliest first. Not "brand_name", "regular_price" or "price_per_kg".
_NAMES = ("name", "title", "(product|item)[_ -]?(name|title)")
_PRICES = ("price", "(product|item|current|final|sale)[_ -]?price", "price[_ -](?!old|was)[a-z]{3}")
_STOCKS = ("availability", "(is[_ -]?)?(in[_ -]?stock|available)", "stock([_ -]?(status|count|level))?")
# Codes, such as schema.org's, as bare letters.
_SOLD_OUT = re.compile(r"outofstock|soldout|unavailable|not(available|instock)|discontinued|^(false|nee)$")
_IN_STOCK = re.compile(r"instock|available|limitedavailability|(pre|back)order|^(true|yes|ja|oui|s[iíì])$")


class FieldNames(NamedTuple):
    """The fields of a product that hold its name, price and stock."""

    name: str
    price: str
    stock: str


class Offer(NamedTuple):
    """The price and stock of a product or of one of its variants. None is unknown."""

    variant: str | None  # its name
    price: float | None
    in_stock: bool | None


@functools.lru_cache(maxsize=256)
def field_names(fields: tuple[str, ...]) -> FieldNames:
    def first_match(patterns: tuple[str, ...]) -> str:
        matches = (field for pattern in patterns for field in fields if re.fullmatch(pattern, field.lower()))
        return next(matches, patterns[0])

    return FieldNames(*map(first_match, (_NAMES, _PRICES, _STOCKS)))


def name_of(product: Record) -> str:
    name = _text(product.get(field_names(tuple(product)).name))
    return name or _text(product.get("_key"))


def currency_of(product: Record) -> str:
    return _text(product.get("currency"))[:12]


def offer_of(product: Record) -> Offer:
    """A miner with `explode` makes a product of each variant, and names it in the field `variant`."""
    return _offer(product, field_names(tuple(product)), _text(product.get("variant")) or None)


def offers_of(product: Record) -> dict[str, Offer]:
    """The product's own under "", and each variant's under its id."""
    return {"": offer_of(product), **variants_of(product)}


def variant_records(product: Record) -> list[Record]:
    """A user's own miner may have put anything under `variants`."""
    listed = product.get("variants")
    return [one for one in listed if isinstance(one, dict)] if isinstance(listed, list) else []


def variants_of(product: Record) -> dict[str, Offer]:
    """The variants by an id that outlasts their order: the SKU if each has its own, else the name."""
    skus, offers = [], []
    for one in variant_records(product):
        fields, sku = field_names(tuple(one)), _text(one.get("sku"))
        skus.append(sku)
        offers.append(_offer(one, fields, _text(one.get(fields.name) or one.get("variant")) or sku))
    if all(skus) and len(set(skus)) == len(skus):
        return dict(zip(skus, offers, strict=True))
    ids = [str(offer.variant) for offer in offers]
    if len(set(ids)) < len(ids):
        ids = [f"{sku} {name}".strip() for sku, name in zip(skus, ids, strict=True)]
    # Variants that cannot be told apart are left out, as their prices would be mixed up.
    counts = Counter(ids)
    return {key: offer for key, offer in zip(ids, offers, strict=True) if key and counts[key] == 1}


def _offer(values: Record, fields: FieldNames, variant: str | None) -> Offer:
    price, stock = values.get(fields.price), values.get(fields.stock)
    in_stock = None if stock is None else read_stock(stock)
    return Offer(variant, price if type(price) is float else read_decimal(price), in_stock)


def read_stock(value: object) -> bool | None:
    """Whether a flag, a count or a shop's words say that the product can be had. None if they do not say."""
    if isinstance(value, str):
        return _stock_in_words(value[:_LONGEST_NAME])
    return value > 0 if isinstance(value, int | float) else None


@functools.lru_cache(maxsize=256)
def _stock_in_words(text: str) -> bool | None:
    from beetools.parse.values import stock_words as words  # slow to compile

    text = " ".join(text.lower().split())
    if re.fullmatch(r"-?[0-9]+([.,][0-9]+)?", text):
        return float(text.replace(",", ".")) > 0
    if sold_out := words.OUT_OF_STOCK.search(text):
        return bool(words.ALMOST.search(text[: sold_out.start()]))
    letters = re.sub(r"[\W_]", "", text)
    if _SOLD_OUT.search(letters) or words.NONE.fullmatch(text):
        return False
    clause = re.split("[,.;(]", text)[0]
    if (word := words.STOCK_WORD.search(clause)) and (
        words.NOT.search(clause[: word.start()]) or words.NOT_YET.search(clause)
    ):
        return False
    return True if _IN_STOCK.search(letters) or words.IN_STOCK.search(text) else None


def _text(value: object) -> str:
    return "" if value is None else shortened(value if type(value) is str else as_text(value), _LONGEST_NAME)
