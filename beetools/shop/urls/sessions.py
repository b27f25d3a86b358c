"""Finds session ids in URLs: those that are known by name, and tokens that may be one."""

import functools
import re
from collections import defaultdict
from collections.abc import Collection
from urllib.parse import unquote

from ada_url import normalize_url

from beetools.core.urls import origin_of, pairs_of

_SESSION_NAME = re.compile(
    r"(?i)phpsessid|jsessionid|aspsessionid\w*|sess(ion)?_?id|oscsid|zenid|cfid|cftoken"
)
# "sid" is also a store's or a size's id, so its value has to look like a session's.
_SESSION_SID = re.compile(r"(force_)?sid=(?=.*\d)(?=.*[a-z])[0-9a-z]{24,}", re.IGNORECASE)
_PATH_SESSION = re.compile(
    r";(jsessionid|phpsessid|sessionid)=[^/;]*|/\(S\([0-9a-z]{24}\)\)(?=/|$)", re.IGNORECASE
)
# Letters mixed with digits, a long run of hex, a UUID or a clock reading; not a slug like "red-mug-2".
_TOKEN = re.compile(
    r"(?=[\w%+=.-]*?(?:[0-9][A-Za-z]+[0-9]|[A-Za-z][0-9]+[A-Za-z]|[a-z][A-Z]+[a-z]+[A-Z]|[0-9a-f]{8}))[\w%+=.-]{8,}"
)
_SLUG = re.compile(r"(?:^|[-_])(?=[a-z]*[g-z])[a-z]{3,}(?:[-_]|$)")
_ENOUGH_CARRIERS = 5  # links with one and the same token, however many others the page has
_PIECE = re.compile(r"([/?&;])")
_LARGEST_SAMPLE = 60


def is_session_pair(pair: str) -> bool:
    """Is this "name=value" the session id of a well-known server or shop?"""
    return bool(_SESSION_NAME.fullmatch(unquote(pair.partition("=")[0])) or _SESSION_SID.fullmatch(pair))


def without_path_session(url: str) -> str:
    """Removes a session id from the path. What is left is resolved again, as it may be a dot segment."""
    origin = origin_of(url)
    path, found = _PATH_SESSION.subn("", url[len(origin) :])
    return without_path_session(normalize_url(origin + path)) if found else url


def is_token(text: str) -> bool:
    """Does the text look made by a machine?"""
    return len(text) >= 8 and bool(_TOKEN.fullmatch(text)) and not _SLUG.search(text)


@functools.lru_cache(maxsize=4096)
def tokens_of(url: str) -> list[tuple[str, str]]:
    """The name and value of each parameter that holds a token or a long number."""
    pairs = (pair.partition("=")[::2] for pair in pairs_of(url))
    return [(name, value) for name, value in pairs if is_token(value) or (value.isdigit() and len(value) > 5)]


def token_parameters(page_url: str, urls: Collection[str]) -> list[str]:
    """The parameters that may hold a session id: many links have a token there that tells none apart."""
    carriers = defaultdict(list)
    for url in urls:
        for name, value in tokens_of(url) if "?" in url else ():
            if (name, value) not in tokens_of(page_url):
                carriers[name].append((url.replace(f"{name}={value}", ""), value))
    names = []
    for name, found in carriers.items():
        places, values = (len(set(each)) for each in zip(*found, strict=True))
        is_on_most = places > 1 and 2 * len(found) > len(urls) and 4 * places > 3 * len(found)
        if is_on_most or (places >= _ENOUGH_CARRIERS and values == 1):
            names.append(name)
    return names


def session_places(page_url: str, urls: list[str]) -> set[str]:
    """The places in the page's own URL at which most of its links carry another token."""
    sample, found = urls[:: len(urls) // _LARGEST_SAMPLE + 1], set()
    for place, token in _tokens_by_place(page_url).items():
        carriers = {url for url in sample if _tokens_by_place(url).get(place, token) != token}
        destinations = {masked(url, {place}) for url in carriers}
        if 2 * len(carriers) > len(sample) and 2 * len(destinations) > len(carriers):
            found.add(place)
    return found


def masked(url: str, places: Collection[str]) -> str:
    """The URL with "*" for the tokens at these places."""
    return "".join(
        lead + ("*" if place in places and is_token(value) else value) for place, lead, value in _places(url)
    )


def _tokens_by_place(url: str) -> dict[str, str]:
    return {place: value for place, _, value in _places(url)[3:] if is_token(value)}


def _places(url: str) -> list[tuple[str, str, str]]:
    """Each piece's place (a parameter's name, or a folder's number), what leads up to its value, and that."""
    pieces = ["", *_PIECE.split(url)]
    places = []
    for number, (mark, piece) in enumerate(zip(pieces[::2], pieces[1::2], strict=True)):
        name, equals, value = piece.partition("=")
        places.append((name, mark + name + equals, value) if equals else (str(number), mark, piece))
    return places
