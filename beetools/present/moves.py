"""What a change in the feed means to a buyer: what came or went, and which price or stock moved."""

from collections.abc import Iterator
from dataclasses import dataclass

from beetools.core.records import Record
from beetools.present.wording import counted
from beetools.shop.fields import has_value
from beetools.shop.offers import Offer, compare, currency_of, offers_of, share_of
from beetools.shop.variants import successors

# The aspects of a product that can move, as bee-alert's state file spells them.
PRESENCE, PRICE, STOCK = "listing", "price", "stock"

# The kinds of move, the most important first, with their headings.
HEADINGS = {
    "price_drop": "Price drops",
    "back_in_stock": "Back in stock",
    "price_rise": "Price rises",
    "sold_out": "Sold out",
    "new": "New",
    "gone": "Gone",
}
_KINDS = {
    PRESENCE: ("gone", "new"),
    PRICE: ("price_drop", "price_rise"),
    STOCK: ("sold_out", "back_in_stock"),
}


@dataclass(slots=True)
class Move:
    """One value of a product or variant, before and after. None is unknown.

    A price in each currency is a value of its own, so that two currencies are never compared.
    """

    aspect: str
    variant_id: str  # "" for the product as a whole
    currency: str  # "" unless it is a price
    variant: str | None
    old: float | None
    new: float | None

    @property
    def kind(self) -> str | None:
        if self.old is None or self.new is None or self.old == self.new:
            return None
        return _KINDS[self.aspect][self.new > self.old]

    @property
    def share(self) -> float | None:
        return share_of(self.old, self.new) if self.aspect == PRICE else None


def counted_kind(count: int, kind: str) -> str:
    """As in "3 price drops" and "1 sold out"."""
    words = kind.replace("_", " ")
    return counted(count, words) if kind in _KINDS[PRICE] else f"{count:,} {words}"


def new_variant_ids(change: Record) -> dict[str, str]:
    """By its old id, the new id of each variant that the change has renamed."""
    old = change["fields"].get("variants", [None])[0]
    return successors({"variants": old}, change["product"]) if old else {}


def moves_in(change: Record, offers: dict[str, Offer]) -> list[Move]:
    """The moves of a change, whose product has these `offers`. Some have no `kind`, as from 9.90 to 9.90."""
    kind, last_known = change["change"], change["last_known"]
    if not offers[""].currency and (currency := currency_of(last_known)):
        offers = {key: offer._replace(currency=currency) for key, offer in offers.items()}
    before = _offers_before(change, offers[""].currency) if kind == "changed" else {}
    before, after = (offers, {}) if kind == "gone" else (before, offers)
    moves: list[Move] = []
    for key in before | after:
        if key and "variants" not in change["fields"] and before.get(key) == after.get(key):
            continue
        # A list of variants that comes or goes as a whole is the miner's doing, or the product's.
        is_presence_known = not key or min(len(before), len(after)) > 1
        moves += _moves(key, before.get(key), after.get(key), is_presence_known)
    return moves


def _offers_before(change: Record, currency: str) -> dict[str, Offer]:
    """The offers before a change, under the ids that their variants have after it."""
    fields, last_known = change["fields"], change["last_known"]
    # `last_known` bridges a time without a price, and has the currency even where that is not watched.
    earlier = {name: old if has_value(old) else last_known.get(name) for name, (old, _) in fields.items()}
    product = change["product"] | earlier | {"currency": currency_of(last_known) or currency}
    offers, ids = offers_of(product), successors(product, change["product"])
    kept = {key: offer for key, offer in offers.items() if key not in ids}
    return kept | {ids[key]: offer for key, offer in offers.items() if key in ids}


def _moves(key: str, old: Offer | None, new: Offer | None, is_presence_known: bool) -> Iterator[Move]:
    before, after = old or Offer(), new or Offer()
    name, currency = after.variant or before.variant, (new or before).currency
    if is_presence_known:
        yield Move(PRESENCE, key, "", name, old is not None, new is not None)
    yield Move(STOCK, key, "", name, before.in_stock, after.in_stock)
    if old and old.currency != currency:
        yield Move(PRICE, key, old.currency, name, before.price, None)
    is_comparable = after.price is None or not compare(after, before).obstacle
    yield Move(PRICE, key, currency, name, before.price if is_comparable else None, after.price)


def without_echoes(moves: list[Move], variant_count: int) -> list[Move]:
    """A product's price and stock repeat a variant's. The variant is kept, unless it is the only one."""

    def is_echo(move: Move) -> bool:
        if move.aspect == PRESENCE or bool(move.variant_id) != (variant_count == 1):
            return False
        others = (one for one in moves if bool(one.variant_id) != bool(move.variant_id))
        return any((one.aspect, one.new) == (move.aspect, move.new) for one in others)

    return [move for move in moves if not is_echo(move)]
