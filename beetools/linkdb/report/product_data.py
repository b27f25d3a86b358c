"""The products as data for the page's script, which filters and sorts them and shows one screenful."""

import base64
import functools
import gzip
from collections.abc import Iterator
from itertools import zip_longest

from beetools.core import json_text
from beetools.core.cli import shortened
from beetools.core.records import Record
from beetools.linkdb.report.histories import GONE, MOST_STEPS, STATES, ProductHistory
from beetools.linkdb.report.shops import Shop
from beetools.present.health import INCOMPLETE, UNTRUSTED, patience
from beetools.present.markup import Html, tag, web_url
from beetools.present.wording import variant_label, with_variant
from beetools.shop.fields import field_names, name_of
from beetools.shop.offers import currency_of
from beetools.tables.cells import as_text

OTHER = "other"  # the kind of a change to a field that is neither price nor stock

# Descriptions and lists of images would make the page too large to open.
_MOST_FIELDS = 12
_MOST_VARIANTS = 200
_MOST_CHANGED_FIELDS = 6
_LONGEST_VALUE = 80
_LONGEST_KEY = 300
_LEAST_INEXACT = 2**53  # in JavaScript


def json_block(value: object, **attributes: str) -> Html:
    """Without a "<", nothing in it can end the element."""
    text = Html(json_text.to_text(value).replace("<", r"\u003c"))
    return tag("script", text, type="application/json", **attributes)


def product_block(rows: list[list[object]], is_first: bool) -> Html:
    """All but the first are compressed, so a small report stays plain text and a large one can be mailed."""
    columns = list(zip_longest(*rows))  # alike values lie together, and so compress better
    if is_first:
        return json_block(columns, **{"class": "products"})
    packed = base64.b64encode(gzip.compress(json_text.dumps(columns), 5, mtime=0)).decode()
    return tag("script.products", Html(packed), type="application/gzip")


def shown_key(key: str) -> str:
    return shortened(key, _LONGEST_KEY)


class ProductRows:
    """Makes one shop's rows, in the order in which `productsIn` in products.js takes them apart."""

    def __init__(self, shop: Shop, place: int, failed_keys: set[str], now: float) -> None:
        self._shop, self._place, self._failed_keys = shop, place, failed_keys
        self._fresh_since = now - patience(shop.passes)
        condition = shop.health and shop.health.condition
        if condition == UNTRUSTED:
            self._fresh_since = now + 1
        elif condition == INCOMPLETE and shop.passes[1:]:
            self._fresh_since = max(
                self._fresh_since, min(shop.passes[-2].at + 1, shop.passes[-1].started_at)
            )

    def row(self, history: ProductHistory) -> list[object]:
        product, seen_at = history.product, history.seen_at
        (_, offer), *variants = history.offers.items()
        row: list[object] = [
            self._place,
            shown_key(history.key),
            with_variant(name := name_of(product), offer.variant),
            web_url(product.get("url")),
            offer.price,
            currency_of(product),
            GONE if history.is_gone else STATES[offer.in_stock],
            seen_at if seen_at < self._fresh_since or history.key in self._failed_keys else 0,
            history.doubt and shortened(history.doubt, _LONGEST_KEY),
            _short_fields(product, history.key, offer.price is not None),
            [
                (
                    variant_label(name, one.variant) or one.variant,
                    key,
                    one.price,
                    GONE if history.is_gone else STATES[one.in_stock],
                )
                for key, one in variants[:_MOST_VARIANTS]
            ],
        ]
        if history.changes:
            timelines = [(key, one) for key, one in history.timelines.items() if one.steps[1:]]
            row.append(
                [
                    (key, variant_label(name, one.variant) or one.variant, list(map(tuple, one.steps)))
                    for key, one in timelines[:_MOST_VARIANTS]
                ]
            )
            row.append(list(self._moves(history)))
        return row

    def _moves(self, history: ProductHistory) -> Iterator[tuple[object, ...]]:
        changes = history.changes[-MOST_STEPS:]
        last_edit = next((change for change in reversed(changes) if change.other_fields), None)
        for change in changes:
            when = change.at, change.pass_number == self._shop.latest_pass
            for move in change.moves:
                yield *when, move.kind, move.variant, move.old, move.new, move.share
            if change is last_edit:
                for name, values in list(change.other_fields.items())[:_MOST_CHANGED_FIELDS]:
                    yield *when, OTHER, shortened(name, _LONGEST_VALUE), *_from_first_difference(values), None


def _short_fields(product: Record, key: str, has_price: bool) -> Record:
    """Without the one that is the key, which the page has anyway."""
    fields: Record = {}
    for name, label in _candidates(tuple(product), has_price):
        value = product[name]
        if type(value) in (int, float) and abs(value) < _LEAST_INEXACT:
            fields[label] = value
        elif value is not None and value != key:
            text = value if type(value) is str else as_text(value)
            if 0 < len(text) <= _LONGEST_VALUE and not text.startswith(("http://", "https://")):
                fields[label] = shortened(text, _LONGEST_VALUE)
        if len(fields) == _MOST_FIELDS:
            break
    return fields


@functools.lru_cache(maxsize=256)
def _candidates(fields: tuple[str, ...], has_price: bool) -> list[tuple[str, str]]:
    """The fields that have no place of their own on the page, each with its label."""
    names = field_names(fields)
    placed = (
        "url",
        "currency",
        "availability",
        "variant",
        "variants",
        "images",
        names.name,
        has_price and names.price,
    )
    return [
        (name, shortened(name, _LONGEST_VALUE)) for name in fields if name not in placed and name[:1] != "_"
    ]


def _from_first_difference(values: list[object]) -> list[str]:
    """Two long descriptions that begin alike would look the same once they are cut."""
    texts = [as_text(value) or "nothing" for value in values]
    pairs = enumerate(zip(*texts, strict=False))
    same = next((place for place, (old, new) in pairs if old != new), min(map(len, texts)))
    start = max(same - _LONGEST_VALUE // 4, 0) if max(map(len, texts)) > _LONGEST_VALUE else 0
    return [shortened("…" * bool(start) + text[start:], _LONGEST_VALUE) for text in texts]
