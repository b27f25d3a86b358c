"""A digest of what an index has to show of a product: its price and its stock."""

from beetools.core import json_text
from beetools.core.records import Record
from beetools.shop.fields import PRICE_FIELDS, watched_values
from beetools.shop.variants import variant_records

# The digest's first letter. A listing may well show a product's price, and hide those of its variants.
PLAIN, WITH_VARIANTS, UNPRICED = "p", "v", "u"

_TERMS = (*PRICE_FIELDS, "availability")


def offer_digest_of(page: Record) -> str | None:
    """The digest of a page's products, or None. A miner without `price` counts with all that it watches."""
    products = page.get("products")
    if not products:
        return None
    mined = page.get("mined") or {}
    watched = [watched_values(each, mined.get(each.get("_miner")) or {}) for each in products]
    variants = [each for values in watched for each in variant_records(values)]
    shown = [_terms(values) if "price" in values else values for values in watched]
    is_unpriced = any(values.get("price", 0) is None for values in watched)
    form = UNPRICED if is_unpriced else WITH_VARIANTS if variants else PLAIN
    return form + json_text.digest([shown, sorted(map(_terms, variants))])[:12]


def _terms(values: Record) -> str:
    return json_text.to_text([values.get(name) for name in _TERMS])
