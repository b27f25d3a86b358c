"""bee-linkdb: the history of a crawl, and the reports on it."""

import argparse
import contextlib
import logging
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NoReturn

from beetools.core import cli
from beetools.core.durations import read_duration, read_timestamp
from beetools.core.errors import DONE, INCOMPLETE, UNTRUSTED, MissingExtra
from beetools.core.jsonl import STDOUT, Input, Output, stop_when_output_closes
from beetools.core.record_keys import check_page
from beetools.core.records import Record
from beetools.core.urls import site_of
from beetools.db.database import Database
from beetools.db.opening import open_database
from beetools.linkdb import closing
from beetools.linkdb.query import catalogue, checking, stats
from beetools.linkdb.query.links import links

log = logging.getLogger(__name__)


def build_parser() -> cli.Parser:
    parser = cli.Parser(prog="bee-linkdb", description="Keep the history of a crawl, and report on it.")
    verb = cli.verbs_of(parser, take_database=True)
    verb("record", _record, "store pages, and write them without their body", status_if_closed=INCOMPLETE)
    _of_several(verb, "products", _products, "write the catalogue as it stands", has_xlsx=True)
    add = _of_several(verb, "changes", _changes, "write the changes of the latest pass")
    add("--after", type=cli.whole_number(0), metavar="ID", help="all changes after this one; 0 gives all")
    add("--since", type=_moment, metavar="T", help="all changes since a date, or in a time like 7d")
    add("--fields", type=_names, metavar="A,B", help="only the changes of these fields")
    _of_several(verb, "prices", _prices, "write each product's price on each day")
    add = verb("history", _history, "write all changes of one product").add_argument
    add("key", metavar="KEY", help="its _key, SKU or URL")
    listing = _with_more(verb("links", _links, "write the visited pages with their outcome"))
    add = listing.add_mutually_exclusive_group().add_argument
    add("--duplicates", action="store_true", help="groups of pages whose texts are nearly the same")
    add("--failed", action="store_true", help="only those whose latest visit failed")
    add = _with_more(verb("stats", _stats, "show the latest pass in numbers")).add_argument
    add("--json", action="store_true", help="as JSON")
    add = _with_more(verb("check", _check, "exit 3 if the latest pass cannot be trusted")).add_argument
    add("--accept", action="store_true", help="take what it saw as the new normal")
    add("--strict", action="store_true", help="exit 3 also if a site is incomplete")
    add("--json", action="store_true", help="write each site's state as JSON")
    add = verb("forget", _forget, "remove a site with its tasks, products and changes").add_argument
    add("site", metavar="SITE", help="its host name, or any URL on it")
    add = _with_more(verb("report", _report, "write one self-contained HTML page")).add_argument
    add("--mine", metavar="FILE", help="add my position, by these lines of bee-match; - is stdin")
    add = verb("copy", _copy, "copy a whole crawl into a new database").add_argument
    add("target", metavar="TO", help="an SQLite file or a postgresql:// URL")
    return parser


def _with_more(parser: cli.Parser) -> cli.Parser:
    parser.add_argument("more", metavar="DB", nargs="*", default=[], help="further databases")
    return parser


def _of_several(
    verb: Callable[..., cli.Parser], *details: object, has_xlsx: bool = False
) -> Callable[..., object]:
    """Adds a verb that writes a table from several databases, and gives what adds its own flags."""
    parser = _with_more(verb(*details))
    add = parser.add_mutually_exclusive_group().add_argument
    add("--csv", action="store_true", help="as CSV")
    if has_xlsx:
        add("--xlsx", metavar="FILE", help="as an Excel workbook")
    return parser.add_argument


def _moment(text: str) -> float:
    if (moment := read_timestamp(text)) is not None:
        return moment
    with contextlib.suppress(ValueError):
        return time.time() - read_duration(text)
    raise argparse.ArgumentTypeError(f'"{text}" is neither a date like 2026-03-24 nor a time like 7d')


def _names(text: str) -> set[str]:
    return {name.strip() for name in text.split(",")}


@contextlib.contextmanager
def _all_judged(args: argparse.Namespace) -> Iterator[list[Database]]:
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(_judged(name)) for name in dict.fromkeys([args.db, *args.more])]


@contextlib.contextmanager
def _judged(name: str) -> Iterator[Database]:
    with open_database(name, may_copy=True) as db:
        closing.catch_up(db)
        with db.snapshot():
            yield db


def _record(args: argparse.Namespace) -> int:
    from beetools.linkdb.record.following import judging_meanwhile, wait_for_push
    from beetools.linkdb.record.recording import record

    pages, output = Input(check_page), Output()
    with open_database(args.db, may_create=True) as db:
        stop_when_output_closes()
        batch: list[Record] = []
        for batch in judging_meanwhile(db, pages.gathered_batches()):
            output.write_all(record(db, batch))
        if stat.S_ISFIFO(os.fstat(STDOUT).st_mode):
            wait_for_push(db, batch)
        closing.catch_up(db)
    return pages.status


