"""bee-match: finds my products in other shops, and says who is cheaper."""

import argparse
import contextlib
import gc
import logging
import math
import os
import time
from collections import Counter
from collections.abc import Callable
from typing import NoReturn

from beetools.core import cli
from beetools.core.errors import DONE, INCOMPLETE, MissingExtra, UsageError
from beetools.core.jsonl import STDIN, STDOUT, Output
from beetools.core.records import Record
from beetools.core.urls import site_of
from beetools.match.catalogue import Catalogue
from beetools.match.matching import Matcher, ProductMatch
from beetools.match.names.scoring import LEAST_SCORE, SURE_SCORE
from beetools.match.price_table import PriceTable
from beetools.match.pricing import MINE, PricedMatch, Pricing, warn_of_hidden_tax, warn_of_obstacles
from beetools.match.sources import CatalogueSource
from beetools.match.verdicts import PairVerdict, read_verdicts
from beetools.shop.columns import FIELDS, header_like
from beetools.tables.csv_text import table_lines
from beetools.tables.reading import seekable

log = logging.getLogger(__name__)

_BAR_WIDTH, _BAR_SECONDS = 24, 0.1


def build_parser() -> cli.Parser:
    parser = cli.Parser(prog="bee-match", description="Find my products in other shops, and compare prices.")
    add = parser.add_argument
    add("mine", metavar="MINE", help="a database, a CSV, xlsx or feed, or JSON lines; - is stdin")
    add("theirs", metavar="THEIRS", nargs="+", help="the same, of other shops")
    add("--min-score", type=_score, default=LEAST_SCORE, metavar="S", help="from 0 to 1 (default: 0.5)")
    add("--pairs", metavar="FILE", help="your own answers: a table of mine,theirs,same")
    add(
        "--vat",
        type=_vat,
        action="append",
        default=[],
        metavar="[SITE=]PERCENT",
        help="raise net prices by it",
    )
    add("--currency", type=_currency, metavar="CUR", help="mine, where my catalogue names none")
    add("--rate", type=_rate, action="append", default=[], metavar="CUR=X", help="one CUR in my currency")
    add("--column", type=_column, action="append", default=[], metavar="FIELD=HEADER", help="name a column")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--csv", action="store_true", help="a row for each of mine, with each shop's price")
    add("--xlsx", metavar="FILE", help="the same as a workbook, with a sheet of doubtful pairs")
    parser.set_defaults(run=_run)
    return parser


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def _score(text: str) -> float:
    if not 0 <= _number(text) <= 1:
        raise argparse.ArgumentTypeError(f'"{text}" is not a number from 0 to 1')
    return _number(text)


def _rate(text: str) -> tuple[str, float]:
    currency, worth = cli.assignment(text)
    if not (len(currency) == 3 and currency.isalpha() and 0 < _number(worth) < math.inf):
        raise argparse.ArgumentTypeError(f'"{text}" is not a currency and its worth, such as GBP=1.17')
    return currency.upper(), _number(worth)


def _vat(text: str) -> tuple[str, float]:
    site, _, percent = text.rpartition("=")
    rate = _number(percent.strip("% "))
    if not (rate == 0 or 1 <= rate < 100):
        raise argparse.ArgumentTypeError(f'"{text}" is not a rate in percent, such as 19 or shop.example=19')
    return site, rate


def _currency(text: str) -> str:
    if not (len(text) == 3 and text.isalpha()):
        raise argparse.ArgumentTypeError(f'"{text}" is not the code of a currency, such as EUR')
    return text.upper()


def _column(text: str) -> tuple[str, str]:
    field, header = cli.assignment(text)
    if field.lower() not in FIELDS:
        raise argparse.ArgumentTypeError(f'"{field}" is not one of {", ".join(FIELDS)}')
    return field.lower(), header


def _run(args: argparse.Namespace) -> int:
    gc.disable()  # a run makes millions of lasting objects, and no cycles
    rates = dict(args.rate)
    verdicts = read_verdicts(args.pairs) if args.pairs else []
    if args.xlsx is not None:
        _check_workbook(args, verdicts)
    if [args.mine, *args.theirs].count("-") > 1:
        raise UsageError("stdin can be only one of the catalogues; name a file for the other")
    mine, theirs = Catalogue(is_mine=True), Catalogue()
    sources = [
        _read(args, args.mine, mine),
        *(_read(args, path, theirs) for path in dict.fromkeys(args.theirs)),
    ]
    _check_columns(args, sources)

    sites = list({item.site: None for item in theirs.items})
    vats = _vats(args, sites)
    found = list(Matcher(mine.items, theirs.items, rates, _progress_bar(args)).matches(verdicts))
    _show_progress(args, "")
    found.sort(key=lambda match: (match.mine.offset, match.theirs.site))
    pricing = Pricing(
        [match for match in found if match.score >= args.min_score], rates, vats, args.currency or ""
    )
    priced = list(map(pricing.priced, found))
    matches = [each for each in priced if each.match.score >= args.min_score]
    _summarise(found, args.min_score, sites, len(mine.items))
    warn_of_obstacles(matches)
    warn_of_hidden_tax(matches)

    if args.xlsx is not None:
        from beetools.match.workbook import write_comparison

        doubtful = [each for each in priced if each.match.score < max(SURE_SCORE, args.min_score)]
        doubtful.sort(key=lambda each: -each.match.score)
        pairs = [(each, each.match.score >= args.min_score) for each in doubtful]
        write_comparison(
            args.xlsx, PriceTable(mine, sites, matches, pricing), sources[0].taken, pairs, verdicts
        )
    elif args.csv:
        table, output = PriceTable(mine, sites, matches, pricing), Output()
        for line in table_lines(table.headers, table.cells(), for_terminal=os.isatty(STDOUT)):
            output.write_bytes(line)
        output.flush()
    else:
        Output().write_all(_record(each, mine, theirs) for each in matches)
    return INCOMPLETE if any(source.bad_lines for source in sources) else DONE


