"""The queue's contract, on both databases."""

import re
import sqlite3

import pytest

from beetools.frontier import status, upkeep
from tests.simulation import DAY, HOUR, Simulation
from tests.webserver import Answer, moved, one_by_one

ALL = re.compile("")


def with_interval(sim, interval):
    sim.use_rules(re.sub(r"(?m)^(url|match) =", rf"revisit_interval = {interval}\n\1 =", sim.rules_text))


def test_a_pass_visits_each_task_once_and_breadth_first(sim, shop):
    assert len(sim.crawl()) == 36
    paths = shop.server.paths()
    assert len(paths) == len(set(paths)) == 40
    assert paths.index("/list?page=3") < paths.index("/p/11") and paths.index("/p/30") < paths.index("/p/31")
    assert vars(status.counts(sim.db)) == dict(pending=0, leased=0, done=40, failed=0, products=36, hosts=1)  # noqa: C408


def test_priority_comes_before_depth(sim, shop):
    sim.edit_rules("match = '/list", "priority = 1\nmatch = '/list")
    sim.seed()
    for _ in range(4):
        sim.run(most=1)
    assert all(path.startswith("/list") for path in shop.server.paths())


def test_a_task_is_due_at_nine_tenths_of_its_interval(sim, shop):
    with_interval(sim, '"10h"')
    sim.crawl()
    assert sim.crawl(after=8.9 * HOUR) == []
    assert len(sim.crawl(after=0.2 * HOUR)) == 36
    assert len(sim.crawl(after=1, force=True)) == 36
    assert {visit.status for visit in shop.server.visits()} == {200}


@pytest.mark.parametrize("db_name", ["sqlite"], indirect=True)
def test_an_interval_adapts_to_how_often_the_products_change(sim, shop):
    shop.stock_up(2)
    with_interval(sim, '["1h", "7d"]')
    visits = []
    for _ in range(48):
        shop.items[1].price += 1
        sim.crawl(after=HOUR)
        visits += shop.server.paths()
    assert visits.count("/p/1") == 48 and 3 <= visits.count("/p/2") <= 8


def test_a_sitemap_s_lastmod_makes_a_page_due(sim, shop):
    def sitemap(day):
        entries = [(1, day), (2, 1)]
        rows = (f"<url><loc>{shop.url}/p/{n}</loc><lastmod>2020-01-0{d}</lastmod></url>" for n, d in entries)
        shop.server.pages["/sitemap.xml"] = f"<urlset>{''.join(rows)}</urlset>"

    sim.edit_rules("match =", 'revisit_interval = "30d"\nmatch =')
    for day in (1, 2):
        sitemap(day)
        sim.crawl(f"{shop.url}/sitemap.xml")
    assert shop.server.paths("/p/") == ["/p/1"]


def test_a_passing_fault_is_retried_and_a_dead_link_is_retired(sim, shop):
    shop.server.pages["/p/1"] = one_by_one(Answer(status=503), shop.product_page(1))
    assert len(sim.crawl()) == 36
    del shop.items[2]
    visits = [sim.crawl() and shop.server.paths().count("/p/2") for _ in range(5)]
    assert visits == [1, 1, 1, 0, 0]


def test_a_host_s_pause_outlives_the_process(sim):
    sim.seed()
    (task,) = sim.pop()
    sim.push([task | {"error": {"kind": "deferred", "retry_after": 0}, "pace": {"pause": HOUR}}])
    sim.restart()
    assert sim.pop() == sim.pop() == []
    sim.time += HOUR
    assert "attempt" not in sim.pop()[0]


def test_a_page_whose_lease_has_ended_settles_nothing(sim):
    sim.seed()
    pages = sim.record([sim.visit(task) for task in sim.pop()])
    upkeep.release(sim.db, ALL)
    assert sim.push(pages) == []
    assert vars(status.counts(sim.db)) | {"hosts": 0} == dict.fromkeys(vars(status.counts(sim.db)), 0) | {
        "pending": 1
    }


def test_a_task_is_visited_again_for_a_miner_that_it_lacked(sim, shop):
    sim.seed()
    sim.push([{"url": f"{shop.url}/p/35", "seekers": [], "miners": [], "priority": 1}])
    assert len(sim.run()) == 36
    assert shop.server.paths().count("/p/35") == 2


def test_the_target_of_a_redirect_is_not_harvested_twice(sim, shop):
    shop.server.pages["/p/1"] = moved("/p/35")
    assert [product["sku"] for product in sim.crawl()].count("HC-35") == 1


def test_urls_that_edited_rules_no_longer_lead_to_are_forgotten(sim, shop):
    sim.crawl()
    sim.edit_rules(r"/p/\d+$", r"/p/\d$")
    assert len(sim.crawl()) == 9


def test_urls_that_a_new_rule_stops_are_forgotten(sim, shop):
    sim.crawl()
    first_rule = "[[seeker.catalog]]\n"
    stop = "match = '/p/1$'\nmax_hop = 0\nstop = true\n"
    sim.use_rules(sim.rules_text.replace(first_rule, first_rule + stop + first_rule, 1))
    assert len(sim.crawl()) == 35 and "/p/1" not in shop.server.paths()


def test_retry_requeues_the_failed_and_drop_forgets(sim, shop):
    with_interval(sim, '"30d"')
    shop.server.pages = {"/p/1": Answer(status=403), "/p/2": Answer(status=403)}
    sim.crawl()
    shop.server.pages = {}
    assert upkeep.retry(sim.db, re.compile("/p/1$")) == 1
    assert [product["sku"] for product in sim.run()] == ["HC-1"]
    assert upkeep.drop(sim.db, re.compile("/p/2$")) == 1
    assert sim.crawl(after=DAY) == []


def test_a_late_page_of_a_worker_that_was_given_up_does_not_hide_the_pass_s_changes(sim):
    sim.seed()
    (task,) = sim.pop()
    upkeep.release(sim.db, ALL)
    sim.run()
    sim.time += 60
    sim.push(sim.record([sim.visit(task)]))
    assert len(sim.changes) == 36


def test_a_running_pass_never_reads_the_whole_queue(sh, shop, monkeypatch):
    statements, connect, name = [], sqlite3.connect, str(sh.folder / "c.db")

    def traced(*args, **options):
        connection = connect(*args, **options)
        connection.set_trace_callback(statements.append)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    with Simulation(name, shop, sh.read("shop.toml")) as sim:
        sim.seed()
        statements.clear()
        sim.run(most=20)
        queries = {each for each in statements if "FROM tasks" in each}
    db = connect(name)
    whole = re.compile(r"SCAN tasks(?! USING .*tasks_(pending|waiting|leased|once|watched))")
    scans = [
        each for each in queries if whole.search(str(db.execute(f"EXPLAIN QUERY PLAN {each}").fetchall()))
    ]
    db.close()
    assert len(queries) > 5 and scans == []
