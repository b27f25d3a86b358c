"""The interface through which a migration changes either kind of database."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

Columns = dict[str, type]


class SchemaBuilder(Protocol):
    """How one kind of database is told what to make. It numbers the rows of a table whose key is "id"."""

    def table(self, name: str, key: tuple[str, ...], columns: Columns) -> None: ...

    def view(self, name: str, select: str) -> None:
        """Makes or replaces a view.

        One that is replaced keeps its grants, and may only gain columns at its end.
        """

    def run(self, sql: str) -> None: ...

    def rows(self, sql: str) -> Iterator[tuple[Any, ...]]: ...

    def run_for_each(self, sql: str, values: Iterable[tuple[Any, ...]]) -> None: ...

    def drop_columns(self, table: str, names: str) -> None: ...

    def add_columns(self, table: str, columns: Columns) -> None:
        """Whole numbers start at 0, and the others at null."""

    def continue_ids(self, table: str) -> None:
        """After rows were inserted with their ids, makes new ids start above them."""

    def member(self, json_column: str, name: str) -> str:
        """The SQL for one member of a JSON object."""

    def moment(self, column: str) -> str:
        """The SQL for a time as people read it."""


def columns_of(*, text: str = "", whole: str = "", real: str = "") -> Columns:
    kinds = ((text, str), (whole, int), (real, float))
    return {name: kind for names, kind in kinds for name in names.split()}
