"""Makes claims of things in the schema.org vocabulary."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from beetools.mine.auto.sources.markup import MOST_OFFERS, Thing, types_of, values_of
from beetools.mine.auto.sources.offers import OfferReader
from beetools.mine.auto.sources.properties import GTINS, things_in
from beetools.parse.values.prices import read_decimal
from beetools.shop.claims import Claim, OfferValues, claim_with_offers
from beetools.shop.fields import OFFER_FIELDS
from beetools.shop.offers import condition_in
from beetools.shop.shown.outline import Outline

_PRODUCTS = frozenset({"product", "productgroup", "productmodel", "individualproduct", "someproducts"})
_PRODUCTS |= {"vehicle", "car", "motorcycle"}
_PRODUCTS_IF_OFFERED = frozenset({"book", "videogame", "softwareapplication", "musicalbum", "movie", "loose"})
_NO_GOODS = ("service", "organization", "business", "store", "course", "article", "posting", "review", "trip")
_VARYING = ("color", "size", "material", "pattern")


def products_among(things: list[Thing]) -> Iterator[Thing]:
    """Each group once, with the variants that stand beside it. Not what is listed, reviewed or related."""
    products = list({id(product): product for product in islice(_products(things, 0), MOST_OFFERS)}.values())
    groups: dict[Any, Thing] = {}
    for product in products:
        if "productgroup" in types_of(product):
            for name in _names_of_group(product) or [""]:
                groups.setdefault(name, product)
    members: dict[int, tuple[Thing, list[Thing]]] = {}
    for product in products:
        group = _group_of(product, groups)
        members.setdefault(id(group), (group, []))[1].extend([] if group is product else [product])
    for group, variants in members.values():
        yield {**group, "hasvariant": things_in(group.get("hasvariant")) + variants} if variants else group


def _products(things: list[Thing], depth: int) -> Iterator[Thing]:
    for thing in things:
        types = types_of(thing)
        if types & _PRODUCTS or (types & _PRODUCTS_IF_OFFERED and ("offers" in thing or "price" in thing)):
            yield thing
        elif depth < 2:
            inner = [item for key in ("mainentity", "object") for item in things_in(thing.get(key))[:20]]
            inner += [{"offers": [thing], **item} for item in things_in(thing.get("itemoffered"))[:20]]
            yield from _products(inner, depth + 1)


def _names_of_group(thing: Thing) -> list[str]:
    names = (thing.get(key) for key in ("@id", "productgroupid", "inproductgroupwithid"))
    return [str(name) for name in names if isinstance(name, str | int)]


def _group_of(product: Thing, groups: dict[Any, Thing]) -> Thing:
    """The product itself, if it is in none."""
    if "productgroup" in types_of(product):
        return next((groups[name] for name in _names_of_group(product)), product)
    parent = next(iter(things_in(product.get("isvariantof"))), {})
    names = _names_of_group(parent) + _names_of_group({"@id": product.get("inproductgroupwithid")})
    if known := next((groups[name] for name in names if name in groups), None):
        return known
    if isinstance(parent.get("name"), str):
        return groups.setdefault(next(iter(names), parent["name"]), parent)
    listing = (
        g for g in groups.values() if any(_is_entry(v, product) for v in things_in(g.get("hasvariant")))
    )
    return next(listing, product)


def _is_entry(entry: Thing, product: Thing) -> bool:
    return any(isinstance(entry.get(key), str) and entry[key] == product.get(key) for key in ("@id", "url"))


def offers_among(things: list[Thing]) -> list[Thing]:
    """Those that have a price and are neither a product nor a service: a lone offer, an event, a page."""
    priced = (thing for thing in things if thing.keys() & {"offers", "price", "lowprice"})
    return [thing for thing in priced if not types_of(thing) & _PRODUCTS and not is_no_good(thing)]


def is_no_good(thing: Thing) -> bool:
    return any(
        name.endswith(_NO_GOODS)
        for each in (thing, *things_in(thing.get("itemoffered")))
        for name in types_of(each)
    )


class SchemaReader(OfferReader):
    """Gives the claims of the things in one syntax, which `source` names."""

    def __init__(self, outline: Outline, source: str) -> None:
        super().__init__(outline)
        self._source = source

    def claim(self, product: Thing) -> Claim:
        members = self.open_to_all([v for v in things_in(product.get("hasvariant")) if _is_described(v)])
        variants = self._variants(members)
        offers = self.offers(product)
        if any(variant.get("price") for variant in variants) or not offers:
            offers = variants
        elif variants:  # they share the group's offer
            offers = [offers[0] | {k: v for k, v in variant.items() if v} for variant in variants]
        either = [product, *members[:1]]
        values = {
            "name": self._first(either, "name"),
            "url": self.text(product, "url"),
            "currency": self.currency(product),
            "condition": condition_in(self.member(product, "itemcondition")),
            "highest_price": max(
                (self.amount(each, "highprice") or 0 for each in things_in(product.get("offers"))), default=0
            ),
            "sku": self.text(product, "sku"),
            "id": self.text(product, "productid", "productgroupid", "identifier"),
            "gtin": self.text(product, *GTINS),
            "mpn": self.text(product, "mpn"),
            "brand": self._first(either, "brand", "manufacturer"),
            "description": self._first(either, "description"),
            "images": self._images(product)
            or [url for member in members[:60] for url in self._images(member)],
            "rating": next(filter(None, map(self._rating, either)), None),
            "attributes": self._attributes(product),
        }
        claim = claim_with_offers(self._source, values, offers, self.outline.url)
        claim.is_range = any(
            "aggregateoffer" in types_of(offer) for offer in things_in(product.get("offers"))
        )
        return claim

    def offer_claim(self, thing: Thing) -> Claim:
        claim = self.claim(thing)
        values = {name: claim.get(name) for name in (*OFFER_FIELDS, "sku")}
        return Claim(claim.source, values, claim.offers, claim.is_range)

    def breadcrumbs(self, things: list[Thing]) -> list[str]:
        for thing in things + [inner for page in things for inner in things_in(page.get("breadcrumb"))]:
            if "breadcrumblist" in types_of(thing):
                steps = things_in(thing.get("itemlistelement"))
                steps.sort(key=lambda step: read_decimal(self.text(step, "position")) or 0)
                names = (self.text(step, "name") or self._item_name(step) for step in steps)
                return [name for name in names if name]
        return []

    def _item_name(self, step: Thing) -> str | None:
        return next((self.text(item, "name") for item in things_in(step.get("item"))), None)

    def _first(self, things: list[Thing], *keys: str) -> str | None:
        return next(filter(None, (self.text(thing, *keys) for thing in things)), None)

    def _variants(self, members: list[Thing]) -> list[OfferValues]:
        names = [self.text(member, "name") for member in members]
        are_distinct = len(set(names) - {None}) == len(names)
        variants = []
        for member, name in zip(members, names, strict=True):
            if not are_distinct:
                name = " / ".join(filter(None, (self.text(member, key) for key in _VARYING))) or name
            offer = next(iter(self.offers(member)), {})
            own = {"name": name, "sku": self.text(member, "sku"), "gtin": self.text(member, *GTINS)}
            own["url"] = offer.get("url") or self.text(member, "url")
            variants.append(offer | {key: value for key, value in own.items() if value})
        return variants

    def _images(self, product: Thing) -> list[str]:
        images = values_of(product, "image", self.outline)
        urls = (
            self.text(image, "url", "contenturl") if isinstance(image, dict) else image for image in images
        )
        return [url for url in urls if url and isinstance(url, str)]

    def _rating(self, product: Thing) -> dict[str, Any] | None:
        for rating in things_in(product.get("aggregaterating")):
            if value := self.amount(rating, "ratingvalue"):
                count = self.amount(rating, "reviewcount", "ratingcount")
                return {"value": value, "best": self.amount(rating, "bestrating") or 5.0} | {
                    "count": int(count) if count else None
                }
        return None

    def _attributes(self, product: Thing) -> dict[str, str]:
        pairs = [
            (self.text(p, "name"), self.text(p, "value"))
            for p in things_in(product.get("additionalproperty"))
        ]
        pairs += [(key, self.text(product, key)) for key in ("color", "size", "material")]
        return {name: value for name, value in pairs if name and value}


def _is_described(variant: Thing) -> bool:
    """A variant that lives on another page is given by its URL alone."""
    return not variant.keys() <= {"url", "@id", "@type", "@element"}
