"""Each site goes at its own pace, and the user steers it."""

import pytest

from beetools.core.errors import UsageError
from beetools.crawl.forgetting import forget_site
from beetools.crawl.tasks import has_open_tasks
from beetools.frontier import status, steering
from beetools.frontier.seed.seeding import first_due, seed
from beetools.linkdb import closing
from tests.linkdb.shops import product_paths, trouble_at
from tests.simulation import DAY, HOUR

GOOD, SLOW = "good.example", "slow.example"
SEEDS = [f"http://{site}/list?page=1" for site in (GOOD, SLOW)]


@pytest.fixture(autouse=True)
def small_shop(shop):
    shop.stock_up(4)


def run_while_ready(sim):
    while tasks := sim.pop():
        sim.push(sim.record([sim.visit(task) for task in tasks]))
    closing.catch_up(sim.db)


def sites_with_news(sim):
    return [change["site"] for change in sim.changes]


def test_a_site_that_waits_holds_up_no_other_and_goes_on_where_it_was(sim, shop):
    sim.crawl(*SEEDS)
    visit, asked = sim.visit, []

    def visit_with_one_pause(task):
        asked.append(task["url"])
        if task["url"] == f"http://{SLOW}/p/4" and asked.count(task["url"]) == 1:
            return task | {"error": {"kind": "deferred", "retry_after": 0}, "pace": {"pause": DAY}}
        return visit(task)

    sim.visit = visit_with_one_pause
    for price in (9.9, 5.0):
        shop.items[1].price = price
        sim.time += HOUR
        sim.seed(*SEEDS)
        run_while_ready(sim)
        assert sites_with_news(sim) == [GOOD]
    assert (sim.sites[GOOD]["complete"], sim.sites[SLOW]["complete"]) == (True, False)
    (held,) = status.status(sim.db)["held_hosts"]
    assert (held["host"], held["reason"]) == (SLOW, "it asked for a pause")
    sim.crawl(*SEEDS)
    assert sites_with_news(sim) == [SLOW]
    assert sum(SLOW in url for url in asked) == 6
    assert sim.db.rows("SELECT site, pass FROM site_status ORDER BY site") == [(GOOD, 4), (SLOW, 2)]


def test_a_site_is_not_judged_while_its_sitemap_on_another_host_is_to_come(sim, shop):
    sim.seed(SEEDS[0])
    sim.push([{"url": "http://cdn.example/list?page=1", "hop": 1, "seed_site": GOOD}])
    steering.set_paused(sim.db, "cdn.example", True)
    run_while_ready(sim)
    assert sim.feed() == []
    steering.set_paused(sim.db, "cdn.example", False)
    run_while_ready(sim)
    assert GOOD in sites_with_news(sim)


def test_a_shallow_crawl_is_judged_for_what_it_saw_night_after_night(sim, shop):
    shop.stock_up(12)
    sim.max_hop = 1
    sim.crawl()
    for price in (9.9, 5.0):
        shop.items[1].price = price
        sim.crawl()
        assert sim.news == [("changed", "HC-1")] and "2 pages left out (they lie beyond hop 1)" in sim.notes
    sim.max_hop = None
    sim.crawl()
    assert (sim.prices, sim.site["complete"]) == (shop.prices, True)


def test_a_shallow_watch_waits_for_its_pages_and_not_for_those_beyond_its_limit(sim, shop):
    shop.stock_up(12)
    sim.edit_rules("\nseekers", '\nrevisit_interval = "1d"\nseekers')
    sim.edit_rules("\nminers", '\nrevisit_interval = "1d"\nminers')
    sim.max_hop = 1
    sim.crawl()
    assert not seed(sim.db, sim.rules, list, force=False, waits=True)
    assert first_due(sim.db, only=False)[0] > sim.time + HOUR
    sim.time, sim.max_hop = sim.time + DAY, None
    assert seed(sim.db, sim.rules, list, force=False, waits=True)
    assert status.counts(sim.db).pending == sim.db.value("SELECT COUNT(*) FROM tasks")


