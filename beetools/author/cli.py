"""bee-rules: checks, drafts and mends rules."""

import argparse
import logging
from collections.abc import Callable, Iterable

from beetools.author import checking
from beetools.core.cli import Parser, printable, run
from beetools.core.errors import DONE, UsageError
from beetools.core.jsonl import Output
from beetools.rules.load import load_rules

log = logging.getLogger(__name__)


def build_parser() -> Parser:
    parser = Parser(
        prog="bee-rules",
        description="Check, draft and mend rules.",
        epilog="example: bee-fetch https://shop.example/p/7 | bee-rules learn name='Tin mug' price=12.9",
    )
    verbs = parser.add_subparsers(metavar="VERB", required=True, parser_class=Parser)

    def add(name: str, work: Callable[[argparse.Namespace], int], summary: str) -> Parser:
        verb = verbs.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        verb.set_defaults(run=work)
        return verb

    check = add("check", _check, "load rules and their plug-ins, and say what they hold")
    check.add_argument("names", nargs="*", metavar="RULES", help="files or bundled names (default: -r)")
    add("list", _list, "name the bundled rules")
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
    _print(checking.bundled_list())
    return DONE


def main() -> None:
    run(build_parser())
