"""A seed and seeker rules from the links of a few pages."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from beetools.author.search.regexes import escaped
from beetools.author.suggest.link_kinds import LinkKind
from beetools.author.suggest.links import UNKNOWN_ADDRESS, Links
from beetools.author.suggest.url_patterns import listing_patterns, pager_patterns, product_patterns
from beetools.author.toml_text import MINER, comment, literal, toml_value
from beetools.core.errors import BeeError
from beetools.core.records import Record
from beetools.present.wording import counted

log = logging.getLogger(__name__)

SEEKER = "catalog"
_FOLLOWED = (LinkKind.PRODUCT, LinkKind.PAGER, LinkKind.LISTING, LinkKind.SITEMAP)
_USUAL_PAGERS = r"(?:[?&](?:page|p)=|/page[-_/])\d+(?:\.html|/)?$"
_NEVER_TAKEN_ALONG = (LinkKind.UNWANTED, LinkKind.PAGER)
# A draft is made without a login, so its pages lack the link that would end one.
_WAYS_OUT = [f"{folder}logout{end}" for folder in ("", "account/") for end in ("", "/", ".php", ".html")]
_LOGOUT = r"/(?:log|sign)[-_]?o(?:ut|ff)(?:\.\w+|/)?$"
_SAMPLES = 3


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
    groups, left = _groups(kinds, links.listing_pages)
    _check(groups, links)
    if not any(group.kind is LinkKind.PAGER for group in groups):
        groups.append(Group(_USUAL_PAGERS, LinkKind.PAGER, []))
    rules = [_rule(group, _deny(group, groups, left)) for group in groups]
    blocks = [*_head(links), *rules, *_left_out(left, links), _stand_in_miner()]
    return "".join(f"{line}\n" for block in blocks for line in (*block, ""))


def _check(groups: list[Group], links: Links) -> None:
    if not groups:
        raise BeeError(
            "there is no link to follow on this site; if scripts build the page, set render = true"
        )
    if not any(group.kind is LinkKind.PRODUCT for group in groups):
        log.warning("no link looks like a product's, so no rule has miners; add a page that lists products")
    if not links.seed:
        log.warning("the seed has no URL, as the saved page names none; give its address with --url")


def _groups(kinds: dict[str, LinkKind], listing_pages: set[str]) -> tuple[list[Group], dict[str, LinkKind]]:
    """Each link goes to the first pattern that fits it. Also gives those that are left."""
    left = dict(kinds)
    groups = []
    for kind in _FOLLOWED:
        # What is not known for anything else is followed like a listing.
        alike = (kind, LinkKind.UNKNOWN) if kind is LinkKind.LISTING else (kind,)
        for pattern in _patterns(kind, [url for url in left if left[url] in alike], left, listing_pages):
            fitting = {url: left[url] for url in filter(re.compile(pattern).search, left)}
            if any(each in alike for each in fitting.values()):
                groups.append(_group(pattern, kind, fitting))
                for url in groups[-1].urls:
                    del left[url]
    return groups, left


def _patterns(
    kind: LinkKind, urls: list[str], left: dict[str, LinkKind], listing_pages: set[str]
) -> list[str]:
    if kind is LinkKind.PRODUCT:
        listings = [
            url for url in {*left, *listing_pages} if left.get(url, LinkKind.LISTING) is LinkKind.LISTING
        ]
        return list(product_patterns(urls, listings))
    return list(pager_patterns(urls) if kind is LinkKind.PAGER else listing_patterns(urls))


def _group(pattern: str, kind: LinkKind, fitting: dict[str, LinkKind]) -> Group:
    taken = {url: each for url, each in fitting.items() if each is kind or each not in _NEVER_TAKEN_ALONG}
    kinds = set(taken.values())
    is_mixed = kind is LinkKind.PRODUCT and bool(kinds & {LinkKind.LISTING, LinkKind.UNKNOWN})
    urls = sorted(taken, key=lambda url: taken[url] is not kind)
    return Group(pattern, kind if kind in kinds else LinkKind.UNKNOWN, urls, is_mixed)


def _deny(group: Group, groups: list[Group], left: dict[str, LinkKind]) -> str:
    """For carts and logouts with URLs of the group's form, and pagers with those of a product's."""
    fits = re.compile(group.pattern).search
    unwanted = [url for url, kind in left.items() if kind is LinkKind.UNWANTED and fits(url)]
    ends = [url[url.index("?") :] if "?" in url else "/" + url.split("/", 3)[3] for url in unwanted]
    patterns = [f"{escaped(end)}$" for end in ends]
    if any(fits(UNKNOWN_ADDRESS + path) for path in _WAYS_OUT):
        patterns.append(_LOGOUT)
    if group.kind is LinkKind.PRODUCT:
        patterns += [
            each.pattern for each in groups if each.kind is LinkKind.PAGER and any(map(fits, each.urls))
        ]
    return "|".join(dict.fromkeys(patterns))


def _head(links: Links) -> Iterator[list[str]]:
    yield [comment(f"Drafted from the links of {counted(links.pages, 'page')}.")]
    if views := links.views():
        yield [
            comment(f"{counted(sum(views.values()), 'link')} would only change the view, market or session."),
            f"strip_params = {toml_value([*map(literal, views)])}",
        ]
    keys = {**links.seed, "seekers": [SEEKER]}
    yield ["[[seed]]", *(f"{name} = {toml_value(literal(value))}" for name, value in keys.items())]


def _rule(group: Group, deny: str) -> list[str]:
    if group.urls:
        lines = _samples(group.urls, group.kind.value + ", and other pages" * group.has_listings_too)
    else:
        lines = [comment("A guess, as no page had a pager. Give a listing that has one, to be sure.")]
    lines += [f"[[seeker.{SEEKER}]]", f"match = {toml_value(literal(group.pattern), is_regex=True)}"]
    if deny:
        lines.append(f"deny = {toml_value(literal(deny), is_regex=True)}")
    if group.kind is not LinkKind.PRODUCT or group.has_listings_too:
        lines.append(f'seekers = ["{SEEKER}"]')
    elif group.pattern.endswith("$"):  # else it takes any query, such as a product page's "?add-to-cart=7"
        lines.append(f'seekers = ["{SEEKER}"]  # for variants that no listing links to')
    if group.kind is LinkKind.PRODUCT:
        lines.append(f'miners = ["{MINER}"]')
    return lines


def _samples(urls: list[str], what: str) -> list[str]:
    samples = [f"  {url.replace(UNKNOWN_ADDRESS, '/')}" for url in urls[:_SAMPLES]]
    return [*map(comment, [f"{counted(len(urls), 'link')}: {what}", *samples])]


def _left_out(left: dict[str, LinkKind], links: Links) -> Iterator[list[str]]:
    for kind in LinkKind:
        if urls := [url for url in left if left[url] is kind]:
            is_meant = kind in (LinkKind.ARTICLE, LinkKind.UNWANTED)
            yield _samples(urls, kind.value + " of rare forms" * (not is_meant) + " (not followed)")
    if links.elsewhere:
        sites = ", ".join(f"{site} ({count})" for site, count in links.elsewhere.most_common(5))
        yield [comment(f'Links to other sites are followed only if "hosts" names them: {sites}')]


def _stand_in_miner() -> list[str]:
    """TOML lets [miner.item] and [miner.item.fields] come after a table that is inside them."""
    note = "A product is only its address until more fields follow, such as those of bee-rules learn."
    return [comment(note), f"[miner.{MINER}.fields.url]", 'from = "url"']
