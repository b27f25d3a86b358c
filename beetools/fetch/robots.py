"""robots.txt by RFC 9309: what it allows, and how long it is remembered."""

import json
import math
import re
import threading
import zlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from beetools.core.durations import show_duration
from beetools.fetch.body.reading import read_briefly, read_start
from beetools.fetch.errors import FetchError, is_retryable_status
from beetools.fetch.http.messages import Response, ResponseStream
from beetools.fetch.schedule.jobs import Job, JobEvent, Steps, clock
from beetools.fetch.sized_cache import SizedCache

PATH = "/robots.txt"
KEPT_SECONDS = 24 * 3600
LONGEST_CRAWL_DELAY = 3600
_CLOSED_SECONDS = 0.9  # less than the first back-off, so that a retry asks again
_MOST_BYTES = 500 * 1024
_COMPRESSED_BYTES_KEPT, _PARSED_BYTES_KEPT, _BYTES_AN_ENTRY = 12_000_000, 1_500_000, 600
_RESPONSE_SECONDS, _RESPONSE_BYTES_KEPT = 600, 1_000_000
_BROKEN_BOM = re.compile(rb"\A\xef(\xbb\xbf?)?")
_AGENT_LINE = re.compile(r"^[ \t]*user.?agent[ \t:]+([\w*-]+).*", re.IGNORECASE | re.MULTILINE)
# Protego, like Google and unlike the RFC, takes such a rule to allow the folder too.
_ALLOWED_INDEX = re.compile(r"^[ \t]*allow\b[^#\n]*/index\.html[ \t]*(?:#.*)?$", re.IGNORECASE | re.MULTILINE)
_US = "us"

_parsed_rules: SizedCache[bytes, Any] = SizedCache(_PARSED_BYTES_KEPT)


@dataclass(slots=True)
class Robots:
    """One origin's rules for one crawler."""

    good_until: float
    compressed: bytes = b""  # the text, addressed to us
    for_folders: bytes = b""  # the same without the rules for index.html, if it has any
    failure: FetchError | None = None  # closes the whole origin
    crawl_delay: float = 0
    absurd_delay: float = 0
    was_used: bool = False

    def check(self, url: str) -> None:
        if self.failure:
            raise self.failure.about("robots.txt cannot be read, so the host is closed for now")
        is_folder = url.endswith("/") and "/index.html" not in url
        compressed = (is_folder and self.for_folders) or self.compressed
        if compressed and not _parsed(compressed).can_fetch(url, _US):
            raise FetchError("robots", f"robots.txt does not allow {url}")
        if self.absurd_delay and self.was_used:
            delay = show_duration(self.absurd_delay)
            raise FetchError("robots", f"robots.txt allows only one request in {delay}, by its Crawl-delay")
        self.was_used = True


def product_token(user_agent: str) -> str:
    """The name that a User-agent line must give: "shopbot" in "Mozilla/5.0 (compatible; ShopBot/2)"."""
    found = re.search(r"compatible; *([\w-]+)", user_agent) or re.search(r"([\w-]+)", user_agent)
    return found[1].lower() if found else "*"


def read_body(stream: ResponseStream, response: Response) -> None:
    if response.is_success:
        read_start(stream, response, _MOST_BYTES)
    else:
        read_briefly(stream, response)


def from_response(response: Response, agent: str, now: float) -> Robots:
    if _is_failure(response):
        failure = FetchError("robots", response.as_error().message, retryable=True, wait=response.wait)
        return closed(failure, now)
    text = _text(response.body.start()) if response.is_success else ""
    if not re.search("user.?agent", text, re.IGNORECASE):
        return absent(now)
    text = _addressed_to(agent, text)
    robots = Robots(now + KEPT_SECONDS, zlib.compress(text.encode()))
    if _ALLOWED_INDEX.search(text):
        robots.for_folders = zlib.compress(_ALLOWED_INDEX.sub("allow:", text).encode())
    delay = _parsed(robots.compressed).crawl_delay(_US) or 0
    if LONGEST_CRAWL_DELAY < delay < math.inf:
        robots.absurd_delay = delay
    elif 0 < delay < math.inf:
        robots.crawl_delay = delay
    return robots


