"""Which differences are changes: not order, tokens, counters, the variant shown, or a better miner."""

import json

import pytest

from beetools.linkdb.judge.noise import comparable
from beetools.linkdb.judge.variants import variant_changes
from beetools.linkdb.record import page_update
from tests.linkdb.shops import record_products

on_sqlite = pytest.mark.parametrize("db_name", ["sqlite"], indirect=True)


def size(name, price, stock="InStock"):
    return {"sku": f"T-{name}", "name": name, "price": price, "availability": stock}


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        (["/a.jpg?v=1", "/b.jpg"], ["/b.jpg", "/a.jpg?v=2"], True),
        ("https://cdn.example/is/mug?wid=800&token=a", "https://cdn.example/is/mug?token=b&wid=800", True),
        ("https://cdn.example/v1700000001/mug.webp", "https://cdn.example/v1700000999/mug.webp", True),
        ("/image.php?id=1", "/image.php?id=2", False),
        ("/mug-1.jpg", "/mug-2.jpg", False),
        (["/a.jpg"], ["/a.jpg", "/b.jpg"], False),
    ],
)
def test_images_are_compared_without_their_order_and_tokens(old, new, is_same):
    assert (comparable("images", old) == comparable("images", new)) == is_same


def test_variants_are_paired_by_sku_or_by_name():
    old = [size("S", 9), {"sku": None, "name": "M", "price": 9}, size("L", 9)]
    new = [{"sku": None, "name": "M", "price": 8}, size("S", 9) | {"name": "Small"}, size("XL", 9)]
    assert sorted(map(tuple, map(dict.values, variant_changes(old, new))), key=str) == [
        ("changed", "T-S", "Small", {"name": ["S", "Small"]}),
        ("changed", None, "M", {"price": [9, 8]}),
        ("gone", "T-L", "L", {}),
        ("new", "T-XL", "XL", {}),
    ]
    assert [(one["change"], one["name"]) for one in variant_changes(["S", "M"], ["M"])] == [("gone", "S")]


@on_sqlite
def test_the_variant_that_is_shown_first_is_no_price_change(sim):
    def shirt(shown, *sizes):
        return [{"price": shown["price"], "sku": shown["sku"], "variants": list(sizes)}]

    small, large = size("S", 90), size("L", 120)
    record_products(sim, shirt(large, size("S", 90, "OutOfStock"), large))
    (restock,) = record_products(sim, shirt(small, large, small))
    assert list(restock["fields"]) == ["variants"]
    assert [(one["name"], one["fields"]) for one in restock["variants"]] == [
        ("S", {"availability": ["OutOfStock", "InStock"]})
    ]
    assert record_products(sim, shirt(large, small, large)) == []
    (sale,) = record_products(sim, shirt(size("L", 90), small, size("L", 90)))
    assert sale["fields"]["price"] == [120, 90]


def test_a_counter_in_the_text_of_most_products_is_no_change(sim):
    def mugs(views, litres=1):
        first = {"text": f"Holds {litres} litres. Seen {views} times.", "facts": {"Views": str(views)}}
        return [first, *[first | {"text": f"Holds 1 litres. Seen {views} times."}] * 3]

    record_products(sim, mugs(998))
    assert record_products(sim, mugs("1,004")) == []
    assert record_products(sim, mugs(1010)[:1]) == []
    assert [list(change["fields"]) for change in record_products(sim, mugs(1020, litres=2))] == [["text"]]


@on_sqlite
@pytest.mark.parametrize("text", ["Now only {} EUR", "Yours for €{}", "Ours at {}.50 each", "{} kr"])
def test_a_price_in_a_text_is_never_a_counter(sim, text):
    record_products(sim, [{"offer": text.format(20)}] * 4)
    assert len(record_products(sim, [{"offer": text.format(15)}] * 4)) == 4


def test_a_site_that_turns_to_another_currency_is_untrusted_until_that_is_accepted(sim):
    record_products(sim, [{"price": 10, "currency": "EUR"}] * 3)
    for _ in range(2):
        assert record_products(sim, [{"price": 9, "currency": "CHF"}] * 3) == []
        assert "from EUR to CHF" in sim.alarms
    sim.accept()
    assert (sim.alarms, len(sim.news)) == ("", 3)


@pytest.mark.parametrize("have_moved", [True, False])
def test_another_currency_on_other_pages_is_an_alarm_once_they_speak_for_the_products(sim, have_moved):
    def page(folder, number, currency):
        product = {"price": 10, "currency": currency, "_site": "shop.example", "_key": str(number)}
        return {"url": f"http://shop.example/{folder}/{number}", "status": 200, "products": [product]}

    own = [page("de", number, "EUR") for number in range(3)]
    sim.record(own)
    sim.run()
    sim.time += 86400
    missing = [{"url": each["url"], "status": 404, "error": {"kind": "http"}} for each in own]
    sim.record([*(missing if have_moved else own), *(page("ch", number, "CHF") for number in range(3))])
    sim.run()
    assert ("from EUR to CHF" in sim.alarms) == have_moved


def mined_by(sim, monkeypatch, version, pages):
    """One pass of the automatic miner. Each page is its body and the product read from it, if any."""
    monkeypatch.setattr(page_update, "__version__", version)
    sim.time += 86400
    records = []
    for number, (body, product) in enumerate(pages):
        url = f"http://shop.example/p/{number}"
        filled = {name: int(value is not None) for name, value in (product or {}).items()}
        products = (
            [{"url": url, **product, "_site": "shop.example", "_key": url, "_miner": "m"}] if product else []
        )
        mined = {"m": {"rows": len(products), "filled": filled, "auto": True}}
        records.append({"url": url, "body": body, "rules": version, "products": products, "mined": mined})
    sim.record(records)
    sim.run()
    return [(change["change"], change["key"][-1], change["fields"]) for change in sim.changes]


