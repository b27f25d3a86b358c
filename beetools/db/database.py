"""The interface to a database, SQLite or PostgreSQL, so that the logic above it is written once.

SQL is written in what SQLite and PostgreSQL share, with `?` for a value and `IN ?` for a list.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from itertools import islice
from typing import Any, Self, TypeVar

from beetools.core.durations import timestamp

Row = tuple[Any, ...]
T = TypeVar("T")

CHUNK = 1000


def chunks(items: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def iso(moment: str | datetime | None) -> str | None:
    """A view's time in one spelling: SQLite gives text, and PostgreSQL a datetime."""
    return timestamp(moment.timestamp()) if isinstance(moment, datetime) else moment


class Database(ABC):
    """One connection to a crawl's database."""

    name: str  # fit for a message: it holds no password
    is_remote: bool  # its workers may be on other machines, and may be cut off or frozen
    # Endings of a SELECT. They are empty where a transaction has the whole database to itself.
    locked = ""
    unless_locked = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def pairs(self, sql: str, *values: object) -> dict[Any, Any]:
        return {row[0]: row[1] for row in self.rows(sql, *values)}

    def exists(self, source: str, *values: object) -> bool:
        return bool(self.rows(f"SELECT 1 FROM {source} LIMIT 1", *values))

    @abstractmethod
    def rows(self, sql: str, *values: object) -> list[Row]: ...

    @abstractmethod
    def rows_for_each(self, sql: str, values: Sequence[Row]) -> list[list[Row]]: ...

    @abstractmethod
    def stream(self, sql: str, *values: object) -> Iterator[Row]:
        """For more rows than memory should hold. Only inside `transact` or `snapshot`."""

    @abstractmethod
    def execute(self, sql: str, *values: object) -> int:
        """Gives the number of rows changed."""

    @abstractmethod
    def execute_for_each(self, sql: str, values: Sequence[Row]) -> None: ...

    @abstractmethod
    def insert_for_each(self, sql: str, values: Sequence[Row]) -> list[int]:
        """Gives the id of each row that the INSERT made."""

    @abstractmethod
    def transact(self, work: Callable[[], T], *, alone: bool = False) -> T:
        """Does all of the work or none. It may be run again, so it must change nothing but the database.

        With `alone`, no other transaction runs beside it, and it is on the disk before this returns.
        """

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """Reads that agree with each other, and hold up no writer."""

    @abstractmethod
    def lock(self, names: Collection[str]) -> None:
        """Keeps out other transactions that lock one of these names."""

    @abstractmethod
    def now(self) -> float:
        """The one clock that all workers go by."""

    @abstractmethod
    def notify(self) -> None:
        """Wakes those in `wait`, once this transaction commits."""

    @abstractmethod
    def wait(self, seconds: float) -> None:
        """Ends early when another process has changed the queue since the last wait."""

    @abstractmethod
    def hold_presence_lock(self, worker: str) -> None:
        """Marks the worker as present for as long as this connection lives."""

    @abstractmethod
    def is_present(self, worker: str) -> bool: ...

    @abstractmethod
    def columns_of(self, table: str) -> list[str]: ...

    @abstractmethod
    def continue_ids(self, table: str) -> None:
        """After rows were inserted with their ids, makes new ids start above them."""

    @abstractmethod
    def close(self) -> None: ...
