"""A crawl on a PostgreSQL server, which does the coordinating for workers on many machines."""

import contextlib
import functools
import itertools
import logging
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence

import psycopg
from psycopg import errors

from beetools.core.errors import BeeError, UsageError
from beetools.db.database import CHUNK, Database, Row, T
from beetools.db.postgres_connection import connect, reason, shown
from beetools.db.postgres_schema import migrate, version_is_old

log = logging.getLogger(__name__)

LONGEST_OUTAGE = 300
_SECONDS_BEFORE_FROZEN = 15

# The first keys of our advisory locks. They differ from schema to schema, so each can hold a crawl.
_CRAWL, _NAME, _WORKER = (f"hashtext(current_schema() || ' beetools {kind}')" for kind in range(3))
_NAME_LOCKS = 64  # the server's table of locks is small
_CHANNEL = "beetools"


@functools.lru_cache(maxsize=256)
def _translated(sql: str) -> str:
    return sql.replace("%", "%%").replace("IN ?", "= ANY(?)").replace("?", "%s")


def _number(name: str) -> int:
    return zlib.crc32(name.encode()) >> 1


class Postgres(Database):
    """A connection that rides out deadlocks and a restart of the server."""

    is_remote = True
    locked = " FOR UPDATE"
    unless_locked = " FOR UPDATE SKIP LOCKED"

    def __init__(self, url: str, may_create: bool, read_only: bool) -> None:
        self.name = shown(url)
        self._url = url
        self._cursor_numbers = itertools.count()
        self._is_inside = False
        try:
            self._connect()
        except (psycopg.Error, UnicodeError) as error:
            raise UsageError(f"{self.name}: {reason(error, url)}") from None
        # A crawl that is there already can still be read, and so be copied to a better database.
        if may_create and (encoding := self.value("SHOW server_encoding")) not in ("UTF8", "SQL_ASCII"):
            raise UsageError(
                f"{self.name}: its encoding is {encoding}, which cannot hold a shop's text; make one with"
                " createdb -E UTF8 -T template0, and move a crawl there with bee-linkdb copy"
            )
        if version_is_old(self, may_create):
            if read_only:
                raise UsageError(f"{self.name}: an older beetools wrote it; upgrade it with bee-linkdb check")
            self.transact(lambda: migrate(self), alone=True)

    def _connect(self) -> None:
        self._connection = connect(self._url)
        self._presences: set[str] = set()
        self._is_listening = False

    def _with_retries(self, step: Callable[[], T]) -> T:
        """Rides out a restart of the server. Inside a transaction, it is the whole that is tried again."""
        if self._is_inside:
            return step()
        while True:
            try:
                return step()
            except (errors.DeadlockDetected, errors.SerializationFailure):
                continue
            except errors.LockNotAvailable:
                self._evict_frozen_sessions()
            except psycopg.Error as error:
                if not self._connection.closed:
                    raise BeeError(f"{self.name}: {reason(error, self._url)}") from error
                self._reconnect()

    def _reconnect(self) -> None:
        log.warning("%s: lost the connection; trying again", self.name)
        give_up_at = time.monotonic() + LONGEST_OUTAGE
        while True:
            try:
                return self._connect()
            except psycopg.Error as error:
                if time.monotonic() > give_up_at:
                    cause = reason(error, self._url)
                    raise BeeError(f"{self.name}: {cause}; run again to go on when it is back") from None
            time.sleep(0.25)

    def _evict_frozen_sessions(self) -> None:
        """A worker that froze inside a transaction would hold this crawl's locks for ever."""
        with contextlib.suppress(psycopg.Error):
            self._connection.execute(
                f"""SELECT pg_terminate_backend(pid) FROM pg_stat_activity JOIN pg_locks USING (pid)
                WHERE locktype = 'advisory' AND classid = {_CRAWL}::oid AND granted
                AND datname = current_database() AND wait_event_type = 'Client'
                AND state_change < clock_timestamp() - interval '{_SECONDS_BEFORE_FROZEN} s'"""
            )

    def rows(self, sql: str, *values: object) -> list[Row]:
        return self._with_retries(lambda: self._connection.execute(_translated(sql), values).fetchall())

    def rows_for_each(self, sql: str, values: Sequence[Row]) -> list[list[Row]]:
        if not values:
            return []
        cursor = self._connection.cursor()
        cursor.executemany(_translated(sql), values, returning=True)
        return [answer.fetchall() for answer in cursor.results()]

    def stream(self, sql: str, *values: object) -> Iterator[Row]:
        cursor = self._connection.cursor(f"rows_{next(self._cursor_numbers)}")
        cursor.execute(_translated(sql), values)
        while rows := cursor.fetchmany(CHUNK):
            yield from rows
        cursor.close()

    def execute(self, sql: str, *values: object) -> int:
        return self._with_retries(lambda: self._connection.execute(_translated(sql), values).rowcount)

    def execute_for_each(self, sql: str, values: Sequence[Row]) -> None:
        self._connection.cursor().executemany(_translated(sql), values)

    def insert_for_each(self, sql: str, values: Sequence[Row]) -> list[int]:
        return [rows[0][0] for rows in self.rows_for_each(f"{sql} RETURNING id", values)]

    def transact(self, work: Callable[[], T], *, alone: bool = False) -> T:
        def attempt() -> T:
            with self._transaction(
                f"BEGIN; SELECT pg_advisory_xact_lock{'' if alone else '_shared'}({_CRAWL}, 0)"
            ):
                return work()

        return self._with_retries(attempt)

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[None]:
        try:
            with self._transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"):
                yield
        except psycopg.Error as error:
            raise BeeError(f"{self.name}: {reason(error, self._url)}; run again") from error

    @contextlib.contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        self._is_inside = True
        try:
            self._connection.execute(begin, prepare=False)
            yield
            self._connection.commit()
        except BaseException:
            with contextlib.suppress(psycopg.Error):
                self._connection.rollback()
            raise
        finally:
            self._is_inside = False

    def lock(self, names: Collection[str]) -> None:
        numbers = sorted({_number(name) % _NAME_LOCKS for name in names})
        self.execute(f"SELECT pg_advisory_xact_lock({_NAME}, n) FROM unnest(?::int[]) AS n", numbers)

    def now(self) -> float:
        return float(self.value("SELECT date_part('epoch', clock_timestamp())"))

    def notify(self) -> None:
        self.execute(f"NOTIFY {_CHANNEL}")

    def wait(self, seconds: float) -> None:
        def listen() -> None:
            if self._is_listening:
                list(self._connection.notifies(timeout=seconds, stop_after=1))
                list(self._connection.notifies(timeout=0))
            else:  # and do not wait this time, as a change may have come just before
                self._connection.execute(f"LISTEN {_CHANNEL}")
                self._is_listening = True

        self._with_retries(listen)

    def hold_presence_lock(self, worker: str) -> None:
        self.execute(f"SELECT pg_advisory_lock({_WORKER}, ?::int)", _number(worker))
        self._presences.add(worker)

    def is_present(self, worker: str) -> bool:
        free = f"SELECT pg_try_advisory_xact_lock_shared({_WORKER}, ?::int)"
        return worker in self._presences or not self.value(free, _number(worker))

    def columns_of(self, table: str) -> list[str]:
        shown_columns = "attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped"
        return self.column(f"SELECT attname::text FROM pg_attribute WHERE {shown_columns}", table)

    def continue_ids(self, table: str) -> None:
        self.execute(f"SELECT setval(pg_get_serial_sequence(?, 'id'), MAX(id)) FROM {table}", table)

    def close(self) -> None:
        self._connection.close()
