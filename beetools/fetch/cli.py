"""bee-fetch: tasks in, one page out for each."""

import argparse
import dataclasses
import logging
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from beetools.core import heap, json_text
from beetools.core.cli import Parser, duration, run, whole_number
from beetools.core.errors import DONE, INCOMPLETE, UsageError
from beetools.core.jsonl import STDOUT, Input, Output, stop_when_output_closes
from beetools.core.record_keys import check_task
from beetools.rules.load import load_rules
from beetools.rules.model import Rules

if TYPE_CHECKING:
    from beetools.fetch.schedule.jobs import Job, PaceHint

CONCURRENCY = 128
_FETCHER_FLAGS = ("delay", "per_host", "timeout", "max_size", "render", "click")


def build_parser() -> Parser:
    parser = Parser(prog="bee-fetch", description="Fetch tasks or URLs politely, and write a page for each.")
    add = parser.add_argument
    add("urls", nargs="*", metavar="URL", help="default: the tasks or URLs on stdin")
    add("--delay", type=duration, metavar="S", help="seconds between two requests to a host (default: 1)")
    add("--per-host", type=whole_number(1), metavar="N", help="requests at once to a host (default: 2)")
    add("--concurrency", type=whole_number(1), metavar="N", help=f"requests at once (default: {CONCURRENCY})")
    add("--timeout", type=_timeout, metavar="S", help="seconds for a whole request (default: 30)")
    add("--max-size", type=_size, metavar="BYTES", help="the largest body, unpacked (default: 32M)")
    add("--render", action="store_const", const=True, help="run each page's scripts, and scroll to its end")
    add("--click", type=_selector, metavar="SELECTOR", help='render, and press this "load more" button')
    add("--warc", type=Path, metavar="FILE", help="append every exchange to a compressed WARC")
    add("--replay", type=Path, metavar="FILE", help="answer from a WARC, with no network")
    add("--save", type=Path, metavar="DIR", help="store each body, of any kind, as a file named by its hash")
    parser.set_defaults(run=_fetch)
    return parser


def main() -> None:
    run(build_parser())


def _timeout(text: str) -> float:
    if seconds := duration(text):
        return seconds
    raise argparse.ArgumentTypeError("must be more than 0")


def _size(text: str) -> int:
    found = re.fullmatch(r"([1-9][0-9]{0,15})(?:([kmg])(?:i?b)?)?", text.lower())
    if not found:
        raise argparse.ArgumentTypeError(f'"{text}" is not a size, like 500000, 500K or 64M')
    return int(found[1]) << 10 * " kmg".index(found[2] or " ")


def _selector(text: str) -> str:
    from beetools.parse.select.selectors import check_css

    try:
        check_css(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text


def _fetch(args: argparse.Namespace) -> int:
    rules = _rules(args)
    from beetools.fetch.handlers import HandlerFactory
    from beetools.fetch.output import PageWriter
    from beetools.fetch.schedule.jobs import clock
    from beetools.fetch.schedule.workers import WorkerPool

    if len(args.urls) != 1:
        heap.share_one_heap()
    sys.stdout = sys.stderr  # for a plug-in's prints; records go straight to the descriptor
    concurrency = args.concurrency or max(CONCURRENCY, *(one.per_host for one in rules.fetchers.values()))
    workers = WorkerPool(concurrency)
    pages = PageWriter(Output(), os.isatty(STDOUT), logging.ERROR if args.urls else logging.DEBUG)
    handlers = HandlerFactory(rules, workers, concurrency, args.warc, args.replay, args.save)
    page_fetcher = handlers.page_fetcher(pages.add)
    stdin = Input(check_task)
    arguments = [{"url": json_text.without_surrogates(url)} for url in args.urls]

    def jobs() -> Iterator[tuple["Job", "PaceHint"]]:
        for batch in [arguments] if args.urls else stdin.batches():
            read_at = clock()
            batch.reverse()
            while batch:  # emptied, so that a task which is spilled to disk leaves memory
                yield page_fetcher.job_for(batch.pop(), read_at)

    stop_when_output_closes()
    workers.start(jobs(), page_fetcher.steps, lambda: pages.is_writing, pages.end)
    pages.run()
    return (INCOMPLETE if page_fetcher.failed else DONE) if args.urls else stdin.status


def _rules(args: argparse.Namespace) -> Rules:
    if args.warc and args.replay:
        raise UsageError("--warc records what --replay reads; give only one of them")
    rules = load_rules(args.rules, args.set, secrets=not args.replay)
    flags = {name: getattr(args, name) for name in _FETCHER_FLAGS if getattr(args, name) is not None}
    if args.click:
        flags["render"] = True
    if args.replay:
        flags |= {"delay": 0, "cookies": None, "ca_file": None}
    rules.fetchers = {name: dataclasses.replace(one, **flags) for name, one in rules.fetchers.items()}
    return rules
