"""The plumbing under every command: common flags, messages and exit statuses."""

import argparse
import contextlib
import gc
import logging
import os
import re
import signal
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from beetools import __version__
from beetools.core import signals
from beetools.core.durations import read_duration
from beetools.core.errors import DONE, INCOMPLETE, WRONG_USAGE, BeeError, OutputClosed

log = logging.getLogger("beetools")

_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # above what a batch of records makes, which frees itself
CLEAR_LINE = "\r\x1b[K"
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_URL_PASSWORD = re.compile(r"(://[^/\s:@]*:)[^/\s]*@")
_COMMON_DEFAULTS: dict[str, Any] = {
    "rules": None,
    "set": [],
    "quiet": False,
    "verbose": False,
    "debug": False,
}


class Parser(argparse.ArgumentParser):
    """A command or one of its verbs, with the flags that all share.

    Set the defaults `run` (a function from the parsed arguments to an exit status) and, where a closed
    stdout means that work was left undone, `status_if_closed`.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        # Unset unless given, so that a verb's defaults do not undo a flag that came before the verb.
        add = self.add_argument_group("common options", argument_default=argparse.SUPPRESS).add_argument
        add("-r", "--rules", metavar="RULES", help="a rules file or a bundled name (default: $BEE_RULES)")
        add("-s", "--set", action="append", type=assignment, metavar="NAME=VALUE", help="set a variable")
        add("-q", "--quiet", action="store_true", help="report errors only")
        add("-v", "--verbose", action="store_true", help="report each step")
        add("--debug", action="store_true", help="show tracebacks")
        add("--version", action="version", version=f"{self.prog.split()[0]} {__version__}")

    def error(self, message: str) -> NoReturn:
        say(f"{self.prog.split()[0]}: {message}; see {self.prog} --help")
        raise SystemExit(WRONG_USAGE)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Lets flags stand between arguments, as in `seed DB --force URL`."""
        if self._subparsers or getattr(self, "_intermixing", False):
            return super().parse_known_args(args, namespace)
        self._intermixing = True
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._intermixing = False


def verbs_of(parser: Parser, *, take_database: bool = False) -> Callable[..., Parser]:
    """Gives the function that adds a verb."""
    verbs = parser.add_subparsers(metavar="VERB", required=True, parser_class=Parser)

    def add(name: str, run: Callable[[argparse.Namespace], int], summary: str, **defaults: int) -> Parser:
        verb = verbs.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if take_database:
            verb.add_argument("db", metavar="DB", help="an SQLite file or a postgresql:// URL")
        verb.set_defaults(run=run, **defaults)
        return verb

    return add


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError(f'"{text}" is not NAME=VALUE')
    return name, value


def duration(text: str) -> float:
    try:
        return read_duration(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def whole_number(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch("[0-9]{1,18}", text) or int(text) < least:
            raise argparse.ArgumentTypeError(f'"{text}" is not a whole number of {least} or more')
        return int(text)

    return read


def shortened(text: str, longest: int) -> str:
    """The text as one printable line of at most this length."""
    if len(text) <= longest and text.isprintable() and "://" not in text:
        return text.strip()
    text = printable(" ".join(text[: 4 * longest].split()))
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def printable(text: str) -> str:
    """A shop's text must not steer the terminal, and a URL's password must not show."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], _URL_PASSWORD.sub(r"\1***@", text))


def say(*lines: str) -> None:
    """Writes lines to stderr at once, so that stages do not mix theirs. A shop's text starts no new one."""
    over_progress_bar = CLEAR_LINE if os.isatty(2) else ""
    write_stderr(over_progress_bar + "".join(printable(line).replace("\n", r"\n") + "\n" for line in lines))


def show_bar(text: str) -> None:
    """Over the last one, and cut to the terminal's width, as a wrapped line could not be redrawn."""
    write_stderr(f"{CLEAR_LINE}{text[: (os.get_terminal_size(2).columns or 80) - 1]}\r")


def clear_bar() -> None:
    """Makes room for output that may reach the terminal through other commands."""
    if os.isatty(2):
        write_stderr(CLEAR_LINE)


def write_stderr(text: str) -> None:
    with contextlib.suppress(OSError):
        os.write(2, text.encode())


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        text = self.format(record)
        say(*text.split("\n")) if record.exc_info else say(text)


def run(parser: Parser) -> NoReturn:
    """Parse argv, do the work and exit."""
    args = parser.parse_args()
    vars(args).update(_COMMON_DEFAULTS | vars(args))
    args.has_rules_flag = bool(args.rules)
    args.rules = args.rules or os.environ.get("BEE_RULES") or None
    args.set = dict(args.set)
    _send_messages_to_stderr(parser.prog, args)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    status = _status_of(args)
    with contextlib.suppress(OSError, ValueError, AttributeError):
        sys.stdout.flush()
    # Threads that still wait on the network must not hold up the exit.
    os._exit(status)


def _send_messages_to_stderr(command: str, args: argparse.Namespace) -> None:
    handler = _Messages()
    handler.setFormatter(logging.Formatter(f"{command}: %(message)s"))
    log.addHandler(handler)
    log.propagate = False
    log.setLevel(logging.ERROR if args.quiet else logging.DEBUG if args.verbose else logging.INFO)
    if not args.debug:
        logging.getLogger().addHandler(logging.NullHandler())


def _status_of(args: argparse.Namespace) -> int:
    try:
        try:
            if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
                signals.raise_on(signal.SIGINT, KeyboardInterrupt)
            return _run_verb(args)
        finally:
            signals.disarm()
    except OutputClosed:
        return int(getattr(args, "status_if_closed", DONE))
    except KeyboardInterrupt:
        # Dying of the signal tells a shell loop or make to stop as well.
        signal.raise_signal(signal.SIGINT)
        return INCOMPLETE


def _run_verb(args: argparse.Namespace) -> int:
    try:
        return int(args.run(args))
    except Exception as error:
        signals.raise_again()
        log.error("%s", _explain(error), exc_info=args.debug)
        status = error.status if isinstance(error, BeeError) else INCOMPLETE
        return max(status, getattr(args, "least_error_status", INCOMPLETE))


def _explain(error: Exception) -> str:
    if isinstance(error, BeeError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"unexpected {type(error).__name__}: {error}; run again with --debug to see where"
