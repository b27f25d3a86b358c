"""Ends the work on one page when it takes too long, as a regex that backtracks without end does."""

import functools
import signal
from types import TracebackType
from typing import NoReturn

LEAST_SECONDS = 5.0
_SECONDS_PER_BYTE = 3e-6


class TookTooLong(Exception):
    """Costs the page in hand only."""


class TimeLimit:
    """For the main thread. It counts CPU time, so a busy or sleeping machine costs no page."""

    def __init__(self, page_size: int) -> None:
        self._seconds = LEAST_SECONDS + page_size * _SECONDS_PER_BYTE

    def __enter__(self) -> None:
        _listen()
        signal.setitimer(signal.ITIMER_VIRTUAL, self._seconds)

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@functools.cache
def _listen() -> None:
    signal.signal(signal.SIGVTALRM, _interrupt)


def _interrupt(*_: object) -> NoReturn:
    raise TookTooLong("stopped, as it took too long; look for a regex with a repeat in a repeat, like (a+)+")
