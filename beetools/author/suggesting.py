"""A seed and seeker rules from the links of a few pages."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from beetools.author.link_kinds import LinkKind
from beetools.author.links import UNKNOWN_ADDRESS, Links
from beetools.author.toml_text import MINER, comment, literal, toml_value
from beetools.author.url_patterns import exactly, pager_patterns, patterns_of, product_patterns
from beetools.core.errors import BeeError
from beetools.core.records import Record

log = logging.getLogger(__name__)

SEEKER = "catalog"
_LEADING_ON = (LinkKind.PAGER, LinkKind.LISTING, LinkKind.SITEMAP, LinkKind.UNKNOWN)
_SAMPLES = 3
_MOST_UNFOLLOWED = 6


@dataclass
class Group:
    pattern: str
    kind: LinkKind
    urls: list[str]
    has_listings_too: bool = False  # a shop may give products and categories URLs of one form


def suggest(records: Iterable[Record]) -> str:
    """Rules that load as they are, and that the miner of `learn` can follow."""
    links = Links()
    for record in records:
        links.add(record)
    kinds = links.kinds()
    groups = _groups(kinds)
    if not any(group.kind in (LinkKind.PRODUCT, *_LEADING_ON) for group in groups):
        others = "; its links lead to other sites only" if links.elsewhere and not kinds else ""
        raise BeeError(
            f"there is no link to follow{others}; give a listing, fetched with render = true if scripts build it"
        )
    if not any(group.kind is LinkKind.PRODUCT for group in groups):
        log.warning("no link looks like a product's, so no rule has miners; add a page that lists products")
    if not links.seed:
        log.warning("the seed has no URL, as the saved page names none; give its address with --url")
    if left := len(kinds) - sum(len(group.urls) for group in groups):
        log.info(
            "%s of rare forms got no rule; bee-seek --explain shows what a page's rules skip",
            _counted(left, "link"),
        )
    unwanted = [url for url, kind in kinds.items() if kind is LinkKind.UNWANTED]
    blocks = [*_head(links), *(_rule(group, unwanted) for group in _shown(groups)), *_tail(links)]
    return "\n".join("".join(f"{line}\n" for line in block) for block in blocks)


def _groups(kinds: dict[str, LinkKind]) -> list[Group]:
    """Each link goes to the first pattern that fits it."""
    left = dict(kinds)
    groups = []
    for kind in LinkKind:
        for pattern in _patterns(kind, left):
            fitting = {url: left[url] for url in filter(re.compile(pattern).search, left)}
            if any(each in _alike(kind) for each in fitting.values()):
                groups.append(_group(pattern, kind, fitting))
                for url in groups[-1].urls:
                    del left[url]
    return groups


def _alike(kind: LinkKind) -> tuple[LinkKind, ...]:
    """What is not known for a product or an article is followed like a listing."""
    return {LinkKind.LISTING: (kind, LinkKind.UNKNOWN), LinkKind.UNKNOWN: ()}.get(kind, (kind,))


def _patterns(kind: LinkKind, left: dict[str, LinkKind]) -> list[str]:
    urls = [url for url, each in left.items() if each in _alike(kind)]
    if kind is LinkKind.PAGER:
        return list(pager_patterns(urls))
    if kind is LinkKind.PRODUCT:
        return list(product_patterns(urls, [url for url, each in left.items() if each in _LEADING_ON]))
    return list(patterns_of(urls, is_narrow=kind in (LinkKind.ARTICLE, LinkKind.UNWANTED)))


def _group(pattern: str, kind: LinkKind, fitting: dict[str, LinkKind]) -> Group:
    left_alone = {LinkKind.UNWANTED, LinkKind.PAGER} - {kind}
    urls = sorted(
        (url for url in fitting if fitting[url] not in left_alone), key=lambda url: fitting[url] is not kind
    )
    counts = Counter(fitting.values())
    is_mixed = kind is LinkKind.PRODUCT and bool(counts[LinkKind.LISTING] or counts[LinkKind.UNKNOWN])
    is_unsure = kind is LinkKind.LISTING and not counts[kind]
    return Group(pattern, LinkKind.UNKNOWN if is_unsure else kind, urls, is_mixed)


def _shown(groups: list[Group]) -> list[Group]:
    shown = [group for group in groups if group.kind in (LinkKind.PRODUCT, *_LEADING_ON)]
    for kind in (LinkKind.ARTICLE, LinkKind.UNWANTED):
        shown += [group for group in groups if group.kind is kind][:_MOST_UNFOLLOWED]
    return shown


def _head(links: Links) -> Iterator[list[str]]:
    yield [comment(f"Drafted from the links of {_counted(links.pages, 'page')}.")]
    if views := links.views():
        yield [
            comment(f"{_counted(sum(views.values()), 'link')} would only sort, filter or lay out a page."),
            f"strip_params = {toml_value([*map(literal, views)])}",
        ]
    keys = {**links.seed, "seekers": [SEEKER]}
    yield ["[[seed]]", *(f"{name} = {toml_value(literal(value))}" for name, value in keys.items())]


def _rule(group: Group, unwanted: list[str]) -> list[str]:
    is_followed = group.kind not in (LinkKind.ARTICLE, LinkKind.UNWANTED)
    what = group.kind.value + (", and other pages" if group.has_listings_too else "")
    notes = [f"{_counted(len(group.urls), 'link')}: {what}{'' if is_followed else ' (not followed)'}"]
    notes += [f"  {url.replace(UNKNOWN_ADDRESS, '/')}" for url in group.urls[:_SAMPLES]]
    lines = [f"[[seeker.{SEEKER}]]", f"match = {toml_value(literal(group.pattern), is_regex=True)}"]
    if is_followed and (deny := _deny(group, unwanted)):
        lines.append(f"deny = {toml_value(literal(deny), is_regex=True)}")
    if group.kind is not LinkKind.PRODUCT or group.has_listings_too:
        lines.append(f'seekers = ["{SEEKER}"]')
    if group.kind is LinkKind.PRODUCT:
        lines.append(f'miners = ["{MINER}"]')
    return [*map(comment, notes), *(lines if is_followed else map(comment, lines))]


def _deny(group: Group, unwanted: list[str]) -> str | None:
    """For the carts and logins whose URLs have the form of the group's."""
    ends = ["/" + url.split("/", 3)[3] for url in unwanted if re.search(group.pattern, url)]
    patterns = list(dict.fromkeys(re.sub(r"\d+", r"\\d+", exactly(end)) for end in ends))
    return f"(?:{'|'.join(patterns)})$" if patterns else None


def _tail(links: Links) -> Iterator[list[str]]:
    if links.elsewhere:
        sites = ", ".join(f"{site} ({count})" for site, count in links.elsewhere.most_common(5))
        yield [comment(f'Links to other sites are followed only if "hosts" names them: {sites}')]
    # TOML lets [miner.item] and [miner.item.fields] come after a table inside them.
    yield [
        comment(
            "A product is only its address until fields follow: bee-rules learn FIELD=VALUE... >> this file"
        ),
        f"[miner.{MINER}.fields.url]",
        'from = "url"',
        "",
    ]


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