def test_a_shop_that_refuses_everything_is_not_asked_for_every_url(sim, shop):
    shop.stock_up(100)
    sim.crawl()
    trouble_at(shop, [*product_paths(shop), *(f"/list?page={n}" for n in range(1, 11))], "forbidden")
    sim.crawl()
    assert len(shop.server.paths()) < 50 and sim.alarms and sim.site["unchecked"] == 100
    shop.server.pages = {}
    sim.crawl()
    assert (len(shop.server.paths()), sim.site["reasons"]) == (110, [])


def test_a_pause_of_all_hosts_also_holds_those_that_are_found_later(sim):
    sim.seed(SEEDS[0])
    steering.set_paused(sim.db, None, True)
    sim.seed(SEEDS[1])
    assert sim.pop() == [] and f"{SLOW}: paused" in status.as_text(status.status(sim.db))
    steering.set_paused(sim.db, f"https://www.{SLOW}/any", False)
    assert [task["url"] for task in sim.pop()] == SEEDS[1:]
    with pytest.raises(UsageError, match=f'no host "typo.example"; it has {GOOD}, {SLOW}'):
        steering.set_paused(sim.db, "typo.example", True)


def test_a_delay_that_was_set_goes_with_every_task_until_it_is_taken_back(sim):
    sim.seed(SEEDS[0])
    steering.set_delay(sim.db, GOOD, 2.5)
    (task,) = sim.pop()
    assert task["pace"] == {"override": 2.5}
    sim.push([sim.visit(task) | {"pace": {"delay": 2.5}}])
    assert status.status(sim.db)["seconds_left"] == 10
    steering.set_delay(sim.db, GOOD, None)
    assert ["pace" in task for task in sim.pop()] == [False] * 4


def test_a_site_is_forgotten_whole_and_its_change_ids_are_not_given_out_again(sim, shop):
    sim.crawl(*SEEDS)
    last_id = sim.feed()[-1]["id"]
    assert forget_site(sim.db, SLOW) == 4
    assert list(sim.sites) == [GOOD] and sim.db.value("SELECT COUNT(*) FROM snapshots") == 4
    shop.items[1].price = 9.9
    sim.crawl(SEEDS[0])
    assert [change["site"] for change in sim.feed(last_id)] == [GOOD] and len(shop.server.paths()) == 5
    with pytest.raises(UsageError, match="no site"):
        forget_site(sim.db, SLOW)


def test_a_watchlist_is_all_that_is_visited_and_a_row_leaves_without_a_change(sim, shop):
    first, second, elsewhere = f"http://{GOOD}/p/1", f"http://{GOOD}/p/2", f"http://{SLOW}/p/3"
    sim.crawl(first, second, elsewhere, only=True)
    assert sorted(shop.server.paths()) == ["/p/1", "/p/2", "/p/3"]
    sim.crawl(second, only=True)
    assert (shop.server.paths(), sim.news, list(sim.products)) == (["/p/2"], [], ["HC-2"])
    sim.crawl(first, second, only=True)
    assert sorted(sim.products) == ["HC-1", "HC-2"]
    assert sim.db.column("SELECT DISTINCT first_harvest FROM changes") == [1]


def test_a_watchlist_leaves_the_rest_of_a_crawled_shop_as_it_is(sim, shop):
    sim.crawl()
    sim.crawl(f"{shop.url}/p/1", only=True)
    assert (shop.server.paths(), sim.prices, has_open_tasks(sim.db)) == (["/p/1"], shop.prices, False)


def test_a_watched_page_is_never_given_up(sim, shop):
    url = f"{shop.url}/p/1"
    sim.crawl(url, only=True)
    item = shop.items.pop(1)
    for _ in range(4):
        sim.crawl(url, only=True)
    shop.items[1] = item
    sim.crawl(url, only=True)
    assert [change["change"] for change in sim.feed()] == ["new", "gone", "new"]


def test_a_pass_with_the_clock_ahead_does_not_silence_the_watch(sim, shop):
    sim.edit_rules("[[seed]]", '[[seed]]\nrevisit_interval = "1d"')
    sim.crawl(after=30 * DAY)
    shop.items[3].price = 1.0
    sim.crawl(after=-29 * DAY)
    assert sim.news == [("changed", "HC-3")]
