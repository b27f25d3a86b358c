"""Cuts a large feed into portions that are each a page, so that no stage needs all of its items in memory.

The last portion is the page itself, and settles its task. The others come before it, and belong to no task.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from beetools.core.record_keys import keys_of
from beetools.core.records import Record, UnreadBody
from beetools.parse.page import Page
from beetools.parse.sniff import opens_as_table

LARGEST_WHOLE_FEED = 16 << 20
PORTION = 2 << 20  # characters
_ITEM = re.compile(r"<(item|entry|offer|product|SHOPITEM)[\s>]")
_TAG = re.compile(r"(?s)<!--.*?-->|<!\[CDATA\[.*?\]\]>|<(/?)([\w:.-]+)[^<>]*?(/?)>")
_OF_THE_WHOLE = keys_of("lease") - {"second_look"} | {"bytes"}


def portions_of(record: Record, pieces: Iterable[str] | None = None) -> Iterator[Record]:
    """The record itself, unless it is a large feed. `pieces` stand for the body of a large saved file."""
    body = record.get("body")
    if pieces is None:
        if not isinstance(body, UnreadBody) or len(body.json) <= LARGEST_WHOLE_FEED or "products" in record:
            yield record
            return
        pieces = body.pieces(PORTION)
    rest = iter(pieces)
    start = next(rest, "")
    if not (form := _form_of(Page.from_record(record | {"body": start}))):
        yield record if body is not None else record | {"body": "".join(chain([start], rest))}
        return
    head, last_end, tail = form
    # A 304 would give the products of the last portion alone.
    headers = {
        name: value
        for name, value in (record.get("headers") or {}).items()
        if name not in ("etag", "last-modified")
    }
    whole = record | {"headers": headers, "portion": 0}
    shared = {key: value for key, value in whole.items() if key not in _OF_THE_WHOLE}
    waiting, number = start[len(head) :], 0
    for piece in rest:
        if len(piece) >= PORTION // 2 and (end := last_end(waiting)) > 0:
            number += 1
            yield shared | {"portion": number, "once": True, "body": head + waiting[:end] + tail}
            waiting = waiting[end:]
        waiting += piece
    yield whole | {"body": head + waiting}


def _form_of(start: Page) -> tuple[str, Callable[[str], int], str] | None:
    """What comes before a feed's items, a finder of the last item's end, and what closes the feed."""
    if start.is_xml and (item := _ITEM.search(start.text)):
        head, end_tag, still_open = start.text[: item.start()], f"</{item[1]}>", list[str]()
        for slash, name, is_empty in _TAG.findall(head):
            still_open = still_open[:-1] if slash else still_open + [name] * bool(name and not is_empty)
        tail = "".join(f"</{name}>" for name in reversed(still_open))
        return head, lambda text: (at := text.rfind(end_tag)) + len(end_tag) * (at >= 0), tail
    if opens_as_table(start.opening, start.content_type, start.url):
        return start.text[: start.text.find("\n") + 1], _end_of_last_row, ""
    return None


def _end_of_last_row(text: str) -> int:
    """Finds the last line's end outside quotes. Where a stray quote hides it, any line's end will do."""
    end = last = text.rfind("\n")
    quotes = text.count('"', 0, end)
    while quotes % 2 and end > last - PORTION // 20 and (before := text.rfind("\n", 0, end)) >= 0:
        quotes, end = quotes - text.count('"', before, end), before
    return (last if quotes % 2 else end) + 1
