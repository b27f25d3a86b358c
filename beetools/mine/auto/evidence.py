"""Gathers all that a page says about its main product."""

from __future__ import annotations

from functools import cached_property

from beetools.mine.auto.choose.name import find_name
from beetools.mine.auto.choose.sku import printed_id
from beetools.mine.auto.document import ClaimSource, Document
from beetools.mine.auto.dom.buy_button import find_buy_button
from beetools.mine.auto.dom.labels import Labelled, labelled_values
from beetools.mine.auto.dom.shown_prices import shown_prices
from beetools.mine.auto.dom.stock import shown_stock
from beetools.mine.auto.sources.main_product import markup_claims
from beetools.mine.auto.sources.open_graph import open_graph_claims
from beetools.mine.auto.sources.platforms import platform_claims
from beetools.parse.page import Page
from beetools.shop.claims import Claim, Found
from beetools.shop.script_data import script_claims
from beetools.shop.stock import OUT_OF_STOCK

_FARTHEST_DEAD_BUTTON = 100  # runs from the title of a product that is sold out


def _data_claims(document: Document) -> list[Claim]:
    """A platform's module knows its data better than the general reader of scripts."""
    claims = platform_claims(document)
    return claims if any(claim.prices for claim in claims) else claims + script_claims(document)


SOURCES: tuple[ClaimSource, ...] = (markup_claims, open_graph_claims, _data_claims)  # the most trusted first


class Evidence(Document):
    """What the sources claim about a page's product, and what the page shows. Each part is read on demand."""

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.marked_up = self.claims_of(markup_claims)
        self.open_graph = self.claims_of(open_graph_claims)[0]
        self.button = find_buy_button(self.outline)
        self.stock = shown_stock(self.outline, self.button)
        if self.stock.statement == OUT_OF_STOCK and self.stock.is_at_title and self.button:
            is_far = self.button.index - self.outline.anchor > _FARTHEST_DEAD_BUTTON
            self.button = None if is_far else self.button  # it buys a substitute
        self.prices = shown_prices(self.outline, self.button, self.head.titles())

    def claims_of(self, source: ClaimSource) -> list[Claim]:
        return self.page.remember(source, lambda: source(self))

    @cached_property
    def claims(self) -> list[Claim]:
        return [claim for source in SOURCES for claim in self.claims_of(source)]

    @property
    def data(self) -> list[Claim]:
        """What a platform's data or a script says."""
        return self.claims_of(_data_claims)

    @cached_property
    def name(self) -> Found | None:
        return find_name(self, self.marked_up)

    @cached_property
    def labelled(self) -> list[Labelled]:
        return labelled_values(self.outline)

    @cached_property
    def printed_id(self) -> str | None:
        return printed_id(self.outline)
