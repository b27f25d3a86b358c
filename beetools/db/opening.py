"""Opens the database that a DB argument names, in today's format."""

import re

from beetools.core.errors import MissingExtra, UsageError
from beetools.db.database import Database


def open_database(
    name: str, *, may_create: bool = False, read_only: bool = False, may_copy: bool = False
) -> Database:
    """Opens a database. With `read_only` nothing is written, not even a migration.

    With `may_copy`, a file that cannot be written is worked on in a temporary copy.
    """
    if name.lower().startswith(("postgresql://", "postgres://")):
        try:
            from beetools.db.postgres import Postgres
        except ImportError:
            raise MissingExtra("a postgresql:// database", "postgres") from None
        return Postgres(name, may_create, read_only)
    if scheme := re.match(r"[\w+]+://", name):
        raise UsageError(
            f"{scheme[0]}...: the database must be a file or a postgresql:// URL, and come first"
        )
    from beetools.db.sqlite import SQLite

    return SQLite(name, may_create, read_only, may_copy)
