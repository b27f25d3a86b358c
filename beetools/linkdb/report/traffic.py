"""The sections on fetching: what the servers answered, and when."""

from http import HTTPStatus

from beetools.core import json_text
from beetools.core.durations import show_duration
from beetools.core.records import Record
from beetools.db.database import Database
from beetools.linkdb.report.charts import Column, bar, column_chart
from beetools.linkdb.report.markup import Html, day, link, minute, nothing, section, shortened, table, tag
from beetools.linkdb.rows import ROUNDS, Round

_MOST_COLUMNS = 60
_MOST_ERRORS = 50
_STEPS = (1, 2, 5, 10, 30, 120, 300, 600, 1800, 7200, 21600)  # seconds
_PHRASES = {str(status.value): status.phrase for status in HTTPStatus}


def answers(db: Database, latest: Round | None, stats: Record) -> Html:
    if not (latest and stats["pages"]):
        return section("Status codes", "", nothing("No page has been recorded yet."))
    counts = {f"{code} {_PHRASES.get(code, '')}": count for code, count in stats["status_counts"].items()}
    if unanswered := stats["pages"] - sum(counts.values()):
        counts["No status"] = unanswered
    rows = (
        tag(
            "div",
            tag("span", label),
            bar(count / stats["pages"], "calm" if label[0] in "123" else "bad"),
            tag("span", f"{count:,}"),
        )
        for label, count in counts.items()
    )
    parts = (
        tag("div", tag("h3", "Answers"), tag("div.bars", rows)),
        tag("div", tag("h3", "Errors"), _errors(db, latest)),
    )
    remark = "The latest pass. A page that was tried again counts once, by its last answer."
    return section("Status codes", remark, tag("div.halves", parts))


def _errors(db: Database, latest: Round) -> Html:
    kinds = db.rows(
        "SELECT error, COUNT(*), MIN(request) FROM pages WHERE round = ? AND error IS NOT NULL"
        f" GROUP BY error, status ORDER BY 2 DESC, 1, 3 LIMIT {_MOST_ERRORS}",
        latest.number,
    )
    rows = []
    for kind, count, request in kinds:
        url, message = db.rows("SELECT url, message FROM pages WHERE request = ?", request)[0]
        example = tag("td", message, tag("div.faint", link(shortened(url, 100), url)))
        rows.append(tag("tr", tag("td.moment", shortened(kind, 30)), tag("td.number", f"{count:,}"), example))
    return table(["Kind", "#Pages", "For example"], rows) if rows else nothing("No page failed.")


def pages_over_time(db: Database, latest: Round | None, stats: Record) -> Html:
    if not (latest and stats["pages"]):
        return section("Pages over time", "", nothing("No page has been recorded yet."))
    charts = tag("div.halves", _within(db, latest), _per_pass(db, stats))
    return section("Pages over time", "Failed pages are red.", charts)


def _within(db: Database, latest: Round) -> Html:
    pages = "FROM pages WHERE round = ?"
    first, last = db.rows(f"SELECT MIN(fetched_at), MAX(fetched_at) {pages}", latest.number)[0]
    least = (last - first) / _MOST_COLUMNS
    step = next((step for step in _STEPS if step > least), 86400 * (least // 86400 + 1))
    columns = [Column(minute(first + place * step)) for place in range(int((last - first) // step) + 1)]
    moments = f"SELECT fetched_at, COUNT(*), COUNT(error) {pages} GROUP BY fetched_at"
    for at, count, failed in db.stream(moments, latest.number):
        column = columns[int((at - first) // step)]
        column.pages += count
        column.failed += failed
    title = f"In the latest pass, every {show_duration(step).replace('.0', '')}"
    return tag("div", tag("h3", title), column_chart(columns, title, minute(first), minute(last)))


def _per_pass(db: Database, latest_stats: Record) -> Html:
    rounds = ROUNDS.select(db, f"ORDER BY number DESC LIMIT {_MOST_COLUMNS}")[::-1]
    columns = []
    for one in rounds:
        stats = json_text.loads(one.stats) if one.stats else latest_stats  # only the latest can be open
        columns.append(Column(minute(one.opened_at), stats["pages"], sum(stats["errors"].values())))
    title = "In each pass" if rounds[0].number == 1 else f"In each of the last {len(rounds)} passes"
    chart = column_chart(columns, title, day(rounds[0].opened_at), day(rounds[-1].opened_at))
    return tag("div", tag("h3", title), chart)
