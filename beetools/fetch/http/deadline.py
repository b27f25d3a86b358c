"""A request in flight, and the watchdog that interrupts it when its time is up.

A socket's own time limit is for each read, so a server that drips bytes would never meet it.
"""

import contextlib
import math
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True, eq=False)
class InFlightRequest:
    """The state of one request that the transport, its connection and the watchdog share."""

    target: str
    deadline: float
    may_be_private: bool
    wants_new_connection: bool
    on_sent: Callable[[], None]
    socket: Any = None
    response_headers: list[tuple[str, str]] = field(default_factory=list)
    is_on_used_connection: bool = False
    timed_out: bool = False

    def seconds_left(self) -> float:
        return max(0.001, self.deadline - time.monotonic())


class _ThisThread(threading.local):
    in_flight: InFlightRequest


# requests has no way to hand a value down to the connection that it picks.
this_thread = _ThisThread()


class Watchdog:
    """A thread that shuts down the socket of each request that is past its deadline."""

    def __init__(self) -> None:
        self._requests: set[InFlightRequest] = set()
        self._changed = threading.Condition(threading.Lock())
        self._wakes_at = math.inf
        threading.Thread(target=self._run, daemon=True).start()

    def add(self, in_flight: InFlightRequest) -> None:
        """Watches the request. To be called again if its deadline is brought forward."""
        with self._changed:
            self._requests.add(in_flight)
            if in_flight.deadline < self._wakes_at:
                self._wakes_at = in_flight.deadline
                self._changed.notify()

    def remove(self, in_flight: InFlightRequest) -> None:
        with self._changed:
            self._requests.discard(in_flight)

    def _run(self) -> None:
        with self._changed:
            while True:
                self._changed.wait(min(self._wakes_at - time.monotonic(), 3600))
                now = time.monotonic()
                if now >= self._wakes_at:
                    for in_flight in self._requests:
                        if in_flight.deadline <= now:
                            _interrupt(in_flight)
                    # One that is overdue may have had no socket yet, so it is looked at again.
                    deadlines = (max(in_flight.deadline, now + 0.02) for in_flight in self._requests)
                    self._wakes_at = min(deadlines, default=math.inf)


def _interrupt(in_flight: InFlightRequest) -> None:
    in_flight.timed_out = True
    # TLS inside a proxy's TLS is no socket itself.
    plain = getattr(in_flight.socket, "socket", in_flight.socket)
    if plain is not None:
        with contextlib.suppress(OSError):
            # Not SSLSocket's own method, which would pull the TLS state from under the reading thread.
            socket.socket.shutdown(plain, socket.SHUT_RDWR)
