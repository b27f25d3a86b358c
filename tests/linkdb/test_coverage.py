"""What is complete, what is gone, and what takes a second look."""

import json
import re

import pytest

from tests.demo.shop import item_number
from tests.linkdb.shops import AUTO_RULES, in_layout, listing_rules, trouble_at
from tests.webserver import Answer, moved, one_by_one

on_sqlite = pytest.mark.parametrize("db_name", ["sqlite"], indirect=True)

SOFT_404 = in_layout("Not found", "We no longer sell this.")


@pytest.fixture(autouse=True, params=["with ETags", "without"])
def small_shop(shop, request):
    shop.sends_etags = request.param == "with ETags"
    shop.stock_up(22)


def test_products_that_could_not_be_checked_are_counted_and_keep_their_date(sim, shop):
    sim.crawl()
    assert sim.site | {"site": ""} == dict(  # noqa: C408
        site="", trusted=True, complete=True, products=22, unchecked=0, confirmed=0, doubted=0, reasons=[]
    )
    trouble_at(shop, ["/p/1", "/p/2", "/p/3"], "forbidden")
    shop.items[4].price = 1.0
    sim.crawl()
    assert (sim.news, sim.site["trusted"], sim.site["unchecked"]) == ([("changed", "HC-4")], True, 3)
    assert "incomplete: 3 of 22 products could not be checked" in sim.notes and "403" in sim.notes
    assert sim.db.column("SELECT key FROM products ORDER BY seen_at, key LIMIT 3") == ["HC-1", "HC-2", "HC-3"]
    assert sim.db.column("SELECT key FROM links WHERE failure = '403' ORDER BY key") == [
        "HC-1",
        "HC-2",
        "HC-3",
    ]


def test_a_page_without_its_product_is_gone_once_no_listing_names_it(sim, shop):
    sim.crawl()
    shop.server.pages = {f"/p/{number}": SOFT_404 for number in range(14, 23)}
    shop.stock_up(13)
    sim.crawl()
    assert (sim.news, sim.site["reasons"]) == ([("gone", f"HC-{number}") for number in range(14, 23)], [])
    for _ in range(4):
        sim.crawl()
        assert (sim.news, sim.site["reasons"]) == ([], [])
    assert "/p/22" not in shop.server.paths()


def test_a_page_without_its_product_is_a_block_page_while_a_sitemap_names_it(sim, shop):
    shop.server.pages["/sitemap.xml"] = f"<urlset><url><loc>{shop.url}/p/5</loc></url></urlset>"
    seeds = f"{shop.url}/list?page=1", f"{shop.url}/sitemap.xml"
    sim.crawl(*seeds)
    del shop.items[5]
    shop.server.pages["/p/5"] = SOFT_404
    for _ in range(4):
        sim.crawl(*seeds)
        assert (sim.news, sim.site["unchecked"]) == ([], 1)


@pytest.mark.parametrize("from_listings", [False, True])
def test_a_listing_blocked_inside_the_shop_s_layout_loses_nothing_however_long(sim, shop, from_listings):
    if from_listings:
        sim.use_rules(listing_rules(shop.url))
    shop.stock_up(42)
    sim.crawl()
    shop.server.pages = dict.fromkeys(["/list?page=5", "/p/41", "/p/42"], in_layout("Security check"))
    for _ in range(5):
        sim.crawl()
        assert (sim.news, sim.site["trusted"], sim.site["complete"]) == ([], True, False)


def test_a_listing_that_was_renamed_and_lost_a_product_is_believed_in_the_end(sim, shop):
    sim.crawl()
    del shop.items[22]
    shop.server.pages["/list?page=3"] = shop.listing(3).replace("Kitchenware", "Tableware")
    for _ in range(4):
        sim.crawl()
    assert (sim.site["complete"], sim.prices) == (True, shop.prices)


def test_a_product_that_the_first_look_at_the_listings_missed_is_not_gone(sim, shop):
    sim.use_rules(listing_rules(shop.url))
    sim.crawl()
    lacking = re.sub(r'<li class="product"><a href="/p/15">.*?</li>', "", shop.listing(2))
    shop.server.pages["/list?page=2"] = one_by_one(lacking, shop.listing(2))
    printed = sim.crawl()
    assert (sim.news, sorted(row["sku"] for row in printed)) == ([], sorted(shop.prices))
    assert len(shop.server.paths()) == 6
    sim.crawl()
    assert len(shop.server.paths()) == 3


def test_a_price_is_lost_only_when_the_next_pass_agrees(sim, shop):
    sim.crawl()
    news = []
    for price in (None, 12.9, None, None):
        shop.items[1].price = price
        sim.crawl()
        news.append(sim.news)
    assert news == [[], [], [], [("changed", "HC-1")]]