def test_an_upgrade_marks_each_price_that_differs_and_is_silent_on_what_it_only_reads_better(
    sim, monkeypatch
):
    def mug(number, price, **more):
        return "", {"name": f"Mug {number}", "price": price, "brand": None, "images": ["/logo.png"]} | more

    better = {"brand": "Honeycomb", "images": ["/mug.jpg"], "availability": "InStock"}
    mined_by(sim, monkeypatch, "1.0.0", [mug(0, 20), mug(1, 45), ("", None), mug(3, 8)])
    after = [mug(0, 15, **better), mug(1, 29, **better), mug(2, 7), mug(3, 8, name="Tin mug", **better)]
    assert mined_by(sim, monkeypatch, "9.0.0", after) == [
        ("changed", "0", {"price": [20, 15]}),
        ("changed", "1", {"price": [45, 29]}),
        ("new", "2", {}),
    ]
    marks = sim.db.rows("SELECT rules_changed, first_harvest FROM changes WHERE pass = 2 ORDER BY id")
    assert (marks, sim.site["reasons"]) == ([(1, 0), (1, 0), (1, 1)], [])
    after[3] = mug(3, 8, **better)
    assert mined_by(sim, monkeypatch, "9.0.0", after) == [("changed", "3", {"name": ["Tin mug", "Mug 3"]})]


@on_sqlite
@pytest.mark.parametrize(("currency", "is_reread"), [("CNY", True), ("EUR", False)])
def test_an_upgrade_that_reads_a_shared_sign_better_raises_no_alarm(sim, monkeypatch, currency, is_reread):
    def mugs(prices, code):
        return [
            ("", {"name": f"Mug {n}", "price": price, "currency": code}) for n, price in enumerate(prices)
        ]

    mined_by(sim, monkeypatch, "1.0.0", mugs([20] * 9, "JPY"))
    news = mined_by(sim, monkeypatch, "9.0.0", mugs([15] * 6 + [20] * 3, currency))
    assert [fields for *_, fields in news] == [{"price": [20, 15]}] * 6 * is_reread
    assert bool(sim.alarms) != is_reread


@on_sqlite
def test_a_field_that_the_rules_watch_is_never_taken_for_a_counter(sim):
    mined = {"": {"rows": 1, "filled": {"contents": 1}, "watch": ["contents"]}}
    for count in (12, 10):
        changed = record_products(sim, [{"contents": f"Box of {count} mugs"}] * 6, mined=mined)
    assert len(changed) == 6


def test_each_text_of_a_product_is_stored_once_and_only_while_it_is_needed(sim):
    for token, price in enumerate((10, 10, 10, 12)):
        record_products(sim, [{"price": price, "images": [f"/mug.jpg?v={token}"]}])
    assert sim.db.value("SELECT COUNT(*) FROM snapshots") == 2
    assert [change["product"]["price"] for change in sim.feed()] == [10, 12]


@on_sqlite
@pytest.mark.parametrize("depth", [100, 900])
def test_no_value_is_too_deep_to_judge(sim, depth):
    for innermost in (1, 2):
        tags = json.loads("[" * depth + str(innermost) + "]" * depth)
        changes = record_products(sim, [{"name": "Mug", "tags": tags}])
    assert (len(changes), sim.products["0"]["tags"] is None) == ((1, False) if depth == 100 else (0, True))


@on_sqlite
def test_only_the_first_pass_is_a_first_harvest_whatever_site_the_products_name(sim):
    for price in (10, 9):
        record_products(sim, [{"price": price, "_site": "Acme"}])
    assert sim.db.column("SELECT first_harvest FROM changes ORDER BY id") == [1, 0]


@on_sqlite
def test_breadcrumbs_from_another_of_a_product_s_pages_are_no_change(sim):
    record_products(sim, [{"price": 9, "breadcrumbs": ["Mugs"]}])
    sim.record([{"url": "http://shop.example/p/0", "status": 404}])
    gifts = [{"price": 9, "breadcrumbs": ["Gifts"]}]
    sim.record([{"url": "http://shop.example/gifts/0", "products": [{"_key": "0", **gifts[0]}]}])
    sim.run()
    assert (sim.news, sim.products["0"]["breadcrumbs"]) == ([], ["Gifts"])


def auto_page(path, own_path, price, **keys):
    url = f"http://shop.example{own_path}"
    product = {"url": url, "sku": "HC-1", "price": price, "_site": "shop.example", "_key": url, "_miner": "m"}
    mined = {"m": {"rows": 1, "filled": {"sku": 1, "price": 1}, "auto": True}}
    return {"url": f"http://shop.example{path}", "products": [product], "mined": mined, **keys}


def test_a_moved_product_keeps_its_key_when_its_new_page_is_first_read_with_a_new_price(sim):
    redirected = {"final_url": "http://shop.example/new"}
    for pages in (
        [auto_page("/old", "/old", 9)],
        [auto_page("/old", "/new", 9, **redirected)],
        [auto_page("/new", "/new", 8), auto_page("/old", "/new", 8, **redirected)],
    ):
        sim.record(pages)
        sim.run()
    assert sim.news == [("changed", "http://shop.example/old")]


@on_sqlite
def test_products_that_are_alike_but_for_the_id_in_their_canonical_url_are_two(sim):
    sim.record([auto_page(f"/p?id={number}&from=list", f"/p?id={number}", 9) for number in (132, 160)])
    assert len(sim.products) == 2
