"""Seeds from a table as a spreadsheet saves it: columns of URLs, and other columns that become context."""

import logging
import re
from collections import Counter
from collections.abc import Iterator

from beetools.core.errors import UsageError
from beetools.core.records import Record
from beetools.core.saved_text import decode_saved
from beetools.tables.reading import SAMPLED_ROWS, is_workbook, read_sheets
from beetools.tables.sheet import Sheet, SheetRow, link_or_text

log = logging.getLogger(__name__)

_URL = re.compile(r"https?://\S.*|www\.[\w.-]+(/\S*)?", re.IGNORECASE)
_URL_HEADER = re.compile(r"url|link|address|page", re.IGNORECASE)
_MAIN_URL_HEADER = re.compile(
    r"((product|item|page|start|seed)[ _-]?)?(url|link|address|page)s?", re.IGNORECASE
)
_MEDIA_URL = re.compile(r"\.(jpe?g|png|gif|webp|avif|svg|pdf|mp4)(\?|$)", re.IGNORECASE)
_MEDIA_HEADER = re.compile(r"(?<![a-z])(image|img|photo|picture|thumb|bild|foto|immagin)", re.IGNORECASE)


def is_table(start: bytes, name: str) -> bool:
    """False for JSON lines and for a plain list of URLs."""
    if is_workbook(start):
        return True
    lines = [line.strip() for line in decode_saved(start).splitlines()[:SAMPLED_ROWS]]
    lines = [line for line in lines if line and not line.startswith("#")]
    if not lines or any(line.startswith("{") for line in lines):
        return False
    if not _URL.match(lines[0].strip("'\"")):
        return True
    # A URL may hold commas, so a table without a header must show itself in another way.
    is_named_table = name.lower().endswith((".csv", ".tsv"))
    return "\t" in lines[0] or (is_named_table and all(re.search("[,;]", line) for line in lines))


def read_table(content: bytes, name: str, *, is_watchlist: bool = False) -> Iterator[tuple[int, Record]]:
    """Each URL's row number and task. A mistyped URL still comes, so that it can be reported.

    In a watchlist every column of pages' URLs counts. But a seed starts a whole crawl, so seeds come from
    one column, and the others, such as the maker's page, are its context.
    """
    found = [(sheet, _url_columns(sheet.rows)) for sheet in read_sheets(content, name, _fit)]
    if not any(columns for _, columns in found):
        raise UsageError(f"{name}: no column holds http(s) URLs")
    for sheet, columns in found:
        if columns:
            yield from _tasks(sheet, columns, is_watchlist)


def _tasks(sheet: Sheet, columns: list[int], is_watchlist: bool) -> Iterator[tuple[int, Record]]:
    first = next(position for position, row in enumerate(sheet.rows) if _urls_in(row, columns))
    header = _header_position(sheet.rows[:first], columns[0])
    names = sheet.headers(header)
    columns = [column for column in columns if not _MEDIA_HEADER.search(names[column])] or columns[:1]
    if len(columns) > 1 and not is_watchlist:
        main = next((column for column in columns if _MAIN_URL_HEADER.fullmatch(names[column])), columns[0])
        log.info('%s: the seeds are in "%s"; other columns of URLs are context', sheet.name, names[main])
        columns = [main]
    keys = _context_keys(names)
    for row in sheet.rows[first:] if header is None else sheet.rows_below(header):
        urls = _urls_in(row, columns) or {column: row.cell(column) for column in columns if row.cell(column)}
        if not urls:
            log.warning("%s: line %d has no URL; skipped", sheet.name, row.number)
        for column in sorted(columns):
            # Beside other shops' URLs, a "-" or "n/a" is no mistake, and "htp://shop.example" is one.
            url = urls.get(column) or (row.cell(column) if re.search(r"\w\.\w\w+/", row.cell(column)) else "")
            if url:
                task = {"url": f"https://{url}" if url.lower().startswith("www.") else url}
                context = _context(row, keys, columns)
                yield row.number, task | {"context": context} if context else task


def _urls_in(row: SheetRow, columns: list[int]) -> dict[int, str]:
    return {column: url for column in columns if _URL.fullmatch(url := link_or_text(row.cell(column)))}


def _context(row: SheetRow, keys: list[str], url_columns: list[int]) -> Record:
    context: Record = {}
    for column, key in enumerate(keys):
        cell = row.cell(column)
        if column in url_columns:
            # A product's name may be the text of its link.
            if cell != link_or_text(cell) and len(url_columns) == 1 and not _URL_HEADER.search(key):
                context[key] = str(cell)
        elif cell or not key.startswith("column_"):
            context[key] = link_or_text(cell) or None
    return context


def _context_keys(names: list[str]) -> list[str]:
    """A product's "url", and the keys that begin with "_", are ours."""
    keys: list[str] = []
    for number, name in enumerate(names, 1):
        key = name.lstrip("_") or f"column_{number}"
        keys.append(f"{key}_{number}" if key in (*keys, "url") else key)
    return keys


def _fit(rows: list[SheetRow]) -> tuple[int, int]:
    """The right separator leaves URLs whole, in rows as wide as the one above the first of them."""
    with_url = [position for position, row in enumerate(rows) if _urls_in(row, [*range(len(row.cells))])]
    if not with_url:
        return 0, 0
    width = len(rows[max(with_url[0] - 1, 0)].cells)
    fitting = sum(len(rows[position].cells) == width for position in with_url)
    is_splitting = width > 1 and 2 * fitting > len(with_url) / 2
    return (2 if is_splitting else 1 if fitting == len(with_url) else 0), fitting


def _url_columns(rows: list[SheetRow]) -> list[int]:
    """The columns of pages' URLs, the fullest first. Among equals, that is one whose header says so."""
    pages: Counter[int] = Counter()
    media: Counter[int] = Counter()
    filled: Counter[int] = Counter()
    named = set()
    for row in rows:
        for column, cell in enumerate(map(link_or_text, row.cells)):
            filled[column] += len(cell) > len("n.a.") and bool(pages)
            if _URL.fullmatch(cell):
                (media if _MEDIA_URL.search(cell) else pages)[column] += 1
            elif not pages[column] and _URL_HEADER.search(cell):
                named.add(column)
    ranked = sorted(pages | media, key=lambda at: (-pages[at], -media[at], at not in named, at))
    # A column of notes may hold a URL here and there.
    return ranked[:1] + [column for column in ranked[1:] if 2 * pages[column] >= max(filled[column], 1)]


def _header_position(above: list[SheetRow], column: int) -> int | None:
    """Titles may stand above the header, and rows with a mistyped URL below it."""
    filled = [position for position, row in enumerate(above) if row.cell(column)]
    named = [position for position in filled if _URL_HEADER.search(above[position].cells[column])]
    plain = [position for position in named or filled if not re.search("[:/]", above[position].cells[column])]
    return max(
        plain,
        key=lambda at: ("." not in above[at].cells[column], sum(map(bool, above[at].cells)), at),
        default=None,
    )
