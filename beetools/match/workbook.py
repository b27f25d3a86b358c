"""The buyer's workbook: the prices, and a sheet of doubtful pairs to answer."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from beetools.match.additions import OldWorkbook, stamp
from beetools.match.item import Item
from beetools.match.price_table import PriceTable, shown
from beetools.match.pricing import PricedMatch
from beetools.match.sheet_writer import Cell, SheetWriter, Styles
from beetools.match.verdicts import HEADERS, PairVerdict, reference
from beetools.tables.cells import as_text
from beetools.tables.sheet import NumberCell
from beetools.tables.workbook import LEAST_INEXACT, new_workbook

log = logging.getLogger(__name__)

_LONGEST_LINK = 2079  # Excel's limit
_MEASURED_ROWS, _WIDEST_COLUMN = 500, 50
_PAIR_COLUMNS = {"my product": 45, "their product": 45, "same": 9, "why": 40, "score": 9, "in prices": 12}
_PAIR_COLUMNS |= {"my price": 12, "their price": 14, "shop": 22, HEADERS[0]: 16, HEADERS[1]: 16}
_PRICES, _PAIRS = "Prices", "Doubtful pairs"


def write_comparison(
    name: str,
    table: PriceTable,
    taken: Mapping[str, str],
    doubtful: Iterable[tuple[PricedMatch, bool]],
    verdicts: Sequence[PairVerdict],
) -> None:
    """`taken` has my header for each field, and `doubtful` says of each pair whether it is in the prices."""
    old = OldWorkbook(name)
    with new_workbook(name) as book:
        styles = Styles(book)
        prices = _prices_sheet(book.add_worksheet(_PRICES), styles, table, taken, old)
        pairs = _pairs_sheet(book.add_worksheet(_PAIRS), styles, doubtful, verdicts, old)
        stamp(book, [*prices.own_headers, *pairs.own_headers])
        for title, rows in old.sheets.items():
            if title.lower() not in (_PRICES.lower(), _PAIRS.lower()):
                sheet = SheetWriter(book.add_worksheet(title), styles)
                for row in rows:
                    sheet.add_row(row)
        old.keep_copy()
    if unlinked := prices.unlinked + pairs.unlinked:
        log.warning("%s: %d prices have no link, as Excel holds no more", name, unlinked)


def _prices_sheet(
    worksheet: Any, styles: Styles, table: PriceTable, taken: Mapping[str, str], old: OldWorkbook
) -> SheetWriter:
    """What a buyer needs comes first and is printed. The user's own columns and my catalogue's follow."""
    first = list(islice(table, _MEASURED_ROWS))

    def width(header: str, cells: Iterable[object]) -> int:
        return min(max([len(header) + 4, *(len(as_text(cell)) + 2 for cell in cells)]), _WIDEST_COLUMN)

    front = {
        "name": width("name", (row.mine.name or row.mine.title for row in first)),
        "my price": 12,
        "lowest": 11,
        "gap": 9,
        "rank": 8,
    }
    front |= {"margin": 10} if table.has_costs else {}
    front |= {"cheapest": width("cheapest", table.sites)}
    front |= {
        site: width(site, [" " * 14, *(shown(row.offers[site]) for row in first if site in row.offers)])
        for site in table.sites
    }
    front |= {"sku": width("sku", (reference(row.mine) for row in first))}
    shown_already = [taken.get(field) for field in ("name", "sku")]
    rest = {
        header: f"my_{header}" if header in front else header
        for header in table.my_headers
        if header not in shown_already
    }
    added = old.added_columns(_PRICES, {*front, *rest.values(), *table.headers}, ["sku"])
    sheet = SheetWriter(worksheet, styles)
    back = [
        (label, width(label, (row.columns.get(header) for row in first))) for header, label in rest.items()
    ]
    sheet.add_header(list(front.items()), added.headers, back, frozen=2)
    for row in table:
        lowest, cheapest, gap = row.summary
        cells: list[Cell] = [
            (row.mine.name or row.mine.title, "text", ""),
            (row.price, "undercut" if gap is not None and gap < 0 else "price", ""),
            (lowest, "price", ""),
            (gap, "gap", ""),
            (row.rank, "whole", ""),
            *[(row.margin, "share", "")] * table.has_costs,
            (cheapest, "text", ""),
            *(_offer_cell(row.offers.get(site)) for site in table.sites),
            (key := reference(row.mine), "text", ""),
        ]
        sheet.add_row([*cells, *added.beside(key), *(_own_cell(row.columns.get(header)) for header in rest)])
    sheet.finish(printed=len(front) + len(added.headers))
    return sheet


def _pairs_sheet(
    worksheet: Any,
    styles: Styles,
    doubtful: Iterable[tuple[PricedMatch, bool]],
    verdicts: Sequence[PairVerdict],
    old: OldWorkbook,
) -> SheetWriter:
    """Answers already given stay, below the open pairs."""
    added = old.added_columns(_PAIRS, _PAIR_COLUMNS, ["shop", *HEADERS[:2]])
    sheet = SheetWriter(worksheet, styles)
    sheet.add_header(list(_PAIR_COLUMNS.items()), added.headers, [], frozen=0)
    for offer, is_in_prices in doubtful:
        mine, theirs, _, score, why = offer.match
        key = theirs.site, reference(mine), reference(theirs)
        cells: list[Cell] = [
            *((item.title, "text link" if _link(item) else "text", _link(item)) for item in (mine, theirs)),
            ("", "answer", ""),
            (why, "text", ""),
            (score, "score", ""),
            ("as unsure" if is_in_prices else "no", "text", ""),
            (offer.my_price, "price", ""),
            (offer.price or shown(offer), "price", ""),
            *((text, "text", "") for text in key),
        ]
        sheet.add_row([*cells, *added.beside(*key)])
    for verdict in verdicts:
        values = {"same": "yes" if verdict.is_same else "no", "why": "answered", "shop": verdict.shop}
        values |= {"mine": verdict.mine, "theirs": verdict.theirs}
        cells = [
            (values.get(header), "answer" if header == "same" else "text", "") for header in _PAIR_COLUMNS
        ]
        sheet.add_row([*cells, *added.beside(verdict.shop, verdict.mine, verdict.theirs)])
    sheet.offer_choices(list(_PAIR_COLUMNS).index("same"), ["yes", "no"])
    sheet.finish(printed=len(_PAIR_COLUMNS))
    return sheet


def _own_cell(value: object) -> Cell:
    """A workbook's number stays one, unless that would lose a leading zero or a digit."""
    if isinstance(value, NumberCell) and (value[0] != "0" or value[:2] in ("0", "0.")):
        value = float(value) if "." in value else int(value)
    if isinstance(value, float):
        return value, "number", ""
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) < LEAST_INEXACT:
        return value, "whole", ""
    return as_text(value), "text", ""


def _offer_cell(offer: PricedMatch | None) -> Cell:
    if offer is None:
        return None, "price", ""
    value, link = shown(offer) or "no price", _link(offer.match.theirs)
    if not offer.match.theirs.in_stock:
        return value, "sold out", link
    return value, "aside" if isinstance(value, str) else "price link" if link else "price", link


def _link(item: Item) -> str:
    return item.url if item.url.startswith(("http://", "https://")) and len(item.url) <= _LONGEST_LINK else ""
