"""The keys of tasks and pages: which stage writes each, and what shape its value has."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from beetools.core.errors import BadRecord
from beetools.core.records import Record, UnreadBody, is_page, read_interval

# "task" keys describe the request and the work. "lease" keys hold for one attempt at it.
Writer = Literal["task", "lease", "fetch", "seek", "mine", "linkdb"]


class _Shape(NamedTuple):
    fits: Callable[[object], bool]
    name: str


def _is_whole(value: object) -> bool:
    return type(value) is int and abs(value) < 2**31


def _is_interval(value: object) -> bool:
    try:
        return bool(read_interval(value))
    except ValueError:
        return False


def _is(*kinds: type) -> Callable[[object], bool]:
    return lambda value: isinstance(value, kinds)


def _list_of(kind: type) -> Callable[[object], bool]:
    return lambda value: isinstance(value, list) and {kind}.issuperset(map(type, value))


def _is_mined(value: object) -> bool:
    return isinstance(value, dict) and all(
        isinstance(entry, dict)
        and _is_whole(entry.get("rows"))
        and isinstance(entry.get("filled"), dict)
        and all(map(_is_whole, entry["filled"].values()))
        and all(_list_of(str)(entry[key]) for key in ("watch", "handed_down", "unwritten") if key in entry)
        for entry in value.values()
    )


_WHOLE = _Shape(_is_whole, "a whole number")
_TEXT = _Shape(_is(str), "a string")
_OBJECT = _Shape(_is(dict), "an object")
_NAMES = _Shape(_list_of(str), "a list of names")
_OBJECTS = _Shape(_list_of(dict), "a list of objects")

# None for a key that takes any value. bee-records(5) explains each key.
_KEYS: dict[Writer, dict[str, _Shape | None]] = {
    "task": {
        "url": _TEXT,
        "method": _TEXT,
        "form": _OBJECT,
        "json_body": None,
        "referer": _TEXT,
        "hop": _WHOLE,
        "seekers": _NAMES,
        "miners": _NAMES,
        "fetcher": _TEXT,
        "priority": _WHOLE,
        "revisit_interval": _Shape(_is_interval, "a length of time or a pair of them"),
        "context": _OBJECT,
        "lastmod": None,
        "once": None,
        "seed_site": _TEXT,
        **dict.fromkeys(("sitemap_of", "optional", "lang")),
        **dict.fromkeys(("platform_list", "entry", "part", "pager")),
        "tile": _OBJECT,
    },
    "lease": {
        "lease": _TEXT,
        "attempt": _WHOLE,
        "validators": _OBJECT,
        "start_within": None,
        "second_look": None,
        "skip": None,
    },
    "fetch": {
        "final_url": _TEXT,
        "status": _WHOLE,
        "headers": _OBJECT,
        "body": _Shape(_is(str, UnreadBody), "a string"),
        "encoding": None,
        "bytes": None,
        "file": None,
        "fetched_at": _TEXT,
        "error": _OBJECT,
        "pace": _OBJECT,
        "incomplete": _TEXT,
    },
    "seek": {
        "links": _OBJECTS,
        "fingerprint": None,
        "signs": _OBJECT,
        "portion": _WHOLE,
        "problems": _OBJECTS,
    },
    "mine": {
        "products": _OBJECTS,
        "mined": _Shape(_is_mined, "as bee-mine wrote it"),
        "rules": _TEXT,
        "needs_browser": _TEXT,
    },
    "linkdb": {
        "recorded": None,
        "repeats": _NAMES,
    },
}
_SHAPES = {key: shape for keys in _KEYS.values() for key, shape in keys.items() if shape}


def keys_of(*writers: Writer) -> frozenset[str]:
    """The keys that these stages are the first to write."""
    return frozenset(key for writer in writers for key in _KEYS[writer])


# What a task gains on its way down the pipeline.
PAGE_KEYS = keys_of("fetch", "seek", "mine", "linkdb")


def check_task(record: Record) -> Record:
    """The record, if it is a task or a page whose known keys have their right shapes. Raises BadRecord."""
    if "_key" in record:
        raise BadRecord("this is a product, not a task or a page; did you forget -a on bee-mine?")
    if not isinstance(record.get("url"), str):
        raise BadRecord('the record has no "url"')
    for key, value in record.items():
        shape = _SHAPES.get(key)
        if shape and value is not None and not shape.fits(value):
            raise BadRecord(f'"{key}" must be {shape.name}')
    return record


def check_page(record: Record) -> Record:
    if not (is_page(check_task(record)) or record.get("skip")):
        raise BadRecord("this is a task, not a page; did you forget bee-fetch, or -a on bee-seek?")
    return record
