"""Whether a site's prices can be relied on, judged by its passes and said for a reader with no shell."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from beetools.present.views import JudgedPass
from beetools.present.wording import shown_minute

OK, UNTRUSTED, INCOMPLETE, UNVISITED = "ok", "untrusted", "incomplete", "unvisited"
WORST_FIRST = (UNTRUSTED, UNVISITED, INCOMPLETE, OK)
REFUSED = "the shop refused us"  # begins the reason of a pass that got nothing but 401 or 403

_DAY = 86400
_RECENT_PASSES = 8


@dataclass(frozen=True)
class SiteHealth:
    """A site's condition, and since when it has been in it."""

    condition: str
    since: float
    summary: str  # what that means for the prices
    reasons: tuple[str, ...] = ()  # for whoever runs the crawl


def health_of(passes: Sequence[JudgedPass], now: float) -> SiteHealth:
    """Judges a site by its passes, which come the oldest first."""
    latest = passes[-1]
    passes = [one for one in passes if one.at <= latest.at]  # the others are from a clock that was ahead
    condition = _condition(latest)
    if abs(now - latest.at) > patience(passes):
        overdue_at = min(latest.at + patience(passes), now)
        summary = f"Not crawled since {shown_minute(latest.at)}. Its prices may be out of date."
        return SiteHealth(UNVISITED, overdue_at, summary, latest.reasons)
    since = latest.at
    for earlier in reversed(passes):
        if _condition(earlier) != condition:
            break
        since = earlier.at
    trusted_at = max((one.at for one in passes if one.trusted), default=None)
    held = f"Its prices are those of {shown_minute(trusted_at)}." if trusted_at else "It has no prices yet."
    is_refused = any(reason.startswith(REFUSED) for reason in latest.reasons)
    cause = "refused the crawl" if is_refused else "blocked the crawl, was down or looks different"
    summaries = {
        OK: "Read in full.",
        INCOMPLETE: "Only a part of the shop could be checked, so some changes may be missing.",
        UNTRUSTED: f"The shop {cause}. {held}",
    }
    return SiteHealth(condition, since, summaries[condition], latest.reasons)


def _condition(one: JudgedPass) -> str:
    return UNTRUSTED if not one.trusted else OK if one.complete else INCOMPLETE


def patience(passes: Sequence[JudgedPass]) -> float:
    """How long a site may go unvisited: twice its longest recent pause, which may be a weekend, or 3 days."""
    pauses = [later.at - earlier.at for earlier, later in pairwise(passes[-_RECENT_PASSES:])]
    return max(3 * _DAY, 2 * max(pauses, default=4 * _DAY))
