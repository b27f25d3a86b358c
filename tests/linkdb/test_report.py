"""bee-linkdb report, read as a document. test_report_browser.py runs it."""

import contextlib
import json

import lxml.html
import pytest

from beetools.db.opening import open_database
from beetools.linkdb.report.charts import step_chart
from beetools.linkdb.report.document import report
from tests.alert.passes import DAY, HOUR, Clock, failure, outage, page, priced


def report_of(clock, *names, rivals=None):
    with contextlib.ExitStack() as stack:
        databases = [stack.enter_context(open_database(str(name), may_create=True)) for name in names]
        for db in databases:
            db.now = clock.time
            stack.enter_context(db.snapshot())
        return "".join(report(*databases, rivals=rivals))


def texts(document, selector):
    return [" ".join(" ".join(found.itertext()).split()) for found in document.cssselect(selector)]


@pytest.fixture
def clock():
    return Clock("2026-02-28T03:00:00Z")


@pytest.fixture
def db_file(tmp_path):
    return tmp_path / "c.db"


@pytest.fixture
def after(clock, db_file):
    def document(*passes, db=db_file, **pace):
        clock.crawl(db, *passes, **pace)
        return lxml.html.fromstring(report_of(clock, db))

    return document


def test_an_empty_database_says_so_in_each_section(after, db_name):
    document = after(db=db_name)
    assert texts(document, ".verdict") == ["No crawl has finished yet"]
    assert len(document.cssselect("section .nothing")) == len(document.cssselect("section"))
    assert all(document.cssselect(link.get("href")) for link in document.cssselect("nav a"))


def test_a_crawl_is_reported_while_it_is_under_way_and_when_it_is_finished(sh, sim):
    sim.seed()
    sim.run(3)
    out = sh('bee-linkdb report "$DB"').out
    assert "A crawl of 1 shop is under way" in texts(lxml.html.fromstring(out), ".verdict")[0]
    assert "honeycomb" not in out and str(sh.folder) not in out
    sim.run()
    with sim.db.snapshot():
        document = lxml.html.fromstring("".join(report(sim.db)))
    assert texts(document, ".verdict p") == ["The shop was read in full."]
    assert texts(document, ".tiles b") == ["36", *"0000000"]


def test_the_latest_crawl_s_drop_is_not_pushed_out_by_rises_or_by_older_drops(after, db_name):
    document = after(priced(*[10] * 10), priced(1, *[10] * 9), priced(1, 9, *range(20, 28)), db=db_name)
    assert texts(document, "#biggest-price-drops figcaption") == ["Mug 1 9.00 EUR −10% was 10.00 3 Mar 2026"]
    assert texts(document, "#biggest-price-rises .name") == ["Mug 9", "Mug 8", "Mug 7", "Mug 6"]
    assert texts(document, ".tiles a")[1:4] == ["1 Price drops", "0 Back in stock", "8 Price rises"]


def test_after_a_calm_night_no_old_move_looks_new(after):
    document = after(priced(10), priced(5), priced(5))
    assert texts(document, "#biggest-price-drops .nothing") and not document.cssselect("figure")


def test_crawls_on_both_sides_of_midnight_are_listed_apart_with_prices_before_images(after, clock):
    def shop(price, images):
        return [
            page(key, price=price if key == 5 else 1, images=[f"https://cdn.example/{images}{key}"])
            for key in range(6)
        ]

    clock.now += 20 * HOUR + 1800
    document = after(shop(10, "a"), shop(8, "b"), shop(9, "b"), shop(9, "b"), every=1200)
    assert texts(document, "#changes-by-crawl summary, #changes-by-crawl .quiet") == [
        "1 Mar 2026, 00:50 UTC no change of price or stock",
        "1 Mar 2026, 00:30 UTC 1 price rise",
        "1 Mar 2026, 00:10 UTC 1 price drop",
        "28 Feb 2026, 23:50 UTC the first harvest",
    ]
    assert texts(document, "#changes-by-crawl tr") == ["Mug 5 +12% 8.00 → 9.00", "Mug 5 −20% 10.00 → 8.00"]
    assert texts(document, "#changes-by-crawl details p") == ["Other details changed: images (6)."]


