"""bee-mine: pages in, products out."""

import argparse
import contextlib
import gc

from beetools.core.cli import Parser, run, say
from beetools.core.errors import INCOMPLETE
from beetools.core.jsonl import Output
from beetools.core.records import Record
from beetools.mine.mining import MinedPage, Mining
from beetools.mine.reports import Reports
from beetools.mine.workers import PageWorkers
from beetools.parse.page_input import PageInput, add_page_arguments
from beetools.rules.load import load_rules


def build_parser() -> Parser:
    parser = Parser(
        prog="bee-mine",
        description="Read products from pages. With no rules, find each page's main product automatically.",
        epilog="example: bee-fetch https://shop.example/p/7 | bee-mine -r shop.toml",
    )
    add_page_arguments(parser)
    add = parser.add_argument
    add("-a", "--annotate", action="store_true", help="write each page with its products, for a crawl")
    add("--miner", action="append", default=[], metavar="NAME", help="use this miner on every page")
    add("--explain", action="store_true", help="show what each field matched, and why not")
    parser.set_defaults(run=_mine)
    return parser


def _mine(args: argparse.Namespace) -> int:
    rules = load_rules(args.rules, args.set)
    pages = PageInput(args.files, args.url)
    mining = Mining(
        rules, args.miner, wants_products=not args.annotate, explaining=args.explain, debug=args.debug
    )
    workers = PageWorkers(mining.mine, may_fork=not (args.explain or mining.has_plugins))
    reports, output = Reports(is_last_stage=not args.annotate), Output()
    gc.freeze()
    gc.set_threshold(100_000)  # a page makes thousands of objects, and all die with it
    with contextlib.closing(mining), contextlib.closing(workers):
        for record, outcome in output.answering(workers.results(pages.batches(workers.patience))):
            reports.note(record, outcome)
            _write(record, outcome, mining, output, args)
    reports.finish()
    # With -a a failure is in the page's "problems", and so is data.
    return INCOMPLETE if reports.has_failures and not args.annotate else pages.status


def _write(
    record: Record, outcome: MinedPage, mining: Mining, output: Output, args: argparse.Namespace
) -> None:
    if args.explain:
        from beetools.mine.explain import explain

        say(*explain(record, outcome, mining))
    if args.annotate:
        mining.annotate(record, outcome)
        output.write(record)
        return
    for product in outcome.products:
        del product["_miner"]
        output.write(product)


def main() -> None:
    run(build_parser())
