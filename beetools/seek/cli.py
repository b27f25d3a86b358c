"""bee-seek: pages in, tasks out."""

import argparse
import logging
from contextlib import closing

from beetools.core.cli import Parser, run, say
from beetools.core.errors import INCOMPLETE, UsageError
from beetools.core.jsonl import Output
from beetools.core.records import Record, page_url
from beetools.parse.page_input import PageInput, add_page_arguments
from beetools.rules.load import load_rules
from beetools.rules.model import Rules
from beetools.rules.spelling import unknown
from beetools.seek.seeking import Seeking, SeekResult, annotate

log = logging.getLogger(__name__)


def build_parser() -> Parser:
    parser = Parser(
        prog="bee-seek",
        description="Write a task for each link that the rules follow. With no rules, for every link.",
        epilog="example: bee-fetch https://shop.example/list | bee-seek -r shop.toml",
    )
    add_page_arguments(parser)
    add = parser.add_argument
    add("-a", "--annotate", action="store_true", help="write each page with its links, for a crawl")
    add("--seeker", action="append", default=[], metavar="NAME", help="use this seeker on every page")
    add("--explain", action="store_true", help="show what each rule matched, and why not")
    parser.set_defaults(run=_seek)
    return parser


def _seek(args: argparse.Namespace) -> int:
    rules = load_rules(args.rules, args.set)
    _check_chosen(args.seeker, rules)
    pages, output = PageInput(args.files, args.url), Output()
    has_failures = False
    seeking = Seeking(rules, args.seeker, annotating=args.annotate, explaining=args.explain, debug=args.debug)
    with closing(seeking):
        for record in output.answering(pages.batches()):
            has_failures |= not _handle(record, seeking, output, args)
    # With -a a failure is in the page's "problems", and so is data.
    return INCOMPLETE if has_failures and not args.annotate else pages.status


def _check_chosen(names: list[str], rules: Rules) -> None:
    for name in names:
        if not rules.name:
            raise UsageError(f"--seeker {name} is a name in the rules; give them with -r")
        if name not in rules.seekers:
            raise UsageError(f"{rules.name}: --seeker: {unknown('seeker', name, rules.seekers)}")


def _handle(record: Record, seeking: Seeking, output: Output, args: argparse.Namespace) -> bool:
    """Whether all went well."""
    outcome = seeking.seek(record)
    _report(record, outcome, args)
    is_whole = not (outcome and outcome.problems)
    if args.annotate:
        annotate(record, outcome)
    results = [record] if args.annotate else outcome.tasks if outcome else []
    del outcome  # It holds the decoded page, which for a sitemap is as large as the line to be written.
    for result in results:
        output.write(result)
    return is_whole


def _report(record: Record, outcome: SeekResult | None, args: argparse.Namespace) -> None:
    if args.explain:
        from beetools.seek.explain import explanation

        say(*explanation(record, outcome, every_link=args.verbose))
    elif record.get("error") and not args.annotate:
        log.warning("%s: no links, as it was not fetched: %s", record["url"], record["error"].get("message"))
    if outcome is None:
        return
    log.debug("%s: %d tasks", page_url(record), len(outcome.tasks))
    for _, message in outcome.problems:
        log.warning("%s: %s", page_url(record), message)
    if outcome.sources.lacks_an_address:
        log.warning("%s: relative links are left out; give the page's address with --url", record["url"])


def main() -> None:
    run(build_parser())
