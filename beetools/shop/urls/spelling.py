"""Gives each URL the one spelling under which a crawl knows it."""

import functools
import re
from collections.abc import Collection
from urllib.parse import unquote

from beetools.core.urls import resolve, without_credentials
from beetools.shop.urls.sessions import is_session_pair, without_path_session

_TRACKING = re.compile(
    r"utm_\w+|[dfgy]clid|gclsrc|[gw]braid|gad_(source|campaignid)|msclkid|ttclid|twclid|srsltid|igshid"
    r"|mc_[ce]id|_ga|_gl|_hs(enc|mi)|mkt_tok|(pk|mtm)_(campaign|source|medium|kwd|keyword|content)",
    re.IGNORECASE,
)


def normalise(href: str, base: str | None = None, strip_params: Collection[str] = ()) -> str | None:
    url = resolve(base, href)
    return url and without_noise(url, strip_params)


def without_noise(url: str, strip_params: Collection[str] = ()) -> str:
    """A resolved URL without credentials, session ids and tracking parameters."""
    if "@" in url:
        url = without_credentials(url)
    path, _, query = url.partition("?")
    if ";" in path or "(" in path:
        path = without_path_session(path)
    if not query:
        return url if url == f"{path}?" else path
    stripped = _any_of(tuple(strip_params))
    kept = [pair for pair in query.split("&") if not _is_noise(pair, stripped)]
    return f"{path}?{'&'.join(kept)}" if kept else path


@functools.lru_cache(maxsize=8)
def _any_of(strip_params: tuple[str, ...]) -> re.Pattern[str]:
    """Fits "name=value". An entry is a name or such a pair, in any case, and "*" stands for any text."""
    pairs = [entry if "=" in entry else f"{entry}=*" for entry in strip_params]
    patterns = [re.escape(pair).replace(r"\*", "[^=]*", pair.partition("=")[0].count("*")) for pair in pairs]
    return re.compile("|".join(patterns).replace(r"\*", ".*"), re.IGNORECASE | re.DOTALL)


def _is_noise(pair: str, stripped: re.Pattern[str]) -> bool:
    name, _, value = map(unquote, pair.partition("="))
    return bool(stripped.fullmatch(f"{name}={value}") or _TRACKING.fullmatch(name) or is_session_pair(pair))
