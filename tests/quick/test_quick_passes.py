"""A quick pass gives the changes of a full one, for few requests."""

import json
import random
import re

import pytest

from beetools.frontier.status import next_due
from tests.simulation import DAY, HOUR
from tests.webserver import Answer
from tests.whole_shop.store import MISSING, Store, anchors, document, sitemap

BY_HAND = """
seed = [{ seekers = ["s"] }]
seeker.s = [{ match = "/all", seekers = ["s"] }, { match = "/goods/", miners = ["m"] }]
[miner.m]
key = "sku"
[miner.m.fields]
sku = { css = "script", json = "sku" }
price = { css = ".price", type = "price" }
availability = { css = "script", json = "offers.availability" }
"""
EDITS = [
    ("changed", "M-17", "availability"),
    ("changed", "M-7", "price"),
    ("gone", "M-2"),
    ("new", "M-99"),
]


def edit(store):
    store.prices |= {7: 9.0, 99: 12.0}
    store.sold_out.add(17)
    del store.prices[2]


def products_in(paths):
    return sorted(int(found[1]) for path in paths if (found := re.search(r"mug-(\d+)", path)))


def started(watching, *args, **options):
    watch = watching(*args, **options)
    watch.visit_shop()
    return watch


@pytest.mark.parametrize("rules", [None, BY_HAND], ids=["auto", "by hand"])
def test_only_the_products_whose_tile_has_changed_are_visited(store, watching, db_name, rules):
    watch = started(watching, db_name, rules=rules)
    edit(store)
    assert products_in(watch.visit_shop(quick=True)) == [2, 7, 17, 99]
    assert watch.moves == EDITS and not watch.alarms
    assert set(products_in(watch.visit_shop(quick=True))) <= {2}
    assert len(products_in(watch.visit_shop())) >= 20 and watch.moves == []


def test_a_late_link_to_a_product_s_second_url_does_not_hide_its_changes(store, watching, db_name):
    plain = store.pages

    def pages():
        others = {f"/tin{'x' * n}": store.product(n, canonical=store.path(n)) for n in range(1, 9)}
        chain = {f"/info/{n}": document("About", anchors(f"/info/{n + 1}", *others)) for n in range(3)}
        return plain() | chain | others | {"/": anchors("/all", "/info/0")}

    store.pages = pages
    watch = started(watching, db_name)
    store.prices |= dict.fromkeys(range(1, 9), 9.0)
    watch.visit_shop(quick=True)
    assert watch.moves == [("changed", f"M-{n}", "price") for n in range(1, 9)]


def test_a_listing_that_grows_by_a_page_is_followed(store, watching):
    watch = started(watching)
    for count in (21, 20, 21):
        store.prices = {n: 10.0 + n for n in range(1, count + 1)}
        watch.visit_shop(quick=True)
        assert watch.skus == sorted(store.prices)


def test_one_listing_is_read_where_several_show_the_same(store, watching):
    store.prices = dict.fromkeys(range(1, 61), 5.0)
    ranges = {f"/range/r{r}x": range(r, 61, 12) for r in range(1, 13)}
    for start, numbers in ranges.items():
        store.extra |= store.listing(start, numbers)
    store.extra["/"] = anchors(*ranges, "/all")
    asked = started(watching).visit_shop(quick=True)
    assert sum("/all" in path for path in asked) == 6 and sum("/range" in path for path in asked) <= 2


def test_a_counter_in_a_tile_is_no_change(store, watching):
    viewers = [3]
    store.tile = lambda n, href: Store.tile(store, n, href).replace(
        "</li>", f"<i>{viewers[0]} looking</i></li>"
    )
    watch = started(watching)
    viewers[0] = 14
    assert products_in(watch.visit_shop(quick=True)) == []


def test_a_page_is_read_once_a_week(store, watching):
    watch = started(watching)
    visits = [len(products_in(watch.visit_shop(quick=True))) for _ in range(8)]
    assert visits == [0, 0, 0, 0, 0, 0, 20, 0]


def test_the_products_of_a_listing_that_fails_are_visited(store, watching):
    watch = started(watching)
    store.extra["/all?blatt=2"], store.prices[15] = Answer("No", 403), 1.0
    assert products_in(watch.visit_shop(quick=True)) == list(range(11, 21))
    assert watch.moves == [("changed", "M-15", "price")]


def test_a_change_whose_visit_failed_is_fetched_by_the_next_pass(store, watching):
    watch = started(watching)
    store.extra[store.path(5)], store.prices[5] = Answer("No", 403), 1.0
    watch.visit_shop(quick=True)
    store.extra.clear()
    watch.visit_shop(quick=True)
    assert watch.moves == [("changed", "M-5", "price")]


