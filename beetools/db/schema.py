"""The database's format: its migrations, whose number is its version, and the tables that they leave.

Times are Unix seconds, flags are 0 or 1, and JSON is text. The row classes in crawl/, frontier/ and linkdb/
say what the columns mean.
"""

from collections.abc import Callable

from beetools.core.errors import UsageError
from beetools.db.migrations.builder import SchemaBuilder
from beetools.db.migrations.format_1 import first_format
from beetools.db.migrations.format_2 import second_format
from beetools.db.migrations.format_3 import third_format

MIGRATIONS: list[Callable[[SchemaBuilder], None]] = [first_format, second_format, third_format]
MIGRATION_SET = "beetools"  # under which sqlite-utils lists them

TABLES = (
    *("passes", "pass_sites", "tasks", "pages", "page_links"),
    *("hosts", "workers", "trap_signatures", "site_knowledge", "url_kinds", "stand_ins"),
    *("sites", "sightings", "key_aliases", "catalogue", "change_log", "snapshots"),
)


def needs_migrating(name: str, version: int, has_other_tables: bool, may_create: bool) -> bool:
    """Refuses a database that is not ours to change."""
    if version > len(MIGRATIONS):
        raise UsageError(
            f"{name}: a newer beetools wrote this database (format {version}; this one reads up to"
            f" {len(MIGRATIONS)}); upgrade beetools"
        )
    if not version and has_other_tables:
        raise UsageError(f"{name}: this is not a beetools database; name another")
    if not version and not may_create:
        raise UsageError(f"{name}: there is no crawl in this database; start one with bee-frontier seed")
    return version < len(MIGRATIONS)
