"""Regexes for groups of URLs, wide enough for the pages that no sample linked to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from beetools.author.search.regexes import escaped, exactly
from beetools.shop.urls.pagers import PAGE_IN_PATH
from beetools.shop.urls.products import PRODUCT_FOLDER
from beetools.shop.urls.shapes import SCRIPT, SCRIPT_EXTENSION

ANY = "[^/?]+"
_ROOT = "^https?://[^/]+"
# Folders that a shop's software names, as against those named after its goods.
_STRUCTURAL = re.compile(
    rf"""(?ix) [a-z]{{1,2}} (?:[-_][a-z]{{2}})? | {PRODUCT_FOLDER} | details? | [ck]atalog\w*
    | produ[ck]t\w{{0,2}} [-_] (?:categor\w+|tag|detail\w*|page)
    | [ck]ategor\w+ | cat | collections? | departments? | brands? | shop | store | boutique | tienda
    | list(?:ing)?s? | browse | tags? | blogs? | news | pages? | polic\w+ | help | api | index\.php"""
)
_ROUTING = re.compile(
    r"(?i)route|controller|main_page|dispatch|view|act(?:ion)?|option|module|cl|type|do|page|post_type"
)
_EXTENSION = re.compile(rf"(?i)(?:{SCRIPT_EXTENSION}|\.(?:s?html?|json|xml|txt))(?:\.gz)?$")
# How a name may carry a number. The group is the mark that sets it off.
_NUMBERED = (
    (r"([A-Za-z]{0,8}[-_]?)\d+", r"{}\d+"),
    (r".+([-_](?:p|pr|id|c|i|m)[-_]?)\d+", ANY + r"{}\d+"),
    (r".+([-_,.])\d+", ANY + r"{}\d+"),
    (r"\d+([-_,]).+", r"\d+{}" + ANY),
)
_LEAST_FOR_A_SHAPE = 3
_MOST_GROUPS = 12  # of one kind


class _Url(NamedTuple):
    segments: list[str]  # an empty last one stands for a closing slash
    query: list[tuple[str, str]]


def _split(url: str) -> _Url:
    parts = urlsplit(url)
    pairs = [pair.partition("=") for pair in parts.query.split("&") if "?" in url]
    return _Url(parts.path.split("/")[1:], [(name + equals, value) for name, equals, value in pairs])


def listing_patterns(urls: Iterable[str]) -> Iterator[str]:
    """The largest group's first, as with the others."""
    for group in _grouped(urls, _outline):
        kept_folders = len(group[0].segments) if len(group) >= _LEAST_FOR_A_SHAPE else 1
        yield _path(group, kept_folders) + _query(group) + "$"


def product_patterns(urls: Iterable[str], listings: Collection[str]) -> Iterator[str]:
    """A folder that holds listings too is a category, so products will be in others like it."""
    categories = {re.sub(_EXTENSION, "", _split(url).segments[0]) for url in listings}
    for group in _grouped(urls, lambda url: _outline(url if _is_script(url) else url._replace(query=[]))):
        path = _path(group, 0 if group[0].segments[0] in categories else 1)
        has_queries = any(url.query for url in group)
        pattern = path + (
            _query(group) + "$" if _is_script(group[0]) else r"(?:\?|$)" if has_queries else "$"
        )
        wider = _at_any_depth(pattern)
        yield pattern if any(re.search(wider, url) for url in listings) else wider


def _grouped(urls: Iterable[str], outline: Callable[[_Url], object]) -> list[list[_Url]]:
    groups: defaultdict[object, list[_Url]] = defaultdict(list)
    for url in map(_split, urls):
        groups[outline(url)].append(url)
    return sorted(groups.values(), key=len, reverse=True)[:_MOST_GROUPS]


def _is_script(url: _Url) -> bool:
    """Is it the query that names the page?"""
    last = url.segments[-1] or "".join(url.segments[-2:])
    stem = _EXTENSION.sub("", last)
    is_program = SCRIPT.search(last) or _STRUCTURAL.fullmatch(stem)
    return bool(url.query and (is_program or stem in ("", "index")))


def _named_segment(url: _Url) -> int:
    """The one that tells this page from its like: the last, unless that is empty or "index.html"."""
    return len(url.segments) - 1 - (len(url.segments) > 1 and bool(re.match(r"$|index\.", url.segments[-1])))


