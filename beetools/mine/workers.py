"""Spreads mining over the machine's cores, by forking, once it is what holds the pipeline up."""

from __future__ import annotations

import contextlib
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar

from beetools.core.records import Record, from_line, to_line

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")

_MOST_WORKERS = 4
_PAGES_PER_WORKER = 4  # that may wait for a slow page ahead of them
_PAGES_TO_JUDGE = 24
_BUSY_SHARE = 0.6
_WORTH_SENDING = 0.003  # CPU seconds a page
_SECONDS_PER_LOOK = 0.01


@dataclass
class _SentPage(Generic[T]):
    page: Record
    results: list[T] | None = None  # None while a worker has the page, and empty if that worker died


class PageWorkers(Generic[T]):
    """Calls `work` on each page, here or in forked copies of this process. The results keep their order.

    `work` must leave the page as it is and keep no state that matters, and its result must pickle.
    """

    def __init__(self, work: Callable[[Record], T], *, may_fork: bool = True) -> None:
        self._work = work
        self._count = min(_cores(), _MOST_WORKERS) if may_fork else 1
        self._jobs: deque[_SentPage[T]] = deque()
        self._idle: list[Connection[Any, Any]] = []
        self._busy: dict[Connection[Any, Any], _SentPage[T]] = {}
        self._process_ids: list[int] = []
        self._pages_judged = 0
        self._clocks = time.monotonic(), time.process_time()
        self._seconds_at_work = 0.0

    def close(self) -> None:
        for process_id in self._process_ids:
            with contextlib.suppress(OSError):  # a parent that ignores SIGCHLD leaves nothing to wait for
                os.kill(process_id, signal.SIGKILL)
                os.waitpid(process_id, 0)

    def patience(self) -> float | None:
        """For how long the caller may wait for more pages."""
        return 0 if self._jobs else None

    def results(self, batches: Iterable[Iterable[Record]]) -> Iterator[Iterator[tuple[Record, T]]]:
        """For each batch, the pages that get finished while it is handed out, with their results."""
        yield from map(self._hand_out, batches)
        while self._jobs:
            yield self._finished()

    def _hand_out(self, batch: Iterable[Record]) -> Iterator[tuple[Record, T]]:
        for page in batch:
            while self._jobs and (not self._idle or len(self._jobs) >= self._count * _PAGES_PER_WORKER):
                yield from self._finished()
            if self._idle:
                self._send(page)
            else:
                yield page, self._timed(page)
        if not batch:
            yield from self._finished(_SECONDS_PER_LOOK)

    def _timed(self, page: Record) -> T:
        began = time.monotonic()
        result = self._work(page)
        self._seconds_at_work += time.monotonic() - began
        self._pages_judged += 1
        if self._pages_judged == _PAGES_TO_JUDGE and self._count > 1:
            (wall, cpu), self._clocks = self._clocks, (time.monotonic(), time.process_time())
            is_busy = self._seconds_at_work > _BUSY_SHARE * (self._clocks[0] - wall)
            self._pages_judged, self._seconds_at_work = 0, 0
            if is_busy and self._clocks[1] - cpu > _PAGES_TO_JUDGE * _WORTH_SENDING:
                self._fork()
        return result

    def _fork(self) -> None:
        from multiprocessing.connection import Pipe

        with contextlib.suppress(OSError):  # with no process to spare, the work stays here
            for _ in range(self._count):
                ours, theirs = Pipe()
                with theirs:
                    if not (process_id := os.fork()):
                        self._serve(theirs, [ours, *self._idle])
                self._process_ids.append(process_id)
                self._idle.append(ours)

    def _serve(self, connection: Connection[Any, Any], inherited: list[Connection[Any, Any]]) -> NoReturn:
        """It holds no pipe open but its own, so it ends with its parent and keeps no other stage waiting."""
        try:
            for each in inherited:
                each.close()
            os.closerange(0, 2)
            while True:
                connection.send(self._work(from_line(connection.recv_bytes()[:-1])))
        finally:
            os._exit(0)

    def _send(self, page: Record) -> None:
        worker, job = self._idle.pop(), _SentPage[T](page)
        self._jobs.append(job)
        self._busy[worker] = job
        with contextlib.suppress(OSError):  # its death shows when it is asked for the result
            worker.send_bytes(to_line(page))

    def _finished(self, timeout: float | None = None) -> Iterator[tuple[Record, T]]:
        """Waits for a worker, and gives the results that no unfinished page stands before."""
        from multiprocessing.connection import wait

        ready = wait(list(self._busy), timeout)
        for worker in [each for each in self._busy if each in ready]:
            job = self._busy.pop(worker)
            try:
                job.results = [worker.recv()]
                self._idle.append(worker)
            except (EOFError, OSError):
                job.results = []
        while self._jobs and self._jobs[0].results is not None:
            job = self._jobs.popleft()
            # Done again here, so that whatever ended the worker is reported as it would be without one.
            yield job.page, job.results[0] if job.results else self._work(job.page)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
