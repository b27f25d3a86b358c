"""A gap compares like with like, and only a sure offer counts."""

import json

import pytest

from tests.alert.passes import Clock, priced
from tests.match.test_command import EAN, skus, table


def gap(sh, mine, theirs, flags=""):
    sh.write("mine.jsonl", json.dumps({"sku": "A", "name": "Vise", "gtin": EAN} | mine))
    found = sh(
        f"bee-match {flags} mine.jsonl -",
        [{"sku": "1", "name": "Vise", "gtin": EAN, "_site": "a.example"} | theirs],
    ).record
    return found["no_gap"] or found["gap"]


NET = {"tax": "excluded"}


@pytest.mark.parametrize(
    ("mine", "theirs", "flags", "expected"),
    [
        ({"price": 119}, {"price": 90} | NET, "", "another tax"),
        ({"price": 119}, {"price": 90} | NET, "--vat 19", -0.1),
        ({"price": 119}, {"price": 90}, "--vat www.a.example=19", -0.1),
        ({"price": 119}, {"price": 119, "tax": "included"}, "--vat a.example=19", 0),
        ({"price": 100}, {"price": 107.1}, "--vat mine=19", -0.1),
        ({"price": 100, "vat": 7} | NET, {"price": 107}, "--vat 19", 0),
        ({"price": 5.97}, {"price": 7.16}, "--vat mine=20", 0),
        ({"price": 1.5}, {"price": 1.79}, "--vat mine=19", 0),
        ({"price": 19.99}, {"price": 16.8} | NET, "--vat 19", 0),
        ({"price": 1234}, {"price": 1357, "currency": "JPY"}, "--vat mine=10", 0),
        ({"price": 1.25}, {"price": 1.313, "currency": "KWD"}, "--vat mine=5", 0),
        ({"price": 0.034}, {"price": 0.0408}, "--vat mine=20", 0),
        ({"price": 100} | NET, {"price": 90} | NET, "", -0.1),
        ({"price": 100, "vat": 7} | NET, {"price": 90} | NET, "", -0.1),
        ({"price": 50}, {"price": 45, "currency": "EUR"}, "", -0.1),
        ({"price": 50}, {"price": 1100, "currency": "CZK"}, "", "unknown currency"),
        ({"price": 50, "currency": "EUR"}, {"price": 1100}, "", "unknown currency"),
        ({"price": 50}, {"price": 1100, "currency": "CZK"}, "--currency EUR", "another currency"),
        ({"price": 50}, {"price": 1000, "currency": "CZK"}, "--rate CZK=0.04", -0.2),
        ({"price": 50}, {"price": 30, "condition": "used"}, "", "another condition"),
        ({"price": 50}, {"price": 30, "name": "Vise, refurbished"}, "", "another condition"),
        (
            {"price": 1, "name": "Cola 0.33 l"},
            {"price": 5, "name": "Cola 6 x 0.33 l"},
            "",
            "another pack size",
        ),
        ({"price": 5, "name": "Tea"}, {"price": 4, "name": "Tea 20 pcs"}, "", -0.2),
        ({"price": 5}, {}, "", "no price"),
        ({}, {"price": 5}, "", "no price of mine"),
    ],
)
def test_a_gap_or_the_reason_why_there_is_none(sh, mine, theirs, flags, expected):
    assert gap(sh, mine, theirs, flags) == expected


@pytest.mark.parametrize(
    ("mine", "theirs", "price", "expected"),
    [
        ("Rice 500 g", "Rice 1 kg", 16, -0.2),
        ("Rice 500 g", "Rice 400 g", 12, 0.5),
        ("Cola 6 x 0.33 l", "Cola 0.33 l", 2, 0.2),
        ("Cells 4-pack", "Cells 12-pack", 27, -0.1),
        ("Tea 40 x 2 g", "Tea 80 g", 9, -0.1),
        ("Nuts 16 oz", "Nuts 450 g", 9, -0.1),
    ],
)
def test_packs_that_i_have_paired_are_compared_by_the_unit(sh, mine, theirs, price, expected):
    sh.write("pairs.csv", "mine,theirs,same\nA,1,yes\n")
    assert (
        gap(sh, {"name": mine, "price": 10}, {"name": theirs, "price": price}, "--pairs pairs.csv")
        == expected
    )


