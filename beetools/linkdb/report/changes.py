"""The sections on changes: the latest crawl's biggest moves, and each crawl's changes by themselves."""

import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from beetools.core.cli import shortened
from beetools.linkdb.report.charts import step_chart
from beetools.linkdb.report.histories import ProductHistory, Timeline
from beetools.linkdb.report.layout import list_link, nothing, section
from beetools.linkdb.report.product_data import shown_key
from beetools.linkdb.report.shops import Shop
from beetools.present.markup import Content, Html, tag
from beetools.present.moves import HEADINGS, PRICE, Move, counted_kind
from beetools.present.views import JudgedPass
from beetools.present.wording import counted, shown_day, shown_minute, shown_price, shown_share, with_variant
from beetools.shop.fields import name_of

_MOST_CRAWLS = 60
_MOST_OF_A_KIND = 10  # in a crawl's list
_MOST_PLOTS = 4  # of drops, and of rises


@dataclass
class MovedProduct:
    """A product's biggest move of one kind in one crawl."""

    shop: Shop
    history: ProductHistory
    move: Move
    at: int
    rules_changed: bool

    @property
    def rank(self) -> float:
        return -abs(self.move.share or 0)


@dataclass
class CrawlChanges:
    """What one pass changed at one shop. Products are counted, and the most important are kept."""

    shop: Shop
    judged: JudgedPass
    counts: Counter[str] = field(default_factory=Counter)
    leading: dict[str, list[MovedProduct]] = field(default_factory=dict)
    other_fields: Counter[str] = field(default_factory=Counter)

    @property
    def is_latest(self) -> bool:
        return self.judged.number == self.shop.latest_pass


class ChangeTally:
    """Gathers the changes of the recent crawls while the products go by."""

    def __init__(self, shops: list[Shop]) -> None:
        crawls = [CrawlChanges(shop, one) for shop in shops for one in reversed(shop.passes[-_MOST_CRAWLS:])]
        crawls.sort(key=lambda crawl: -crawl.judged.at)
        self.latest = [crawl for crawl in crawls if crawl.is_latest]
        self.recent = crawls[:_MOST_CRAWLS]
        self._by_pass = {(crawl.shop, crawl.judged.number): crawl for crawl in self.latest + self.recent}

    def add(self, shop: Shop, history: ProductHistory) -> None:
        for change in history.changes:
            if crawl := self._by_pass.get((shop, change.pass_number)):
                crawl.other_fields.update(change.other_fields.keys())
                for move in change.moves:
                    crawl.counts[kind := str(move.kind)] += 1
                    leading = crawl.leading.setdefault(kind, [])
                    moved = MovedProduct(shop, history, move, change.at, change.rules_changed)
                    bisect.insort(leading, moved, key=lambda one: one.rank)
                    del leading[_MOST_OF_A_KIND:]

    def latest_count(self, kind: str) -> int:
        return sum(crawl.counts[kind] for crawl in self.latest)


def biggest_moves(tally: ChangeTally, has_many_shops: bool, now: float) -> Iterator[Html]:
    """Drops and rises have a section each, so that many of one cannot push out the other."""
    for kind in ("price_drop", "price_rise"):
        moved = sorted(
            (one for crawl in tally.latest for one in crawl.leading.get(kind, ())), key=lambda one: one.rank
        )
        title, count = f"Biggest {HEADINGS[kind].lower()}", tally.latest_count(kind)
        if moved:
            figures = tag("div.figures", (_figure(one, has_many_shops, now) for one in moved[:_MOST_PLOTS]))
            remark = f"{min(count, _MOST_PLOTS)} of {count:,} in" if count > _MOST_PLOTS else "In"
            yield section(title, f"{remark} the latest crawl", figures)
        elif kind == "price_drop" and tally.latest:
            yield section(title, "", nothing("No price fell in the latest crawl."))


