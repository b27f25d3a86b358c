"""The top of the page (when was the latest crawl, can it be relied on, what did it find) and the shops."""

from beetools.core.cli import shortened
from beetools.linkdb.report.changes import ChangeTally
from beetools.linkdb.report.layout import list_link, nothing, section, table
from beetools.linkdb.report.shops import Shop
from beetools.present.health import INCOMPLETE, OK, UNTRUSTED, UNVISITED
from beetools.present.markup import Content, Html, tag
from beetools.present.moves import HEADINGS
from beetools.present.wording import counted, shown_minute

_MOST_SHOPS = 500
_MOST_TROUBLES = 3  # at the top; the table of shops has all
_PILLS = {
    OK: ("good", "read in full"),
    INCOMPLETE: ("wary", "incomplete"),
    UNVISITED: ("wary", "out of date"),
    UNTRUSTED: ("bad", "not trusted"),
}


def banner(shops: list[Shop]) -> Html:
    """`shops` has those in trouble first."""
    running = sum(shop.is_open for shop in shops)
    lines: list[Content] = [
        f"A crawl of {counted(running, 'shop')} is under way. Its changes show once it has finished."
    ] * bool(running)
    if not (times := [shop.passes[-1].at for shop in shops if shop.passes]):
        return _banner("calm", "No crawl has finished yet", lines)
    title = f"The latest crawl ended on {shown_minute(max(times))}"
    troubled = [(shop.label, shop.health) for shop in shops if shop.health and shop.health.condition != OK]
    if not troubled:
        is_spread = max(times) - min(times) > 86400
        oldest = f" The least recent was crawled on {shown_minute(min(times))}." if is_spread else ""
        whole = f"All {len(times):,} shops were" if times[1:] else "The shop was"
        return _banner("good", title, [f"{whole} read in full.{oldest}", *lines])
    told: list[Content] = [
        [tag("b", f"{label}: "), health.summary] for label, health in troubled[:_MOST_TROUBLES]
    ]
    more = len(troubled) - len(told)
    advice = [
        f"And {counted(more, 'more shop')}. " * bool(more),
        "Prices that may be out of date are marked. If this lasts, send the reasons under ",
        tag("a", "Shops", href="#shops"),
        " to whoever runs the crawl.",
    ]
    return _banner(_PILLS[troubled[0][1].condition][0], title, [*told, advice, *lines])


def _banner(tone: str, title: str, lines: list[Content]) -> Html:
    return tag(f"div.verdict.{tone}", tag("strong", title), (tag("p", line) for line in lines))


def tiles(shops: list[Shop], tally: ChangeTally, failed_pages: int) -> Html:
    def figure(count: int, label: str, tone: str = "") -> Content:
        return tag(f"b.{tone}" if count and tone else "b", f"{count:,}"), tag("span", label)

    return tag(
        "div.tiles",
        list_link(figure(sum(shop.product_count for shop in shops), "Products"), change=""),
        (
            list_link(figure(tally.latest_count(kind), label, kind), change=kind)
            for kind, label in HEADINGS.items()
        ),
        tag("a", figure(failed_pages, "Failed pages", "bad"), href="#failed-pages"),
    )


def shop_table(shops: list[Shop]) -> Html:
    if not shops:
        return section("Shops", "", nothing("No page has been recorded yet."))
    remark = f"{_MOST_SHOPS} of {len(shops):,}, those in trouble first" if shops[_MOST_SHOPS:] else ""
    return section(
        "Shops", remark, table(["Shop", "State", "Latest crawl", "Products"], map(_row, shops[:_MOST_SHOPS]))
    )


def _row(shop: Shop) -> Html:
    tone, state = _PILLS[shop.health.condition] if shop.health else ("calm", "first crawl under way")
    reasons = [
        tag("li", shortened(line, 500)) for one in shop.passes[-1:] for line in one.reasons + one.notes
    ]
    summary = shop.health.summary if shop.health and shop.health.condition != OK else None
    return tag(
        "tr",
        tag(
            "td.about",
            tag("b", shop.label),
            summary and tag("div", summary),
            tag("ul", reasons) if reasons else None,
        ),
        tag("td", tag(f"span.pill.{tone}", state)),
        tag("td.faint.state", shown_minute(shop.passes[-1].at) if shop.passes else None),
        tag("td.state", list_link(counted(shop.product_count, "product"), shop=shop.label)),
    )