def _outline(url: _Url) -> object:
    """What the URLs of one pattern have in common."""
    named, last = _named_segment(url), url.segments[-1]
    folders = tuple(each if _STRUCTURAL.fullmatch(each) else None for each in url.segments[:named])
    extension = _EXTENSION.search(last)
    ending = url.segments[named:] if _is_script(url) else [last] if re.match(r"$|index\.", last) else None
    query = tuple((name, _is_routing(name, value) and value) for name, value in url.query)
    return folders, tuple(ending) if ending else extension and extension[0], query


def _is_routing(name: str, value: str) -> bool:
    return not name.endswith("=") or (bool(_ROUTING.fullmatch(name[:-1])) and not re.search(r"\d", value))


def _path(group: list[_Url], kept_folders: int) -> str:
    """Past the first `kept_folders`, a folder that all have in common may be so by chance."""
    segments, named = group[0].segments, _named_segment(group[0])
    parts = []
    for at, segment in enumerate(segments):
        names = {url.segments[at] for url in group}
        is_word = len(names) == 1 and bool(re.fullmatch(r"[^\d%-]*(?:-[^\d%-]*)?", segment))
        if at < named:
            is_kept = len(names) == 1 and bool(
                _STRUCTURAL.fullmatch(segment) or (is_word and at < kept_folders)
            )
        else:
            is_kept = at > named or _is_script(group[0]) or bool(re.match(r"$|index\.", segment))
        is_among_products = at > 0 and bool(re.fullmatch(PRODUCT_FOLDER, segments[at - 1]))
        parts.append(exactly(segment) if is_kept else _shape(names, is_any_name_good=is_among_products))
    is_open = named > 0 and parts[0] == exactly(segments[0])
    return ("" if is_open else _ROOT) + "".join(f"/{each}" for each in parts)


def _shape(names: Collection[str], *, is_any_name_good: bool) -> str:
    extension = _EXTENSION.search(next(iter(names)))
    ending = extension[0] if extension and all(name.endswith(extension[0]) for name in names) else ""
    stems = [name.removesuffix(ending) for name in names]
    for number, (spelling, regex) in enumerate(_NUMBERED[:1] if is_any_name_good else _NUMBERED):
        marks = {found and found[1] for found in (re.fullmatch(spelling, stem) for stem in stems)}
        is_evident = len(stems) >= _LEAST_FOR_A_SHAPE or (number == 0 and marks == {""})
        if len(marks) == 1 and (mark := marks.pop()) is not None and is_evident:
            is_a_name = number == 0 and len(mark) > 2 and not _STRUCTURAL.fullmatch(mark.rstrip("-_"))
            if not is_a_name:
                return regex.format(exactly(mark)) + exactly(ending)
    return ANY + exactly(ending)


def _query(group: list[_Url]) -> str:
    pairs = []
    for at, (name, value) in enumerate(group[0].query):
        values = {url.query[at][1] for url in group}
        is_number = all(each.isdecimal() for each in values)
        is_fixed = len(values) == 1 and _is_routing(name, value)
        pairs.append(exactly(name) + (exactly(value) if is_fixed else r"\d+" if is_number else "[^&]*"))
    return r"\?" + "&".join(pairs) if pairs else ""


def pager_patterns(urls: Iterable[str]) -> Iterator[str]:
    """Open to the left, as the listings that were not seen turn their pages in the same way."""
    for group in _grouped(urls, lambda url: (_numbered_end(url), tuple(name for name, _ in url.query))):
        yield _numbered_end(group[0]) + _query(group) + "$"


def _numbered_end(url: _Url) -> str:
    path = "/".join(["", *url.segments])
    found = PAGE_IN_PATH.search(path) or (not url.query and re.search(r"\W[A-Za-z]{0,8}\d+\D{0,6}$", path))
    if not found:
        return "" if url.query else _ROOT + exactly(path)
    return escaped(found[0])


def _at_any_depth(pattern: str) -> str:
    """Without its leading categories, if the rest still says something."""
    rest = re.sub(rf"^(?:{re.escape(_ROOT)})(?:/{re.escape(ANY)})+(?=/.*\\d)", "", pattern)
    return pattern if re.match(r"/\\d\+/?[$(]", rest) else rest
