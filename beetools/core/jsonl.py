"""Records from stdin and to stdout. The byte-level work is in `lines` and `records`."""

import contextlib
import fcntl
import logging
import os
import re
import select
import signal
import stat
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from beetools.core import heap, signals
from beetools.core.cli import CLEAR_LINE
from beetools.core.errors import DONE, INCOMPLETE, BadRecord, BeeError, OutputClosed, UsageError
from beetools.core.lines import RecordSplitter, read_record
from beetools.core.records import Record, to_line

log = logging.getLogger(__name__)

T = TypeVar("T")
Patience = Callable[[], float | None]  # seconds to wait for input, or None for no limit

STDIN, STDOUT = 0, 1
_PIPE_BYTES = 1 << 20
_USUAL_PIPE_BYTES = 1 << 16
_BYTES_BETWEEN_TRIMS = 128 << 20
_LONGEST_HOLD = 0.02  # seconds for which answers wait for those to the rest of their batch
_NAP_SECONDS = 0.005
_GATHERING_SECONDS = 0.03
_BUSY_GAP = 0.002
_LARGEST_GATHERING = 500
_TERMINAL_CONTROLS = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Input:
    """The records on stdin that pass `check`. Bad lines are reported by number and skipped."""

    def __init__(self, check: Callable[[Record], Record], fd: int = STDIN, name: str = "") -> None:
        self._check = check
        self._fd = fd
        self._prefix = f"{name}: " if name else ""
        self.bad_lines = 0
        self._is_trickling = False

    @property
    def status(self) -> int:
        return INCOMPLETE if self.bad_lines else DONE

    def __iter__(self) -> Iterator[Record]:
        for batch in self.batches():
            yield from batch

    def batches(self, patience: Patience = lambda: None) -> Iterator[list[Record]]:
        """All the records that are ready, each time. Flush your output before asking for more.

        A batch is empty only when nothing came within the seconds that `patience` gave.
        """
        if os.isatty(self._fd):
            log.info("reading from the terminal; end with Ctrl-D")
        splitter = RecordSplitter()
        heap.keep_freed_buffers()
        while True:
            seconds = patience()
            if seconds is not None and not select.select([self._fd], [], [], seconds)[0]:
                yield []
            elif not (chunk := self._read()):
                break
            elif batch := self._checked(splitter.feed(chunk)):
                yield batch
        if batch := self._checked(splitter.finish()):
            yield batch

    def gathered_batches(self) -> Iterator[list[Record]]:
        """For a stage that commits each batch: while records come thick and fast, it waits for more."""
        gathered: list[Record] = []
        due_at, was_busy = 0.0, False

        def patience() -> float | None:
            return max(due_at - time.monotonic(), 0) if gathered else None

        for batch in self.batches(patience):
            now = time.monotonic()
            if not gathered:
                due_at = now + _GATHERING_SECONDS * (was_busy or now < due_at + _BUSY_GAP)
            gathered += batch
            if gathered and (now >= due_at or len(gathered) >= _LARGEST_GATHERING):
                yield gathered
                gathered, was_busy, due_at = [], len(gathered) > 1, time.monotonic()
        if gathered:
            yield gathered

    def _read(self) -> bytes:
        """To wake for each record of a quick writer would cost both sides more than the record does."""
        if self._is_trickling:
            time.sleep(_NAP_SECONDS)
        asked_at = time.monotonic()
        chunk = self._next_chunk()
        is_prompt = time.monotonic() - asked_at < _BUSY_GAP
        self._is_trickling = is_prompt and len(chunk) < _pipe_size(self._fd) // 4 - _USUAL_PIPE_BYTES
        return chunk

    def _next_chunk(self) -> bytes:
        while True:
            try:
                return os.read(self._fd, _PIPE_BYTES)
            except BlockingIOError:
                select.select([self._fd], [], [])

    def _checked(self, lines: Iterable[tuple[int, bytes]]) -> list[Record]:
        records = []
        for number, line in lines:
            try:
                records.append(self._check(read_record(line)))
            except BadRecord as problem:
                self.bad_lines += 1
                log.error("%sline %d: %s; skipped", self._prefix, number, problem)
        return records


@contextlib.contextmanager
def input_of(path: str, check: Callable[[Record], Record]) -> Iterator[Input]:
    """The records of a file, or of stdin for "-"."""
    with contextlib.ExitStack() as stack:
        try:
            fd = STDIN if path == "-" else stack.enter_context(open(path, "rb")).fileno()
        except OSError as error:
            raise UsageError(f"{path}: {error.strerror}") from None
        yield Input(check, fd, "" if path == "-" else path)