def _products(args: argparse.Namespace) -> int:
    from beetools.linkdb.export.products import all_products

    with _all_judged(args) as databases:
        products = partial(all_products, databases)
        if args.csv:
            from beetools.tables.cells import columns_of

            _write_csv(columns_of(products()), products())  # read twice, as the header names every field
        elif args.xlsx is not None:
            _write_xlsx(args.xlsx, products)
        else:
            Output().write_all(products())
    return DONE


def _write_xlsx(name: str, products: Callable[[], Iterable[Record]]) -> None:
    try:
        from beetools.tables.workbook import write_workbook
    except ImportError:
        raise MissingExtra("--xlsx", "xlsx") from None
    write_workbook(name, products)


def _write_csv(columns: Sequence[str], records: Iterable[Record]) -> None:
    from beetools.tables.csv_text import table_lines

    rows = (map(record.get, columns) for record in records)
    _write_pieces(table_lines(columns, rows, for_terminal=os.isatty(STDOUT)))


def _write_pieces(pieces: Iterable[bytes]) -> None:
    output = Output()
    for piece in pieces:
        output.write_bytes(piece)
    output.flush()


def _changes(args: argparse.Namespace) -> int:
    from beetools.linkdb.export.changes import CHANGE_COLUMNS, chosen_changes, field_rows

    with _all_judged(args) as databases:
        chosen = chosen_changes(databases, args.after, args.since, args.fields)
        if args.csv:
            _write_csv(CHANGE_COLUMNS, field_rows(chosen))
        else:
            Output().write_all(chosen)
    return DONE


def _prices(args: argparse.Namespace) -> int:
    from beetools.linkdb.export.prices import PRICE_COLUMNS, daily_prices

    with _all_judged(args) as databases:
        if args.csv:
            _write_csv(PRICE_COLUMNS, daily_prices(databases))
        else:
            Output().write_all(daily_prices(databases))
    return DONE


def _history(args: argparse.Namespace) -> int:
    from beetools.linkdb.export.history import history

    with _judged(args.db) as db:
        found = history(db, args.key)
        if (first := next(found, None)) is None:
            message = '%s: no change has the key, SKU or URL "%s"; bee-linkdb products shows each "_key"'
            log.error(message, db.name, args.key)
            return INCOMPLETE
        Output().write_all(chain([first], found))
    return DONE


def _links(args: argparse.Namespace) -> int:
    with _all_judged(args) as databases:
        if args.duplicates:
            from beetools.linkdb.query.duplicates import near_duplicates

            Output().write_all({"urls": urls} for db in databases for urls in near_duplicates(db))
        else:
            Output().write_all(page for db in databases for page in links(db, args.failed))
    return DONE


def _stats(args: argparse.Namespace) -> int:
    with _all_judged(args) as databases:
        facts = stats.stats_of(*databases) | {"products": sum(map(catalogue.product_count, databases))}
    if args.json:
        Output().write_all([facts])
    else:
        Output().write_text(stats.as_text(facts))
    return DONE


def _check(args: argparse.Namespace) -> int:
    standings = [_checked(name, args) for name in dict.fromkeys([args.db, *args.more])]
    if args.json:
        Output().write_all([{"sites": [site.as_record() for one in standings for site in one.sites]}])
    return (
        UNTRUSTED if any(one.alarms or (args.strict and not one.is_complete) for one in standings) else DONE
    )


def _checked(name: str, args: argparse.Namespace) -> checking.Standing:
    with open_database(name, may_copy=not args.accept) as db:
        closing.catch_up(db)
        for site in checking.accept(db) if args.accept else ():
            log.info("%s: accepted as the new normal", site)
        checking.review_open_sites(db)
        with db.snapshot():
            standing = checking.standing(db)
            counts, doubts = checking.testimony(db, standing)
            advice = checking.advice(db, standing, args.rules) if standing.alarms else []
    log.info("%slatest pass: %s", f"{db.name}: " if args.more else "", standing.summary)
    for line in counts:
        log.info("%s", line)
    for note in (*doubts, *standing.notes):
        log.warning("%s", note)
    for line in (*standing.alarms, *advice):
        log.error("%s", line)
    return standing


def _forget(args: argparse.Namespace) -> int:
    from beetools.crawl.forgetting import forget_site

    site = site_of(args.site if "://" in args.site else f"http://{args.site}") or args.site
    with open_database(args.db) as db:
        log.info("%s: forgotten, with its %d products", site, forget_site(db, site))
    return DONE


def _report(args: argparse.Namespace) -> int:
    from beetools.linkdb.report.document import report
    from beetools.present.rivals import read_rivals

    rivals, bad_lines = read_rivals(args.mine) if args.mine else (None, 0)
    with _all_judged(args) as databases:
        _write_pieces(map(str.encode, report(*databases, rivals=rivals)))
    return INCOMPLETE if bad_lines else DONE


def _copy(args: argparse.Namespace) -> int:
    from beetools.db.copying import copy

    with (
        open_database(args.db, may_copy=True) as source,
        open_database(args.target, may_create=True) as target,
    ):
        log.info("copied %d rows to %s", copy(source, target), target.name)
    return DONE


def main() -> NoReturn:
    cli.run(build_parser())