def test_an_offer_that_is_doubted_or_only_alike_is_marked_and_not_the_lowest(sh):
    sh.write("mine.csv", f"name,ean,price\nTrail tent,{EAN},100\n")
    offers = [
        {"_site": "a", "gtin": EAN, "price": 60, "_doubt": "its tile shows 90"},
        {"_site": "b", "name": "Trail tent footprint", "price": 70},
        {"_site": "c", "gtin": EAN, "price": 95},
    ]
    (row,) = table(sh("bee-match --min-score 0.2 --csv mine.csv -", offers))
    assert (row["a"], row["b"], row["lowest"]) == ("60.00 (unsure)", "70.00 (unsure)", "95.0")


def test_an_old_price_is_not_sure(sh):
    Clock("2020-01-01").crawl(sh.folder / "c.db", priced(10))
    found = sh("bee-match c.db c.db").record
    assert found["sure"] is False and "days old" in found["unsure"]


@pytest.mark.parametrize(
    ("mine", "theirs", "expected"),
    [
        ([("Soup", "2000000000015")], [("Candle", "2000000000015")], []),
        ([("Brisa KT-400", "2000000000015")], [("Brisa KT-400", "2000000000022")], [(0, 0)]),
        (
            [("Boot black", EAN), ("Boot brown", EAN)],
            [("Boot brown", EAN), ("Boot black", EAN)],
            [(0, 1), (1, 0)],
        ),
        ([("Jam fig", EAN), ("Jam plum", EAN)], [("Plum jam", EAN)], [(1, 0)]),
        ([("Boot black", EAN)], [("Boot brown", EAN)], []),
        ([("Becher", EAN)], [("Tin mug", EAN), ("Tin mug, sale", EAN)], [(0, 0)]),
        ([("Kettle", "306406152")], [("Book", "9780306406157")], [(0, 0)]),
    ],
)
def test_a_barcode_counts_as_far_as_it_names_one_product(sh, mine, theirs, expected):
    for file, rows in (("mine.csv", mine), ("theirs.csv", theirs)):
        sh.write(
            file, "sku;name;ean\n" + "".join(f"{at};{name};{ean}\n" for at, (name, ean) in enumerate(rows))
        )
    assert skus(sh("bee-match mine.csv theirs.csv")) == [(str(one), str(other)) for one, other in expected]


@pytest.mark.parametrize("cell", [{"my_sku": "M-1"}, {"Artikelnummer": "M-1"}, {"my_sku": ["M-0", "M-1"]}])
def test_my_sku_from_a_watchlist_is_my_answer(sh, cell):
    sh.write("mine.csv", "sku,name\nM-1,Hocker\n")
    found = sh("bee-match mine.csv -", [{"_key": "k", "sku": "OS-4", "name": "Oak stool"} | cell]).record
    assert found["by"] == "pairs"


def test_a_variant_keeps_its_match_when_its_price_leaves_its_siblings(sh):
    colours = {"Red, No": 45, "Green, No": 45, "Blue, No": 45, "Blue, Yes": 45}
    rows = "".join(f'h,Hoodie,"{name}",{name[0]}{name[-1]},{price}\n' for name, price in colours.items())
    sh.write("mine.csv", f"Handle,Title,Option1 Value,SKU,Price\n{rows}")
    variants = [{"name": name, "price": price} for name, price in (colours | {"Green, No": 40}).items()]
    found = sh("bee-match mine.csv -", [{"name": "Hoodie", "price": 40, "variants": variants}]).records
    assert [(each["sure"], each["gap"]) for each in found] == [
        (True, 0),
        (True, -0.1111),
        (True, 0),
        (True, 0),
    ]


def test_a_variant_whose_price_is_unknown_does_not_take_its_product_s(sh):
    sh.write("mine.csv", "name,price\nDrive 6 TB,160\n")
    variants = [{"name": name, "price": None} for name in ("1 TB", "6 TB")]
    assert (
        sh("bee-match mine.csv -", [{"name": "Drive", "price": 45, "variants": variants}]).record["no_gap"]
        == "no price"
    )


def test_an_export_that_is_net_without_saying_so_is_pointed_out(sh):
    names = ("Tin mug", "Oak stool", "Wool blanket")
    sh.write("mine.csv", "name,price\n" + "".join(f"{name},10\n" for name in names))
    assert "--vat mine=20" in sh("bee-match mine.csv -", [{"name": name, "price": 12} for name in names]).err
