"""The sections that `--mine` adds: the price index, the brands, and my products beside their rivals."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from beetools.linkdb.report.charts import line_key, lines_chart
from beetools.linkdb.report.layout import list_link, long_table, nothing, section, table
from beetools.linkdb.report.position import MyPosition, MyProduct, price_index
from beetools.present.markup import Content, Html, link, tag
from beetools.present.rivals import RivalOffer, my_name
from beetools.present.wording import counted, shown_price, shown_share
from beetools.shop.fields import text_of

_MOST_LINES, _MOST_BRANDS = 12, 15
_IN_VIEW, _MOST_PRODUCTS = 10, 500
_METHOD = (
    "The index is the geometric mean of a shop's prices over mine, times 100. At 95 the shop is 5% cheaper."
    " It counts the offers that surely match, are in stock and can be compared. The chart follows those same"
    " offers back in time, against my prices of today."
)


def my_sections(position: MyPosition, now: float) -> Iterator[Html]:
    if not position.by_site:
        yield section(
            "Price index", "", nothing("No offer of these shops can surely be compared with one of mine.")
        )
    else:
        sites = sorted(position.by_site, key=lambda site: price_index(position.by_site[site]))
        yield _index(position, sites, now)
        yield from _brands(position, sites)
    if position.products:
        yield _products(position)


def _index(position: MyPosition, sites: list[str], now: float) -> Html:
    largest = sorted(sites, key=lambda site: -len(position.by_site[site]))[:_MOST_LINES]
    lines = {site: points for site in sites if site in largest and (points := position.index_over_time(site))}

    def row(site: str) -> Html:
        offers = position.by_site[site]
        cheaper = sum((one.gap or 0) < 0 for one in offers)
        then = [value for at, value in lines.get(site, []) if at <= now - 7 * 86400 and value]
        moved = round(price_index(offers) - then[-1], 1) if then else 0
        return tag(
            "tr",
            tag("td.what", line_key(list(lines).index(site)) if site in lines else None, site),
            tag(
                "td.price",
                _figure(offers),
                tag("small", f"{moved:+.1f} in 7 days".replace("-", "−")) if moved else None,
            ),
            tag("td.faint", f"cheaper in {cheaper:,} of {counted(len(offers), 'product')}"),
        )

    gaps = [one.gap for one in position.products if one.gap is not None]
    remark = (
        f"100 is my price today. Nobody is cheaper in {sum(gap >= 0 for gap in gaps):,} of the"
        f" {counted(len(gaps), 'product')} compared."
    )
    left_out = sum(len(one.offers) - len(one.counting) for one in position.products)
    method = _METHOD + f" It leaves out {counted(left_out, 'other offer')}." * bool(left_out)
    chart = lines_chart(lines, now, "The price index of each shop over time") if lines else None
    return section(
        "Price index",
        remark,
        tag("div.halves", table(["Shop", "Index", "Rests on"], map(row, sites)), chart),
        tag("p.method", method),
    )


def _figure(offers: list[RivalOffer]) -> Html:
    index = round(price_index(offers), 1)
    return tag(f"b.{'bad' if index < 100 else 'good' if index > 100 else 'plain'}", f"{index:.1f}")


def _brands(position: MyPosition, sites: list[str]) -> Iterator[Html]:
    offers: dict[str, list[RivalOffer]] = defaultdict(list)
    sizes: Counter[str] = Counter()
    for product in position.products:
        if product.counting and (brand := text_of(product.record.get("brand"))):
            offers[brand] += product.counting
            sizes[brand] += 1

    def row(brand: str) -> Html:
        shops = {site: its for site in sites if (its := [one for one in offers[brand] if one.site == site])}
        return tag(
            "tr",
            tag("td.what", brand, tag("small", counted(sizes[brand], "product"))),
            tag("td.price", _figure(offers[brand])),
            tag(
                "td.offers",
                (
                    tag("span", _figure(its), tag("small", f"{site} ({len(its):,})"))
                    for site, its in shops.items()
                ),
            ),
        )

    if shown := [brand for brand, _ in sizes.most_common(_MOST_BRANDS)]:
        remark = (
            f"The {len(shown)} largest of {len(sizes):,} brands. " * (len(sizes) > len(shown))
            + "Where I am dearest comes first."
        )
        rows = map(row, sorted(shown, key=lambda brand: price_index(offers[brand])))
        yield section(
            "Index by brand",
            remark,
            table(["Brand", "All shops", "Each shop, with its number of products"], rows),
        )


def _products(position: MyPosition) -> Html:
    def offer(one: RivalOffer) -> Content:
        price, product = offer_price(one), position.ids.get((one.site, one.key))
        shown = list_link(price, product=product) if product else link(price, one.url)
        return tag(
            "span" if one.counts else "span.faint",
            shown,
            tag("small", " · ".join(filter(None, [one.site, offer_remark(one)]))),
        )

    def row(product: MyProduct) -> Html:
        mine, gap = product.record, product.gap
        pill = (
            None
            if gap is None
            else tag(f"span.pill.{'bad' if gap < 0 else 'good'}", shown_share(gap) if gap else "same")
        )
        return tag(
            "tr",
            tag("td.what", my_name(mine), tag("small", text_of(mine.get("sku")))),
            tag("td.price", tag("b", my_price(product))),
            tag("td.state", pill),
            tag("td.offers", map(offer, product.offers)),
        )

    rows = list(map(row, position.products[:_MOST_PRODUCTS]))
    headers = ["My product", "My price", "Lowest", "Rivals"]
    remark = (
        "Those in which I am dearest come first."
        + f" These are {len(rows):,} of {len(position.products):,}; the search finds the others' rivals."
        * (len(position.products) > len(rows))
    )
    return section("My products", remark, long_table(headers, rows, _IN_VIEW))


def my_price(product: MyProduct) -> str:
    price = product.record["price"]
    return shown_price(round(price, 2), text_of(product.record.get("currency"))) if price else ""


def offer_price(offer: RivalOffer) -> str:
    """On my terms, or else with its currency."""
    if offer.like_price:
        return shown_price(round(offer.like_price, 2))
    return shown_price(offer.price, offer.currency) if offer.price else "no price"


def offer_remark(offer: RivalOffer) -> str:
    return (
        "unsure"
        if offer.unsure
        else "sold out"
        if not offer.in_stock
        else "not comparable" * (offer.gap is None)
    )


def side_by_side(position: MyPosition) -> list[object]:
    """For the dialog of details.js: each of my products, with its offers as they are shown."""
    return [
        [
            my_name(product.record),
            my_price(product),
            [
                [
                    position.ids.get((one.site, one.key)),
                    one.site,
                    offer_price(one),
                    one.gap,
                    offer_remark(one),
                ]
                for one in product.offers
            ],
        ]
        for product in position.products
    ]
