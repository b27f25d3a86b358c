"""Reads schema.org offers: what anybody pays now for one new item, and the price before a sale."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from beetools.mine.auto.sources.markup import MOST_OFFERS, Thing, types_of, values_of
from beetools.mine.auto.sources.properties import GTINS, PropertyReader, things_in
from beetools.parse.values.currencies import read_currency
from beetools.shop.claims import OfferValues
from beetools.shop.offers import condition_in, is_running
from beetools.shop.stock import declared_stock

_FORMER = frozenset({"listprice", "strikethroughprice", "msrp", "srp", "regularprice"})
_NOT_PAID = frozenset({"invoiceprice", "minimumadvertisedprice"})
_CHARGES = frozenset({"deliverychargespecification", "paymentchargespecification"})
_RECURRING = ("billingduration", "billingincrement", "billingstart")
_PARTS = ("installment", "subscription", "downpayment", "activationfee", "cleaningfee", "distancefee")
_TAX = {"true": "included", "false": "excluded"}
_NOT_NEW = ("used", "refurbished", "damaged")


class OfferReader(PropertyReader):
    """Gives the offers of a product or of one of its variants."""

    def offers(self, product: Thing) -> list[OfferValues]:
        is_own_offer = product.keys() & {"price", "lowprice", "availability"}
        found = list(islice(self._nested(product), MOST_OFFERS)) or ([product] if is_own_offer else [])
        return [self._values(offer) for offer in self.open_to_all(found)]

    def open_to_all(self, things: list[Thing]) -> list[Thing]:
        """Leaves out those for members, bulk, used items or another time, unless there are no others."""
        return [thing for thing in things if not self._is_restricted(thing)] or things

    def currency(self, thing: Thing) -> str | None:
        text = self.text(thing, "pricecurrency", "currency")
        return read_currency(text) if text else None

    def _nested(self, product: Thing) -> Iterator[Thing]:
        for key in ("offers", "offer", "offerdetails"):
            for value in values_of(product, key, self.outline):
                for offer in things_in(value):
                    inherited = {k: offer[k] for k in ("pricecurrency", "availability") if k in offer}
                    inner = [inherited | item for item in things_in(offer.get("offers"))]
                    is_priced = any(item.keys() & {"price", "pricespecification"} for item in inner)
                    yield from inner if is_priced else [offer]

    def _is_restricted(self, thing: Thing, depth: int = 0) -> bool:
        quantities = things_in(thing.get("eligiblequantity"))
        inner = [] if depth else things_in(thing.get("offers") or thing.get("itemoffered"))[:20]
        return bool(
            thing.get("validformembertier")
            or self._is_out_of_time(thing)
            or self.member(thing, "itemcondition").startswith(_NOT_NEW)
            or self.member(thing, "eligiblecustomertype") in ("business", "reseller", "publicinstitution")
            or self.member(thing, "businessfunction") in ("leaseout", "repair", "buy")
            or any((self.amount(quantity, "minvalue", "value") or 1) > 1 for quantity in quantities)
            or (inner and all(self._is_restricted(each, 1) for each in inner))
        )

    def _values(self, offer: Thing) -> OfferValues:
        item = next(iter(things_in(offer.get("itemoffered"))), {})
        return {
            "name": self.text(offer, "name") or self.text(item, "name"),
            "sku": self.text(offer, "sku") or self.text(item, "sku"),
            "gtin": self.text(offer, *GTINS) or self.text(item, *GTINS),
            "url": self.text(offer, "url"),
            "condition": condition_in(self.member(offer, "itemcondition")),
            "availability": declared_stock(self.member(offer, "availability")),
            **self._prices(offer),
        }

    def _prices(self, offer: Thing) -> OfferValues:
        specifications = things_in(offer.get("pricespecification"))[:40]
        specifications += [
            part for whole in specifications for part in things_in(whole.get("pricecomponent"))[:10]
        ][:40]
        prices = [
            (thing, price)
            for thing in (offer, *filter(self._is_a_price, specifications))
            if (price := self.amount(thing, "price", "lowprice", "minprice"))
        ]
        if not prices:
            return {"price": None, "currency": self.currency(offer)}
        paid, price = min(prices, key=lambda entry: self._rank(entry[0], offer))
        currency = self.currency(paid) or self.currency(offer)
        currency = currency or next(filter(None, map(self.currency, specifications)), None)
        is_sale = self.member(paid, "pricetype") == "saleprice"
        former = [
            amount
            for thing, amount in prices
            if amount > price and self.currency(thing) in (None, currency)
            if self.member(thing, "pricetype") in _FORMER or (is_sale and "referencequantity" not in thing)
        ]
        stated = (each.get("valueaddedtaxincluded") for each, amount in prices if amount == price)
        tax = next(filter(None, (_TAX.get(str(each).lower().rpartition("/")[2]) for each in stated)), None)
        return {"price": price, "regular_price": min(former, default=None), "currency": currency, "tax": tax}

    def _is_out_of_time(self, thing: Thing) -> bool:
        return not is_running(self.text(thing, "validfrom"), self.text(thing, "validthrough"))

    def _is_a_price(self, specification: Thing) -> bool:
        return not (
            types_of(specification) & _CHARGES
            or any(key in specification for key in _RECURRING)
            or self.member(specification, "pricecomponenttype") in _PARTS
            or self.member(specification, "pricetype") in _NOT_PAID
            or self._is_restricted(specification)
        )

    def _rank(self, thing: Thing, offer: Thing) -> tuple[bool, ...]:
        """Lowest for what is paid: a running sale, else the offer's own price, else an unqualified one."""
        kind = self.member(thing, "pricetype")
        return (
            kind != "saleprice",
            kind in _FORMER - {"regularprice"},
            kind == "regularprice",
            thing is not offer,
            "referencequantity" in thing,
            thing.get("valueaddedtaxincluded") in (False, "false", "False"),
        )
