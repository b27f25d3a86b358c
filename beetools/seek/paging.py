"""The request for a listing's next page: the same request with one parameter changed."""

import copy
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, unquote_plus

from beetools.core.records import Record, page_url, payload_of
from beetools.core.urls import site_of
from beetools.seek.link import Link

Turn = Callable[[Any], Any]  # from the parameter's value, or None, to its next

_REQUEST_KEYS = ("method", "form", "json_body")
_WHOLE_NUMBER = re.compile(r"\s*[0-9]{1,18}\s*")


class LastPage(Exception):
    """The message says why there is no next page."""


def by_step(name: str, step: int) -> Turn:
    def turn(value: Any) -> Any:
        if value is None or value == "":
            # Pages are counted from 1, and offsets from 0.
            value = 1 if step == 1 else 0
        if not _WHOLE_NUMBER.fullmatch(str(value)):
            raise ValueError(f'next_page: "{name}" is not a whole number in this request; use "cursor"')
        number = int(value) + step
        if number < 0:
            raise LastPage(f'"{name}" would fall below 0')
        if isinstance(value, str):
            return str(number).zfill(len(value) if value.startswith("0") else 0)
        return number

    return turn


def to_cursor(cursor: Any) -> Turn:
    def turn(value: Any) -> Any:
        if str(value) == str(cursor):
            raise LastPage("the cursor is the one that was sent")
        return cursor

    return turn


def next_request(task: Record, name: str, turn: Turn) -> Link:
    """Raises LastPage or ValueError. A parameter that the request lacks goes into its body, if it has one."""
    keys = {key: task[key] for key in _REQUEST_KEYS if task.get(key) is not None}
    url = _url_to_repeat(task, name)
    in_query = _query_value(url, name) is not None
    if "json_body" in keys and (_is_in_json(keys["json_body"], name) or not in_query):
        keys["json_body"] = _turned_json(keys["json_body"], name, turn)
    elif "form" in keys and (name in keys["form"] or not in_query):
        keys["form"] = {**keys["form"], name: turn(keys["form"].get(name))}
    else:
        url = _turned_query(url, name, turn)
    return Link(url, keys)


def _url_to_repeat(task: Record, name: str) -> str:
    """Past a redirect, unless that dropped the parameter and so the count."""
    asked, final = str(task["url"]), page_url(task)
    has_moved = site_of(final) != site_of(asked)
    keeps_count = not payload_of(task) and _query_value(final, name) is not None
    return (final if has_moved or keeps_count else asked).partition("#")[0]


def _is_pair_of(pair: str, name: str) -> bool:
    return unquote_plus(pair.partition("=")[0]) == name


def _query_value(url: str, name: str) -> str | None:
    pairs = [pair for pair in url.partition("?")[2].split("&") if _is_pair_of(pair, name)]
    return unquote_plus(pairs[-1].partition("=")[2]) if pairs else None


def _turned_query(url: str, name: str, turn: Turn) -> str:
    """The other parameters keep their order and spelling."""
    address, _, query = url.partition("?")
    old = _query_value(url, name)
    new = quote(str(turn(old)), safe="")
    pairs = [
        f"{pair.partition('=')[0]}={new}" if _is_pair_of(pair, name) else pair
        for pair in query.split("&")
        if pair
    ]
    if old is None:
        pairs.append(f"{quote(name, safe='[]')}={new}")
    return f"{address}?{'&'.join(pairs)}"


def _steps(body: Any, name: str) -> list[str]:
    return [name] if isinstance(body, dict) and name in body else name.split(".")


def _is_in_json(body: Any, name: str) -> bool:
    return isinstance(body, dict) and _steps(body, name)[0] in body


def _turned_json(body: Any, name: str, turn: Turn) -> Any:
    body = holder = copy.deepcopy(body)
    *way, last = _steps(body, name)
    try:
        for step in way:
            if isinstance(holder, dict) and holder.get(step) is None:
                holder[step] = {}
            holder = holder[int(step) if isinstance(holder, list) else step]
        old = holder.get(last)
    except (LookupError, TypeError, ValueError, AttributeError):
        raise ValueError(f'next_page: "{name}" does not lead into an object of the JSON body') from None
    holder[last] = turn(old)
    return body
