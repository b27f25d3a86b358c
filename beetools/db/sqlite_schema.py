"""The migrations, as sqlite-utils applies them."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator

from sqlite_utils import Database, Migrations

from beetools.db import schema
from beetools.db.database import Row
from beetools.db.migrations.builder import Columns, SchemaBuilder

_ADDED_TYPES = {str: "TEXT", int: "INTEGER DEFAULT 0", float: "REAL"}


class _SQLiteBuilder:
    def __init__(self, db: Database) -> None:
        self._db = db

    def table(self, name: str, key: tuple[str, ...], columns: Columns) -> None:
        self._db.table(name).create(columns, pk=key if key[1:] else key[0])

    def view(self, name: str, select: str) -> None:
        self._db.create_view(name, select, replace=True)

    def run(self, sql: str) -> None:
        self._db.execute(sql)

    def rows(self, sql: str) -> Iterator[Row]:
        yield from self._db.execute(sql)

    def run_for_each(self, sql: str, values: Iterable[Row]) -> None:
        self._db.conn.executemany(sql, values)

    def drop_columns(self, table: str, names: str) -> None:
        """Makes the table anew, as SQLite before 3.35 cannot drop a column."""
        old = self._db.table(table)
        kept = {name: kind for name, kind in old.columns_dict.items() if name not in names.split()}
        indexes = [
            *self.rows(
                f"SELECT sql FROM sqlite_master WHERE type = 'index' AND tbl_name = '{table}' AND sql > ''"
            )
        ]
        self.table("remade", tuple(old.pks), kept)
        self.run(f"INSERT INTO remade SELECT {', '.join(kept)} FROM {table}")
        self.run(f"DROP TABLE {table}")
        self.run("PRAGMA legacy_alter_table = ON")  # or the views would be checked while the table is missing
        self.run(f"ALTER TABLE remade RENAME TO {table}")
        self.run("PRAGMA legacy_alter_table = OFF")
        for (index,) in indexes:
            self.run(index)

    def add_columns(self, table: str, columns: Columns) -> None:
        for name, kind in columns.items():
            self.run(f"ALTER TABLE {table} ADD COLUMN {name} {_ADDED_TYPES[kind]}")

    def continue_ids(self, table: str) -> None:
        """SQLite goes on from the highest."""

    def member(self, json_column: str, name: str) -> str:
        return f"json_extract({json_column}, '$.{name}')"

    def moment(self, column: str) -> str:
        return f"strftime('%Y-%m-%dT%H:%M:%SZ', {column}, 'unixepoch')"


def _with_builder(migration: Callable[[SchemaBuilder], None]) -> Callable[[Database], None]:
    return lambda db: migration(_SQLiteBuilder(db))


def _migrations() -> Migrations:
    migrations = Migrations(schema.MIGRATION_SET)
    for migration in schema.MIGRATIONS:
        migrations(name=migration.__name__)(_with_builder(migration))
    return migrations


def _wrapped(connection: sqlite3.Connection) -> Database:
    return Database(connection, execute_plugins=False, recursive_triggers=False)


def version_is_old(connection: sqlite3.Connection, name: str, may_create: bool) -> bool:
    """Does it need migrating? It goes by the applied migrations, as an SQL dump lacks the user_version."""
    db = _wrapped(connection)
    applied = len(Migrations(schema.MIGRATION_SET).applied(db))
    version = applied and max(applied, db.execute("PRAGMA user_version").fetchone()[0])
    return schema.needs_migrating(name, version, not applied and bool(db.schema), may_create)


def migrate(connection: sqlite3.Connection, name: str) -> None:
    """Migrates inside a transaction, unless another process has been quicker."""
    if version_is_old(connection, name, may_create=True):
        _migrations().apply(_wrapped(connection))
        connection.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