def test_an_unchanged_listing_may_answer_304(store, watching):
    def listing(visit):
        is_same = visit.headers.get("If-None-Match") == '"1"'
        return Answer(
            "" if is_same else store.pages()[visit.path], 304 if is_same else 200, headers={"ETag": '"1"'}
        )

    store.server.pages["/all"] = listing
    watch = started(watching)
    store.prices[15] = 1.0
    assert products_in(watch.visit_shop(quick=True)) == [15]


def test_a_listing_that_hides_changes_is_reported_and_no_longer_relied_on(store, watching, caplog):
    store.tile = lambda n, href: Store.tile(store, n, href).replace("<em>Sold out</em>", "")
    watch = started(watching)
    store.sold_out.add(3)
    watch.visit_shop()
    assert "a listing hid 1 change" in caplog.text
    store.sold_out.add(4)
    watch.visit_shop(quick=True)
    assert watch.moves == [("changed", "M-4", "availability")]


def test_a_listing_that_was_not_read_cannot_hide_a_change_that_is_undone(store, watching, caplog):
    store.extra["/"] = anchors("/all", "/few")
    store.pages = lambda: Store.pages(store) | store.listing("/few", range(1, 6))
    watch = started(watching)
    for price, quick in ((1.0, True), (11.0, False), (1.0, True)):
        store.prices[1] = price
        watch.visit_shop(quick=quick, after=HOUR)
        assert watch.moves == [("changed", "M-1", "price")]
    assert "hid" not in caplog.text


@pytest.mark.parametrize("is_honest", [True, False])
def test_a_sitemap_is_relied_on_once_its_lastmod_has_shown_a_change(store, watching, is_honest):
    def pages():
        urls = {store.url + store.path(n): price for n, price in store.prices.items()}
        listed = sitemap(urls, lambda url: f"2020-01-01T00:{int(urls[url]) * is_honest:02}:00Z")
        return Store.pages(store) | {"/": document("Welcome", ""), "/sitemap.xml": listed}

    store.pages = pages
    watch = started(watching)
    for n, visits in ((3, 20), (4, 1 if is_honest else 20)):
        store.prices[n] = 50.0
        assert len(products_in(watch.visit_shop(quick=True, after=DAY))) == visits
        assert watch.moves == [("changed", f"M-{n}", "price")]


def shopify_row(store, n):
    variant = {"id": n, "price": store.prices[n], "available": n not in store.sold_out}
    return {"handle": f"mug-{n}", "updated_at": len(store.server.all_visits), "variants": [variant]}


def woocommerce_row(store, n):
    prices = {"price": store.prices[n]}
    return {
        "id": n,
        "permalink": store.url + store.path(n),
        "prices": prices,
        "is_in_stock": n not in store.sold_out,
    }


@pytest.mark.parametrize(
    ("mark", "address", "reply"),
    [
        (
            "<script>Shopify.shop = 'x'</script>",
            "/products.json",
            lambda rows: {"products": rows(shopify_row)},
        ),
        (
            '<link rel="https://api.w.org/" href="/?rest_route=/"><body class="woocommerce">',
            "/?rest_route=/wc/store/v1/products",
            lambda rows: rows(woocommerce_row),
        ),
    ],
    ids=["Shopify", "WooCommerce"],
)
def test_a_platform_s_own_list_is_found_and_read(store, watching, mark, address, reply):
    store.path = lambda n: f"/products/mug-{n}"
    store.extra["/"] = document("Welcome", mark)
    store.otherwise = lambda path: (
        json.dumps(reply(lambda row: [row(store, n) for n in store.prices]))
        if path.startswith(address)
        else MISSING
    )
    watch = started(watching)
    edit(store)
    assert products_in(watch.visit_shop(quick=True)) == [2, 7, 17, 99] and watch.moves == EDITS


def test_a_changed_variation_sends_the_crawl_to_its_product(store, watching):
    small = {"id": 501, "parent": 3, "permalink": f"{store.url}{store.path(3)}?attribute_size=s", "prices": 1}

    def answer(path):
        rows = [woocommerce_row(store, n) | {"variations": [501] * (n == 3)} for n in store.prices]
        return json.dumps([small] if "variation" in path else rows) if "wc/store" in path else MISSING

    store.extra["/"] = document("Welcome", '<link rel="https://api.w.org/" href="/wp-json/">woocommerce')
    store.otherwise = answer
    watch = started(watching)
    small["prices"] = 2
    assert products_in(watch.visit_shop(quick=True)) == [3]


