"""The digest in HTML that a mail client can show."""

from beetools.alert.alerts import TROUBLE, Alert
from beetools.alert.digest.entries import (
    MOST_ENTRIES,
    DigestSection,
    count_by_site,
    price_words,
    remarks_on,
    sections_of,
    subject_of,
    summary_of,
    title_of,
    url_of,
)
from beetools.present.markup import Content, Html, link, tag
from beetools.present.wording import shown_minute

# Mail clients drop style sheets, so each element has its own style.
_FAINT = "color:#687076;font-size:13px"
_COLOURS = {TROUBLE: "#b8402f", "price_rise": "#8f6200", "sold_out": "#8f6200", "gone": "#687076"}
_GOOD_NEWS = "#2b7550"


def as_html(alerts: list[Alert], now: float) -> str:
    subject = subject_of(alerts)
    body = tag(
        "div",
        tag("h1", subject, style="margin:0;font-size:19px;line-height:1.3"),
        tag("p", shown_minute(now), style=f"margin:4px 0 0;{_FAINT}"),
        map(_html_section, sections_of(alerts, MOST_ENTRIES)),
        style="max-width:600px;margin:0 auto;padding:16px;color:#22272b;background:#fff;"
        "font:15px/1.4 -apple-system,'Segoe UI',Roboto,Arial,sans-serif;overflow-wrap:anywhere",
    )
    metas = Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">')
    page = tag(
        "html", tag("head", metas, tag("title", subject)), tag("body", body, style="margin:0"), lang="en"
    )
    return f"<!doctype html>\n{page}\n"


def _html_section(section: DigestSection) -> Content:
    colour = _GOOD_NEWS if section.is_recovery else _COLOURS.get(section.kind, _GOOD_NEWS)
    rows = (_html_row(one, colour) for one in section.entries)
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
    cell = "padding:8px 0;border-top:1px solid #e7e5df;vertical-align:top"
    what = tag(
        "td",
        tag("div", link(title_of(alert), url, style="color:#1f5f82;text-decoration:none"))
        if not alert.message
        else [tag("b", alert.name), tag("div", remarks.pop(0))],
        (tag("div", remark, style=_FAINT) for remark in remarks),
        style=cell,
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
        # Apprise makes a mail's plain part from this page's text, without the links' addresses.
        tag("div", url, style="display:none;mso-hide:all") if url else None,
        style=f"{cell};padding-left:12px;text-align:right;white-space:nowrap",
    )
    return tag("tr", what, price)
