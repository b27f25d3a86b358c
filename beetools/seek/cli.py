"""bee-seek's arguments and streams."""

import argparse
import logging
from contextlib import closing

from beetools.core.cli import Parser, printable, run
from beetools.core.errors import INCOMPLETE, BadRecord, UsageError
from beetools.core.jsonl import Output, stop_when_output_closes
from beetools.core.page_input import PageInput, add_page_arguments
from beetools.core.records import Record, add_problem, page_url
from beetools.rules.load import load_rules
from beetools.rules.model import Rules
from beetools.rules.spelling import unknown
from beetools.seek.fingerprint import fingerprint
from beetools.seek.seeking import Outcome, Seeking

log = logging.getLogger(__name__)


def build_parser() -> Parser:
    parser = Parser(
        prog="bee-seek",
        description="Read pages and write a task for each link that the rules follow, or for every link.",
    )
    add = parser.add_argument
    add("-a", "--annotate", action="store_true", help='write each page with its tasks under "links"')
    add("--seeker", action="append", metavar="NAME", help="use this seeker, whichever the pages name")
    add("--explain", action="store_true", help="show what each rule matched, and why not")
    add_page_arguments(parser)
    parser.set_defaults(run=_seek)
    return parser


def main() -> None:
    run(build_parser())


def _seek(args: argparse.Namespace) -> int:
    rules = load_rules(args.rules, args.set)
    _check_choices(args, rules)
    pages, output = PageInput(args.files, args.url), Output()
    handle = _explain if args.explain else _annotate if args.annotate else _write_tasks
    is_whole = True
    stop_when_output_closes()
    with closing(Seeking(rules, args.seeker, debug=args.debug)) as seeking:
        for batch in pages.batches():
            for page in batch:
                try:
                    is_whole &= handle(page, seeking, output, args)
                except BadRecord as problem:
                    is_whole = False
                    log.error("%s: %s; skipped", page["url"], problem)
            output.flush()
    return pages.status if is_whole else INCOMPLETE


def _check_choices(args: argparse.Namespace, rules: Rules) -> None:
    if args.explain and args.annotate:
        raise UsageError("--explain writes text in place of records, so it does not go with -a")
    for name in args.seeker or ():
        if not rules.name:
            raise UsageError(f"--seeker {name} is a name in the rules; give them with -r")
        if name not in rules.seekers:
            raise UsageError(f"{rules.name}: --seeker: {unknown('seeker', name, rules.seekers)}")
    if rules.name and not (rules.seekers or args.annotate):
        log.warning("%s has no seekers, so no link is followed; without rules all are", rules.name)
    if not args.url and any(not name.endswith(".jsonl") for name in args.files):
        log.info("relative links need the page's address; give it with --url")


def _is_readable(page: Record) -> bool:
    return page.get("body") is not None and not (page.get("error") or page.get("skip"))


def _reported(outcome: Outcome) -> Outcome:
    for _, message in outcome.problems:
        log.warning("%s: %s", outcome.visit.page.url, message)
    log.debug("%s: %d tasks", outcome.visit.page.url, len(outcome.tasks))
    return outcome


def _write_tasks(page: Record, seeking: Seeking, output: Output, args: argparse.Namespace) -> bool:
    if page.get("error"):
        log.warning("%s: no links, as it was not fetched: %s", page_url(page), page["error"].get("message"))
    if not (_is_readable(page) and seeking.has_work(page)):
        return True
    outcome = _reported(seeking.seek(page))
    for task in outcome.tasks:
        output.write(task)
    return not outcome.problems


def _annotate(page: Record, seeking: Seeking, output: Output, args: argparse.Namespace) -> bool:
    """A seeker's failure is data here: it travels on with the page."""
    if _is_readable(page):
        _forget_earlier_run(page)
        if seeking.has_work(page):
            outcome = _reported(seeking.seek(page))
            page["links"] = outcome.tasks
            if outcome.tasks:
                page["fingerprint"] = fingerprint(outcome.visit.page, is_html=outcome.visit.is_html)
            for kind, message in outcome.problems:
                add_problem(page, "seek", kind, message)
    output.write(page)
    return True


def _forget_earlier_run(page: Record) -> None:
    page["links"] = []
    page.pop("fingerprint", None)
    if others := [problem for problem in page.pop("problems", None) or () if problem.get("stage") != "seek"]:
        page["problems"] = others


def _explain(page: Record, seeking: Seeking, output: Output, args: argparse.Namespace) -> bool:
    from beetools.seek.explain import explanation, why_unread

    if _is_readable(page) and seeking.has_work(page):
        lines = list(explanation(seeking.seek(page), every_link=args.verbose))
    else:
        lines = [why_unread(page)]
    output.write_text("".join(f"{printable(line)}\n" for line in lines))
    return True
