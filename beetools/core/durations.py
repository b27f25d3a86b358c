"""Lengths of time and moments, as people write and read them."""

import math
import re
import time
from datetime import UTC, datetime

_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_PART = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+) *(ms|[smhdw]|$) *")


def read_duration(value: object) -> float:
    """Seconds from 90, "90", "4h" or "1h30m"."""
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf:
        return value
    if isinstance(value, str) and value.strip() and not _PART.sub("", value.strip()):
        seconds = sum(float(number) * _UNITS[unit or "s"] for number, unit in _PART.findall(value.strip()))
        return int(seconds) if seconds == int(seconds) else seconds
    raise ValueError(f'{value!r} is not a length of time; write seconds, or a form like "30m", "4h" or "7d"')


def show_duration(seconds: float) -> str:
    for unit in "dhm":
        if seconds >= 2 * _UNITS[unit]:
            return f"{round(seconds / _UNITS[unit])}{unit}"
    return f"{seconds:.1f}s" if seconds < 10 else f"{seconds:.0f}s"


def timestamp(moment: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))


def read_timestamp(text: object) -> float | None:
    """An ISO 8601 date or time, in UTC unless it names a zone."""
    try:
        moment = datetime.fromisoformat(str(text).strip())
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None
