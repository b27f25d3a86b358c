"""The shape of a URL: what it shares with the other pages of its kind."""

import functools
import re

from beetools.core.urls import address_of, name_of, origin_of, pairs_of
from beetools.shop.urls.locales import locale_folder

SCRIPT_EXTENSION = r"(?i:\.(?:php|aspx?|jsp|cfm|do|cgi))"
SCRIPT = re.compile(f"{SCRIPT_EXTENSION}$")
_NUMBER = re.compile(r"\d+")
_LONGEST = 200


def segments_of(url: str) -> list[str]:
    """The segments of the path below the market's folder, without a closing slash or "index.html"."""
    path = address_of(url)[len(origin_of(url)) + len(locale_folder(url)) :]
    return [each for each in path.split("/") if each and each.lower() not in ("index.html", "index.htm")]


def is_script(url: str) -> bool:
    """Is the path that of a script, whose query names the page?"""
    return bool(SCRIPT.search(address_of(url))) or not segments_of(url)


def path_shape(url: str) -> str:
    """A script keeps its name. Any other path keeps its first folder and its depth: "/blog/*/*"."""
    segments = segments_of(url)
    if not is_script(url):
        segments = [each if at == 0 and segments[1:] else "*" for at, each in enumerate(segments)]
    return _NUMBER.sub("#", "/" + "/".join(segments))[:_LONGEST]


def query_shape(url: str) -> str:
    """The names of the parameters. A script's first word stays, as in "?route=product/review&id"."""
    pairs = pairs_of(url)
    is_routed = pairs[1:] and is_script(url) and not _NUMBER.search(pairs[0])
    names = sorted({name_of(pair) for pair in pairs[bool(is_routed) :]})
    return _NUMBER.sub("#", "?" + "&".join([*pairs[: bool(is_routed)], *names]))[:_LONGEST] if pairs else ""


@functools.lru_cache(maxsize=4096)
def shape_of(url: str) -> str:
    return path_shape(url) + query_shape(url)
