"""bee-alert on real databases: where it starts, what it remembers, and what it refuses."""

import os
import shutil
import sqlite3
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.alert.passes import DAY, failure, outage, page, priced
from tests.shell import CHECKOUT, records_in

STATE = ("--state", "told")
SHOP = "shop.example"


def drop(key, old, new):
    return "price_drop", f"Mug {key}", old, new


def test_without_a_state_and_with_a_new_one_it_tells_of_each_site_s_latest_pass(clock, told, db_name):
    clock.crawl(db_name, priced(10, 10) + priced(7, site="b.example"))
    assert told(db_name) == []
    clock.crawl(db_name, priced(9, 10) + priced(6, site="b.example"), priced(9, 5))
    assert told(db_name) == told(*STATE, db_name) == [drop(1, 10, 5), drop(0, 7, 6)]
    assert told(*STATE, db_name) == []
    clock.crawl(db_name, priced(8, 1), priced(4, 5), priced(4, 5), every=60)
    assert told(*STATE, db_name) == [drop(0, 9, 4)]


def test_small_steps_and_held_changes_are_remembered_from_run_to_run(clock, told):
    flags, heard = (*STATE, "--drop", "10%", "--hold", "12h", "c.db"), []
    for price in (100, 94, 88, 88):
        clock.crawl("c.db", priced(price))
        heard.append(told(*flags))
    assert heard == [[], [], [], [drop(0, 100, 88)]]


def test_a_state_of_version_1_goes_on_with_nothing_lost_and_nothing_told_twice(clock, told):
    def night(*prices):
        targets = (None, None, None, 9)
        clock.crawl(
            "c.db", [page(n, price=one, currency="EUR", target=targets[n]) for n, one in enumerate(prices)]
        )

    # Version 1 has told of the target and the first drop, holds the second, and waits for more of the third.
    for prices in ((100, 100, 100, 8), (50, 100, 100, 8), (50, 80, 94, 8)):
        night(*prices)
        clock.now += 60
    shutil.copy(Path(__file__).with_name("states") / "1.json", "told")
    heard = []
    for _ in range(3):
        night(50, 80, 88, 8)
        heard.append(told(*STATE, "--drop", "10%", "--hold", "12h", "c.db"))
    assert heard == [[drop(1, 100, 80)], [drop(2, 100, 88)], []]


def test_a_target_that_is_met_from_the_start_is_told_once(clock, told, db_name):
    flags, heard = (*STATE, "--tell", "below_target", db_name), []
    for first, second in ((8, None), (7, 5), (7, 5)):
        clock.crawl(db_name, [page(0, price=first, Target="9"), page(1, price=second, Target="9")])
        heard.append(told(*flags))
    assert heard == [[("below_target", "Mug 0", None, 8)], [("below_target", "Mug 1", None, 5)], []]
    assert told(db_name) == []


def test_a_target_is_told_for_each_size_that_meets_it_and_again_after_a_return(clock, run):
    def night(**prices):
        variants = [{"name": size, "price": price} for size, price in prices.items()]
        clock.crawl(
            "c.db", [page(0, price=8, target=9, variants=variants) if prices else failure(0, 404), page(1)]
        )
        return [one["variant"] for one in records_in(run(*STATE, "--tell", "below_target", "c.db"))]

    assert [night(S=8, L=12), night(S=8, L=9), night(), night(S=8, L=12)] == [["S"], ["L"], [], ["S"]]


def test_a_held_target_outlasts_a_further_fall(clock, told):
    flags, heard = (*STATE, "--tell", "below_target", "--hold", "12h", "c.db"), []
    for price in (8, 7, 7, 7):
        clock.crawl("c.db", [page(0, price=price, target=9)])
        heard.append(told(*flags))
    assert heard == [[], [], [("below_target", "Mug 0", None, 7)], []]


def test_a_target_that_is_edited_to_be_met_is_told_once(sh, shop):
    heard = []
    for target in (10, 13, 13):
        sh.write("watch.csv", f"url,target\n{shop.url}/p/1,{target}\n")
        night = "bee-crawl --delay 0 --only watch.csv --db c.db > /dev/null && bee-alert --state told c.db"
        heard.append([(one["alert"], one["new"], one["target"]) for one in sh(night).records])
    assert heard == [[], [("below_target", 12.9, 13)], []]


def test_trouble_is_told_once_and_then_its_end_with_what_changed_meanwhile(clock, told):
    heard = []
    for pages in (priced(*[9] * 6), outage(6), outage(6), priced(5, *[9] * 5)):
        clock.crawl("c.db", pages)
        heard.append(told(*STATE, "c.db"))
    recovery = [("trouble", SHOP, "untrusted", "ok"), drop(0, 9, 5)]
    assert heard == [[], [("trouble", SHOP, "ok", "untrusted")], [], recovery]
    assert told("c.db") == recovery


@pytest.mark.parametrize(("every", "calm_days", "late_days"), [(DAY, 2, 2), (7 * DAY, 13, 2)])
def test_a_site_is_unvisited_by_its_own_rhythm(clock, told, every, calm_days, late_days):
    clock.crawl("c.db", priced(9), priced(9), every=every)
    clock.now += calm_days * DAY
    assert told(*STATE, "c.db") == []
    clock.now += late_days * DAY
    assert told(*STATE, "c.db") == [("trouble", SHOP, "ok", "unvisited")]


