"""robots.txt by RFC 9309: what it allows, and how long it is remembered."""

import math
import re
import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from beetools.core.durations import show_duration
from beetools.core.saved_text import wide_encoding
from beetools.fetch.failure import Failure, status_may_pass
from beetools.fetch.jobs import Gate, Job, Steps, clock
from beetools.fetch.messages import Incoming, Reply
from beetools.fetch.reading import read_in_passing, read_start

KEPT_SECONDS = 24 * 3600
LONGEST_CRAWL_DELAY = 3600
_CLOSED_SECONDS = 0.9  # less than the first back-off, so that a retry asks again
_MOST_BYTES = 500 * 1024
_BYTES_KEPT, _BYTES_AN_ENTRY = 2_500_000, 250
_BROKEN_BOM = re.compile(rb"\A\xef(\xbb\xbf?)?")


@dataclass(slots=True)
class Robots:
    """One origin's rules for one crawler."""

    good_until: float
    agent: str = ""
    rules: Any = None
    size: int = 0
    failure: Failure | None = None  # closes the whole origin
    crawl_delay: float = 0
    absurd_delay: float = 0
    was_used: bool = False

    def check(self, url: str) -> None:
        if self.failure:
            raise self.failure.about("robots.txt cannot be read, so the host is closed for now")
        if self.rules and not self.rules.can_fetch(url, self.agent):
            raise Failure("robots", f"robots.txt does not allow {url}")
        if self.absurd_delay and self.was_used:
            delay = show_duration(self.absurd_delay)
            raise Failure("robots", f"robots.txt allows only one request in {delay}, by its Crawl-delay")
        self.was_used = True


def product_token(user_agent: str) -> str:
    """The name that a User-agent line must give: "shopbot" in "Mozilla/5.0 (compatible; ShopBot/2)"."""
    found = re.search(r"compatible; *([\w-]+)", user_agent) or re.search(r"([\w-]+)", user_agent)
    return found[1].lower() if found else "*"


def read_body(incoming: Incoming, reply: Reply) -> None:
    if reply.is_success:
        read_start(incoming, reply, _MOST_BYTES)
    else:
        read_in_passing(incoming, reply)


def from_reply(reply: Reply, agent: str, now: float) -> Robots:
    if reply.status >= 500 or status_may_pass(reply.status):
        return closed(Failure("robots", reply.as_failure().message, may_pass=True, wait=reply.wait), now)
    text = _text(reply.body.start()) if reply.is_success else ""
    if not re.search("user.?agent", text, re.IGNORECASE):
        return absent(now)
    from protego import Protego

    rules = Protego.parse(text)
    delay = rules.crawl_delay(agent) or 0
    robots = Robots(now + KEPT_SECONDS, agent, rules, len(text))
    if LONGEST_CRAWL_DELAY < delay < math.inf:
        robots.absurd_delay = delay
    elif 0 < delay < math.inf:
        robots.crawl_delay = delay
    return robots


def absent(now: float) -> Robots:
    return Robots(now + KEPT_SECONDS)


def closed(failure: Failure, now: float) -> Robots:
    return Robots(now + _CLOSED_SECONDS, failure=failure)


def _text(content: bytes) -> str:
    if encoding := wide_encoding(content):
        return content.decode(encoding, "replace")
    if len(content) > _MOST_BYTES:
        content = content[:_MOST_BYTES].rpartition(b"\n")[0]  # half a rule would be another rule
    return _BROKEN_BOM.sub(b"", content).decode("utf-8", "replace")


class RobotsCache:
    """Has each robots.txt fetched by one job while the others wait, and keeps those used last."""

    def __init__(self) -> None:
        self._known: OrderedDict[tuple[str, str], Robots] = OrderedDict()
        self._loading: dict[tuple[str, str], Gate] = {}
        self._size = 0
        self._lock = threading.Lock()

    def get(self, job: Job, origin: str, agent: str, load: Callable[[str], Steps[Robots]]) -> Steps[Robots]:
        key, asked_at = (origin, agent), clock()
        while True:
            with self._lock:
                robots, gate = self._known.get(key), self._loading.get(key)
                if robots and asked_at < robots.good_until:
                    self._known.move_to_end(key)
                    return robots
                if gate is None:
                    self._loading[key] = Gate()
                    break
            yield gate
        try:
            robots = yield from load(origin)
            self._keep(key, robots)
            return robots
        finally:
            with self._lock:
                job.gates_to_open += (self._loading.pop(key),)

    def _keep(self, key: tuple[str, str], robots: Robots) -> None:
        with self._lock:
            if old := self._known.pop(key, None):
                self._size -= old.size + _BYTES_AN_ENTRY
            self._known[key] = robots
            self._size += robots.size + _BYTES_AN_ENTRY
            while self._size > _BYTES_KEPT:
                self._size -= self._known.popitem(last=False)[1].size + _BYTES_AN_ENTRY
