"""`stats`: counts a pass's pages. One that was tried several times counts once, by its last answer."""

from collections import Counter

from beetools.core.durations import show_duration
from beetools.core.records import Record
from beetools.db.database import Database


def stats_of(*databases: Database) -> Record:
    """The numbers of each one's latest pass that recorded a page, added up."""
    query = (
        "SELECT status, error, COUNT(*), SUM(pages.bytes), MIN(fetched_at), MAX(fetched_at) FROM pass_sites"
        " JOIN pages ON pages.site = pass_sites.site AND pass_number = number"
        " WHERE last_pass = (SELECT MAX(last_pass) FROM pass_sites WHERE visited_at IS NOT NULL)"
        " GROUP BY 1, 2"
    )
    passes = [db.rows(query) for db in databases]
    rows = [row for its in passes for row in its]
    statuses: Counter[str] = Counter()
    errors: Counter[str] = Counter()
    for status, error, count, *_ in rows:
        statuses.update({str(status): count} if status else {})
        errors.update({error: count} if error else {})
    return {
        "pages": sum(row[2] for row in rows),
        "bytes": int(sum(row[3] for row in rows)),
        "seconds": round(
            sum(max(row[5] for row in its) - min(row[4] for row in its) for its in passes if its)
        ),
        "status_counts": dict(sorted(statuses.items())),
        "errors": dict(sorted(errors.items())),
    }


def as_text(stats: Record) -> str:
    def listed(counts: dict[str, int]) -> str:
        return ", ".join(f"{name}: {count}" for name, count in counts.items()) or "none"

    lines = {
        "pages": stats["pages"],
        "bytes": stats["bytes"],
        "time": show_duration(stats["seconds"]),
        "statuses": listed(stats["status_counts"]),
        "errors": listed(stats["errors"]),
        "products": stats["products"],
    }
    return "".join(f"{name:<9}{value}\n" for name, value in lines.items())
