"""bee-frontier: the queue that closes the loop."""

import argparse
import functools
import logging
import os
import re
from collections.abc import Callable
from typing import IO, NoReturn

from beetools.core import cli
from beetools.core.errors import DONE, INCOMPLETE, WRONG_USAGE, UsageError
from beetools.core.jsonl import STDIN, STDOUT, Input, Output, stop_when_output_closes, while_blocked
from beetools.crawl.tasks import has_open_tasks
from beetools.db.database import Database
from beetools.db.opening import open_database
from beetools.frontier import status, steering, upkeep
from beetools.frontier.pacing import LONGEST_PAUSE
from beetools.frontier.pop.popping import DEFAULT_PATIENCE, PopOptions, Popping
from beetools.frontier.pop.progress import Progress

log = logging.getLogger(__name__)

Upkeep = Callable[[Database, re.Pattern[str]], int]


def build_parser() -> cli.Parser:
    parser = cli.Parser(prog="bee-frontier", description="Keep the queue of a crawl.")
    verb = cli.verbs_of(parser, take_database=True)

    add = verb("seed", _seed, "go on with the open pass, or open one with what is due").add_argument
    add("urls", nargs="*", metavar="URL", help="seeds in place of the rules' own")
    add("--force", action="store_true", help="visit every known URL, due or not, without conditions")
    add("--wait", action="store_true", help="wait until something is due")
    add("--from", dest="lists", action="append", metavar="FILE", help="seeds from URLs, tasks or a CSV")
    add("--quick", action="store_true", help="visit only the products whose entry in an index has changed")
    add("--only", action="append", metavar="FILE", help="a watchlist: these URLs and no others")
    add("--exclusive", action="store_true", help="refuse a database that a namesake of these files began")
    add("--seeker", dest="seekers", action="append", metavar="NAME", help="a seeker for the seeds")
    add("--miner", dest="miners", action="append", metavar="NAME", help="a miner for the seeds")

    add = verb("pop", _pop, "lease tasks and write them out", status_if_closed=INCOMPLETE).add_argument
    add("--follow", action="store_true", help="go on until the pass is finished")
    add("--max-pages", type=cli.whole_number(0), metavar="N", help="hand out at most N tasks")
    add("--max-hop", type=cli.whole_number(0), metavar="N", help="hand out no task beyond hop N")
    add("--max-time", type=cli.duration, metavar="T", help="hand out nothing after this time")
    add(
        "--patience",
        type=cli.duration,
        default=DEFAULT_PATIENCE,
        metavar="S",
        help="how long a task may stay out",
    )
    add("--until-due", action="store_true", help="stop when a finished site is due while others go on")
    add("--share-hosts", action="store_true", help="let several pipelines fetch from one host at once")

    verb("push", _push, "settle pages, queue links and write products", status_if_closed=INCOMPLETE)
    verb("pending", _pending, "exit 0 while the pass is open, else 1", least_error_status=WRONG_USAGE)
    verb("status", _status, "show how far the pass has come").add_argument(
        "--json", action="store_true", help="as JSON"
    )
    verb("why", _why, "say what became of a URL, or what kept it out").add_argument("url", metavar="URL")
    for name, summary in (("pause", "fetch nothing more until resume"), ("resume", "end a pause")):
        pausing = verb(name, _pause, summary)
        pausing.add_argument("host", nargs="?", metavar="HOST", help="only this host")
        pausing.set_defaults(paused=name == "pause")
    add = verb("pace", _pace, "set the delay for one host").add_argument
    add("host", metavar="HOST")
    add("delay", type=_delay, metavar="SECONDS", help='or "default" for that of its fetcher')
    for name, run, summary in (
        ("list", _list, "write the known tasks with their state"),
        ("retry", _keeping_up(upkeep.retry, "queued again"), "queue the failed tasks again"),
        ("release", _keeping_up(upkeep.release, "released"), "end leases"),
        ("drop", _keeping_up(upkeep.drop, "forgotten"), "forget tasks"),
    ):
        add = verb(name, run, summary).add_argument
        add("pattern", nargs="?", type=_regex, default="", metavar="REGEX", help="only URLs that match")
    return parser


def _regex(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f'"{text}" is not a regular expression: {error}') from None


def _delay(text: str) -> float | None:
    return None if text == "default" else min(cli.duration(text), LONGEST_PAUSE)


def _opened_list(path: str) -> IO[bytes]:
    try:
        return open(STDIN if path == "-" else path, "rb", buffering=0)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None