def _pipe_size(fd: int) -> int:
    try:
        return fcntl.fcntl(fd, fcntl.F_GETPIPE_SZ)
    except (AttributeError, OSError):  # on macOS, or no pipe
        return 0


class Output:
    """Records to stdout, in UTF-8 in any locale. Nothing is written until `flush`; not thread-safe."""

    def __init__(self) -> None:
        self._waiting: list[bytes] = []
        self._waiting_bytes = self._untrimmed_bytes = 0
        self._is_terminal = os.isatty(STDOUT)
        if hasattr(fcntl, "F_SETPIPE_SZ"):
            # A page is about as large as the default pipe, which would cost a task switch for each.
            with contextlib.suppress(OSError):
                fcntl.fcntl(STDOUT, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def answering(self, batches: Iterable[Iterable[T]]) -> Iterator[T]:
        """Each item. What the caller writes for it is flushed soon, and always before the next batch."""
        stop_when_output_closes()
        for batch in batches:
            flushed_at = time.monotonic()
            for item in batch:
                yield item
                if time.monotonic() - flushed_at > _LONGEST_HOLD:
                    self.flush()
                    flushed_at = time.monotonic()
            self.flush()

    def write(self, record: Record) -> None:
        line = to_line(record)
        if self._is_terminal:
            escaped = _TERMINAL_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line.decode())
            line = f"{CLEAR_LINE}{escaped}".encode()
        self.write_bytes(line)

    def write_all(self, records: Iterable[Record]) -> None:
        for record in records:
            self.write(record)
        self.flush()

    def write_text(self, text: str) -> None:
        """For what is not a record. The caller makes a shop's text printable."""
        self.write_bytes(text.encode(errors="replace"))
        self.flush()

    def write_bytes(self, content: bytes) -> None:
        self._waiting.append(content)
        self._waiting_bytes += len(content)
        if self._waiting_bytes >= _PIPE_BYTES // 4:
            self.flush()

    def flush(self) -> None:
        left = memoryview(b"".join(self._waiting))
        self._waiting.clear()
        self._waiting_bytes = 0
        self._untrimmed_bytes += len(left)
        if self._untrimmed_bytes > _BYTES_BETWEEN_TRIMS:
            self._untrimmed_bytes = 0
            heap.give_back_holes()
        while left:
            try:
                left = left[os.write(STDOUT, left) :]
            except BlockingIOError:
                select.select([], [STDOUT], [])
            except (BrokenPipeError, ConnectionResetError):
                raise OutputClosed from None
            except OSError as error:
                raise BeeError(
                    f"cannot write the output: {error.strerror}; mend that and run again"
                ) from None

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """Keeps out other processes that share this stdout, so that their lines never interleave."""
        with contextlib.ExitStack() as undo:
            try:
                fcntl.lockf(STDOUT, fcntl.LOCK_EX)
                undo.callback(fcntl.lockf, STDOUT, fcntl.LOCK_UN)
            except OSError:  # macOS locks no pipe
                import tempfile

                name = os.path.join(tempfile.gettempdir(), f"beetools-{os.getuid()}-{os.getpgrp()}.lock")
                fcntl.lockf(undo.enter_context(open(name, "ab")), fcntl.LOCK_EX)
            yield

    def end_torn_line(self) -> None:
        """A crash may have left half a line in a file that we append to. It must not spoil the next."""
        with contextlib.suppress(OSError):
            file = os.fstat(STDOUT)
            if stat.S_ISREG(file.st_mode) and file.st_size:
                with open(f"/dev/fd/{STDOUT}", "rb") as earlier:
                    if os.pread(earlier.fileno(), 1, file.st_size - 1) != b"\n":
                        self.write_bytes(b"\n")


def stop_when_output_closes() -> None:
    """Raise OutputClosed in the main thread as soon as stdout has no reader, whatever it waits for."""

    def watch() -> None:
        poll = select.poll()
        poll.register(STDOUT, select.POLLERR | select.POLLHUP)
        poll.poll()
        signal.pthread_kill(main_thread, signal.SIGUSR1)

    if stat.S_ISFIFO(os.fstat(STDOUT).st_mode):
        main_thread = threading.get_ident()
        signals.raise_on(signal.SIGUSR1, OutputClosed)
        threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def while_blocked(report: Callable[[], None]) -> Iterator[None]:
    """Calls `report` in the main thread, twice a second, for as long as a write takes."""

    def on_alarm(*_: object) -> None:
        report()
        signal.setitimer(signal.ITIMER_REAL, 0.5)

    signal.signal(signal.SIGALRM, on_alarm)
    signal.setitimer(signal.ITIMER_REAL, 0.5)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_REAL, 0)
