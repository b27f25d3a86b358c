"""A crawl in one SQLite file."""

import contextlib
import fcntl
import functools
import logging
import os
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from urllib.parse import quote

from beetools.core import json_text
from beetools.core.errors import BeeError, UsageError
from beetools.db import schema
from beetools.db.database import Database, Row, T

log = logging.getLogger(__name__)

_BUSY_SECONDS = 0.02  # short, because SQLite's own waits grow to 100 ms and do not hear Ctrl-C
_SECONDS_BEFORE_SAYING_BUSY = 30
_PAGE_BYTES = 8192  # for a new file; products of one or two kilobytes leave much of a smaller page empty
_SHORTEST_POLL, _LONGEST_POLL = 0.001, 0.2


@functools.lru_cache(maxsize=256)
def _translated(sql: str) -> str:
    return sql.replace("IN ?", "IN (SELECT value FROM json_each(?))")


def _bound(values: Sequence[object]) -> list[object]:
    return [json_text.to_text(value) if isinstance(value, list) else value for value in values]


class SQLite(Database):
    """A connection that waits for other processes' locks, and explains its errors."""

    is_remote = False

    def __init__(self, path: str, may_create: bool, read_only: bool, may_copy: bool) -> None:
        self.name = path
        self._path = os.path.realpath(path)
        self._presences: dict[str, int] = {}
        self._data_version: int | None = None
        self._changed_at = time.monotonic()
        self._check_path(may_create)
        places = [os.path.dirname(self._path), *[self._path] * os.path.exists(self._path)]
        if all(os.access(place, os.W_OK) for place in places):
            self._db = self._connect(self._path)
        elif read_only or may_copy:
            self._copy_unwritable()
        else:
            raise BeeError(f"{path}: it cannot be written; check the permissions of the file and its folder")
        try:
            self._prepare_to_read() if read_only else self._prepare_to_write(may_create)
        except BaseException:
            self._db.close()
            raise

    def _connect(self, place: str, uri: bool = False) -> sqlite3.Connection:
        try:
            return sqlite3.connect(place, timeout=_BUSY_SECONDS, isolation_level=None, uri=uri)
        except sqlite3.Error as error:
            raise UsageError(f"{self.name}: {error}; check its permissions") from None

    def _copy_unwritable(self) -> None:
        """Copies a file that we may not write.

        SQLite would make its two helper files beside it, or fail to.
        """
        while True:
            changed_at, is_in_use = os.stat(self._path).st_mtime_ns, os.path.exists(f"{self._path}-wal")
            self._db = self._connect(
                f"file:{quote(self._path)}?{'mode=ro' if is_in_use else 'immutable=1'}", uri=True
            )
            self._go_on_in_a_copy()
            if (
                is_in_use or os.stat(self._path).st_mtime_ns == changed_at
            ):  # else its owner has begun to write
                return
            self._db.close()

    def _go_on_in_a_copy(self) -> None:
        with contextlib.closing(self._db) as original:
            self._db = self._connect("")
            self._retry_when_busy(lambda: original.backup(self._db))

    def _check_path(self, may_create: bool) -> None:
        if os.path.isdir(self._path):
            raise UsageError(f'"{self.name}" is a folder; name a database file')
        if not os.path.isdir(os.path.dirname(self._path)):
            raise UsageError(f"{self.name}: no such folder; make it first")
        if not (may_create or os.path.exists(self._path)):
            raise UsageError(f"{self.name}: no such database; bee-frontier seed or bee-crawl makes one")
        if os.path.exists(self._path) and os.path.getsize(self._path) == 1:  # SQLite takes it for empty
            raise UsageError(f"{self.name}: this is not a beetools database; name another")

    def _is_old(self, may_create: bool) -> bool:
        with self.snapshot():
            if self._is_current():
                return False
            # Only now, as importing sqlite-utils would be a third of a command's start-up.
            from beetools.db.sqlite_schema import version_is_old

            return self._retry_when_busy(lambda: version_is_old(self._db, self.name, may_create))

    def _is_current(self) -> bool:
        applied = "SELECT COUNT(*) FROM _sqlite_migrations WHERE migration_set = ?"
        return (
            self.value("PRAGMA user_version") == len(schema.MIGRATIONS)
            and self.exists("sqlite_master WHERE name = '_sqlite_migrations'")
            and self.value(applied, schema.MIGRATION_SET) == len(schema.MIGRATIONS)
        )

    def _migrate(self) -> None:
        from beetools.db.sqlite_schema import migrate

        self._retry_when_busy(lambda: migrate(self._db, self.name))

    def _prepare_to_read(self) -> None:
        """Bars all writes. A file of an older format is read through a migrated temporary copy."""
        if self._is_old(may_create=False):
            self._go_on_in_a_copy()
            self.transact(self._migrate)
        self.execute("PRAGMA query_only = ON")

    def _prepare_to_write(self, may_create: bool) -> None:
        self.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
        is_old = self._is_old(may_create)
        self.execute("PRAGMA journal_mode = WAL")
        # A power cut may then undo the last transactions, in order, and their pages are fetched again.
        self.execute("PRAGMA synchronous = NORMAL")
        self.execute(f"PRAGMA journal_size_limit = {16 << 20}")
        if is_old:
            self.transact(self._migrate, alone=True)
            with contextlib.suppress(sqlite3.OperationalError):  # it only gives back room
                self._db.execute("VACUUM")

    def _retry_when_busy(self, step: Callable[[], T]) -> T:
        say_at: float | None = None
        while True:
            try:
                return step()
            except sqlite3.DatabaseError as error:
                if not getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                    raise self._explained(error) from error
            say_at = say_at or time.monotonic() + _SECONDS_BEFORE_SAYING_BUSY
            if time.monotonic() > say_at:
                log.warning("%s: waiting for another program that has locked the database", self.name)
                say_at = float("inf")
            time.sleep(_SHORTEST_POLL)

    def _explained(self, error: sqlite3.DatabaseError) -> BeeError:
        code = getattr(error, "sqlite_errorname", "")
        if code == "SQLITE_NOTADB":
            return UsageError(f"{self.name}: this is not a beetools database; name another")
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            return BeeError(f"{self.name}: {error}; if the disk is full, make room and run again to go on")
        if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
            return BeeError(f"{self.name}: {error}; check the permissions of the file and its folder")
        return BeeError(f"{self.name}: {error}")

    def rows(self, sql: str, *values: object) -> list[Row]:
        return self._retry_when_busy(lambda: self._db.execute(_translated(sql), _bound(values)).fetchall())

    def rows_for_each(self, sql: str, values: Sequence[Row]) -> list[list[Row]]:
        return self._retry_when_busy(lambda: [self._db.execute(sql, row).fetchall() for row in values])

    def stream(self, sql: str, *values: object) -> Iterator[Row]:
        cursor = self._retry_when_busy(lambda: self._db.execute(_translated(sql), _bound(values)))
        while rows := self._retry_when_busy(lambda: cursor.fetchmany(100)):
            yield from rows

    def execute(self, sql: str, *values: object) -> int:
        return self._retry_when_busy(lambda: self._db.execute(_translated(sql), _bound(values)).rowcount)

    def execute_for_each(self, sql: str, values: Sequence[Row]) -> None:
        self._retry_when_busy(lambda: self._db.executemany(sql, values))

    def insert_for_each(self, sql: str, values: Sequence[Row]) -> list[int]:
        return self._retry_when_busy(lambda: [self._db.execute(sql, row).lastrowid or 0 for row in values])

    def transact(self, work: Callable[[], T], *, alone: bool = False) -> T:
        if alone:
            self.execute("PRAGMA synchronous = FULL")
        try:
            # A deferred BEGIN fails at once when it reads, then writes, beside another writer.
            self.execute("BEGIN IMMEDIATE")
            result = work()
            self.execute("COMMIT")
            return result
        finally:
            self._db.rollback()
            if alone:
                self.execute("PRAGMA synchronous = NORMAL")

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[None]:
        self.execute("BEGIN")
        try:
            yield
        finally:
            self._db.rollback()

    def lock(self, names: Collection[str]) -> None:
        """A transaction has the whole file."""

    def now(self) -> float:
        return time.time()

    def notify(self) -> None:
        """Every commit changes the data version."""

    def wait(self, seconds: float) -> None:
        """Polls quickly after a change, for a chain of next links, and ever more slowly while idle."""
        give_up_at = time.monotonic() + seconds
        while (version := self.value("PRAGMA data_version")) == self._data_version:
            now = time.monotonic()
            if now >= give_up_at:
                return
            time.sleep(
                min(max((now - self._changed_at) / 10, _SHORTEST_POLL), _LONGEST_POLL, give_up_at - now)
            )
        self._data_version, self._changed_at = version, time.monotonic()

    def hold_presence_lock(self, worker: str) -> None:
        self._presences[worker] = os.open(self._presence_file(worker), os.O_CREAT | os.O_RDONLY, 0o666)
        fcntl.flock(self._presences[worker], fcntl.LOCK_EX)

    def is_present(self, worker: str) -> bool:
        if worker in self._presences:
            return True
        with contextlib.suppress(FileNotFoundError), open(self._presence_file(worker), "rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
            with contextlib.suppress(PermissionError):
                os.unlink(file.name)
        return False

    def _presence_file(self, worker: str) -> str:
        return f"{self._path}-worker-{worker.replace('/', '')}"

    def columns_of(self, table: str) -> list[str]:
        return [name for (name,) in self.rows("SELECT name FROM pragma_table_info(?)", table)]

    def continue_ids(self, table: str) -> None:
        """SQLite goes on from the highest."""

    def close(self) -> None:
        for worker, file in self._presences.items():
            with contextlib.suppress(OSError):
                os.unlink(self._presence_file(worker))
            os.close(file)
        self._presences.clear()
        self._db.close()
