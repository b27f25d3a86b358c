"""Reads a page's language, and finds the links that would switch the language or the currency."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection

from beetools.core.records import Record
from beetools.core.urls import origin_of, pairs_of
from beetools.parse.page import Page
from beetools.parse.values.currencies import CODES
from beetools.shop.anchors import Anchors, label_of
from beetools.shop.urls.locales import is_locale, locale_folder

# Many other codes are also words or brands: ALL, AMD, CUP, TOP.
_MAJOR = "USD|EUR|GBP|CHF|JPY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|UAH|RUB|CNY|INR|BRL|MXN|ZAR|AED|SGD|HKD"
_MAJOR_CODE = re.compile(_MAJOR, re.IGNORECASE)
_SWITCH_LABEL = re.compile(
    rf"""(?x) [€$£¥₹₽₺] | [A-Z]{{2}} | \D{{0,20}} \b (?: {_MAJOR}
    | (?i: dollars? | euros? | sterling | pounds? | francs? | franken | yen | kron\w+ | z[lł]oty | pesos?
         | english | deutsch | german | fran[cç]ais | french | espa[nñ]ol | spanish | italiano? | nederlands
         | dutch | portugu[eê]se? | polski | svenska | dansk | norsk | suomi | [cč]e[sš]tina | magyar | türkçe
         | română | русский | українська | ελληνικά | 日本語 | 中文 | 한국어 | العربية )
    ) \b \D{{0,20}}"""
)
_SWITCH_PATH = re.compile(
    rf"/(?:{_MAJOR})(?=[/?]|$)"
    rf"|(?i:(?:currency|language|locale)/(?:[a-z]+/)?(?:\d{{1,3}}|{_MAJOR}|[a-z]{{2}}(?:[-_][a-z]{{2}})?)(?=[/?]|$))"
)
_NAMES_A_LANGUAGE = re.compile(r"(?i)lang|locale|lng|sprache|^hl$")
_LANGUAGE_TAG = re.compile(r"(?i)[a-z]{2,3}(?:[-_][a-z0-9]{2,8})*\b")


def language_of(page: Page) -> str:
    """The tag that the page declares, in lower case, or nothing."""
    found = _LANGUAGE_TAG.match(page.quick_doc.get("lang") or page.quick_doc.get("xml:lang") or "")
    return found[0].lower().replace("_", "-") if found else ""


def is_switch_path(url: str, page_url: str) -> bool:
    """As in /currency/switch/EUR. A page that lies under such a path is not switching."""
    found = _SWITCH_PATH.search(url, len(origin_of(url)))
    return bool(found and not page_url.startswith(url[: found.end()]))


def translations(page: Page) -> dict[str, str]:
    """The URL of each version of the page, by its language tag."""
    links = (link for link in page.quick_doc.iter("link") if link.get("hreflang", "x-default") != "x-default")
    urls = {link.get("hreflang", "").lower(): page.absolute(link.get("href", "")) for link in links}
    return {tag: url for tag, url in urls.items() if url}


def market_signs(page: Page, asked_url: str, urls: Collection[str], anchors: Anchors) -> Record:
    """The page's `lang` and `folder`, the `folders` of other markets, and the `params` that switch.

    A parameter comes with the value that this market has, or None.
    """
    lang = language_of(page)
    labelled = {
        url
        for anchor, url in anchors.items()
        if ("?" in url or locale_folder(url))
        and (anchor.get("hreflang") or _SWITCH_LABEL.fullmatch(label_of(anchor)))
    }
    versions = set(translations(page).values()) if anchors else set()
    folder = _own_folder(page.url, lang, urls, versions)
    others = {locale_folder(url) for url in versions | labelled} - {"", folder, locale_folder(page.url)}
    if not folder:  # /en/ beside / is the same market
        others.discard(f"/{lang.partition('-')[0]}")
    signs = {
        "lang": lang.partition("-")[0],
        "folder": folder,
        "folders": sorted(others),
        "params": _switch_params([asked_url, page.url], lang, urls, labelled | versions),
    }
    return {name: value for name, value in signs.items() if value}


def _own_folder(url: str, lang: str, urls: Collection[str], versions: set[str]) -> str:
    """A folder like /it/ is a market's if the page's language agrees, or if nearly all links stay in it."""
    folder = locale_folder(url)
    commonest, count = next(iter(Counter(map(locale_folder, urls)).most_common(1)), ("", 0))
    if commonest and folder.startswith(f"{commonest}/"):
        folder = commonest  # /en/hi-fi/
    others = {locale_folder(version) for version in versions} - {folder}
    is_declared = any(other.count("/") == folder.count("/") for other in others)
    if folder and (is_declared or set(re.split("[-_/]", folder.lower())[1:]) & set(lang.split("-"))):
        return folder
    return commonest if count > 2 and count > 0.9 * len(urls) and folder in ("", commonest) else ""


def _switch_params(
    own_urls: list[str], lang: str, urls: Collection[str], labelled: set[str]
) -> dict[str, str | None]:
    own = dict(pair.partition("=")[::2] for url in own_urls for pair in pairs_of(url))
    carriers: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for url in {*own_urls, *labelled, *urls}:
        for pair in pairs_of(url):
            name, _, value = pair.partition("=")
            carriers[name][value].append(url)
    here = own_urls[-1].partition("?")[0] + "?"
    params = {}
    for name, by_value in carriers.items():
        usual = own.get(name) or next(
            (v for v, links in by_value.items() if 2 * len(links) > len(urls) > 2), None
        )
        others = [links for value, links in by_value.items() if value != usual]
        is_offered = len(by_value) > 1 and all(any(u.startswith(here) for u in links) for links in others)
        # A book's page may link to its "English" edition by the parameter that names the book.
        may_switch = name not in own or "cur" in name.lower() or _NAMES_A_LANGUAGE.search(name)
        if (
            _are_currencies(by_value)
            or _are_languages(by_value, bool(_NAMES_A_LANGUAGE.search(name)), is_offered and lang[:2])
            or (may_switch and _are_labelled(others, labelled, len(by_value) > 1, len(own)))
        ):
            params[name] = usual
    return params


def _are_currencies(values: Collection[str]) -> bool:
    return all(value.upper() in CODES for value in values) and any(map(_MAJOR_CODE.fullmatch, values))


def _are_languages(values: Collection[str], is_named_so: bool, lang: object) -> bool:
    """Countries of origin look the same, so the name or the page's own language has to agree."""
    return all(map(is_locale, values)) and (is_named_so or any(value[:2] == lang for value in values))


def _are_labelled(others: list[list[str]], labelled: set[str], has_choice: bool, own_count: int) -> bool:
    """Only links that name a market have these values, and they differ in them or add nothing else."""
    urls = [url for links in others for url in links]
    is_alone = all(len(pairs_of(url)) <= own_count + 1 for url in urls)
    return bool(urls) and labelled.issuperset(urls) and (has_choice or is_alone)
