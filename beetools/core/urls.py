"""URLs as a browser resolves them, and the one spelling under which a crawl knows each."""

import functools
import re
from collections import defaultdict
from collections.abc import Collection
from urllib.parse import quote, unquote

from ada_url import join_url, normalize_url

from beetools.core.json_text import without_surrogates

LONGEST_URL = 2083

_NOISE_PARAMETER = re.compile(
    r"utm_\w+|[dfgy]clid|gclsrc|[gw]braid|gad_(source|campaignid)|msclkid|ttclid|twclid|srsltid|igshid"
    r"|mc_[ce]id|_ga|_gl|_hs(enc|mi)|mkt_tok|(pk|mtm)_(campaign|source|medium|kwd|keyword|content)"
    r"|phpsessid|jsessionid|aspsessionid\w*|sess(ion)?_?id|oscsid|zenid|cfid|cftoken",
    re.IGNORECASE,
)
# "sid" is also a store's or a size's id, so its value has to look like a session's.
_SESSION_SID = re.compile(r"(force_)?sid=(?=.*\d)(?=.*[a-z])[0-9a-z]{24,}", re.IGNORECASE)
_PATH_SESSION = re.compile(
    r";(jsessionid|phpsessid|sessionid)=[^/;]*|/\(S\([0-9a-z]{24}\)\)(?=/|$)", re.IGNORECASE
)
_LANGUAGE = (
    "ar|bg|bs|ca|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|id|is|it|ja|ka|kk|ko|lt|lv|mk|ms|nb|nl|no|pl|pt|ro"
    "|ru|sk|sl|sq|sr|sv|th|tr|uk|vi|zh"
)
_COUNTRY = "ae|at|au|be|br|ch|cn|cz|dk|ee|eu|gb|gr|ie|in|jp|kr|lu|mx|nz|se|sg|si|ua|us|za"
_LOCALE = rf"(?:(?:{_LANGUAGE})(?:[-_](?:[a-z]{{2}}|han[st]|int))?|(?:{_COUNTRY})(?:[-_](?:{_LANGUAGE}))?)"
_LOCALE_TAG = re.compile(_LOCALE, re.IGNORECASE)
_LOCALE_FOLDER = re.compile(
    rf"https?://[^/]+((?:/[a-z]{{3,12}})??(?:/{_LOCALE}){{1,2}})(?=[/?]|$)", re.IGNORECASE
)
# Letters mixed with digits, a long run of hex, a UUID or a clock reading; not a slug like "red-mug-2".
_TOKEN = re.compile(
    r"(?=[\w%+=.-]*?(?:[0-9][A-Za-z]+[0-9]|[A-Za-z][0-9]+[A-Za-z]|[a-z][A-Z]+[a-z]+[A-Z]|[0-9a-f]{8}))[\w%+=.-]{8,}"
)
_SLUG = re.compile(r"(?:^|[-_])(?=[a-z]*[g-z])[a-z]{3,}(?:[-_]|$)")
_ENOUGH_CARRIERS = 5  # links with one and the same token, however many others the page has
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
# Most URLs are resolved already. Each call of ada hands the interpreter to another thread, several times.
_RESOLVED = re.compile(
    r"""https?://
    (?: (?>(?!xn--)[a-z0-9-]++\.)*+ (?!xn--)[a-z][a-z0-9-]*+  # a name that is not read as a number
      | (?:(?:1\d\d|[1-9]?\d)\.){3} (?:1\d\d|[1-9]?\d) )
    (?: :(?!80/|443/) (?:[1-9]\d{0,3}|[1-5]\d{4}|6[0-4]\d{3}) )?
    (?> /(?!\.|%2[eE]) [\w.~%+,;=&:@!$()*-]*+ )++  # no dot segment
    (?: \? [\w.~%+,;=&:@!$()*/?-]*+ )?""",
    re.VERBOSE | re.ASCII,
)


def resolve(base: str | None, href: str, encoding: str | None = None) -> str | None:
    """The absolute http(s) URL without its fragment, or None. `encoding` is the page's Python codec."""
    is_rooted = href.startswith("/") and not href.startswith("//") and base and _RESOLVED.fullmatch(base)
    if _RESOLVED.fullmatch(whole := origin_of(base or "") + href if is_rooted else href):
        return whole
    if not href.isascii():
        href = _with_encoded_query(without_surrogates(href), encoding)
    try:
        url = join_url(base, href) if base else normalize_url(href)
    except ValueError:
        return None
    return url.partition("#")[0] if url.startswith(("http://", "https://")) else None


