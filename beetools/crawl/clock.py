"""Mends a crawl's times after the clock was set back, so that nothing waits for a day that is far off."""

from beetools.crawl.passes import latest_pass
from beetools.crawl.tasks import WAITING
from beetools.db.database import Database

LEEWAY = 10  # seconds, for the small steps by which a clock is kept right


def undo_future(db: Database, now: float) -> None:
    """Makes all that was visited in the future due now. Call it inside a transaction."""
    future, latest = now + LEEWAY, latest_pass(db)
    if latest.opened_at <= future and not db.exists("hosts WHERE active_at > ?", future):
        return
    first = db.value("SELECT MIN(number) FROM passes WHERE opened_at > ?", future) or latest.number
    db.execute(
        "UPDATE tasks SET due_at = ? WHERE due_at > ? AND (pass_number >= ? OR linked_pass >= ?)",
        *(now, now, first, first),
    )
    db.execute("UPDATE tasks SET visited_at = NULL WHERE visited_at > ?", future)
    db.execute(f"UPDATE tasks SET ready_at = ? WHERE state = '{WAITING}' AND ready_at > ?", now, now)
    db.execute("UPDATE hosts SET active_at = ?, ready_at = ? WHERE active_at > ?", now, now, future)
    for table, column in (
        ("passes", "opened_at"),
        ("hosts", "steered_at"),
        ("workers", "seen_at"),
        ("workers", "missed_at"),
    ):
        db.execute(f"UPDATE {table} SET {column} = ? WHERE {column} > ?", now, future)