def _read(args: argparse.Namespace, path: str, catalogue: Catalogue) -> CatalogueSource:
    with contextlib.ExitStack() as stack:
        file = None
        if "://" not in path:
            try:
                opened = stack.enter_context(open(STDIN if path == "-" else path, "rb", buffering=0))
            except OSError as error:
                raise UsageError(f"{path}: {error.strerror}") from None
            file = stack.enter_context(seekable(opened))
        source = CatalogueSource(path, file, tuple(args.column), args.currency or "")
        _show_progress(args, f"reading {source.name}")
        catalogue.add(source)
    return source


def _check_workbook(args: argparse.Namespace, verdicts: list[PairVerdict]) -> None:
    """Before the work begins: it can be written, and would replace neither a catalogue nor answers."""
    try:
        import beetools.match.workbook  # noqa: F401
    except ImportError:
        raise MissingExtra("--xlsx", "xlsx") from None
    if not os.path.isfile(args.xlsx):
        return
    if any(os.path.exists(path) and os.path.samefile(path, args.xlsx) for path in (args.mine, *args.theirs)):
        raise UsageError(f"{args.xlsx}: this is one of the catalogues; name another file for --xlsx")
    answered = read_verdicts(args.xlsx, may_have_none=True)
    if {each[:2] for each in answered} - {each[:2] for each in verdicts}:
        raise UsageError(
            f"{args.xlsx}: its answers would be lost; add --pairs {args.xlsx}, or name another file"
        )


def _check_columns(args: argparse.Namespace, sources: list[CatalogueSource]) -> None:
    headers = list({header: None for source in sources for header in source.headers})
    for field, header in args.column:
        if not header_like(header, headers):
            raise UsageError(f'--column {field}: no header is "{header}"; there are {", ".join(headers)}')
    for source in sources:
        if source.is_table:
            taken = ", ".join(
                field if field == header else f'{field} is "{header}"'
                for field, header in source.taken.items()
            )
            log.info("%s: columns: %s", source.name, taken)
    if sources[0].headers and "price" not in sources[0].taken:
        log.warning("%s: no column for the price; name it with --column price=HEADER", sources[0].name)


def _vats(args: argparse.Namespace, sites: list[str]) -> dict[str, float]:
    names = {site.lower(): site for site in (*sites, MINE, "")}
    vats = {}
    for name, rate in args.vat:
        if (
            site := names.get(
                name.lower(), names.get(site_of(name if "://" in name else f"http://{name}") or name)
            )
        ) is None:
            raise UsageError(f'--vat: no shop is "{name}"; there are {", ".join([MINE, *sites])}')
        vats[site] = rate
    return vats


def _progress_bar(args: argparse.Namespace) -> Callable[[float], None]:
    due_at = 0.0

    def advance(share: float) -> None:
        nonlocal due_at
        if time.monotonic() >= due_at:
            due_at = time.monotonic() + _BAR_SECONDS
            _show_progress(args, f"[{'#' * int(share * _BAR_WIDTH):.<{_BAR_WIDTH}}] {share:4.0%} matching")

    return advance


def _show_progress(args: argparse.Namespace, text: str) -> None:
    if os.isatty(2) and not args.quiet:
        cli.show_bar(cli.printable(text))


def _summarise(found: list[ProductMatch], least: float, sites: list[str], total: int) -> None:
    ways: dict[str, Counter[str]] = {site: Counter() for site in sites}
    for mine, theirs, by, score, why in found:
        ways[theirs.site][by if score >= least else ""] += 1
        verb = "is" if score >= least else "may be"
        log.debug('"%s" %s "%s" of %s (%.2f): %s', mine.title, verb, theirs.title, theirs.site, score, why)
    for site, counts in ways.items():
        doubtful = counts.pop("", 0)
        details = ", ".join(f"{count} by {by}" for by, count in counts.most_common())
        details = (details and f" ({details})") + (f"; {doubtful} more in doubt" if doubtful else "")
        log.info("%s: %d of my %d found%s", site, counts.total(), total, details)


def _record(priced: PricedMatch, mine: Catalogue, theirs: Catalogue) -> Record:
    return {
        "mine": mine.product(priced.match.mine),
        "theirs": theirs.product(priced.match.theirs),
        "by": priced.match.by,
        "score": priced.match.score,
        "sure": not priced.unsure,
        "unsure": priced.unsure,
        "my_price": priced.my_price,
        "their_price": priced.price,
        "gap": priced.gap,
        "no_gap": priced.no_gap,
    }


def main() -> NoReturn:
    cli.run(build_parser())