def test_a_listing_that_was_a_block_page_is_read_again(store, watching):
    watch = started(watching)
    store.extra["/all"] = document("Just a moment", anchors("/"))
    watch.visit_shop(quick=True)
    store.extra.clear()
    store.prices = {0: 3.0} | store.prices
    assert "/all" in watch.visit_shop(quick=True) and watch.moves == [("new", "M-0")]


def test_a_box_of_random_products_is_not_taken_for_an_index(store, watching):
    store.prices, chance = dict.fromkeys(range(1, 61), 5.0), random.Random(1)
    store.server.pages["/"] = lambda visit: (
        store.tiles(chance.sample(sorted(store.prices), 15)) + anchors("/all")
    )
    assert products_in(started(watching).visit_shop(quick=True)) == []


def with_intervals(seed, listing, product):
    return (
        BY_HAND.replace("[{ seekers", f'[{{ revisit_interval = "{seed}", seekers')
        .replace('"/all",', f'"/all", revisit_interval = "{listing}",')
        .replace('"/goods/",', f'"/goods/", revisit_interval = "{product}",')
    )


def test_a_product_that_was_spared_is_not_due_again_at_once(store, watching):
    watch = started(watching, rules=with_intervals("1d", "1d", "1d"))
    watch.visit_shop(quick=True)
    assert next_due(watch.db)[0] > watch.time + DAY / 2


def test_a_long_interval_does_not_stretch_the_week(store, watching):
    watch = started(watching, rules=with_intervals("1d", "1d", "5d"))
    visits = [len(products_in(watch.visit_shop(quick=True))) for _ in range(8)]
    assert visits == [0, 0, 0, 0, 0, 0, 20, 0]


@pytest.mark.parametrize("intervals", [("7d", "7d", "1d"), ("1d", "7d", "7d")], ids=["products", "seed"])
def test_the_indexes_are_read_whatever_else_is_due(store, watching, intervals):
    watch = started(watching, rules=with_intervals(*intervals))
    store.prices[7] = 9.0
    assert products_in(watch.visit_shop(quick=True)) == [7]


def test_force_visits_what_an_open_quick_pass_has_spared(store, watching, db_name):
    watch = started(watching, db_name)
    watch.seed(store.url, quick=True)
    assert len(products_in(watch.visit_shop(force=True))) == 20


def test_the_first_pass_of_a_site_is_a_full_one_beside_other_sites(store, watching, new_server):
    watch, other = started(watching), Store(new_server("127.0.0.2"))
    other.extra["/all"] = other.tiles(range(1, 20)) + anchors("/all?show=rare")
    other.extra["/all?show=rare"] = other.tiles([20])
    watch.shop = other
    watch.crawl(other.url, after=1, quick=True)
    assert 20 in products_in(other.server.paths())


def test_a_page_is_not_spared_before_edited_rules_have_read_it(store, watching):
    watch = started(watching, rules=with_intervals("1d", "1d", "2d"))
    watch.edit_rules("[miner.m.fields]", '[miner.m.fields]\nname = "h1"')
    assert [len(products_in(watch.visit_shop(quick=True))) for _ in range(2)] == [0, 20]


def test_guesses_and_links_that_lead_off_the_site_wait_for_a_full_pass(store, watching):
    store.extra["/"] = anchors("/all", *(f"/out/banner{n}x" for n in range(6)))
    watch = watching()
    visit = watch.visit

    def refusing_banners(task):
        page = visit(task)
        refusal = {"error": {"kind": "off_site", "message": "it leads to another site"}}
        return task | refusal if "banner" in task["url"] else page

    watch.visit = refusing_banners
    for _ in range(3):
        assert {"/sitemap.xml", "/out/banner1x"} <= set(watch.visit_shop(after=HOUR))
        asked = watch.visit_shop(quick=True, after=HOUR)
        assert "/sitemap.xml" not in asked and sum("banner" in path for path in asked) <= 2


def test_a_product_whose_canonical_url_was_found_late_is_not_visited_at_both(store, watching):
    store.product = lambda n: Store.product(store, n, anchors(store.path(n)), canonical=store.path(n))
    store.extra = store.listing("/all", store.prices, href=lambda n: f"{store.path(n)}?from=all")
    store.otherwise = lambda path: store.pages().get(path.removesuffix("?from=all"), MISSING)
    watch = started(watching)
    assert products_in(watch.visit_shop(quick=True)) == []
    store.prices[1] = 1.0
    store.extra = store.listing("/all", store.prices, href=lambda n: f"{store.path(n)}?from=all")
    assert products_in(watch.visit_shop(quick=True)) == [1] and watch.moves == [("changed", "M-1", "price")]
