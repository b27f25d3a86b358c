"""The building blocks that the report's sections share."""

from collections.abc import Iterable, Sequence
from urllib.parse import urlencode

from beetools.present.markup import Content, Html, tag


def section(title: str, remark: str, *content: Content) -> Html:
    heading = tag("header", tag("h2", title), tag("p", remark) if remark else None)
    return tag("section", heading, content, id=title.lower().replace(" ", "-"))


def table(headers: Iterable[str], rows: Iterable[Html]) -> Html:
    return tag("table", tag("thead", tag("tr", (tag("th", name) for name in headers))), tag("tbody", rows))


def long_table(headers: Sequence[str], rows: Sequence[Html], in_view: int) -> list[Html]:
    """The first rows, and the rest behind a click."""
    first, rest = table(headers, rows[:in_view]), rows[in_view:]
    if not rest:
        return [first]
    return [first, tag("details", tag("summary.faint", f"{len(rest):,} more"), table(headers, rest))]


def nothing(reason: str) -> Html:
    return tag("p.nothing", reason)


def list_link(*content: Content, **choices: str) -> Html:
    """A link that makes these choices in the list of products; see `follow` in products.js."""
    return tag("a", content, href=f"#{urlencode(choices)}")
