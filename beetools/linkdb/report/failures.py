"""The pages that could not be read in each shop's latest crawl, and the section that lists them."""

from dataclasses import dataclass, field
from itertools import islice

from beetools.core.cli import shortened
from beetools.core.records import REFUSALS
from beetools.linkdb.report.layout import long_table, nothing, section
from beetools.linkdb.report.shops import Shop
from beetools.linkdb.rows import GUESSED_PATHS
from beetools.present.markup import Html, link, tag

_MOST_PAGES = 1000
_PAGES_IN_VIEW = 15
_MOST_APART = 3  # more pages of one shop that failed for one reason share a row
_MEANINGS = {
    **dict.fromkeys((401, 403), "The shop refused us"),
    **dict.fromkeys((404, 410), "The page does not exist"),
    429: "The shop asked us to slow down",
    **dict.fromkeys(range(500, 600), "The shop's server had an error"),
}


@dataclass
class FailedPage:
    """A page whose latest visit failed, with the reason as a reader is told it."""

    shop: Shop
    url: str
    reason: str
    has_products: bool
    key: str | None  # of the product whose own page it is
    product_name: str | None = None


@dataclass
class FailedPages:
    """The failed pages of all shops."""

    pages: list[FailedPage] = field(default_factory=list)

    def add_those_of(self, shop: Shop) -> dict[str, FailedPage]:
        """Gives those of products by key, so that each can be given its product's name."""
        rows = shop.db.stream(
            "SELECT url, status, COALESCE(failure, message, error), products, key, error FROM links"
            " WHERE site = ? AND pass >= ? AND (failure IS NOT NULL OR error IS NOT NULL) ORDER BY url",
            *(shop.site, shop.passes[-1].number if shop.passes else 0),
        )
        pages = [
            FailedPage(shop, url, _reason(status, message), bool(products), key)
            for url, status, message, products, key, error in rows
            if products or not _is_harmless(url, status, error)
        ]
        self.pages += pages
        return {page.key: page for page in pages if page.key}

    def as_section(self) -> Html:
        if not self.pages:
            return section("Failed pages", "", nothing("No page failed in the latest crawl."))
        pages = sorted(self.pages, key=lambda page: (not page.product_name, not page.has_products))
        alike: dict[tuple[Shop, str], list[FailedPage]] = {}
        for page in pages:
            alike.setdefault((page.shop, page.reason), []).append(page)
        room = max(_MOST_PAGES // len(alike), _MOST_APART)
        rows = [
            row
            for same in islice(alike.values(), _MOST_PAGES)
            for row in (map(_row, same) if len(same) <= _MOST_APART else [_folded_row(same, room)])
        ]
        remark = f"{len(pages):,} in the latest crawl, those of products first"
        return section("Failed pages", remark, long_table(["Page", "Shop", "Why"], rows, _PAGES_IN_VIEW))


def _is_harmless(url: str, status: int | None, error: str | None) -> bool:
    """Our own limits kept the page out, or a site has no such file."""
    return error in REFUSALS or (status == 404 and url.endswith(GUESSED_PATHS))


def _reason(status: int | None, message: str) -> str:
    message = shortened(message, 200)
    return f"{_MEANINGS[status]} ({message})" if status in _MEANINGS else message


def _row(page: FailedPage) -> Html:
    address = shortened(page.url, 120)
    return tag(
        "tr",
        tag(
            "td.what",
            link(page.product_name or address, page.url),
            page.product_name and tag("small", address),
        ),
        tag("td.faint", page.shop.label),
        tag("td", page.reason),
    )


def _folded_row(pages: list[FailedPage], room: int) -> Html:
    items = [
        tag("li", link(page.product_name or shortened(page.url, 120), page.url)) for page in pages[:room]
    ]
    more = tag("li", f"and {len(pages) - room:,} more") if pages[room:] else None
    folded = tag("details", tag("summary", f"{len(pages):,} pages"), tag("ul", items, more))
    return tag("tr", tag("td.what", folded), tag("td.faint", pages[0].shop.label), tag("td", pages[0].reason))
