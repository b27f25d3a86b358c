"""The links of the sample pages, each with its kind."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from urllib.parse import unquote

from beetools.author.suggest.link_kinds import LinkClassifier, LinkKind, Sign, names_a_listing, signs_on
from beetools.core.records import Record, page_url
from beetools.core.urls import pairs_of, site_of
from beetools.mine.drafts import findings_on
from beetools.parse.page import Page
from beetools.rules.model import SeekerRule
from beetools.seek.link import LinkResolver
from beetools.seek.media import is_unwanted_media
from beetools.seek.signs.market import is_switch_path, market_signs
from beetools.seek.sources import LinkSources
from beetools.shop.urls.locales import locale_folder
from beetools.shop.urls.products import is_home
from beetools.shop.urls.sessions import token_parameters
from beetools.shop.urls.spelling import normalise, without_noise

UNKNOWN_ADDRESS = "http://saved.invalid/"  # stands in for that of a saved page
_MOST_LINKS = 20_000


@dataclass
class Links:
    """Collects the links of the sample pages, with what the pages show of each."""

    seed: Record = field(default_factory=dict)
    pages: int = 0
    elsewhere: Counter[str] = field(default_factory=Counter)  # links to each other site
    _signs: defaultdict[str, set[Sign]] = field(default_factory=lambda: defaultdict(set))
    _product_pages: set[str] = field(default_factory=set)
    _idle: set[str] = field(default_factory=set)  # parameters: views, switches and session ids
    listing_pages: set[str] = field(default_factory=set)
    _classifier: LinkClassifier = field(default_factory=LinkClassifier)

    def add(self, record: Record) -> None:
        if page_url(record).startswith("file:"):
            record = record | {"url": _address_in(Page.from_record(record)), "final_url": None}
        sources = LinkSources(record, LinkResolver())
        url = normalise(sources.page.url) or UNKNOWN_ADDRESS
        self.pages += 1
        targets = [target for target, _ in sources.all_targets]
        self.elsewhere.update(site for site in map(site_of, targets) if site != site_of(url))
        own = [
            each
            for each in targets
            if site_of(each) == site_of(url) and not is_unwanted_media(each, SeekerRule())
        ]
        if not sources.is_html:
            self._note_links(own)
            self._note_page(record, url, False)
            return
        anchors = sources.anchors({each for each in own if not self._classifier.is_unwanted(each)})
        market = market_signs(sources.page, url, own, anchors)
        self._note_links(_in_market(own, url, market))
        for target, sign in signs_on(sources.page, anchors):
            if target in self._signs:
                self._signs[target].add(sign)
        fields = findings_on(sources.page).fields
        self._note_page(record, url, fields is not None)
        self._idle.update(market.get("params", {}), token_parameters(url, own))
        if fields is None and not is_home(url):
            self._idle.update(self._views_of(url, own))

    def _note_links(self, urls: list[str]) -> None:
        for url in urls[: max(_MOST_LINKS - len(self._signs), 0)]:
            self._signs.setdefault(url, set())

    def _views_of(self, url: str, links: list[str]) -> set[str]:
        """The parameters that links add to a listing's own URL, unless they turn pages or name a product."""
        signs = {link: self._signs.get(link, set()) for link in links}
        kinds = {link: self._classifier.kind_of(link, signs[link]) for link in links}
        products = [link for link in links if kinds[link] is LinkKind.PRODUCT]
        added = {
            name
            for link in links
            if link.startswith(url.partition("?")[0] + "?") and set(pairs_of(url)) <= set(pairs_of(link))
            if kinds[link] not in (LinkKind.PRODUCT, LinkKind.UNWANTED)
            and Sign.TURNS_A_PAGE not in signs[link]
            for name in _names_in(link) - _names_in(url)
            if not (
                names_a_listing(name)
                or self._classifier.kind_of(f"{UNKNOWN_ADDRESS}?{name}=2", set()) is LinkKind.PAGER
            )
        }
        paging = {name for link in links if Sign.TURNS_A_PAGE in signs[link] for name in _names_in(link)}
        needed = {
            name for name in added if len({without_noise(each, [name]) for each in products}) < len(products)
        }
        return added - paging - needed if products else set()

    def _note_page(self, record: Record, url: str, is_product: bool) -> None:
        """The seed is the first page that is no product's."""
        if url.startswith(UNKNOWN_ADDRESS):
            return
        if is_product:
            self._product_pages.add(url)
            self._signs[url].add(Sign.PRICED)
            self.seed = self.seed or {"url": normalise("/", url)}
            return
        if not self.listing_pages:
            request = {key: record[key] for key in ("method", "form", "json_body") if record.get(key)}
            self.seed = {"url": normalise(record["url"]) or url, **request}
        self.listing_pages.add(url)

    def views(self) -> dict[str, int]:
        """Entries for `strip_params`, each with the number of its links. The seed keeps its own."""
        names = {
            name
            for name in self._idle - _names_in(self.seed.get("url", ""))
            if not re.search(r"[\s=*]", name)
        }
        return dict(Counter(name for url in self._signs for name in sorted(_names_in(url) & names)))

    def kinds(self) -> dict[str, LinkKind]:
        """Of the links as they are without the `views`."""
        views = list(self.views())
        signs: defaultdict[str, set[Sign]] = defaultdict(set)
        for url, each in self._signs.items():
            signs[without_noise(url, views)] |= each
        for url in self.listing_pages & signs.keys():
            signs[url] = signs[url] - {Sign.PRICED} | {Sign.IN_MENU}
        kinds = {url: self._classifier.kind_of(url, each) for url, each in signs.items()}
        if any(kind is LinkKind.PRODUCT and url not in self._product_pages for url, kind in kinds.items()):
            return kinds
        unknown = [url for url, kind in kinds.items() if kind is LinkKind.UNKNOWN]
        return kinds | {
            url: LinkKind.PRODUCT for url in unknown if self._classifier.may_be_a_product(url, signs[url])
        }


def _names_in(url: str) -> set[str]:
    return {unquote(pair.partition("=")[0]) for pair in pairs_of(url)}


def _in_market(urls: list[str], page_url: str, signs: Record) -> list[str]:
    """Without the links to other languages and currencies."""
    others = set(signs.get("folders", ()))
    if home := signs.get("folder"):
        others |= {folder for folder in map(locale_folder, urls) if folder and not folder.startswith(home)}
    return [url for url in urls if locale_folder(url) not in others and not is_switch_path(url, page_url)]


def _address_in(page: Page) -> str:
    """What a saved page says that its address is, or else the site that most of its links name."""
    said = page.css(
        'link[rel=canonical]::attr(href), base::attr(href), meta[property="og:url"]::attr(content)'
    )
    if url := next(filter(None, map(normalise, said)), None):
        return url
    hrefs = page.css("a::attr(href)")
    origins = Counter(normalise("/", url) for href in hrefs if (url := normalise(href)))
    return next(
        (url for url, count in origins.most_common(1) if url and count * 2 > len(hrefs)), UNKNOWN_ADDRESS
    )
