"""django-oscar: the row "UPC" holds the shop's own code for the product, whatever its form."""

from __future__ import annotations

from beetools.parse.text import visible_text
from beetools.shop.claims import Claim, ProductPage, plain
from beetools.shop.platforms.platform import Platform


def _claims(document: ProductPage) -> list[Claim]:
    holders = () if document.title is None else document.title.iterancestors("article")
    page = next((holder for holder in holders if holder.get("class") == "product_page"), None)
    cells = () if page is None else (th.getnext() for th in page.iter("th") if th.text == "UPC")
    return [Claim("Oscar's table", {"sku": plain(visible_text(td))}) for td in cells if td is not None][:1]


PLATFORM = Platform("django-oscar", _claims)
