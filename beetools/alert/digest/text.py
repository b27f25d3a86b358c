"""The digest in plain text."""

from beetools.alert.digest.entries import (
    DigestSection,
    by_my_product,
    count_by_site,
    gap_words,
    my_title,
    remarks_on,
    summary_of,
    title_of,
    url_of,
)
from beetools.core.cli import shortened

_LONGEST_LINE = 1000


def as_text(sections: list[DigestSection]) -> str:
    """Short lines with nothing lined up, as a phone wraps them in a proportional font."""
    paragraphs = []
    for section in sections:
        paragraphs.append(section.heading.upper())
        for mine, group in by_my_product(section.entries):
            lines: list[str | None] = [
                ", ".join(filter(None, my_title(mine))) if mine else title_of(group[0])
            ]
            for one in group:
                offer = (
                    f"{one.site}: {', '.join(filter(None, [summary_of(one), gap_words(one)]))}"
                    if mine
                    else summary_of(one)
                )
                lines += [offer, *remarks_on(one), url_of(one)]
            paragraphs.append("\n".join(shortened(line, _LONGEST_LINE) for line in lines if line))
        if section.left_out:
            paragraphs.append(shortened(f"… and {count_by_site(section.left_out)}", _LONGEST_LINE))
    return "".join(f"{paragraph}\n\n" for paragraph in paragraphs)[:-1]
