"""The things that a page describes in JSON-LD, microdata and RDFa, all in the shape of JSON-LD.

Keys are in lower case and have no vocabulary prefix, because shops spell them every way.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from beetools.parse.html.tree import having
from beetools.parse.text import visible_text
from beetools.parse.values.js_literal import lenient_json
from beetools.parse.values.price_markup import price_text
from beetools.parse.values.prices import read_price
from beetools.shop.claims import listed
from beetools.shop.shown.outline import Outline
from beetools.shop.shown.roles import FORMER, OTHERS

if TYPE_CHECKING:
    from lxml.etree import _Element

Thing = dict[str, Any]

MOST_OFFERS = 2500
_MOST_VALUES = 40  # of any other property
_LARGEST_VALUE = 200  # elements
_DEEPEST = 12
_UNREAD = frozenset({"review", "reviews", "shippingDetails", "hasMerchantReturnPolicy"})
ENUMERATED = frozenset(
    {
        "availability",
        "itemcondition",
        "pricetype",
        "pricecomponenttype",
        "businessfunction",
        "eligiblecustomertype",
    }
)
_PRICES = frozenset({"price", "lowprice", "highprice"})
_ATTRIBUTES = {"microdata": ("itemprop", "itemtype"), "RDFa": ("property", "typeof")}
# Under these keys a bare string may be the id of a node.
_REFERRING = frozenset(
    {
        "offers",
        "brand",
        "image",
        "aggregaterating",
        "hasvariant",
        "isvariantof",
        "mainentity",
        "pricespecification",
        "itemoffered",
    }
)


@lru_cache(maxsize=2048)
def short_name(name: str) -> str:
    return name.rstrip("/").rpartition("/")[2].rpartition(":")[2].rpartition("#")[2].strip().lower()


def types_of(thing: Thing) -> set[str]:
    return {short_name(name[:200]) for name in listed(thing.get("@type")) if isinstance(name, str)}


def json_ld(outline: Outline, base: str) -> list[Thing]:
    """The top-level things, with every reference filled in. They may refer to each other in circles."""
    scripts = (s for s in outline.tagged("script") if "ld+json" in (s.get("type") or "").lower())
    nodes: list[Thing] = []
    things = list(_top_level([_tidied(_values_in(s.text or ""), nodes, 0) for s in scripts]))
    definitions = _definitions(nodes, base)
    for node in nodes if definitions else ():
        for key in _REFERRING.intersection(node):
            node[key] = [definitions.get(_id_in(value, base), value) for value in listed(node[key])]
    for node in nodes if definitions else ():
        definition = definitions.get(_id_in(node.get("@id"), base))
        if definition is not None and definition is not node and _is_the_same(node, definition):
            node.update(definition | node)
    return things


def _definitions(nodes: list[Thing], base: str) -> dict[str, Thing]:
    """For each id, all that is said of it. Of different things with one id, the fullest has it."""
    definitions: dict[str, Thing] = {}
    for node in sorted((node for node in nodes if _id_in(node.get("@id"), base)), key=len, reverse=True):
        definition = definitions.setdefault(_id_in(node["@id"], base), node)
        if definition is not node and _is_the_same(node, definition):
            definition.update(node | definition)
    return {key: node for key, node in definitions.items() if len(node) > 1}


def _id_in(value: Any, base: str) -> str:
    """One node may be "#offer" here and "https://shop.example/p/7#offer" there."""
    return (base + value if value.startswith("#") else value) if isinstance(value, str) else ""


def _is_the_same(node: Thing, other: Thing) -> bool:
    types, other_types = types_of(node), types_of(other)
    differs = (node[key] != other[key] for key in ("name", "sku", "price") if _are_texts(node, other, key))
    return not (types and other_types and types.isdisjoint(other_types)) and not any(differs)


def _are_texts(node: Thing, other: Thing, key: str) -> bool:
    return all(isinstance(each.get(key), str | int | float) for each in (node, other))


def _values_in(script: str) -> Any:
    """Templates may write several objects in a row, which only brackets make into JSON."""
    return (script.lstrip().startswith("{") and lenient_json(f"[{script}\n]")) or lenient_json(script)


def _tidied(value: Any, nodes: list[Thing], depth: int) -> Any:
    if depth > _DEEPEST:
        return None
    if isinstance(value, list):
        return [_tidied(item, nodes, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    thing = {short_name(k[:200]): _tidied(v, nodes, depth + 1) for k, v in value.items() if k not in _UNREAD}
    thing.pop("@element", None)  # that key is ours: the element of a thing in microdata
    nodes.append(thing)
    return thing


def _top_level(value: Any) -> Iterator[Thing]:
    for item in listed(value):
        if isinstance(item, list):
            yield from _top_level(item)
        elif isinstance(item, dict):
            yield item
            yield from _top_level(item.get("@graph"))


def inline_things(outline: Outline, syntax: str) -> list[Thing]:
    """The top-level things in "microdata" or "RDFa". The last holds the properties that are in no thing."""
    property_attribute, type_attribute = _ATTRIBUTES[syntax]
    # OpenGraph tags have a "property" too, so only a type shows that a page has RDFa.
    if syntax == "RDFa" and not having(outline.root, type_attribute):
        return []
    marked = having(outline.root, property_attribute, type_attribute)
    if not marked:
        return []
    things: list[Thing] = []
    loose: Thing = {"@type": "loose"}
    scopes: list[tuple[int, Thing]] = []
    for element in marked:
        while scopes and scopes[-1][0] <= outline.position[element]:
            scopes.pop()
        holder = scopes[-1][1] if scopes else loose
        names = [short_name(name[:200]) for name in (element.get(property_attribute) or "").split()]
        if element.get(type_attribute) is not None or element.get("itemscope") is not None:
            thing = {"@type": (element.get(type_attribute) or "").split(), "@element": element}
            scopes.append((outline.end(element), thing))
            if not names or holder is loose:
                things.append(thing)
            for name in names:
                holder.setdefault(name, []).append(thing)
        else:
            for name in names:
                holder.setdefault(name, []).append(element)
    return [*things, loose]


def values_of(thing: Thing, key: str, outline: Outline) -> Iterator[Any]:
    """A property's values. Elements are read only now, as most are never asked for."""
    for value in listed(thing.get(key))[: MOST_OFFERS if key == "offers" else _MOST_VALUES]:
        element: Any = value.get("@element") if isinstance(value, dict) else value
        if not hasattr(element, "tag"):
            yield value
        elif (key not in ("offers", "description") and _is_runaway(element, outline)) or (
            key in ("offers", "price", "sku", "name") and _is_of_another_product(element, thing, outline)
        ):
            continue
        elif isinstance(value, dict):
            yield value
        else:
            yield _price_in(element, outline) if key in _PRICES else _value_in(element, key)