def test_a_site_with_no_product_left_to_watch_is_not_missed(clock, told):
    clock.crawl("c.db", priced(9), [failure(0, 404)])
    clock.now += 30 * DAY
    assert told("c.db") == [("gone", "Mug 0", 9, None)]


def test_products_that_a_script_gave_a_site_of_its_own_are_told_of(clock, told, db_name):
    nights = priced(10, 5), priced(9, 5)
    for first, _ in nights:
        first["products"][0]["_site"] = "Acme"
    clock.crawl(db_name, *nights)
    assert told(db_name) == [drop(0, 10, 9)]


def test_a_database_may_be_left_out_unreadable_or_renamed(clock, told):
    clock.crawl("a.db", priced(10))
    clock.crawl("b.db", priced(20, site="b.example"))
    told(*STATE, "a.db", "b.db")
    clock.crawl("a.db", priced(9), priced(9), every=60)
    clock.crawl("b.db", priced(15, site="b.example"), every=60)
    os.rename("a.db", "renamed.db")
    assert told(*STATE, "a.db", "b.db", status=1) == [drop(0, 20, 15)]
    assert told(*STATE, "b.db") == []
    assert told(*STATE, "b.db", "renamed.db") == [drop(0, 10, 9)]


def test_a_database_that_is_made_anew_is_told_from_its_first_harvest(clock, told):
    clock.crawl("c.db", priced(10), priced(9), priced(8), priced(7))
    told(*STATE, "c.db")
    os.remove("c.db")
    clock.crawl("c.db", priced(20), priced(15), priced(15))
    assert told(*STATE, "c.db") == [drop(0, 20, 15)]


def test_a_database_that_is_restored_from_a_backup_loses_no_alert(clock, told):
    clock.crawl("c.db", priced(10, 10))
    shutil.copy("c.db", "backup.db")
    clock.crawl("c.db", priced(9, 10), priced(8, 10))
    told(*STATE, "c.db")
    shutil.copy("backup.db", "c.db")
    clock.crawl("c.db", priced(10, 5))
    assert told(*STATE, "c.db") == [drop(1, 10, 5)]


def test_a_crawl_that_moves_to_postgresql_goes_on_where_it_was(clock, told, sh, postgres):
    clock.crawl("c.db", priced(10), priced(9))
    told(*STATE, "c.db")
    url = postgres.new_database()
    sh(f"bee-linkdb copy c.db '{url}'")
    assert told(*STATE, url) == []
    clock.crawl(url, priced(8), priced(8))
    assert told(*STATE, url) == [drop(0, 9, 8)]
    assert "honeycomb" not in sh.read("told")


def test_a_product_in_two_databases_is_told_once(clock, told):
    for prices in ((10, 10), (9, 8)):
        clock.crawl("watch.db", priced(prices[0]), every=60)
        clock.crawl("shop.db", priced(*prices), every=60)
        heard = told(*STATE, "watch.db", "shop.db", "shop.db")
    assert heard == [drop(1, 10, 8), drop(0, 10, 9)]


def test_a_released_database_is_read_untouched_and_keeps_its_place_once_it_is_upgraded(clock, told, sh):
    with sqlite3.connect("old.db") as connection:
        connection.executescript((CHECKOUT / "tests/db/formats/1.sql").read_text("utf-8"))
    connection.close()
    before = Path("old.db").read_bytes()
    assert "price_drop" in {kind for kind, *_ in told(*STATE, "old.db")}
    assert Path("old.db").read_bytes() == before
    sh("bee-linkdb stats old.db")
    assert told(*STATE, "old.db") == []


def test_a_feed_keeps_earlier_alerts_under_the_same_ids(clock, run):
    feeds = []
    for price in (10, 9, 9, 8):
        clock.crawl("c.db", priced(price))
        feed = ElementTree.fromstring(run(*STATE, "--format", "atom", "c.db"))
        feeds.append([found.text for found in feed.findall("{*}entry/{*}id")])
    assert feeds[0] == [] and feeds[1] == feeds[2] == feeds[3][1:] and len(set(feeds[3])) == 2


def test_alerts_that_nobody_read_are_told_again(clock, sh):
    clock.crawl("c.db", priced(10), priced(9))
    sh("bee-alert --state told --tell price_drop c.db > /dev/full", status=1)
    assert sh("bee-alert --state told --tell price_drop c.db").record["new"] == 9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--state c.db c.db", "not a state file"),
        ("--state . c.db", "not a plain file"),
        ("--state cut c.db", "damaged"),
        ("--state newer c.db", "upgrade"),
        ("--state no/told c.db", "no/told: No such file"),
        ("--tell drop c.db", "price_drop"),
        ("--drop 0.1 c.db", "5%"),
        ("--format atom --to json://127.0.0.1 c.db", "not sent"),
        ("--to nosuch://user:secret@127.0.0.1 c.db", "destination 1 (nosuch://...)"),
        ("missing.db", "no such database"),
    ],
)
def test_wrong_usage_is_named_and_changes_no_file(clock, sh, arguments, message):
    clock.crawl("c.db", priced(10))
    sh.write("cut", '{"bee-alert":1,"ran_at"')
    sh.write("newer", '{"bee-alert":3}')
    before = {path.name: path.read_bytes() for path in sh.folder.iterdir()}
    err = sh(f"bee-alert {arguments}", status=2).err
    assert message in err and "secret" not in err
    assert {path.name: path.read_bytes() for path in sh.folder.iterdir()} == before
