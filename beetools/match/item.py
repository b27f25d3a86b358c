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
    site: str = ""
    key: str = ""
    url: str = ""
    variant: str = ""  # its name, which `name` ends with
    parent: int | None = None  # the same number for all variants of one product
    offset: int = 0  # of its record

    @property
    def title(self) -> str:
        """For a person to read."""
        brand = "" if self.brand.lower() in self.name.lower() else self.brand
        mpn = "" if self.mpn.lower() in self.name.lower() else self.mpn
        return " ".join(filter(None, [brand, self.name, mpn])) or self.sku

    @property
    def offer(self) -> Offer:
        return Offer(self.price, self.currency, self.in_stock)

    def appeal(self) -> tuple[bool, float]:
        """Sorts the offers of one product: in stock first, then the cheapest."""
        return not self.in_stock, self.price or math.inf
