"""The interface behind which a shop platform's habits live."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from beetools.core.records import Record
from beetools.shop.claims import Claim, ProductPage

if TYPE_CHECKING:
    from beetools.parse.page import Page


class ListRow(NamedTuple):
    """A row of a platform's own list of products."""

    url: str
    shown: list[Any]  # what the product's page shows too; the rest, such as a time of update, moves by itself
    part: str = ""  # tells apart a product's variations
    more_at: str | None = None  # another list, which has what this row leaves out


@dataclass(frozen=True)
class Platform:
    """The habits of one platform. They are tried on every shop, so each must be unlike any other's."""

    name: str
    # For the automatic miner.
    claims: Callable[[ProductPage], list[Claim]] = lambda page: []
    price_classes: Mapping[str, str] = field(default_factory=dict)  # "former" or "current", whatever it says
    misstates_net: Callable[[ProductPage], bool] = lambda page: (
        False
    )  # its markup says so where no tax is due
    other_pages: str = ""  # a regex for the signature of its pages that are no product's own
    # For bee-seek: the URL of its list, by a page and its headers, and the rows in one object of that list.
    list_url: Callable[[Page, Record], str | None] = lambda page, headers: None
    list_rows: Callable[[Record, str], Iterable[ListRow]] = lambda data, url: ()
    # For bee-fetch: where else an API may be, what is wrong with its reply, and its unstated currency.
    other_api_url: Callable[[str], str | None] = lambda url: None
    api_fault: Callable[[str, Mapping[str, str]], str | None] = lambda url, headers: None
    api_currency: Callable[[str, Mapping[str, str]], str | None] = lambda url, headers: None
