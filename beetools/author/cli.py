"""bee-rules: checks, drafts and repairs rules."""

import argparse
import logging
import os
import re
from collections import deque
from collections.abc import Iterable

from beetools.author import checking
from beetools.core.cli import Parser, printable, run, verbs_of
from beetools.core.errors import DONE, INCOMPLETE, UsageError
from beetools.core.json_text import without_surrogates
from beetools.core.jsonl import Output
from beetools.parse.page_input import PageInput, add_page_arguments
from beetools.parse.text import single_spaced
from beetools.rules.bundled import bundled_makefile
from beetools.rules.load import load_rules

log = logging.getLogger(__name__)


def build_parser() -> Parser:
    parser = Parser(
        prog="bee-rules",
        description="Check, draft and repair rules.",
        epilog="example: bee-fetch https://shop.example/p/7 | bee-rules learn name='Tin mug' price=12.9",
    )
    add = verbs_of(parser)
    check = add("check", _check, "load rules and their plug-ins, and say what they hold")
    check.add_argument("names", nargs="*", metavar="RULES", help="files or bundled names (default: -r)")
    listing = add("list", _list, "name the bundled rules, or print one")
    listing.add_argument("name", nargs="?", metavar="NAME", help="print these bundled rules")
    listing.add_argument("--makefile", action="store_true", help="write crawl.mk, the recipe for many shops")
    add_page_arguments(add("suggest", _suggest, "draft a seed and seeker rules from the links of pages"))
    learn = add("learn", _learn, "draft a miner, or correct that of -r, from values on the first page")
    learn.add_argument(
        "words", nargs="+", metavar="FIELD=VALUE", help="a field, and its value on the first page"
    )
    add_page_arguments(learn)
    repair = add("repair", _repair, "print the rules with their broken fields repaired")
    repair.add_argument("db", metavar="DB", help="the crawl's database, whose products are the examples")
    add_page_arguments(repair)
    return parser


def _print(lines: Iterable[str]) -> None:
    Output().write_text("".join(f"{printable(line)}\n" for line in lines))


def _check(args: argparse.Namespace) -> int:
    if not (args.names or args.rules):
        raise UsageError("check needs rules; name a file, as in: bee-rules check shop.toml")
    return max(_check_one(name, args) for name in args.names or [args.rules])


def _check_one(name: str, args: argparse.Namespace) -> int:
    try:
        rules = load_rules(name, args.set)
        checking.load_plugins(rules, args.debug)
    except UsageError as error:
        log.error("%s", error, exc_info=args.debug)
        return error.status
    for warning in checking.warnings(rules):
        log.warning("%s: %s", name, warning)
    try:
        load_rules(name, args.set, secrets=True)
    except UsageError as error:  # it may well be there on the machine that fetches
        log.warning("%s", error)
    if not args.quiet:
        _print([f"{name}: valid", *(f"  {line}" for line in checking.contents(rules))])
    return DONE


def _list(args: argparse.Namespace) -> int:
    if args.name is not None and args.makefile:
        raise UsageError("list prints one file; give either a name or --makefile")
    if args.name is not None:
        _print(checking.bundled_text(args.name).splitlines())
    else:
        _print(bundled_makefile().splitlines() if args.makefile else checking.bundled_list())
    return DONE


def _suggest(args: argparse.Namespace) -> int:
    from beetools.author import samples
    from beetools.author.suggest.suggesting import suggest

    pages = PageInput(args.files, args.url)
    Output().write_text(suggest(samples.with_bodies(pages)))
    return pages.status


def _learn(args: argparse.Namespace) -> int:
    from beetools.author import samples
    from beetools.author.learn.learning import learn

    words = [*args.words, *args.files]
    files = [
        word
        for word in words
        if word == "-" or os.path.exists(word) or re.match(r"[^=]*[/.][^=]*$|\w+://", word)
    ]
    values = [_field_and_value(word) for word in words if word not in files]
    if not values:
        raise UsageError("learn needs values of the first page, as in: name='Tin mug' price=12.9")
    pages = PageInput(files, args.url)
    records = samples.with_bodies(pages, first_must_have_one=True)
    first = [samples.context_of(record) for record in samples.within_memory(records)]
    if args.has_rules_flag:
        from beetools.author.learn.correcting import corrected

        Output().write_text(corrected(load_rules(args.rules, args.set), values, first))
        deque(records, 0)  # read all the same, so that their writer ends well
    else:
        Output().write_text(learn(values, first, map(samples.context_of, records)))
    return pages.status


def _field_and_value(word: str) -> tuple[str, str]:
    name, equals, value = without_surrogates(word).partition("=")
    if not (name and equals):
        raise UsageError(f'"{word}" is neither FIELD=VALUE nor a file; put a value with spaces in quotes')
    if name.startswith("_"):
        raise UsageError(f'{name}: names that begin with "_" are kept for beetools; choose another')
    if not single_spaced(value):
        raise UsageError(f"{name}: the value is empty; give it as the page shows it")
    return name, value


def _repair(args: argparse.Namespace) -> int:
    from beetools.author import samples
    from beetools.author.repair.repairing import repair
    from beetools.db.opening import open_database

    if not args.rules:
        raise UsageError("repair needs the rules to repair; name them with -r")
    rules = load_rules(args.rules, args.set)
    pages = PageInput(args.files, args.url)
    with open_database(args.db) as db:
        records = samples.with_bodies(pages)
        first = samples.within_memory(records)
        if left_out := sum(1 for _ in records):  # read all the same, so that their writer ends well
            log.info("the first %d pages are enough; %d more are left out", len(first), left_out)
        text, is_whole = repair(rules, first, db)
    Output().write_text(text)
    return pages.status if is_whole else INCOMPLETE


def main() -> None:
    run(build_parser())
