"""A product, or one variant of it, with the fields that matching reads."""

import math
from dataclasses import dataclass

from beetools.shop.offers import Offer

DESCRIPTION_READ = 400  # characters


@dataclass(slots=True, eq=False)
class Item:
    """What can be bought at one price. Its whole record stays on disk, in its `Catalogue`."""

    name: str = ""
    brand: str = ""
    mpn: str = ""
    sku: str = ""
    gtins: tuple[str, ...] = ()  # valid, and padded to 14 digits
    description: str = ""  # only its start
    price: float | None = None
    currency: str = ""
    in_stock: bool = True
    tax: str | None = None
    vat: float | None = None  # its own rate of tax, in percent
    condition: str = "new"
    cost: float | None = None
    doubt: str | None = None  # why its price may be wrong or out of date
    is_old: bool = False
    my_skus: tuple[str, ...] = ()  # those of mine that a watchlist has beside its URL
    other_names: tuple[str, ...] = ()  # in other languages
    site: str = ""
    key: str = ""
    url: str = ""
    variant: str = ""  # its name, which `name` ends with
    parent: int | None = None  # the same number for all variants of one product
    has_own_sku: bool = False  # an export's variant, whose SKU no sibling shares
    offset: int = 0  # of its record

    @property
    def title(self) -> str:
        """For a person to read."""
        brand = "" if self.brand.lower() in self.name.lower() else self.brand
        mpn = "" if self.mpn.lower() in self.name.lower() else self.mpn
        return " ".join(filter(None, [brand, self.name, mpn])) or self.sku

    @property
    def offer(self) -> Offer:
        return Offer(self.price, self.currency, self.in_stock, self.tax or "included", self.condition)

    def appeal(self) -> tuple[bool, bool, bool, float]:
        """Sorts the offers of one product: those that count and are in stock first, then the cheapest."""
        return self.is_old, not self.in_stock, bool(self.doubt), self.price or math.inf
