"""A page as the sources of claims read it."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from beetools.mine.auto.dom.others import mark_other_products
from beetools.mine.auto.dom.title import find_title, heading_text
from beetools.mine.auto.sources.head import PageHead, main_part
from beetools.mine.auto.sources.markup import inline_things, json_ld, types_of
from beetools.mine.auto.sources.schema import SchemaReader, products_among
from beetools.parse.page import Page
from beetools.shop.claims import Claim
from beetools.shop.shown.outline import Outline

if TYPE_CHECKING:
    from lxml.etree import _Element

_MOST_PRODUCTS = 200


class Document:
    """A parsed page with its outline, its head, its marked-up things and the element that is its title."""

    def __init__(self, page: Page, root: _Element | None = None) -> None:
        self.page = page
        self.outline = Outline(page.quick_doc if root is None else root, page.url)
        self.head = PageHead(self.outline)
        self.things = {"JSON-LD": json_ld(self.outline, self.head.canonical or page.url)}
        self.things |= {syntax: inline_things(self.outline, syntax) for syntax in ("microdata", "RDFa")}
        self.types = {name for things in self.things.values() for thing in things for name in types_of(thing)}
        self.products = {
            syntax: list(islice(products_among(things), _MOST_PRODUCTS))
            for syntax, things in self.things.items()
        }
        declared = self._declared_names()
        self.title = self._find_title([*self.head.titles(), *declared])
        self.heading = (
            "" if self.title is None else heading_text(self.outline, self.title, self.head.titles())
        )
        names = [*declared[:1], self.heading or next(map(main_part, self.head.titles()), None)]
        self.names = list(dict.fromkeys(filter(None, names)))  # what the product may be called

    def tagged(self, tag: str) -> list[_Element]:
        return self.outline.tagged(tag)

    def _declared_names(self) -> list[str]:
        sole = {syntax: products[0] for syntax, products in self.products.items() if len(products) == 1}
        names = (SchemaReader(self.outline, syntax).text(thing, "name") for syntax, thing in sole.items())
        return list(filter(None, names))

    def _find_title(self, names: list[str]) -> _Element | None:
        title = find_title(self.outline, names)
        if title is not None:
            self.outline.centre_on(title)
            mark_other_products(self.outline, title)
        return title


# Each way in which a page declares its product is such a function.
ClaimSource = Callable[[Document], list[Claim]]
