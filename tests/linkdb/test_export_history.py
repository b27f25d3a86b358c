"""bee-linkdb prices, changes, history and products, over one database or several."""

import csv
import io

import pytest

from beetools.db.opening import open_database
from beetools.linkdb import closing
from beetools.linkdb.export.changes import chosen_changes
from beetools.linkdb.export.history import history
from beetools.linkdb.export.prices import daily_prices
from beetools.linkdb.export.products import all_products
from beetools.linkdb.record.recording import record
from tests.webserver import Answer

DAY = 86400
MARCH_1 = 1772366400  # at noon


def page(key, price, site="a.example", **more):
    url = f"https://{site}/p/{key}"
    product = {"url": url, "_site": site, "_key": key, "name": f"Mug {key}", "price": price} | more
    return {"url": url, "status": 200, "products": [product]}


def sizes(**prices):
    return [{"name": size, "sku": f"S-{size}", "price": price} for size, price in prices.items()]


def watch(db, day, *pages):
    db.now = lambda: MARCH_1 + (day - 1) * DAY
    record(db, list(pages))
    closing.catch_up(db)


def read(query, *arguments, db):
    with db.snapshot():
        return list(query(*arguments))


def table(outcome, *columns):
    rows = csv.DictReader(io.StringIO(outcome.out.removeprefix("\ufeff")))
    return [tuple(map(row.get, columns)) for row in rows]


@pytest.fixture
def db(db_name):
    with open_database(db_name, may_create=True) as opened:
        yield opened


def test_prices_has_the_last_price_of_each_day_on_which_a_product_was_watched(db):
    watch(db, 1, page("a", 10))
    watch(db, 2, page("a", 10), page("b", 5, variants=sizes(S=None, L=6)))
    watch(db, 4, page("a", 9), page("b", 5, variants=sizes(S=None, L=7)))
    watch(db, 4.2, page("a", 8))
    watch(db, 5, page("a", 8), {"url": "https://a.example/p/b", "status": 404})
    rows = [
        (row["key"], row["day"][-1], row["variant"], row["price"]) for row in read(daily_prices, [db], db=db)
    ]
    assert rows == [
        *(("a", day, None, price) for day, price in zip("1245", (10, 10, 8, 8), strict=True)),
        *[("b", "2", "S", None), ("b", "2", "L", 6), ("b", "4", "S", None), ("b", "4", "L", 7)],
    ]


def test_a_day_on_which_the_shop_was_down_has_no_prices(sim):
    sim.crawl()
    sim.shop.server.answer_for = lambda visit: Answer(status=500)
    sim.crawl()
    assert len({row["day"] for row in read(daily_prices, [sim.db], db=sim.db)}) == 1


def test_a_row_that_leaves_a_watchlist_keeps_the_days_on_which_it_was_watched(sim):
    for numbers in ((1, 2), (1, 2), (1,)):
        sim.crawl(*(f"{sim.shop.url}/p/{number}" for number in numbers), only=True)
    keys = [row["key"] for row in read(daily_prices, [sim.db], db=sim.db)]
    assert keys == ["HC-1"] * 3 + ["HC-2"] * 2


def test_a_product_that_a_script_gave_a_site_of_its_own_has_prices(db):
    watch(db, 1, page("a", 10, _site="Acme"))
    assert [(row["site"], row["price"]) for row in read(daily_prices, [db], db=db)] == [("Acme", 10)]


def test_a_product_that_two_databases_have_comes_once_as_last_seen(db, tmp_path):
    with open_database(str(tmp_path / "other.db"), may_create=True) as other:
        watch(db, 1, page("B", 1), page("a", 1), page("é", 1))
        watch(other, 1.1, page("a", 2), page("b", 2), page("é", 2))
        with other.snapshot():
            for query, key in ((all_products, "_key"), (daily_prices, "key")):
                found = [(row[key], row["price"]) for row in read(query, [other, db], db=db)]
                assert found == [("B", 1), ("a", 2), ("b", 2), ("é", 2)]


def test_changes_are_chosen_by_time_and_field(db):
    for day, price, brand in ((1, 10, "A"), (2, 9, "A"), (3, 8, "B"), (4, 8, "C")):
        watch(db, day, page("a", price, brand=brand))
    found = read(chosen_changes, [db], None, MARCH_1 + 1.5 * DAY, {"price"}, db=db)
    assert [change["fields"] for change in found] == [{"price": [9, 8]}]
    assert read(chosen_changes, [db], None, MARCH_1 + 9 * DAY, None, db=db) == []


def test_history_is_found_by_key_sku_or_url(db):
    for day in (1, 2):
        watch(db, day, page("a", day, sku="ö_1%", variants=sizes(L=3)), page("aa", day, sku="öx1"))
    for name in ("a", "ö_1%", "S-L", "http://www.a.example/p/a/?utm_source=mail#top"):
        found = [(change["key"], change["change"]) for change in read(history, db, name, db=db)]
        assert found == [("a", "new"), ("a", "changed")], name


def test_the_verbs_write_tables_of_several_databases(sh):
    for name, site in (("a.db", "a.example"), ("b.db", "b.example")):
        with open_database(str(sh.folder / name), may_create=True) as db:
            watch(db, 1, page("a", 10, site, variants=sizes(S=10, L=12)))
            watch(db, 2, page("a", 10, site, name="=Jug", variants=sizes(S=10, L=11, XL=14)))
    columns = ("name", "variant", "change", "field", "old", "new")
    assert table(sh("bee-linkdb changes --csv --since 1970-01-01 a.db"), *columns) == [
        ("Mug a", "", "new", "", "", ""),
        ("'=Jug", "", "changed", "name", "Mug a", "'=Jug"),
        ("'=Jug", "L", "changed", "price", "12", "11"),
        ("'=Jug", "XL", "new", "", "", ""),
    ]
    moves = table(sh("bee-linkdb changes a.db --fields price --csv b.db"), "site", "new")
    assert moves == [("a.example", "11"), ("b.example", "11")]
    prices = table(sh("bee-linkdb prices --csv b.db a.db"), "day", "site", "variant", "price")
    assert len(prices) == 10 and prices[-1] == ("2026-03-02", "b.example", "XL", "14.0")
    assert sh("bee-linkdb products b.db a.db").values("_site") == ["a.example", "b.example"]
    assert "its own ids" in sh("bee-linkdb changes --after 1 a.db b.db", status=2).err
    assert "neither a date" in sh("bee-linkdb changes --since 1.3.2026 a.db", status=2).err
