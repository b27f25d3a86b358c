"""Regexes for groups of URLs, wide enough for the pages that no sample linked to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from beetools.author.link_kinds import PAGE_IN_PATH

ANY = "[^/?]+"
_ROOT = "^https?://[^/]+"
# Folders that a shop's software names, as against those named after its goods.
_STRUCTURAL = re.compile(
    r"""(?ix) [a-z]{1,2} (?:[-_][a-z]{2})? | produ[ck]t\w{0,2}(?:[-_](?:categor\w+|tag|detail\w*|page))? | produits?
    | produtos? | prodott[oi] | items? | itm | artikel | goods | details? | [ck]atalog\w* | [ck]ategor\w+ | cat
    | collections? | departments? | brands? | shop | store | boutique | tienda | list(?:ing)?s? | browse | tags?
    | blogs? | news | pages? | polic\w+ | help | api | index\.php"""
)
_ROUTING = re.compile(
    r"(?i)route|controller|main_page|dispatch|view|act(?:ion)?|option|module|cl|type|do|post_type"
)
_EXTENSION = re.compile(r"(?i)\.(?:s?html?|php|aspx?|jsp|cfm|do|json|xml|txt)(?:\.gz)?$")
# How a name may carry a number. The group is the mark that sets it off.
_NUMBERED = (
    (r"([A-Za-z]{0,8}[-_]?)\d+", r"{}\d+"),
    (r".+([-_](?:p|pr|id|c|i|m)[-_]?)\d+", ANY + r"{}\d+"),
    (r".+([-_,.])\d+", ANY + r"{}\d+"),
    (r"\d+([-_,]).+", r"\d+{}" + ANY),
)
_LEAST_FOR_A_SHAPE = 3


class _Url(NamedTuple):
    text: str
    segments: list[str]  # an empty last one stands for a closing slash
    query: list[tuple[str, str]]


def exactly(text: str) -> str:
    return re.sub(r"([.^$*+?{}\[\]\\|()])", r"\\\1", text)


def _split(url: str) -> _Url:
    parts = urlsplit(url)
    pairs = [pair.partition("=") for pair in parts.query.split("&") if pair]
    return _Url(url, parts.path.split("/")[1:], [(name + equals, value) for name, equals, value in pairs])


def patterns_of(urls: Iterable[str], pages: Collection[str], *, is_narrow: bool = False) -> Iterator[str]:
    """`pages` are known listings: a folder that is one is a category, and has others like it.

    Narrow patterns keep a lone URL as it is.
    """
    known = {re.sub(r"(?i)(?:/index)?\.html?$|/$", "", urlsplit(page).path) for page in pages}
    groups: defaultdict[object, list[_Url]] = defaultdict(list)
    for url in map(_split, urls):
        groups[_outline(url)].append(url)
    for group in sorted(groups.values(), key=len, reverse=True):
        if is_narrow and len(group) == 1:
            path = "/".join(exactly(each) for each in group[0].segments)
            yield f"{_ROOT}/{path}{_query(group)}$"
        else:
            yield _path(group, known) + _query(group) + "$"


def _outline(url: _Url) -> object:
    """What the URLs of one pattern have in common."""
    *folders, last = url.segments
    is_named_by_folder = bool(folders) and (not last or last.startswith("index.")) and not url.query
    fixed = [each if _STRUCTURAL.fullmatch(each) else None for each in folders]
    if is_named_by_folder and len(folders) > 1:
        fixed[-1] = None
    extension = _EXTENSION.search(last)
    is_script = (
        not last or last.startswith("index.") or (url.query and (extension or _STRUCTURAL.fullmatch(last)))
    )
    query = tuple((name, _ROUTING.fullmatch(name[:-1]) and value) for name, value in url.query)
    return tuple(fixed), (last,) if is_script else extension and extension[0], query


def _path(group: list[_Url], known: set[str]) -> str:
    segments = group[0].segments
    named = len(segments) - 1 - (len(segments) > 1 and bool(re.match(r"$|index\.", segments[-1])))
    parts = []
    for at, segment in enumerate(segments):
        names = {url.segments[at] for url in group}
        if at == named:
            is_fixed = (
                not segment or segment.startswith("index.") or (len(names) == 1 and _names_no_page(group, at))
            )
        else:
            is_category = "/".join(["", *segments[: at + 1]]) in known or re.search(r"\d", segment)
            is_fixed = at > named or (
                len(names) == 1 and (bool(_STRUCTURAL.fullmatch(segment)) or not is_category)
            )
        parts.append(exactly(segment) if is_fixed else _shape(names))
    return ("" if parts[0] == exactly(segments[0]) and named > 0 else _ROOT) + "".join(
        f"/{each}" for each in parts
    )


def _names_no_page(group: list[_Url], at: int) -> bool:
    """Then another part of the URL does."""
    segment = group[0].segments[at]
    is_script = bool(group[0].query) and bool(re.search(r"\.\w+$", segment) or _STRUCTURAL.fullmatch(segment))
    return is_script or (len(group) > 1 and not re.search(r"\d", segment))


def _shape(names: Collection[str]) -> str:
    extension = _EXTENSION.search(next(iter(names)))
    ending = extension[0] if extension and all(name.endswith(extension[0]) for name in names) else ""
    stems = [name.removesuffix(ending) for name in names]
    for number, (spelling, regex) in enumerate(_NUMBERED):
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
        is_fixed = _ROUTING.fullmatch(name[:-1]) or not name.endswith("=")
        pairs.append(exactly(name) + (exactly(value) if is_fixed else r"\d+" if is_number else "[^&]*"))
    return r"\?" + "&".join(pairs) if pairs else ""


def pager_patterns(urls: Iterable[str]) -> Iterator[str]:
    """Open to the left, as the listings that were not seen turn their pages in the same way."""
    groups: defaultdict[object, list[_Url]] = defaultdict(list)
    for url in map(_split, urls):
        groups[_numbered_end(url), tuple(name for name, _ in url.query)].append(url)
    for group in sorted(groups.values(), key=len, reverse=True):
        yield _numbered_end(group[0]) + _query(group) + "$"


def _numbered_end(url: _Url) -> str:
    path = "/".join(["", *url.segments])
    found = re.search(PAGE_IN_PATH, path) or (
        not url.query and re.search(r"\W[A-Za-z]{0,8}\d+\D{0,6}$", path)
    )
    if not found:
        return "" if url.query else _ROOT + exactly(path)
    return re.sub(r"\d+", r"\\d+", exactly(found[0]))


def at_any_depth(pattern: str) -> str | None:
    """Without its leading categories, if the rest still says something."""
    rest = re.sub(rf"^(?:{re.escape(_ROOT)})(?:/{re.escape(ANY)})+(?=/.*\\d)", "", pattern)
    return rest if rest != pattern and not re.fullmatch(r"/\\d\+/?\$", rest) else None
