"""The whole page, piece by piece, so that the catalogue is never all in memory."""

import base64
import hashlib
import tempfile
from collections.abc import Iterator, Sequence
from importlib import resources
from string import Template

from beetools import __version__
from beetools.db.database import Database, chunks
from beetools.linkdb.report import assets, overview
from beetools.linkdb.report.changes import ChangeTally, biggest_moves, crawl_by_crawl
from beetools.linkdb.report.failures import FailedPages
from beetools.linkdb.report.fill_rates import fill_rates
from beetools.linkdb.report.histories import histories
from beetools.linkdb.report.my_sections import my_sections, side_by_side
from beetools.linkdb.report.position import MyPosition
from beetools.linkdb.report.product_data import OTHER, ProductRows, json_block, product_block
from beetools.linkdb.report.shops import Shop, name_of_database, shops_in
from beetools.linkdb.report.traffic import traffic
from beetools.present.markup import joined, tag
from beetools.present.moves import HEADINGS
from beetools.present.rivals import RivalOffer
from beetools.present.wording import counted, shown_minute
from beetools.shop.fields import name_of

_SCRIPTS = ("elements.js", "search.js", "details.js", "products.js")
_DATA_GOES_HERE = "<!-- data -->"
_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; form-action 'none'"
_ROWS_IN_A_BLOCK = 2000


def report(*databases: Database, rivals: Sequence[RivalOffer] | None = None) -> Iterator[str]:
    """Inside a snapshot of each. `rivals` are the offers of --mine."""
    now = databases[0].now()
    shops = shops_in(databases, now)
    tally, failed, has_many_shops = ChangeTally(shops), FailedPages(), len(shops) > 1
    position = MyPosition(rivals or ())
    style, script = _asset("page.css"), "".join(map(_asset, _SCRIPTS))
    start, end = map(Template, _asset("page.html").split(_DATA_GOES_HERE))
    # The sections sum up the products, but come before them so that the browser shows them at once.
    with tempfile.SpooledTemporaryFile(10_000_000, "w+", encoding="utf-8") as blocks:
        for place, rows in enumerate(chunks(_rows(shops, tally, failed, position, now), _ROWS_IN_A_BLOCK)):
            blocks.write(product_block(rows, is_first=not place))
        tiles = overview.tiles(shops, tally, len(failed.pages))
        changes = crawl_by_crawl(tally, has_many_shops)
        yield start.substitute(
            policy=f"{_NOTHING_ELSE}; style-src {_hash(style)}; script-src {_hash(script)}",
            style=style,
            title=joined(_title(databases, shops)),
            made_at=shown_minute(now),
            reader="buyer" if rivals is None else "rival",
            my_link="" if rivals is None else tag("a", "Price index", href="#price-index"),
            overview=joined(
                [
                    overview.banner(shops),
                    None if rivals is None else my_sections(position, now),
                    tiles,
                    biggest_moves(tally, has_many_shops, now),
                ]
            ),
            details=joined(
                [changes, overview.shop_table(shops), failed.as_section(), traffic(shops), fill_rates(shops)]
            ),
            version=__version__,
        )
        kinds = HEADINGS | {OTHER: "Other details"}
        yield json_block(
            {
                "now": int(now),
                "shops": [shop.label for shop in shops],
                "kinds": kinds,
                "mine": side_by_side(position),
            },
            id="report",
        )
        blocks.seek(0)
        yield from iter(lambda: blocks.read(1_000_000), "")
    yield end.substitute(script=script)


def _rows(
    shops: list[Shop], tally: ChangeTally, failed: FailedPages, position: MyPosition, now: float
) -> Iterator[list[object]]:
    """The one walk over all products, which also fills in the counts and names that the sections need."""
    for place, shop in enumerate(shops):
        failed_pages = failed.add_those_of(shop)
        rows = ProductRows(shop, place, set(failed_pages), now)
        for history in histories(shop):
            shop.product_count += not history.is_gone
            tally.add(shop, history)
            position.add(shop, history)
            if page := failed_pages.get(history.key):
                page.product_name = name_of(history.product)
            yield rows.row(history)


def _title(databases: Sequence[Database], shops: list[Shop]) -> str:
    if len(shops) == 1:
        return shops[0].label
    return counted(len(shops), "shop") if databases[1:] else name_of_database(databases[0])


def _asset(name: str) -> str:
    return resources.files(assets).joinpath(name).read_text("utf-8")


def _hash(source: str) -> str:
    """Lets the browser run this source and no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
