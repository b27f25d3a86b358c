"""What one source in the page says about a product, and the readers of its plain values."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol
from urllib.parse import parse_qsl

from beetools.core.json_text import without_surrogates
from beetools.parse.values.prices import read_decimal
from beetools.shop.fields import PRICE_TERMS
from beetools.shop.stock import IN_STOCK, OUT_OF_STOCK

if TYPE_CHECKING:
    from lxml.etree import _Element

    from beetools.parse.page import Page

_LONGEST_TEXT = 50_000
_PLACEHOLDERS = frozenset({"", "null", "none", "undefined", "n/a", "na", "-", "0", "false", "default title"})
_UNFILLED_TEMPLATE = re.compile(r"\{\{|\$\{|\$[a-z]+$")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|(?:\\r)?\\n(?![a-z])")  # and line breaks that were escaped twice


# One way to buy the product: some of a variant's keys, and "regular_price", "currency", "url" and "id".
OfferValues = dict[str, Any]
VARIANT_KEYS = ("name", "sku", "gtin", "price", "availability")


class ProductPage(Protocol):
    """A page that may be a product's, as far as the automatic miner has read it."""

    page: Page
    title: _Element | None
    names: list[str]  # what the product may be called

    def tagged(self, tag: str) -> list[_Element]: ...


@dataclass
class Claim:
    """The values that one source, such as JSON-LD, declares for the page's product."""

    source: str
    values: dict[str, Any]  # by the names of the standard fields, and "url" and "id"
    offers: list[OfferValues] = field(default_factory=list)  # by default, the one that `values` has
    is_range: bool = False  # it sums up many offers, as the markup of a category may
    is_one_variant: bool = False  # the page's URL selects it

    def __post_init__(self) -> None:
        self.values = {name: value for name, value in self.values.items() if value not in (None, [], {})}
        self.offers = self.offers or [self.values]
        self.prices: list[float] = [offer["price"] for offer in self.offers if offer.get("price")]

    def get(self, name: str) -> Any:
        return self.values.get(name)


def claim_with_offers(source: str, values: dict[str, Any], offers: list[OfferValues], url: str) -> Claim:
    """The product's terms are those of the offer that `url` selects, else of the cheapest that can be bought.

    So they do not depend on the order of the offers.
    """
    selected = [offer for offer in offers if _is_selected(offer, url)]
    is_one_variant = len(selected) == 1 < len(offers)
    rivals = selected if is_one_variant else offers
    priced = [offer for offer in rivals if offer.get("price")]
    priced = [offer for offer in priced if offer.get("currency") == priced[0].get("currency")]
    chosen = min(priced, key=lambda o: (o.get("availability") == OUT_OF_STOCK, o["price"]), default={})
    stocks = {offer.get("availability") for offer in rivals}
    derived = {
        **{key: chosen.get(key) for key in (*PRICE_TERMS, "condition")},
        "availability": next((stock for stock in (IN_STOCK, OUT_OF_STOCK) if stock in stocks), None),
        "sku": next(filter(None, (offer.get("sku") for offer in rivals)), None),
        "gtin": rivals[0].get("gtin") if len(rivals) == 1 else None,
        "variants": _as_variants(offers),
    }
    known = {key: value for key, value in derived.items() if value}
    own = {key: value for key, value in values.items() if value and not (key in PRICE_TERMS and key in known)}
    return Claim(
        source, own | known if is_one_variant else known | own, rivals, is_one_variant=is_one_variant
    )


def _is_selected(offer: OfferValues, url: str) -> bool:
    if "?" not in url:
        return False
    asked = set(parse_qsl(url.partition("?")[2]))
    own = set(parse_qsl((offer.get("url") or "").partition("#")[0].partition("?")[2]))
    return bool(own and own <= asked) or any(
        value == offer.get("id") and "varia" in key for key, value in asked
    )


def _as_variants(offers: list[OfferValues]) -> list[dict[str, Any]]:
    """Offers that nothing tells apart are several sellers or price lists, not variants."""
    distinct: dict[tuple[Any, ...], OfferValues] = {}
    for offer in offers:
        distinct.setdefault((offer.get("name"), offer.get("sku"), offer.get("gtin")), offer)
    distinct.pop((None, None, None), None)
    return [{key: offer.get(key) for key in VARIANT_KEYS} for offer in distinct.values() if len(distinct) > 1]


# A value, and where it came from.
Found = tuple[Any, str]


def claimed(claims: list[Claim], name: str) -> Found | None:
    return next(((claim.values[name], claim.source) for claim in claims if name in claim.values), None)


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def plain(value: Any) -> str | None:
    """One line of text from a value that may be a list, a named thing, a number or HTML."""
    for _ in range(3):
        if isinstance(value, list):
            value = next((item for item in value if item), None)
        if isinstance(value, dict):
            value = value.get("name") or value.get("@value") or value.get("value")
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    text = html.unescape(html.unescape(without_surrogates(str(value)[:_LONGEST_TEXT])))
    text = " ".join((_TAG.sub(" ", text) if "<" in text or "\\" in text else text).split())
    return None if text.lower() in _PLACEHOLDERS or _UNFILLED_TEMPLATE.match(text) else text


def amount(value: Any) -> float | None:
    """A price, however it is wrapped. Zero is what shops write for "no price"."""
    for _ in range(4):
        if isinstance(value, list):
            value = next(iter(value), None)
        elif isinstance(value, dict):
            if isinstance(cents := value.get("centAmount"), int):
                return amount(cents / (1 if value.get("fractionDigits") == 0 else 100))
            keys = (
                "@value",
                "value",
                "amount",
                "price",
                "current",
                "sales",
                "now",
                "gross",
                "minVariantPrice",
            )
            value = next((value[key] for key in keys if value.get(key)), None)
    price = read_decimal(value)
    return round(price, 4) if price is not None and price > 0 else None
