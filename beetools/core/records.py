"""Tasks and pages: plain dicts, so that every stage keeps the keys it does not know."""

import codecs
import contextlib
import re
import warnings
from collections.abc import Iterator
from typing import Any

import orjson

from beetools.core import json_text
from beetools.core.durations import read_duration
from beetools.core.errors import BadRecord

Record = dict[str, Any]

JOBS = ("seekers", "miners")
COUNTED = "counted"  # a link's `pager`, where a rule has counted on and the page may not exist
REFUSALS = ("robots", "off_site", "content_type", "bad_url")

_BODY_KEY = b',"body":"'
# A space there says that no key follows the body. Any program that reorders the keys drops it.
_LAST_BODY_KEY = b" " + _BODY_KEY
_APPENDED_BYTES = 4096  # searched even so, for a key that sed has added
_SHORTEST_UNREAD_BODY = 2000
_PIECE = 1 << 15
_TAG_START = re.compile(b"<")
_BETWEEN_CHARACTERS = re.compile(rb"[<,; ]|\\[nt]")  # no escape goes on after these
# A quote inside a string follows a backslash, so one after a comma starts another key.
_NEXT_KEY = re.compile(rb',[ \t\r\n]*+"')


class UnreadBody:
    """A page's body as the JSON string it came in. Most stages pass it on without decoding it."""

    __slots__ = ("json",)

    def __init__(self, json: bytes | memoryview) -> None:
        self.json = json

    def start(self, length: int) -> bytes:
        """Still escaped. It ends before the next "<", where no character or escape is cut in two."""
        found = _TAG_START.search(self.json, length)
        return bytes(self.json[1 : found.start() if found else -1])

    def pieces(self, length: int) -> Iterator[str]:
        """The text in pieces of about this length. Raises BadRecord."""
        start, last = 1, len(self.json) - 1
        while start < last:
            found = _BETWEEN_CHARACTERS.search(self.json, start + length, last)
            end = found.end() if found else last
            yield UnreadBody(b'"%b"' % bytes(self.json[start:end])).read()
            start = end

    def utf8(self) -> bytes:
        """The text in UTF-8, which is what lxml takes. Raises BadRecord."""
        # Python's escapes include all of JSON's but \u and \/, for which it warns. That way there is no
        # detour through a str, which takes three times as long on real pages.
        with warnings.catch_warnings(action="error"), contextlib.suppress(ValueError, Warning):
            content: bytes = codecs.escape_decode(self.json[1:-1])[0]
            _check_utf8(content)
            return content
        return self.read().encode()

    def read(self) -> str:
        """The text. Raises BadRecord."""
        try:
            return str(orjson.loads(self.json))
        except orjson.JSONDecodeError:
            pass
        try:
            return str(json_text.loads(bytes(self.json)))
        except ValueError as error:
            raise BadRecord(f'"body" is not a JSON string ({error})') from None


