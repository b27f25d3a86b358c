"""The automatic miner: the standard fields of a page's main product, with no rules."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from beetools.mine.auto.choose.availability import ASSUMED
from beetools.mine.auto.choose.fields import found_fields
from beetools.mine.auto.choose.pricing import other_prices
from beetools.mine.auto.choose.verdict import verdict
from beetools.mine.auto.evidence import Evidence
from beetools.parse.page import Page
from beetools.shop.fields import STANDARD_FIELDS

_MOST_ELEMENTS = 100_000  # the outline of a larger page would take too much memory


@dataclass
class Extraction:
    """The automatic miner's answer for one page, with its reasons."""

    fields: dict[str, Any] | None  # None when the page is not a product's page
    sources: dict[str, str] = field(default_factory=dict)  # where each value that is not None came from
    reason: str = ""  # why the page was or was not taken for a product's page
    is_unread: bool = False  # the page is too large to tell
    is_one_variant: bool = False  # the page's URL selects one of the product's variants
    # Amounts on the page that could be the price instead.
    other_prices: list[float] = field(default_factory=list)

    @property
    def is_stock_assumed(self) -> bool:
        return self.sources.get("availability") == ASSUMED


def find_product(page: Page) -> Extraction:
    if page.is_xml or page.is_json:
        return Extraction(None, reason="it is data, not a web page")
    if (
        page.size > 3 * _MOST_ELEMENTS
        and next(islice(page.quick_doc.iter(), _MOST_ELEMENTS, None), None) is not None
    ):
        return Extraction(None, reason=f"it has over {_MOST_ELEMENTS:,} elements", is_unread=True)
    evidence = Evidence(page)
    is_product, reason = verdict(evidence)
    if not is_product:
        return Extraction(None, reason=reason)
    found = {name: value for name, value in found_fields(evidence).items() if value}
    values = {name: found[name][0] if name in found else None for name in STANDARD_FIELDS}
    sources = {name: found[name][1] for name in STANDARD_FIELDS if name in found}
    return Extraction(
        values,
        sources,
        reason,
        is_one_variant=any(c.is_one_variant for c in evidence.claims),
        other_prices=other_prices(evidence, values["price"]),
    )
