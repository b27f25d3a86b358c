"""The section with the plots of the prices that changed last."""

import heapq

from beetools.db.database import Database
from beetools.linkdb.report.charts import step_chart
from beetools.linkdb.report.essentials import currency_of, name_of, price_of, shown_price
from beetools.linkdb.report.histories import History, histories
from beetools.linkdb.report.markup import Html, day, link, nothing, section, tag

_MOST_PLOTS = 8


def price_plots(db: Database, now: float) -> Html:
    moved = (history for history in histories(db, now, only_changed=True) if history.moved_in_round)
    latest = heapq.nlargest(_MOST_PLOTS, moved, key=lambda one: (one.moved_in_round, abs(one.move or 0)))
    if not latest:
        return section("Price history", "", nothing("No price has changed yet."))
    remark = "The latest moves, the largest first. The table of products has the others."
    has_many_sites = db.value("SELECT COUNT(*) FROM sites") > 1
    figures = (_figure(history, now, has_many_sites) for history in latest)
    return section("Price history", remark, tag("div.figures", figures))


def _figure(history: History, now: float, has_many_sites: bool) -> Html:
    product, price = history.product, price_of(history.product)
    name, known = name_of(product), [value for _, value in history.prices if value is not None]
    values = [shown_price(max(known)), shown_price(min(known))]
    today = "no price now" if price is None else f"{shown_price(price)} {currency_of(product)}"
    caption = tag(
        "figcaption",
        tag("div.name", link(name, product.get("url")), title=name),
        tag("div.name.faint", product["_site"]) if has_many_sites else None,
        tag("div", tag("strong", today), " ", _move(history.move) if price is not None else None),
    )
    times = [day(history.prices[0][0]), day(now)]
    return tag("figure", caption, step_chart(history.prices, now, f"The price of {name}", values, times))


def _move(share: float | None) -> Html | None:
    if share is None:
        return None
    return tag("span.fell" if share < 0 else "span.rose", f"{'▼' if share < 0 else '▲'} {abs(share):,.1%}")