def _check_utf8(content: bytes) -> None:
    """Raises ValueError. In pieces, as most of them are ASCII, which is quick."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    for start in range(0, len(content), _PIECE):
        decoder.decode(content[start : start + _PIECE], final=start + _PIECE >= len(content))


def body_of(page: Record) -> str | None:
    """The one way to read a body. Raises BadRecord."""
    body = page.get("body")
    return body.read() if isinstance(body, UnreadBody) else body


def has_content(record: Record) -> bool:
    return record.get("body") is not None and not (record.get("skip") or record.get("error"))


def from_line(line: bytes) -> Any:
    """The JSON value on a line, a long last `body` left unread. Raises ValueError."""
    start = line.find(_BODY_KEY) if len(line) > _SHORTEST_UNREAD_BODY and line.endswith(b'"}') else -1
    opening_quote = start + len(_BODY_KEY) - 1
    if start > 0 and _is_last_value(line, opening_quote, line.startswith(_LAST_BODY_KEY, start - 1)):
        try:
            return json_text.loads(line[:start] + b"}") | {
                "body": UnreadBody(memoryview(line)[opening_quote:-1])
            }
        except (ValueError, TypeError):
            pass  # It was the "body" of a nested object.
    return json_text.loads(line)


def _is_last_value(line: bytes, opening_quote: int, is_said_to_be: bool) -> bool:
    closing_quote = end = len(line) - 2
    while line[end - 1] == ord("\\"):
        end -= 1
    is_closed = opening_quote < closing_quote and (closing_quote - end) % 2 == 0
    start = max(opening_quote, closing_quote - _APPENDED_BYTES) if is_said_to_be else opening_quote
    return is_closed and not _NEXT_KEY.search(line, start, closing_quote)


def to_line(record: Record) -> bytes:
    """The body goes last, where the next stage can leave it unread."""
    body = record.get("body")
    if body is None or len(record) == 1:
        return json_text.dumps(record) + b"\n"
    body_json = body.json if isinstance(body, UnreadBody) else json_text.dumps(body)
    return b"".join((up_to_body(record), body_json, b"}\n"))


def up_to_body(page: Record) -> bytes:
    """The page's line as far as the opening quote of its body."""
    head = page.copy()
    head.pop("body", None)
    return json_text.dumps(head)[:-1] + _LAST_BODY_KEY[:-1]


def is_page(record: Record) -> bool:
    return "body" in record or "status" in record or "error" in record or "products" in record


def is_missing(page: Record) -> bool:
    """The shop itself says that there is no such page."""
    return page.get("status") in (404, 410) and (page.get("error") or {}).get("kind", "http") == "http"


def is_refused(page: Record) -> bool:
    """It is our own limits that keep the page out, so it says nothing of the shop's health."""
    error = page.get("error") or {}
    return error.get("kind") in REFUSALS and "retry_after" not in error


def page_url(page: Record) -> str:
    """Where the page's content is from, after any redirects."""
    return str(page.get("final_url") or page["url"])


def payload_of(task: Record) -> str:
    """A digest of a task's method and body, which tells apart the requests to one URL.

    A plain GET has none.
    """
    form, json_body = task.get("form"), task.get("json_body")
    has_body = form is not None or json_body is not None
    method = (task.get("method") or ("POST" if has_body else "GET")).upper()
    payload = json_text.digest([method, form, json_body]) if has_body or method != "GET" else ""
    return f"{payload}#{task['portion']}" if task.get("portion") else payload


def validators_of(page: Record) -> Record | None:
    """What a later request may send to get a 304, with the rules under which that stands for this page."""
    headers = page.get("headers") or {}
    offered = {"etag": headers.get("etag"), "last_modified": headers.get("last-modified")}
    validators = {name: value for name, value in offered.items() if value}
    return validators | {"rules": page["rules"]} if validators and page.get("rules") else None


def jobs_of(task: Record, kind: str) -> list[str] | None:
    """The task's "seekers" or "miners"; None for a task that names neither, which gets all in the rules."""
    if task.get("seekers") is None and task.get("miners") is None:
        return None
    return task.get(kind) or []


def read_interval(value: object) -> tuple[float, float]:
    """The shortest and longest revisit interval, from a duration or a pair of them."""
    if not isinstance(value, list | tuple):
        return (read_duration(value or 0),) * 2
    if len(value) != 2 or read_duration(value[0]) > read_duration(value[1]):
        raise ValueError('a range is the shortest interval and then the longest, like ["1h", "7d"]')
    return read_duration(value[0]), read_duration(value[1])


def has_own_product(page: Record) -> bool:
    """Is it a product's own page, and neither a listing nor a page without products?"""
    is_listing = any(entry.get("listing") for entry in (page.get("mined") or {}).values())
    return bool(page.get("products")) and not is_listing


def unrepeated_products(page: Record) -> list[Record]:
    """The page's products, without those that the pass has from another of their URLs."""
    products, repeats = page.get("products") or (), page.get("repeats") or ()
    return [each for each in products if each.get("_key") not in repeats]
