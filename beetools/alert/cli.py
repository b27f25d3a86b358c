"""bee-alert: tell of the price drops, restocks and troubles in some crawls."""

import argparse
import logging
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from beetools.alert import telling
from beetools.alert.alerts import ALONE, HEADINGS, UNDERCUT, Alert
from beetools.alert.backlog import Criteria
from beetools.alert.digest import atom
from beetools.alert.digest.entries import sections_of
from beetools.alert.digest.mail import as_html
from beetools.alert.digest.text import as_text
from beetools.alert.history import SiteHistory, histories_in
from beetools.alert.standing import Outside
from beetools.alert.state import State, StateFile
from beetools.core import cli
from beetools.core.errors import DONE, INCOMPLETE, BeeError, UsageError
from beetools.core.jsonl import Output
from beetools.core.saved_text import decode_saved, read_saved_bytes
from beetools.db.opening import open_database
from beetools.present.rivals import read_rivals
from beetools.present.wording import counted

log = logging.getLogger(__name__)


def build_parser() -> cli.Parser:
    parser = cli.Parser(prog="bee-alert", description="Tell of price drops, restocks and shops in trouble.")
    add = parser.add_argument
    add("databases", nargs="*", metavar="DB", help="an SQLite file or a postgresql:// URL")
    add("--mine", metavar="FILE", help="tell only of my products, by these lines of bee-match; - is stdin")
    add(
        "--failed",
        action="append",
        default=[],
        metavar="FILE",
        help="tell the error in it as a crawl's trouble",
    )
    add("--state", metavar="FILE", help="remember here what was told, and tell the net change since")
    add(
        "--tell", type=_kinds, action="extend", metavar="KIND,...", help=f"only some of {', '.join(HEADINGS)}"
    )
    add("--drop", type=_share, default=0, metavar="PERCENT", help="the least fall or rise worth telling")
    add("--hold", type=cli.duration, default=0, metavar="T", help="wait until a change has lasted this long")
    add("--format", choices=("json", "text", "html", "atom"), help="a line for each alert, or a digest")
    add("--to", action="append", default=[], metavar="URL", help="send the digest to this Apprise URL")
    parser.set_defaults(run=_run, status_if_closed=INCOMPLETE)
    return parser


def _kinds(text: str) -> list[str]:
    kinds = [kind.strip() for kind in text.split(",")]
    if wrong := [kind for kind in kinds if kind not in HEADINGS]:
        raise argparse.ArgumentTypeError(f'"{wrong[0]}" is not one of {", ".join(HEADINGS)}')
    return kinds


def _share(text: str) -> float:
    found = re.fullmatch(r"\s*([0-9]{1,6}(?:[.,][0-9]{1,6})?)\s*(%?)\s*", text)
    percent = float(found[1].replace(",", ".")) if found else 0
    # A bare 0.1 could mean a tenth.
    if not found or (0 < percent < 1 and not found[2]):
        raise argparse.ArgumentTypeError(f'"{text}" is not a percentage; write one such as 5% or 0.5%')
    return round(percent / 100, 9)


def _urls_in(text: str) -> list[str]:
    """A comma inside a URL parts its recipients, and stays."""
    return [url for url in re.split(r"[,\s]*\s|,(?=\w+://)", text) if url]


def _run(args: argparse.Namespace) -> int:
    if args.format == "atom" and args.to:
        raise UsageError("an Atom feed is not sent; leave out --to, and redirect the output to a file")
    urls = [] if args.format == "atom" else args.to + _urls_in(os.environ.get("BEE_ALERT_TO", ""))
    destinations = {}
    if urls:
        from beetools.alert.delivery import destinations_of

        named = (one for place, url in enumerate(urls, 1) for one in destinations_of(url, place, args.format))
        destinations = {one.id: one for one in named}
    criteria, file = Criteria(args.tell or tuple(HEADINGS), args.drop, args.hold), StateFile(args.state)
    unread: list[BeeError] = []
    outside, bad_lines = _outside(args)

    def send(name: str, alerts: list[Alert]) -> Iterator[list[Alert]]:
        if not destinations:
            _write(alerts, state, args, now)
        elif alerts:
            yield from destinations[name].send(alerts, now)
            log.info("%s: sent %s", destinations[name].name, counted(len(alerts), "alert"))

    with file.locked() as state:
        now, histories = time.time(), _histories(args.databases, unread)
        ids = {name: one.url_id for name, one in destinations.items()} or {"stdout": "stdout"}
        deliveries = telling.prepare(state, ids, histories, outside, criteria, now)
        if unread and len(unread) == len(args.databases) and not any(outside.failures.values()):
            return max(error.status for error in unread)
        # A database that could not be read may have begun since the last run.
        state.ran_at = state.ran_at if unread else now
        is_delivered = telling.deliver(state, deliveries, send, file.save)
    return DONE if is_delivered and not (unread or bad_lines) else INCOMPLETE


def _outside(args: argparse.Namespace) -> tuple[Outside, int]:
    """With the number of bad lines of --mine."""
    if not (args.databases or args.mine or args.failed):
        raise UsageError("name a database; see bee-alert --help")
    if args.tell and not args.mine and (needing := {UNDERCUT, ALONE}.intersection(args.tell)):
        raise UsageError(f"--tell {min(needing)} needs --mine")
    rivals, bad_lines = read_rivals(args.mine) if args.mine else (None, 0)
    if rivals == []:
        log.warning("--mine has no match, so only trouble is told, and the changes wait")
    failures = {Path(name).stem: decode_saved(read_saved_bytes(name)).strip() for name in args.failed}
    return Outside(rivals, failures), bad_lines


def _histories(names: list[str], unread: list[BeeError]) -> Iterator[SiteHistory]:
    """A database that cannot be opened does not keep the news of the others from being told."""
    ids: set[str] = set()
    for name in names:
        try:
            db = open_database(name, read_only=True)
        except BeeError as error:
            log.error("%s", error)
            unread.append(error)
            continue
        with db, db.snapshot():
            yield from histories_in(db, ids)


def _write(alerts: list[Alert], state: State, args: argparse.Namespace, now: float) -> None:
    output = Output()
    if args.format == "atom":
        name = os.path.realpath(args.state) if args.state else " ".join(map(os.path.basename, args.databases))
        output.write_text(atom.as_atom(atom.with_latest(state.recent, alerts), name, now))
    elif args.format == "html":
        output.write_text(as_html(sections_of(alerts), now) if alerts else "")
    elif args.format == "text":
        output.write_text(as_text(sections_of(alerts)))
    else:
        output.write_all(one.as_record() for one in alerts)


def main() -> NoReturn:
    cli.run(build_parser())