def _seed(args: argparse.Namespace) -> int:
    from beetools.frontier.seed.seeding import first_due, seed, wait_until_due
    from beetools.frontier.seed.seeds import Seeds
    from beetools.frontier.seed.sources import claim
    from beetools.rules.load import load_rules

    if args.only and (args.lists or args.seekers or args.urls):
        raise UsageError("--only visits its list alone, so it goes with no URL, --from or --seeker")
    if args.quick and (args.force or args.only):
        raise UsageError("--quick goes by a shop's indexes, so it goes with no --force or --only")
    rules, lists, only = load_rules(args.rules, args.set), args.only or args.lists or [], bool(args.only)
    if rules.advice:
        log.warning("%s: %s", rules.name, rules.advice)
    seeds = Seeds(rules, args.seekers or [], args.miners or [], only)
    for url in args.urls:
        seeds.add_argument(url)
    for path in lists:
        with _opened_list(path) as file:
            seeds.add_list(file, "stdin" if path == "-" else path)
    if not (args.urls or lists):
        seeds.add_those_of_the_rules()
    if not seeds.count and (lists or not ("://" in args.db or os.path.exists(args.db))):
        raise UsageError("there is no seed; give a URL, a list with --from, or rules with a [[seed]] with -r")
    with open_database(args.db, may_create=True) as db:
        sources = claim(db, [str(rules.path), *(args.only or ())]) if args.exclusive else None
        open_pass = functools.partial(
            seed,
            db,
            rules,
            seeds.__iter__,
            args.force,
            only=only,
            quick=args.quick,
            waits=args.wait,
            sources=sources,
        )
        if not (is_open := open_pass()):
            log.info("%s", status.nothing_due(db, first_due(db, only)))
        while args.wait and not is_open:
            wait_until_due(db, only)
            is_open = open_pass()
    return INCOMPLETE if seeds.bad_lines else DONE


def _pop(args: argparse.Namespace) -> int:
    options = PopOptions(
        args.follow,
        args.share_hosts,
        args.patience,
        args.max_pages,
        args.max_hop,
        args.max_time,
        args.until_due,
    )
    output, is_terminal = Output(), os.isatty(2)
    with open_database(args.db) as db:
        stop_when_output_closes()
        progress = Progress(db, is_terminal) if args.follow and not args.quiet else None
        for tasks in Popping(db, options).batches():
            output.write_all(tasks)
            if progress and (line := progress.update()):
                cli.show_bar(line) if is_terminal else log.info("%s", line)
        if progress and (summary := progress.summary()):
            log.info("%s", summary)
    return DONE


def _push(args: argparse.Namespace) -> int:
    from beetools.frontier.push.pushing import Pusher, check_pushed

    records, output = Input(check_pushed), Output()
    with open_database(args.db, may_create=True) as db:
        stop_when_output_closes()
        pusher = Pusher(db)
        for batch in records.gathered_batches():
            live = pusher.without_stale(batch)
            if products := pusher.products_of(live):
                with while_blocked(pusher.say_stalled), output.turn():
                    output.end_torn_line()
                    if not os.path.isfile(STDOUT):
                        cli.clear_bar()
                    output.write_all(products)
            pusher.settle(live)
        pusher.sum_up()
    return records.status


def _pending(args: argparse.Namespace) -> int:
    with open_database(args.db, may_copy=True) as db:
        return DONE if has_open_tasks(db) else INCOMPLETE


def _status(args: argparse.Namespace) -> int:
    with open_database(args.db, may_copy=True) as db:
        facts = status.status(db)
    Output().write_all([facts]) if args.json else Output().write_text(status.as_text(facts))
    return DONE


def _pause(args: argparse.Namespace) -> int:
    with open_database(args.db) as db:
        hosts = steering.set_paused(db, args.host, args.paused)
    log.info("%s: %s", ", ".join(hosts) if args.host else "all hosts", "paused" if args.paused else "resumed")
    return DONE


def _pace(args: argparse.Namespace) -> int:
    with open_database(args.db) as db:
        hosts = steering.set_delay(db, args.host, args.delay)
    delay = "its fetcher's delay" if args.delay is None else f"a delay of {args.delay:g}s"
    log.info("%s: %s, or its Crawl-delay if that is longer", ", ".join(hosts), delay)
    return DONE


def _why(args: argparse.Namespace) -> int:
    from beetools.frontier.site.why import why
    from beetools.rules.load import load_rules

    rules = load_rules(args.rules, args.set)
    with open_database(args.db, may_copy=True) as db, db.snapshot():
        Output().write_text("".join(f"{line}\n" for line in why(db, rules, args.url)))
    return DONE


def _list(args: argparse.Namespace) -> int:
    with open_database(args.db, may_copy=True) as db, db.snapshot():
        Output().write_all(upkeep.known_tasks(db, args.pattern))
    return DONE


def _keeping_up(job: Upkeep, outcome: str) -> Callable[[argparse.Namespace], int]:
    def run(args: argparse.Namespace) -> int:
        with open_database(args.db) as db:
            count = job(db, args.pattern)
        log.log(
            logging.INFO if count or job is not upkeep.release else logging.DEBUG,
            "%d tasks %s",
            count,
            outcome,
        )
        return DONE

    return run


def main() -> NoReturn:
    cli.run(build_parser())
