"""The latest alerts as an Atom feed (RFC 4287), which needs no server of its own."""

import dataclasses
import re
import uuid
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from beetools.alert.alerts import HEADINGS, TROUBLE, Alert
from beetools.alert.digest import entries
from beetools.core.cli import printable
from beetools.core.durations import timestamp
from beetools.present.health import OK

_MOST_ENTRIES = 500
_LEFT_OUT = "more"  # stands in for the kind of an entry that only counts others
_NOT_XML = re.compile("[\ufffe\uffff]")


def with_latest(recent: list[Alert], alerts: list[Alert]) -> list[Alert]:
    """What the feed holds once these are told. If they are too many, one entry counts the last plain ones."""
    if len(alerts) > _MOST_ENTRIES and (plain := [one for one in alerts if entries.is_plain(one)]):
        rest = plain[_MOST_ENTRIES - 1 - len(alerts) :]
        counts, subject = f"And {entries.count_by_site(rest)}", entries.subject_of(entries.sections_of(rest))
        left_out = set(map(id, rest))
        alerts = [one for one in alerts if id(one) not in left_out]
        alerts.append(dataclasses.replace(rest[0], alert=_LEFT_OUT, name=counts, message=subject))
    return list({one.id: one for one in alerts + recent}.values())[: max(_MOST_ENTRIES, len(alerts))]


def as_atom(alerts: list[Alert], name: str, now: float) -> str:
    """`name` tells this feed from the user's others."""
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = timestamp(max((one.at for one in alerts), default=now))
    _add(feed, id=uuid.uuid5(uuid.NAMESPACE_URL, ascii(name)).urn, title="Shop alerts", updated=updated)
    _add(SubElement(feed, "author"), name="bee-alert")
    for alert in alerts:
        entry = SubElement(feed, "entry")
        mine = [alert.site, entries.gap_words(alert), entries.my_title(alert.mine)[1]] if alert.mine else []
        content = " · ".join(filter(None, [entries.summary_of(alert), *mine, *entries.remarks_on(alert)]))
        if alert.alert == _LEFT_OUT:
            _add(entry, title=alert.name, content=str(alert.message))
        else:
            _add(entry, title=_title(alert), content=content)
            SubElement(entry, "category", term=alert.alert)
            if alert.url:
                SubElement(entry, "link", href=alert.url)
        _add(entry, id=alert.id, updated=timestamp(alert.at))
    indent(feed)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(feed, "unicode")}\n'


def _title(alert: Alert) -> str:
    is_recovery = alert.alert == TROUBLE and alert.new == OK
    kind = entries.RECOVERY if is_recovery else HEADINGS[alert.alert].removesuffix("s")
    return f"{kind}: {entries.title_of(alert)}, {entries.summary_of(alert)}".removesuffix(", ")


def _add(parent: Element, **texts: str) -> None:
    for name, text in texts.items():
        SubElement(parent, name).text = _NOT_XML.sub("\ufffd", printable(text))