def test_every_failed_page_is_listed_with_its_shop_and_reason_and_products_first(after, db_name):
    lost = [failure(key, 404, message="404 Not Found") for key in ("+a", "+b")]
    lost.append(failure("cart", None, "robots"))
    document = after(
        priced(*range(1, 9)),
        [*priced(*range(1, 8)), *lost, failure(7, None, "timeout", "too slow")],
        db=db_name,
    )
    assert texts(document, "#failed-pages tbody tr") == [
        "Mug 7 https://shop.example/p/7 shop.example too slow",
        "https://shop.example/p/+a shop.example The page does not exist (404 Not Found)",
        "https://shop.example/p/+b shop.example The page does not exist (404 Not Found)",
    ]
    assert texts(document, "#traffic .bars > div") == ["200 OK 7", "404 Not Found 2", "No answer 2"]


def test_the_banner_says_when_the_crawl_ran_and_what_trouble_means_without_a_command(after):
    document = after(priced(*range(6)) + priced(1, site="a.example"), outage(6) + priced(1, site="a.example"))
    (banner,) = texts(document, ".verdict.bad")
    assert banner.startswith("The latest crawl ended on 2 Mar 2026, 03:00 UTC shop.example: ")
    assert "prices are those of 1 Mar 2026" in banner and "bee-" not in banner
    assert texts(document, "#shops .pill") == ["not trusted", "read in full"]
    assert "503" in texts(document, "#shops li")[0]


def test_several_databases_are_one_report_in_which_a_shop_left_behind_has_no_news(clock, tmp_path):
    names = [tmp_path / f"{name}.db" for name in ("old", "watch", "whole")]
    clock.crawl(names[0], priced(10, site="old.example"), priced(1, site="old.example"))
    clock.now += 21 * DAY
    for name in names[1:]:
        clock.crawl(name, priced(10), priced(9), every=HOUR)
    document = lxml.html.fromstring(report_of(clock, *names))
    assert texts(document, "#shops b") == [
        "old.example",
        "shop.example (watch.db)",
        "shop.example (whole.db)",
    ]
    assert texts(document, "#shops .pill")[0] == "out of date"
    assert texts(document, "#biggest-price-drops .pill") == ["−10%", "−10%"]


def test_pages_are_plotted_within_the_latest_crawl_and_by_day(after):
    second = [page(1), page(2), failure(3, 500), page(4)]
    for one, time in zip(second, ["00:00", "00:59", "01:00", "59:00"], strict=True):
        one["fetched_at"] = f"2026-03-04T02:{time}Z"
    within, by_day = after([page(0)], second, every=2 * DAY).cssselect("#traffic .plot svg")
    columns = [text.partition(", ")[2] for text in texts(within, "title")]
    assert (columns[0], columns[-1]) == ("02:00 UTC: 3 in all, 1 failed", "02:58 UTC: 1 in all, 0 failed")
    assert [text.partition(": ")[2][0] for text in texts(by_day, "title")] == ["1", "0", "4"]


def test_a_broken_site_shows_the_fill_rate_that_fell(after):
    document = after(*([page(key, sku="S", price=price) for key in range(20)] for price in (5.0, None)))
    assert texts(document, "#fill-rates details[open]") == [
        "shop.example item 20 rows name 100% sku 100% price 100% → 0%"
    ]


def test_a_plot_steps_from_price_to_price_and_leaves_gaps():
    plot = lxml.html.fromstring(step_chart([(0, 10), (10, 20), (20, None), (47, 15)], 94, "", [], []))
    assert plot.cssselect(".line")[0].get("d") == "M0.0 100.0H10.0L10.0 0.0H20.0M47.0 50.0H100.0"


def rows_in(document):
    return zip(*json.loads(document.cssselect("script.products")[0].text), strict=True)


def test_the_data_leaves_out_long_values_and_keeps_long_numbers_exact(after):
    document = after([page(1, price="on request", text="x" * 81, id=10**18 + 1, stock=0, tags=["a", "b"])])
    ((*_, fields, _),) = rows_in(document)
    assert fields == {"price": "on request", "id": "1000000000000000001", "stock": 0, "tags": "a | b"}


def test_a_timeline_is_bounded_and_ends_at_a_price_that_is_not_watched(after, monkeypatch):
    monkeypatch.setattr("beetools.linkdb.report.histories.MOST_STEPS", 3)
    mined = {"item": {"rows": 1, "filled": {"name": 1, "price": 1}, "watch": ["name"]}}
    document = after(
        *([page(1, price=price)] for price in range(1, 5)), [page(1, price=500) | {"mined": mined}]
    )
    ((*_, [(_, _, steps)], _),) = rows_in(document)
    assert [price for _, price, *_ in steps] == [3, 4, 500]
