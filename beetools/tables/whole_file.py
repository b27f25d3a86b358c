"""Atomic replacement of a file, so that its name holds either the old content or all of the new."""

import contextlib
import os
import shutil
import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path

from beetools.core.errors import BeeError, UsageError

SQLITE_SIGNATURE = b"SQLite format 3\0"


@contextlib.contextmanager
def draft_of(name: str) -> Iterator[Path]:
    """A path to write to, alone in a scratch folder. It takes the name when the block ends well."""
    target = Path(os.path.realpath(name))
    try:
        _check_replaceable(name, target)
        scratch = tempfile.TemporaryDirectory(prefix=".beetools-", dir=target.parent)
    except OSError as error:
        raise UsageError(f"{name}: cannot write there: {error.strerror}; name another file") from None
    try:
        with scratch as folder, _removed_if_ended(folder):
            draft = Path(folder, "draft")
            yield draft
            _replace(target, draft)
    except OSError as error:
        raise BeeError(f"{name}: not written: {error.strerror}; mend that and run again") from None


@contextlib.contextmanager
def _removed_if_ended(folder: str) -> Iterator[None]:
    """Removes the folder before SIGTERM or SIGHUP ends the process, as no `finally` runs then."""

    def end(number: int, _: object) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    deadly = [each for each in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(each) == signal.SIG_DFL]
    for number in deadly:
        signal.signal(number, end)
    try:
        yield
    finally:
        for number in deadly:
            signal.signal(number, signal.SIG_DFL)


def _check_replaceable(name: str, target: Path) -> None:
    if name == "-" or (os.path.exists(name or ".") and not os.path.isfile(name)):
        raise UsageError(f'"{name}" is not a plain file; name one, such as products.xlsx')
    if target.exists():
        with target.open("r+b") as file:
            if file.read(len(SQLITE_SIGNATURE)) == SQLITE_SIGNATURE:
                raise UsageError(f"{name}: this is a database, and would be overwritten; name another file")


def _replace(target: Path, draft: Path) -> None:
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, draft)
    draft.replace(target)
