import pytest

from tests.demo.shop import item_number
from tests.linkdb.shops import TROUBLES, listing_rules, product_paths, trouble_at
from tests.webserver import Answer


@pytest.mark.parametrize(
    ("db_name", "trouble"),
    [*(("sqlite", trouble) for trouble in TROUBLES), ("postgres", "error"), ("postgres", "captcha")],
    indirect=["db_name"],
)
def test_an_outage_changes_nothing_and_what_it_saw_is_held(sim, shop, trouble):
    sim.crawl()
    before = shop.prices
    shop.items[1].price = 9.9
    trouble_at(shop, product_paths(shop)[1:], trouble)
    sim.crawl()
    assert sim.alarms and (sim.news, sim.prices) == ([], before)
    shop.server.pages = {}
    sim.crawl()
    assert (sim.alarms, sim.news) == ("", [("changed", "HC-1")])


@pytest.mark.parametrize("from_listings", [False, True])
def test_a_redesign_is_named_with_its_site_miner_field_rates_and_a_url(sim, shop, from_listings):
    if from_listings:
        sim.use_rules(listing_rules(shop.url))
    sim.crawl()
    shop.price_class = "amount"
    for _ in range(3):
        sim.crawl()
        assert (sim.news, sim.prices) == ([], shop.prices)
    site, miner = shop.url.removeprefix("http://"), "row" if from_listings else "item"
    assert sim.alarms.startswith(
        f'{site}: miner "{miner}": the fill rate of the field "price" fell from 100% to 0% of 36 products,'
        f" as on {shop.url}/"
    )
    sim.edit_rules('".price"', '".amount"')
    sim.crawl()
    assert (sim.alarms, sim.news) == ("", [])


def test_accepting_makes_a_loss_the_new_normal(sim, shop):
    sim.crawl()
    shop.price_class = "amount"
    trouble_at(shop, ["/p/5"], "block page")
    sim.crawl()
    sim.accept()
    assert (sim.alarms, len(sim.news)) == ("", 35)
    assert {key for key, price in sim.prices.items() if price} == {"HC-5"}
    sim.crawl()
    assert (sim.alarms, sim.news) == ("", [])


def test_a_product_never_seen_before_is_listed_at_once_and_announced_later(sim, shop):
    sim.crawl()
    shop.items[99] = item_number(99)
    trouble_at(shop, product_paths(shop)[:-1], "error")
    sim.crawl()
    assert "HC-99" in sim.products and sim.news == []
    shop.server.pages = {}
    sim.crawl()
    assert sim.news == [("new", "HC-99")]


def test_small_passes_add_up_to_an_alarm_and_leak_no_loss(sim, shop):
    sim.edit_rules("match =", 'revisit_interval = "30d"\nmatch =')
    sim.crawl()
    shop.price_class = "amount"
    for number in range(1, 6):
        assert not sim.alarms
        sim.time += 60
        sim.record([sim.visit({"url": f"{shop.url}/p/{number}", "miners": ["item"]})])
        sim.run()
        assert sim.feed(after=36) == []
    assert '"price"' in sim.alarms


def test_a_loss_from_an_untrusted_pass_needs_another_visit(sim, shop):
    sim.crawl()
    shop.price_class = "amount"
    sim.crawl()
    shop.price_class = "price"
    trouble_at(shop, ["/p/1", "/p/2"], "error")
    sim.crawl()
    assert (sim.alarms, sim.news, sim.prices) == ("", [], shop.prices)


def test_a_shop_of_one_product_is_watched_as_well(sim, shop):
    shop.stock_up(1)
    sim.crawl()
    shop.price_class = "amount"
    sim.crawl()
    assert '"price"' in sim.alarms and sim.news == []


def test_most_products_do_not_go_at_once_unless_that_is_accepted(sim, shop):
    sim.crawl()
    shop.stock_up(6)
    sim.crawl()
    assert "30 of 36" in sim.alarms and sim.news == []
    sim.accept()
    assert (len(sim.news), sim.prices) == (30, shop.prices)


@pytest.mark.parametrize(
    ("page", "alarm"),
    [
        (Answer(status=403), "refused us"),
        (Answer(status=404), "no start page"),
        (Answer("Go away"), "found nothing"),
    ],
)
def test_a_first_pass_that_reached_nothing_is_not_trusted(sim, shop, page, alarm):
    shop.server.otherwise = page
    sim.crawl()
    assert alarm in sim.alarms


def test_miners_that_find_nothing_are_not_trusted(sim):
    sim.edit_rules('"#sku"', '"#code"')
    sim.crawl()
    assert "found nothing on 36 pages" in sim.alarms


def test_a_seed_that_is_a_product_s_page_may_go(sim, shop):
    sim.edit_rules('1"\nseekers = ["catalog"]', '1"\nminers = ["item"]')
    sim.crawl(f"{shop.url}/p/1")
    del shop.items[1]
    sim.crawl(f"{shop.url}/p/1")
    assert (sim.alarms, sim.news) == ("", [("gone", "HC-1")])


def test_one_broken_site_holds_back_no_other(sim, shop):
    other = shop.url.replace("127.0.0.1", "other.example")
    seeds = [f"{shop.url}/list?page=1", f"{other}/list?page=1"]
    sim.crawl(*seeds)
    shop.items[1].price = 9.9
    visit = sim.visit

    def visit_with_one_redesigned(task):
        shop.price_class = "amount" if "other" in task["url"] else "price"
        return visit(task)

    sim.visit = visit_with_one_redesigned
    sim.crawl(*seeds)
    assert sim.alarms.startswith("other.example")
    assert [change["url"] for change in sim.changes] == [f"{shop.url}/p/1"]
