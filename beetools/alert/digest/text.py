"""The digest in plain text."""

from beetools.alert.alerts import Alert
from beetools.alert.digest.entries import (
    MOST_ENTRIES,
    count_by_site,
    remarks_on,
    sections_of,
    summary_of,
    title_of,
    url_of,
)
from beetools.core.cli import shortened

_LONGEST_LINE = 1000


def as_text(alerts: list[Alert], most: int = MOST_ENTRIES) -> str:
    """Short lines with nothing lined up, as a phone wraps them in a proportional font."""
    paragraphs = []
    for section in sections_of(alerts, most):
        paragraphs.append(section.heading.upper())
        for one in section.entries:
            lines = [title_of(one), summary_of(one), *remarks_on(one), url_of(one)]
            paragraphs.append("\n".join(shortened(line, _LONGEST_LINE) for line in lines if line))
        if section.left_out:
            paragraphs.append(shortened(f"… and {count_by_site(section.left_out)}", _LONGEST_LINE))
    return "".join(f"{paragraph}\n\n" for paragraph in paragraphs)[:-1]
