"""Alerts about my own products, about targets, and about crawls that failed."""

import json
import time
from pathlib import Path

import pytest

from tests.alert.passes import DAY, failure, outage, page, priced
from tests.shell import records_in

STATE = ("--state", "told", "c.db")


def mugs(*prices, site="a.example", **fields):
    """A negative price stands for a mug that is sold out."""
    stock = {True: "InStock", False: "OutOfStock"}
    return [
        page(
            key,
            site,
            sku=f"T{key}",
            price=abs(price),
            currency="EUR",
            availability=stock[price > 0],
            **fields,
        )
        for key, price in enumerate(prices)
    ]


@pytest.fixture
def morning(clock, run, sh):
    """Crawls, matches, and gives the kind and my SKU of each alert. I sell mugs 0 and 1."""
    clock.now = time.time() - 7 * DAY

    def morning(*passes, mine=(10, 10), target="", flags=()):
        clock.crawl("c.db", *passes, every=DAY / 2)
        sh.write(
            "mine.csv",
            "sku,name,price,target\n"
            + "".join(f"M{key},Mug {key},{price},{target}\n" for key, price in enumerate(mine)),
        )
        sh("bee-match mine.csv c.db > matches.jsonl")
        morning.out = run("--mine", "matches.jsonl", *flags, *STATE)
        morning.records = [] if "--format" in flags else records_in(morning.out)
        return [(one["alert"], one.get("mine", {}).get("sku")) for one in morning.records]

    return morning


def test_an_undercut_is_told_once_in_place_of_its_drop_whichever_side_moved(morning):
    assert morning(mugs(9, 12, 12)) == [("undercut", "M0")]
    assert morning(mugs(9, 8, 1)) == [("undercut", "M1")]
    assert [morning.records[0][key] for key in ("old", "new", "gap", "lowest_ever")] == [12, 8, -0.2, True]
    assert morning(mugs(9, 7, 1)) == [("price_drop", "M1")]
    assert morning(mugs(9, 7, 1), mine=(9, 10)) == []
    assert morning(mugs(9, 7, 1)) == [("undercut", "M0")]


def test_a_sold_out_offer_undercuts_nobody_and_leaves_me_alone(morning):
    both = [
        mugs(one, 12) + mugs(other, 12, site="b.example")
        for one, other in ((11, 11), (-9, 11), (-9, -11), (9, -11))
    ]
    assert morning(both[0]) == []
    assert morning(both[1]) == [("price_drop", "M0"), ("sold_out", "M0")] and morning.records[0]["sold_out"]
    assert morning(both[2]) == [("alone_in_stock", "M0"), ("sold_out", "M0")]
    assert morning(both[3]) == [("undercut", "M0"), ("back_in_stock", "M0")]


def test_my_target_is_a_price_that_they_may_ask_but_not_go_below(morning):
    assert morning(mugs(8, 7.9), target=8, flags=("--tell", "below_target")) == [("below_target", "M1")]


def test_an_undercut_waits_for_hold(morning):
    hold = ("--hold", "20h")
    assert [morning(mugs(9, 12), flags=hold) for _ in range(4)] == [[], [], [("undercut", "M0")], []]


def test_a_rival_s_product_that_has_gone_is_still_known_as_mine(morning):
    morning(mugs(11, 11, 11, 11))
    assert morning([failure(0, 404, site="a.example"), *mugs(11, 11, 11, 11)[1:]]) == [("gone", "M0")]


def test_the_changes_wait_while_there_are_no_matches(morning, clock, run):
    morning(mugs(12, 12))
    clock.crawl("c.db", mugs(11, 12), every=60)
    Path("none.jsonl").touch()
    assert run("--mine", "none.jsonl", *STATE) == ""
    assert morning() == [("price_drop", "M0")]


def test_the_digest_starts_with_the_largest_undercut_and_keeps_a_product_s_rivals_together(morning):
    morning(mugs(9.5, 8) + mugs(5, 11, site="b.example"), flags=("--format", "text"))
    assert morning.out.split("\n\n") == [
        "UNDERCUT (3)",
        "Mug 0, mine 10.00\nb.example: 5.00 EUR, 50% below mine\nhttps://b.example/p/0\n"
        "a.example: 9.50 EUR, 5% below mine\nhttps://a.example/p/0",
        "Mug 1, mine 10.00\na.example: 8.00 EUR, 20% below mine\nhttps://a.example/p/1\n",
    ]


def test_only_a_drop_below_all_earlier_prices_is_the_lowest_ever(clock, run):
    lowest = []
    clock.crawl("c.db", priced(8), priced(12))
    for price in (10, 8, 7):
        clock.crawl("c.db", priced(price))
        lowest.append(json.loads(run("c.db")).get("lowest_ever"))
    assert lowest == [None, None, True]


@pytest.mark.parametrize("target", [{"Zielpreis": "8,00"}, {"Target price": ["5", "8"]}])
def test_a_target_that_a_sold_out_product_meets_is_told_when_it_can_be_bought(clock, told, target):
    news = []
    for price in (10, -7, 7, 7):
        clock.crawl("c.db", mugs(price, **target))
        news.append(len(told("--tell", "below_target", *STATE)))
    assert news == [0, 0, 1, 0]


def test_a_refusal_is_called_so_and_stands_above_a_shop_that_was_partly_checked(clock, run):
    good = priced(*[5] * 9, site="a.example")
    refused = [one | {"hop": 0} for one in (failure(key, 403, site="b.example") for key in range(9))]
    clock.crawl(
        "c.db", good + priced(*[5] * 9, site="b.example"), [*outage(1, "a.example"), *good[1:], *refused]
    )
    first, second = records_in(run("c.db"))
    assert "refused" in first["message"] and "seed" not in str(first) and second["new"] == "incomplete"


def test_a_crawl_that_could_not_start_is_told_once_and_again_when_it_runs(clock, run):
    news = []
    for error in ("line 1: no TOML", "line 1: no TOML", "", ""):
        Path("typo.error").write_text(error)
        news += records_in(run("--state", "told", "--failed", "typo.error"))
    assert [(one["site"], one["new"], one["reasons"]) for one in news] == [
        ("typo", "failed", ["line 1: no TOML"]),
        ("typo", "ok", []),
    ]


def test_mine_must_be_the_lines_of_bee_match(clock, sh):
    clock.crawl("c.db", priced(1))
    sh.write("mine.csv", "sku,name\nA,Mug\n")
    assert "bee-match mine.csv" in sh("bee-alert --mine mine.csv c.db", status=2).err
