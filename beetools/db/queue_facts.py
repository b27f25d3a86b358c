"""The little that the linkdb reads of the queue, which only the frontier writes."""

from collections.abc import Collection

from beetools.db.database import Database

OPEN_STATES = ("pending", "waiting", "leased")


def latest_pass_number(db: Database) -> int:
    return int(db.value("SELECT MAX(number) FROM passes") or 0)


def is_pass_open(db: Database) -> bool:
    """One statement, so that a task cannot slip from one state to another between the looks."""
    tests = " OR ".join(f"EXISTS (SELECT 1 FROM tasks WHERE state = '{state}')" for state in OPEN_STATES)
    return bool(db.value(f"SELECT {tests}"))


def is_leased(db: Database, url: str, lease: str) -> bool:
    return lease in db.column("SELECT lease FROM tasks WHERE url = ?", url)


def still_visited(db: Database, urls: Collection[str]) -> set[tuple[str, str]]:
    """The URL and variant of the tasks among these that are queued or will be due again."""
    rows = db.rows("SELECT url, variant, state, due_at FROM tasks WHERE url IN ?", list(urls))
    return {
        (url, variant) for url, variant, state, due_at in rows if state in OPEN_STATES or due_at is not None
    }
