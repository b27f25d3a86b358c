"""An offer, which is a price with all that qualifies it, and the one comparison of two offers."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from beetools.core.records import Record
from beetools.parse.values.currencies import NO_DECIMALS, THREE_DECIMALS
from beetools.parse.values.prices import read_decimal
from beetools.shop.fields import field_names, text_of
from beetools.shop.stock import read_stock
from beetools.shop.variants import variant_ids, variant_name, variant_records

TAXES = ("included", "excluded")
CONDITIONS = ("new", "used", "refurbished")
TAX_RATES = (5, 5.5, 7, 7.7, 8, 8.1, 9, 10, 12, 13, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 25.5, 27)

Rates = Mapping[str, float]  # each currency's worth in one and the same other


class Offer(NamedTuple):
    """The terms on which a product or one of its variants is sold. None and "" are unknown."""

    price: float | None = None
    currency: str = ""
    in_stock: bool | None = None
    tax: str | None = None
    condition: str | None = None
    variant: str | None = None  # its name
    packs: float = 1  # how much it holds, where the offer that it is compared with holds 1


class Comparison(NamedTuple):
    """How an offer stands to another, or why the two cannot be compared."""

    price: float | None = None  # in the other's currency, and for the other's pack
    share: float | None = None  # by which it is dearer
    obstacle: str | None = None


def compare(offer: Offer, base: Offer, rates: Rates | None = None) -> Comparison:
    """Compares like with like. What one side leaves unsaid is taken to be as the other has it."""
    if offer.price is None:
        return Comparison(obstacle="no price")
    for term in ("tax", "condition"):
        if len({getattr(offer, term), getattr(base, term)} - {None}) > 1:
            return Comparison(obstacle=f"another {term}")
    price = offer.price * base.packs / offer.packs
    if offer.currency not in ("", base.currency):
        if rates and offer.currency in rates:
            price = price * rates[offer.currency] / rates.get(base.currency, 1)
        elif base.currency:
            return Comparison(obstacle="another currency")
    return Comparison(price, share_of(base.price, price))


def share_of(old: float | None, new: float | None) -> float | None:
    """The rise from one price to another. It is rounded, so that 1.00 to 0.90 is a full tenth."""
    return round((new - old) / abs(old), 9) if old and new is not None else None


def currency_of(product: Record) -> str:
    return text_of(product.get("currency"))[:12]


def condition_in(text: str | None) -> str | None:
    """Reads a declared condition: schema.org's, a feed's, or a shop's own words."""
    from beetools.shop.shown.captions import says

    text = (text or "")[:100].lower().rpartition("/")[2].replace("condition", " ").replace("damaged", "used")
    return next((each for each in reversed(CONDITIONS) if says(each, text)), None)


def offer_of(product: Record) -> Offer:
    """The product's own offer. One that `explode` made of a variant names that in the field `variant`."""
    tax, condition = product.get("tax"), product.get("condition")
    return Offer(
        currency=currency_of(product),
        tax=tax if tax in TAXES else None,
        condition=condition if condition in CONDITIONS else None,
        variant=text_of(product.get("variant")) or None,
        **_price_and_stock(product),
    )


def offers_of(product: Record) -> dict[str, Offer]:
    """The product's own offer under "", and each variant's under its id.

    Variants that cannot be told apart are left out, as their prices would be mixed up.
    """
    own, variants = offer_of(product), variant_records(product)
    return {"": own} | {
        key: own._replace(variant=variant_name(variant), **_price_and_stock(variant))
        for key, variant in zip(variant_ids(variants), variants, strict=True)
        if key
    }


def _price_and_stock(values: Record) -> Record:
    fields = field_names(tuple(values))
    price = values.get(fields.price)
    return {
        "price": price if type(price) is float else read_decimal(price),
        "in_stock": read_stock(values.get(fields.stock)),
    }


def same(one: float, other: float) -> bool:
    return abs(one - other) < 0.00501


def with_tax(net: Offer, rate: float) -> Offer:
    """The offer at the gross price that a shop would show, so that a rounding is no gap."""
    if net.price is None:
        return net
    decimals = 0 if net.currency in NO_DECIMALS else 3 if net.currency in THREE_DECIMALS else 2
    decimals += 2 * (net.price < 0.1)  # a screw's price
    # The nudge rounds a half up, as tills do.
    return net._replace(price=round(net.price * (1 + rate / 100) + 1e-9, decimals), tax="included")


def is_taxed(net: float, gross: float) -> bool:
    """Is the second amount the first with a usual rate of tax? Amounts without cents were rounded."""
    tolerance = 1 if net == int(net) > 200 and gross == int(gross) else 0.011
    return any(abs(net * (1 + rate / 100) - gross) < tolerance for rate in TAX_RATES)


def is_running(start: str | None, end: str | None) -> bool:
    """Is it now between two ISO 8601 times?

    A missing or unreadable one sets no bound, and a date ends at midnight.
    """
    now = datetime.now(UTC)
    first, last = _moment(start), _moment(end, is_end=True)
    return (first or now) <= now <= (last or now)


def _moment(text: str | None, is_end: bool = False) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text := (text or "").strip())
        moment += timedelta(days=is_end and len(text) <= len("2026-01-31"))
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