def _figure(moved: MovedProduct, has_many_shops: bool, now: float) -> Html:
    move, name = moved.move, _name(moved)
    timeline = moved.history.timelines.get(move.variant_id, Timeline(None))
    points = [
        (at, price if currency in ("", move.currency) else None) for at, price, currency, _ in timeline.steps
    ]
    known = [price for _, price in points if price is not None]
    where = [moved.shop.label] * has_many_shops + [shown_day(moved.at)]
    caption = tag(
        "figcaption",
        tag("div.name", _link(moved), title=name),
        tag(
            "div", tag("strong", shown_price(move.new or 0, move.currency)), " ", _pill(move), " ", _was(move)
        ),
        tag("small", " · ".join([*where, *["doubted"] * bool(moved.history.doubt)])),
    )
    if not known:
        return tag("figure", caption)
    values = [shown_price(max(known)), shown_price(min(known))]
    times = [shown_day(points[0][0]), shown_day(now)]
    return tag("figure", caption, step_chart(points, now, f"The price of {name}", values, times))


def _name(moved: MovedProduct) -> str:
    return with_variant(name_of(moved.history.product), moved.move.variant)


def _link(moved: MovedProduct) -> Html:
    return list_link(_name(moved), product=f"{moved.shop.label} {shown_key(moved.history.key)}")


def _pill(move: Move) -> Html:
    label = shown_share(move.share) if move.share else HEADINGS[str(move.kind)].removesuffix("s")
    return tag(f"span.pill.{move.kind}", label)


def _was(move: Move) -> Html:
    return tag("small.was", f"was {shown_price(move.old or 0)}")


def crawl_by_crawl(tally: ChangeTally, has_many_shops: bool) -> Html:
    title = "Changes by crawl"
    if not tally.recent:
        return section(title, "", nothing("None yet. Changes come from a finished crawl."))
    remark = f"The last {_MOST_CRAWLS} crawls" if len(tally.recent) == _MOST_CRAWLS else ""
    crawls = [_crawl(crawl, has_many_shops) for crawl in tally.recent]
    older = tag("details", tag("summary.faint", counted(len(crawls) - 10, "earlier crawl")), crawls[10:])
    return section(title, remark, crawls[:10], older if crawls[10:] else None)


def _crawl(crawl: CrawlChanges, has_many_shops: bool) -> Html:
    counts = ", ".join(counted_kind(crawl.counts[kind], kind) for kind in HEADINGS if crawl.counts[kind])
    heading: Content = [
        tag("b", shown_minute(crawl.judged.at)),
        f" {crawl.shop.label}: " if has_many_shops else " ",
        counts or tag("span.faint", _why_nothing(crawl)),
    ]
    others = ", ".join(
        f"{shortened(name, 40)} ({count:,})" for name, count in crawl.other_fields.most_common(8)
    )
    if not (counts or others):
        return tag("p.quiet", heading)
    rows = [_row(one) for kind in HEADINGS for one in crawl.leading.get(kind, ())]
    left_out = crawl.counts.total() - len(rows)
    when = {} if crawl.is_latest else {"when": "all"}
    more = list_link("the list of products", shop=crawl.shop.label, change="any", **when)
    return tag(
        "details",
        tag("summary", heading),
        tag("table.crawl", tag("tbody", rows)),
        tag("p.faint", f"And {left_out:,} more, which are in ", more, ".") if left_out else None,
        tag("p.faint", f"Other details changed: {others}.") if others else None,
    )


def _why_nothing(crawl: CrawlChanges) -> str:
    if not crawl.judged.trusted:
        return "not trusted, so nothing was taken from it"
    if crawl.judged.first_harvest:
        return "the first harvest"
    return "no change of price or stock" + ("" if crawl.judged.complete else " in the part that was checked")


def _row(moved: MovedProduct) -> Html:
    move = moved.move
    price: Content = None
    if move.aspect == PRICE:
        price = [f"{shown_price(move.old or 0)} → ", tag("b", shown_price(move.new or 0, move.currency))]
    else:
        steps = moved.history.timelines.get(move.variant_id, Timeline(None)).steps
        priced = [step for step in steps if step.at <= moved.at and step.price is not None]
        price = [shown_price(step.price or 0, step.currency) for step in priced[-1:]]
    remark = tag("small", "after new rules or an upgrade") if moved.rules_changed else None
    return tag("tr", tag("td.what", _link(moved), remark), tag("td", _pill(move)), tag("td.price", price))
