import json

import pytest

from tests.demo.shop import item_number
from tests.linkdb.shops import TROUBLES, listing_rules, trouble_at
from tests.simulation import HOUR
from tests.webserver import Answer, moved


@pytest.mark.parametrize("sends_etags", [True, False])
def test_a_pass_reports_exactly_what_changed(sim, shop, sends_etags):
    shop.sends_etags = sends_etags
    sim.crawl()
    assert sim.news == sorted(("new", key) for key in shop.prices)
    shop.items[1].price = 9.9
    shop.items[99] = item_number(99)
    del shop.items[3], shop.items[4]
    shop.server.pages["/p/4"] = moved("/list?page=1")
    sim.crawl()
    assert sim.news == [("changed", "HC-1"), ("gone", "HC-3"), ("gone", "HC-4"), ("new", "HC-99")]
    assert [change["fields"] for change in sim.changes if change["fields"]] == [{"price": [12.9, 9.9]}]
    assert sim.prices == shop.prices
    sim.crawl()
    assert (sim.news, sim.alarms, sim.notes) == ([], "", "")


def test_last_known_outlasts_a_null_and_an_absence(sim, shop):
    sim.crawl()
    shop.items[1].price = None
    sim.crawl(), sim.crawl()
    shop.items[1].price = 9.9
    sim.crawl()
    (change,) = sim.changes
    assert (change["fields"], change["last_known"]["price"]) == ({"price": [None, 9.9]}, 12.9)
    del shop.items[1]
    sim.crawl()
    shop.items[1] = item_number(1)
    sim.crawl()
    assert [(change["change"], change["last_known"]["price"]) for change in sim.changes] == [("new", 9.9)]


def test_a_304_gives_the_last_products_again(sim, shop):
    first = sim.crawl()
    assert sorted(map(json.dumps, sim.crawl())) == sorted(map(json.dumps, first))
    assert {visit.status for visit in shop.server.visits()} == {304}


def test_a_304_for_a_version_that_is_not_on_record_is_fetched_again(sim, shop):
    shop.stock_up(1)
    sim.crawl()
    shop.items[1].price = 1.0
    sim.seed()
    sim.record([sim.visit(task) for task in sim.pop()])
    shop.items[1].price = 12.9
    sim.restart()
    assert [product["price"] for product in sim.run()] == [12.9]
    assert sim.news == []


def test_a_new_url_for_the_same_key_is_no_change(sim, shop):
    sim.crawl()
    shop.server.pages = {"/p/1": moved("/p/1001"), "/p/1001": shop.product_page(1)}
    sim.crawl()
    assert sim.news == []
    assert sim.products["HC-1"]["url"].endswith("/p/1001")


def test_only_watched_fields_count(sim, shop):
    sim.edit_rules('key = "sku"', 'key = "sku"\nwatch = ["price"]')
    sim.crawl()
    shop.items[1].name = "Renamed"
    sim.crawl()
    assert (sim.news, sim.products["HC-1"]["name"]) == ([], "Renamed")


def test_only_the_pass_after_an_edit_of_the_rules_is_marked(sim, shop):
    sim.crawl()
    sim.edit_rules('name = "h1"', 'title = "title"')
    sim.crawl()
    assert {(*change["fields"], change["rules_changed"]) for change in sim.changes} == {("title", True)}
    shop.items[1].price = 1.0
    sim.crawl()
    assert ["rules_changed" in change for change in sim.changes] == [False]


@pytest.mark.parametrize(
    ("db_name", "trouble", "key"),
    [
        *(("sqlite", trouble, key) for trouble in TROUBLES for key in ('key = "sku"', 'key = "name"', "")),
        ("postgres", "error", 'key = "sku"'),
        ("postgres", "captcha", ""),
    ],
    indirect=["db_name"],
)
def test_one_page_in_trouble_is_no_change_however_long(sim, shop, trouble, key):
    sim.edit_rules('key = "sku"', key)
    sim.crawl()
    catalogue = sim.products
    trouble_at(shop, ["/p/5"], trouble)
    for _ in range(4):
        sim.crawl()
        assert (sim.news, sim.alarms, sim.products) == ([], "", catalogue)
    shop.server.pages = {}
    sim.crawl()
    assert sim.news == []


def test_a_page_that_stays_unclear_is_named_and_can_be_accepted(sim, shop):
    sim.crawl()
    shop.server.pages["/p/5"] = "<h1>We no longer sell this</h1>"
    sim.crawl()
    sim.accept()
    assert "/p/5" in sim.notes and sim.news == []
    sim.crawl(), sim.crawl(), sim.accept()
    assert sim.news == [("gone", "HC-5")]


def test_two_pages_of_one_key_are_reported_and_do_not_take_turns(sim, shop):
    shop.server.pages["/p/2"] = shop.product_page(2).replace("HC-2", "HC-1")
    sim.crawl()
    assert '"HC-1"' in sim.notes
    sim.crawl(force=True)
    assert sim.news == []