def _with_encoded_query(href: str, encoding: str | None) -> str:
    """URL Standard, "query state": a query is spelt in the page's encoding, the path in UTF-8."""
    if encoding is None or encoding.lower().startswith("utf"):
        return href

    def encode(found: re.Match[str]) -> str:
        return "".join(_percent_encoded(character, encoding) for character in found[0])

    path, mark, query = href.partition("#")[0].partition("?")
    return path + mark + _NON_ASCII.sub(encode, query)


def _percent_encoded(character: str, encoding: str) -> str:
    return quote(character.encode(encoding, "xmlcharrefreplace"), safe="")


def without_noise(url: str, strip_params: Collection[str] = ()) -> str:
    """A resolved URL without credentials, session ids and tracking parameters."""
    if "@" in url:
        url = without_credentials(url)
    path, _, query = url.partition("?")
    if ";" in path or "(" in path:
        path = _without_session(path)
    if not query:
        return url if url == f"{path}?" else path
    stripped = _any_of(tuple(strip_params))
    kept = [pair for pair in query.split("&") if not _is_noise(pair, stripped)]
    return f"{path}?{'&'.join(kept)}" if kept else path


def _without_session(url: str) -> str:
    """Resolved again, since what is left may be a dot segment or no path at all."""
    origin = origin_of(url)
    path, found = _PATH_SESSION.subn("", url[len(origin) :])
    return _without_session(normalize_url(origin + path)) if found else url


@functools.lru_cache(maxsize=8)
def _any_of(strip_params: tuple[str, ...]) -> re.Pattern[str]:
    """Fits "name=value". An entry is a name or such a pair, in any case, and "*" stands for any text."""
    pairs = [entry if "=" in entry else f"{entry}=*" for entry in strip_params]
    patterns = [re.escape(pair).replace(r"\*", "[^=]*", pair.partition("=")[0].count("*")) for pair in pairs]
    return re.compile("|".join(patterns).replace(r"\*", ".*"), re.IGNORECASE | re.DOTALL)


def _is_noise(pair: str, stripped: re.Pattern[str]) -> bool:
    name, _, value = map(unquote, pair.partition("="))
    return bool(
        stripped.fullmatch(f"{name}={value}")
        or _NOISE_PARAMETER.fullmatch(name)
        or _SESSION_SID.fullmatch(pair)
    )


def without_credentials(url: str) -> str:
    return re.sub(r"^([a-zA-Z]+://)[^/?#]*@", r"\1", url)


def normalise(href: str, base: str | None = None, strip_params: Collection[str] = ()) -> str | None:
    url = resolve(base, href)
    return url and without_noise(url, strip_params)


def origin_of(url: str) -> str:
    """All that stands before the path of a resolved URL, such as "https://shop.example:8443"."""
    end = url.find("/", len("https://"))
    return url if end < 0 else url[:end]


def pairs_of(url: str) -> list[str]:
    """Each "name=value" of the query, as it is spelt."""
    return [pair for pair in url.partition("?")[2].split("&") if pair] if "?" in url else []


def is_token(text: str) -> bool:
    """Does the text look made by a machine?"""
    return len(text) >= 8 and bool(_TOKEN.fullmatch(text)) and not _SLUG.search(text)


@functools.lru_cache(maxsize=4096)
def tokens_of(url: str) -> list[tuple[str, str]]:
    """The name and value of each parameter that holds a token or a long number."""
    pairs = (pair.partition("=")[::2] for pair in pairs_of(url))
    return [(name, value) for name, value in pairs if is_token(value) or (value.isdigit() and len(value) > 5)]


def token_parameters(page_url: str, urls: Collection[str]) -> list[str]:
    """Those that may be a session's: many links have a token there, and it is not what tells them apart."""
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


def is_locale(text: str) -> bool:
    """Does the text look like a language or a country, as "de" and "en-GB" do?"""
    return bool(_LOCALE_TAG.fullmatch(text))


@functools.lru_cache(maxsize=8192)
def locale_folder(url: str) -> str:
    """The start of the path if it looks like a market's, such as "/en-gb" or "/shop/ch/fr"; else nothing."""
    found = _LOCALE_FOLDER.match(url)
    return found[1] if found else ""


def host_of(url: str) -> str:
    """Host name and port of a resolved URL: the unit of politeness. Default ports are never written."""
    return url.split("/", 3)[2].rpartition("@")[2]


def hostname_of(url: str) -> str:
    host = host_of(url)
    return host if host.endswith("]") else host.rsplit(":", 1)[0]


def site_of(url: str) -> str:
    """The host without "www."; empty for what is no http(s) URL, such as a saved file's."""
    return _site_at("/".join(url.split("/", 3)[:3]))


@functools.lru_cache(maxsize=4096)
def _site_at(origin: str) -> str:
    url = resolve(None, origin)
    return host_of(url).removeprefix("www.") if url else ""