def test_a_chain_of_pages_that_breaks_stays_incomplete_and_nothing_goes_by_absence(sim, shop):
    def api(visit):
        number = int(visit.path.rpartition("=")[2])
        rows = [{"sku": sku} for sku in shop.prices][number * 5 - 5 :][:5]
        return Answer(status=400) if number > 4 else json.dumps({"rows": rows})

    shop.server.otherwise = api
    sim.use_rules(f"""
        seed = [{{ url = "{shop.url}/api?page=1", seekers = ["more"], miners = ["row"] }}]
        seeker.more = [{{ json = "rows", next_page = "page" }}]
        miner.row = {{ each = {{ json = "rows" }}, key = "sku", fields.sku = {{ json = "sku" }} }}""")
    for number in range(50, 55):
        sim.crawl()
        assert "incomplete" in sim.notes and "page=5: 400" in sim.notes
        shop.items = {number: item_number(number)} | shop.items
    assert {change["change"] for change in sim.feed()} == {"new"}


def test_a_404_in_the_middle_of_the_listings_is_a_break_and_no_end(sim, shop):
    sim.use_rules(listing_rules(shop.url))
    shop.stock_up(42)
    shop.server.pages["/list?page=1"] = shop.listing(1).replace("page=3", "page=2")
    sim.crawl()
    shop.server.pages["/list?page=3"] = Answer(status=404)
    for _ in range(2):
        sim.crawl()
        assert (sim.news, sim.site["complete"]) == ([], False)


@on_sqlite
@pytest.mark.parametrize("hole", [3, 5])
@pytest.mark.parametrize("spelling", ["/list?pagina={}", "/list?PAGEN_1={}", "/list/blad-{}"])
def test_a_hole_in_a_listing_loses_no_product_however_its_pager_is_spelt(sim, shop, spelling, hole):
    shop.stock_up(50)
    for number in range(1, 6):
        onward = f'<a href="{spelling.format(number + 1)}">next</a>' * (number < 5)
        shop.server.pages[spelling.format(number)] = (
            re.sub("<nav.*</nav>|<header.*</header>", "", shop.listing(number)) + onward
        )
    sim.use_rules(listing_rules(shop.url).replace(r"page=\d+$", "/list"))
    sim.crawl(shop.url + spelling.format(1))
    del shop.server.pages[spelling.format(hole)]
    for _ in range(5 if hole == 3 else 2):
        sim.crawl(shop.url + spelling.format(1))
        assert (sim.news, sim.site["complete"]) == ([], False)


@pytest.mark.parametrize("key", ["incomplete", "needs_browser"])
def test_a_limit_that_a_stage_reached_is_remembered_over_a_304(sim, shop, key):
    visit, shop.sends_etags = sim.visit, True
    sim.visit = lambda task: visit(task) | ({key: "it has more"} if task["hop"] == 0 else {})
    sim.crawl()
    sim.visit = visit
    sim.crawl()
    assert "it has more" in sim.site["reasons"][0]


def test_a_crawl_in_which_no_product_has_a_price_says_so(sim, shop):
    shop.price_class = "members-only"
    sim.crawl()
    assert "no product has a price" in sim.notes


@pytest.mark.parametrize("old_page", [moved("/p/new-1", 301), Answer(status=404), SOFT_404], ids=range(3))
def test_a_product_keeps_its_key_at_a_new_url(sim, shop, old_page):
    sim.edit_rules('key = "sku"', "")
    sim.edit_rules(r"/p/\d+$", "/p/")
    shop.stock_up(3)
    sim.crawl()
    shop.server.pages = {
        "/p/1": old_page,
        "/p/new-1": lambda _: shop.product_page(1),
        "/list?page=1": shop.listing(1).replace('"/p/1"', '"/p/new-1"'),
    }
    for price in (9.9, 5.0):
        shop.items[1].price = price
        printed = sim.crawl()
        assert sim.news == [("changed", f"{shop.url}/p/1")]
    assert sorted(row["_key"] for row in printed) == sorted(sim.products)


def test_a_redirect_to_another_product_is_no_move(sim, shop):
    sim.use_rules(AUTO_RULES)
    shop.stock_up(3)
    sim.crawl(f"{shop.url}/list?page=1")
    shop.items[4] = item_number(4)
    del shop.items[1]
    shop.server.pages["/p/1"] = moved("/p/4", 301)
    sim.crawl(f"{shop.url}/list?page=1")
    assert sim.news == [("gone", f"{shop.url}/p/1"), ("new", f"{shop.url}/p/4")]
