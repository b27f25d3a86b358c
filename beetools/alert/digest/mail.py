"""The digest in HTML that a mail client can show."""

from collections.abc import Iterator

from beetools.alert.alerts import BELOW_TARGET, TROUBLE, UNDERCUT, Alert
from beetools.alert.digest.entries import (
    DigestSection,
    by_my_product,
    count_by_site,
    gap_words,
    my_title,
    price_words,
    remarks_on,
    subject_of,
    summary_of,
    title_of,
    url_of,
)
from beetools.core.records import Record
from beetools.present.markup import Content, Html, link, tag
from beetools.present.wording import shown_minute

# Mail clients drop style sheets, so each element has its own style.
_FAINT = "color:#687076;font-size:13px"
_COLOURS = {TROUBLE: "#b8402f", "price_rise": "#8f6200", "sold_out": "#8f6200", "gone": "#687076"}
_GOOD_NEWS = "#2b7550"
# What is good for a buyer is bad for a rival.
_RIVALS_COLOURS = dict.fromkeys((UNDERCUT, BELOW_TARGET, "price_drop"), _COLOURS[TROUBLE])
_RIVALS_COLOURS |= dict.fromkeys(("back_in_stock", "new"), _COLOURS["price_rise"])
_CELL = "padding:8px 0;border-top:1px solid #e7e5df;vertical-align:top"
_LINK = "color:#1f5f82;text-decoration:none"


def as_html(sections: list[DigestSection], now: float) -> str:
    subject = subject_of(sections)
    body = tag(
        "div",
        tag("h1", subject, style="margin:0;font-size:19px;line-height:1.3"),
        tag("p", shown_minute(now), style=f"margin:4px 0 0;{_FAINT}"),
        map(_html_section, sections),
        style="max-width:600px;margin:0 auto;padding:16px;color:#22272b;background:#fff;"
        "font:15px/1.4 -apple-system,'Segoe UI',Roboto,Arial,sans-serif;overflow-wrap:anywhere",
    )
    metas = Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">')
    page = tag(
        "html", tag("head", metas, tag("title", subject)), tag("body", body, style="margin:0"), lang="en"
    )
    return f"<!doctype html>\n{page}\n"


def _html_section(section: DigestSection) -> Content:
    colours = _RIVALS_COLOURS if section.entries[0].mine else _COLOURS
    colour = _GOOD_NEWS if section.is_recovery else colours.get(section.kind, _GOOD_NEWS)
    rows = (
        _rival_rows(mine, group, colour) if mine else _html_row(group[0], colour)
        for mine, group in by_my_product(section.entries)
    )
    return [
        tag("h2", section.heading, style=f"margin:26px 0 6px;font-size:15px;color:{colour}"),
        tag("table", rows, role="presentation", style="width:100%;border-collapse:collapse"),
        tag("p", f"… and {count_by_site(section.left_out)}", style=f"margin:6px 0;{_FAINT}")
        if section.left_out
        else None,
    ]


def _html_row(alert: Alert, colour: str) -> Html:
    old, new, percentage = price_words(alert)
    remarks, url = remarks_on(alert), url_of(alert)
    what = tag(
        "td",
        tag("div", link(title_of(alert), url, style=_LINK))
        if not alert.message
        else [tag("b", alert.name), tag("div", remarks.pop(0))],
        (tag("div", remark, style=_FAINT) for remark in remarks),
        style=_CELL,
    )
    move = [
        tag("span", "was ", old, style=_FAINT) if old else None,
        " ",
        tag("b", percentage, style=f"color:{colour}"),
    ]
    price = tag(
        "td",
        tag("div", summary_of(alert), style=_FAINT) if alert.alert == "gone" else tag("b", new),
        tag("div", move, style="font-size:13px") if old else None,
        _hidden_address(url),
        style=f"{_CELL};padding-left:12px;text-align:right;white-space:nowrap",
    )
    return tag("tr", what, price)


def _rival_rows(mine: Record, alerts: list[Alert], colour: str) -> Iterator[Html]:
    """My product, and below it each shop's offer."""
    name, price = my_title(mine)
    right = "padding-left:12px;text-align:right;white-space:nowrap"
    head = f"{_CELL};padding-bottom:2px"
    yield tag("tr", tag("td", tag("b", name), style=head), tag("td", price, style=f"{head};{right}"))
    for alert in alerts:
        old, new, _ = price_words(alert)
        remarks = " · ".join(filter(None, [old and f"was {old}", *remarks_on(alert)]))
        cell = "padding:0 0 6px 14px;vertical-align:top"
        yield tag(
            "tr",
            tag(
                "td",
                link(alert.site, url_of(alert), style=_LINK, title=title_of(alert)),
                tag("div", remarks, style=_FAINT) if remarks else None,
                style=cell,
            ),
            tag(
                "td",
                tag("b", new),
                tag("div", gap_words(alert), style=f"font-size:13px;color:{colour}"),
                _hidden_address(url_of(alert)),
                style=f"{cell};{right}",
            ),
        )


def _hidden_address(url: str | None) -> Html | None:
    """Apprise makes a mail's plain part from this page's text, without the links' addresses."""
    return tag("div", url, style="display:none;mso-hide:all") if url else None