def _is_failure(response: Response) -> bool:
    return response.status >= 500 or is_retryable_status(response.status)


def absent(now: float) -> Robots:
    return Robots(now + KEPT_SECONDS)


def closed(failure: FetchError, now: float) -> Robots:
    return Robots(now + _CLOSED_SECONDS, failure=failure)


def _text(content: bytes) -> str:
    if not (encoding := json.detect_encoding(content)).startswith("utf-8"):
        return content.decode(encoding, "replace")
    if len(content) > _MOST_BYTES:
        content = content[:_MOST_BYTES].rpartition(b"\n")[0]  # half a rule would be another rule
    return _BROKEN_BOM.sub(b"", content).decode("utf-8", "replace")


def _addressed_to(agent: str, text: str) -> str:
    """Names each group as ours, anyone's or another's. Protego would give "beetools" the group of "bee"."""

    def rename(line: re.Match[str]) -> str:
        name = line[1].lower()
        return "user-agent: " + (_US if name.strip("*") == agent else "*" if name == "*" else "other")

    return _AGENT_LINE.sub(rename, "\n".join(text.splitlines()))


def _parsed(compressed: bytes) -> Any:
    """The parsed rules. They take some fifty times the room of the compressed text, so fewer are kept."""
    if (rules := _parsed_rules.get(compressed)) is None:
        from protego import Protego

        text = zlib.decompress(compressed).decode()
        rules = Protego.parse(text)
        _parsed_rules.put(compressed, rules, len(text) + _BYTES_AN_ENTRY)
    return rules


class RobotsResponses:
    """Keeps the responses that gave the rules for a while, each for one task that asks for that file."""

    def __init__(self, max_size: int) -> None:
        self._max_size = min(max_size, _MOST_BYTES)
        self._kept: SizedCache[Hashable, tuple[float, Response]] = SizedCache(_RESPONSE_BYTES_KEPT)

    def add(self, key: Hashable, response: Response) -> None:
        """Leaves out a body that would be read otherwise as a page's: a long one, or one that is no text."""
        if response.body.size <= self._max_size and (response.has_text or not response.is_success):
            seconds = _CLOSED_SECONDS if _is_failure(response) else _RESPONSE_SECONDS
            size = response.body.size + _BYTES_AN_ENTRY + sum(map(len, response.headers.values()))
            self._kept.put(key, (clock() + seconds, response), size)

    def take(self, key: Hashable) -> Response | None:
        good_until, response = self._kept.pop(key) or (0, None)
        return response if clock() < good_until else None


class RobotsCache:
    """Keeps the robots.txt files used last. One job fetches each, while the others wait."""

    def __init__(self) -> None:
        self._known: SizedCache[tuple[str, str], tuple[Robots, JobEvent]] = SizedCache(_COMPRESSED_BYTES_KEPT)
        self._loading: dict[tuple[str, str], JobEvent] = {}
        self._lock = threading.Lock()

    def get(self, job: Job, origin: str, agent: str, load: Callable[[str], Steps[Robots]]) -> Steps[Robots]:
        key, asked_at = (origin, agent), clock()
        while True:
            with self._lock:
                robots, event = self._known.get(key) or (None, None)
                if not (robots and event and asked_at < robots.good_until):
                    robots, event = None, self._loading.get(key)
                if event is None:
                    event = self._loading[key] = JobEvent()
                    break
            # Known rules are not used before the event is set, or this job would overtake those that waited.
            if not (robots and event.is_set):
                yield event
            if robots:
                return robots
        try:
            robots = yield from load(origin)
            self._known.put(
                key, (robots, event), len(robots.compressed + robots.for_folders) + _BYTES_AN_ENTRY
            )
            return robots
        finally:
            with self._lock:
                job.events_to_set += (self._loading.pop(key),)