def _is_runaway(element: _Element, outline: Outline) -> bool:
    """A tag that was left open takes in the rest of the page, which is no name or price."""
    return outline.size(element) > _LARGEST_VALUE and not (element.get("content") or element.get("href"))


def _is_of_another_product(element: _Element, thing: Thing, outline: Outline) -> bool:
    """Shops often leave recommended products, without a scope of their own, inside the main one's."""
    scope = thing.get("@element")
    if not outline.anchor or (scope is not None and not outline.holds_title(scope)):
        return False
    return bool(outline.roles(element) & OTHERS) or outline.in_card(element)


def _price_in(element: _Element, outline: Outline) -> str | float | None:
    if content := (element.get("content") or element.get("value") or "").strip():
        return content
    if outline.own_roles(element) & FORMER:
        return None
    return read_price(price_text(element))


def _value_in(element: _Element, key: str) -> str | None:
    content = element.get("content") or element.get("value")
    if key in ("url", "image", "item", "contenturl") or key in ENUMERATED:
        content = content or element.get("href") or element.get("src") or element.get("resource")
    if key == "sku" and content:  # people know the code as it is printed: "123/456" for "123456"
        shown = visible_text(element)
        return shown if re.sub(r"\W", "", shown) == content else content
    logo = next(element.iter("img"), None) if key in ("brand", "manufacturer", "name") else None
    return content or visible_text(element) or (None if logo is None else logo.get("alt"))