def test_a_product_of_a_listing_is_gone_only_once_every_listing_was_read(sim, shop):
    sim.use_rules(listing_rules(shop.url))
    sim.crawl()
    del shop.items[11]
    for trouble in TROUBLES:
        trouble_at(shop, ["/list?page=4"], trouble)
        sim.crawl()
        assert sim.news == []
    shop.server.pages = {}
    sim.crawl()
    assert sim.news == [("gone", "HC-11")]


@pytest.mark.parametrize("last_page", [None, Answer(status=404), moved("/list?page=1")])
def test_a_listing_may_lose_its_last_page(sim, shop, last_page):
    shop.stock_up(31)
    sim.use_rules(listing_rules(shop.url))
    sim.crawl()
    del shop.items[31]
    shop.server.pages = {"/list?page=4": last_page} if last_page else {}
    sim.crawl()
    assert (sim.news, sim.alarms) == ([("gone", "HC-31")], "")


def test_pages_behind_cursors_are_forgotten_with_their_pass(sim, shop):
    cut_at = None

    def api(visit):
        start = int(visit.path.partition("after=")[2].partition("-")[0] or 0)
        rows = [{"sku": sku, "price": price} for sku, price in shop.prices.items()][start : start + 10]
        cursor = f"{start + 10}-{int(sim.time)}" if start + 10 < len(shop.items) else None
        return TROUBLES["block page"] if start == cut_at else json.dumps({"rows": rows, "next": cursor})

    shop.server.otherwise = api
    sim.use_rules(f"""
        seed = [{{ url = "{shop.url}/api", seekers = ["more"], miners = ["row"] }}]
        seeker.more = [{{ json = "rows", next_page = "after", cursor = "next" }}]
        [miner.row]
        each = {{ json = "rows" }}
        key = "sku"
        fields = {{ sku = {{ json = "sku" }}, price = {{ json = "price" }} }}""")
    sim.crawl()
    cut_at = 10
    del shop.items[35]
    sim.crawl()
    assert (sim.news, sim.alarms) == ([], "")
    cut_at = None
    sim.crawl(), sim.crawl()
    assert (sim.news, sim.prices) == ([("gone", "HC-35")], shop.prices)
    assert sim.db.value("SELECT COUNT(*) FROM pages") == 4


def test_a_merged_part_that_fails_or_comes_late_is_no_change(sim, shop):
    with_depot = sim.rules_text.replace('miners = ["item"]', 'miners = ["item"]\nseekers = ["depot"]')
    sim.use_rules(f"""{with_depot}
        [[seeker.depot]]
        css = "#sku"
        url = "/depot/{{}}"
        miners = ["depot"]
        [miner.depot]
        merge = true
        key = "sku"
        fields = {{ sku = {{ json = "sku" }}, boxes = {{ json = "boxes" }} }}""")
    depot = shop.server.pages = {f"/depot/{sku}": json.dumps({"sku": sku, "boxes": 1}) for sku in shop.prices}
    good, depot["/depot/HC-1"] = depot["/depot/HC-1"], TROUBLES["error"]
    sim.crawl()
    depot |= {
        "/depot/HC-1": good,
        "/depot/HC-2": TROUBLES["error"],
        "/depot/HC-3": '{"sku":"HC-3","boxes":7}',
    }
    sim.crawl()
    assert [(change["key"], change["fields"]) for change in sim.changes] == [("HC-3", {"boxes": [1, 7]})]
    assert [sim.products[sku]["boxes"] for sku in ("HC-1", "HC-2")] == [1, 1]


def test_the_automatic_miner_counts_a_product_under_several_urls_once(sim, shop):
    sim.use_rules("""seed = [{ seekers = ["all"], miners = [] }]
        seeker.all = [{ match = '/p/', miners = ["any"] }]
        miner.any.auto = true""")
    shop.server.pages = {
        "/": '<a href="/p/1">1</a><a href="/mugs/p/1">1</a><a href="/p/2">2</a>',
        "/mugs/p/1": lambda _: shop.product_page(1),
    }
    assert len(sim.crawl(shop.url)) == len(sim.products) == 2
    shop.items[1].price = 9.9
    assert len(sim.crawl(shop.url)) == 2
    assert [change["fields"] for change in sim.changes] == [{"price": [12.9, 9.9]}]


@pytest.mark.parametrize("db_name", ["sqlite"], indirect=True)
@pytest.mark.slow
def test_history_does_not_grow_with_the_passes(sim, shop):
    shop.sends_etags = False
    sim.crawl()
    first_size = sim.db.value("PRAGMA page_count")
    for _ in range(100):
        sim.crawl(after=HOUR)
    assert sim.db.value("PRAGMA page_count") < 1.5 * first_size
