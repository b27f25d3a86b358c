import os
import pty
import signal

import pytest

from tests.demo.shop import DemoShop
from tests.shell import records_in, wait_until

LOOP = "bee-fetch | bee-seek -a | bee-mine -a | bee-linkdb record c.db | bee-frontier push c.db"


def prices_in(outcome):
    assert len(outcome.records) == len(set(outcome.values("sku")))
    return {product["sku"]: product["price"] for product in outcome.records}


def test_a_crawl_prints_each_product_once_and_ends_with_a_summary(sh, shop):
    outcome = sh("bee-crawl shop.toml")
    assert prices_in(outcome) == prices_in(sh("bee-linkdb products shop.db")) == shop.prices
    assert "40 succeeded, 0 failed; 36 products" in outcome.err
    assert sh("bee-crawl -q shop.toml").err == ""


def test_a_url_alone_is_harvested_without_rules(sh, shop):
    assert prices_in(sh(f"bee-crawl --delay=0 {shop.url}")) == shop.prices


def test_the_printed_commands_do_the_same(sh, shop):
    sh.write("it's $mine.toml", sh.read("shop.toml"))
    script = sh("""bee-crawl --print --db 'a b.db' --max-pages 99 --delay 0 "it's \\$mine.toml" """).out
    assert not shop.server.all_visits
    assert prices_in(sh(script)) == prices_in(sh("bee-linkdb products 'a b.db'")) == shop.prices


def test_each_crawl_has_a_database_of_its_own_in_this_folder(sh):
    crawls = [
        "shops/a.toml",
        "https://a.example/x",
        "site http://u:pw@a.example:81",
        "-s q=a/b s",
        "-s 'q=a b' s",
    ]
    names = [sh(f"bee-crawl --print {arguments}").out.split()[-1] for arguments in crawls]
    assert names[:3] == ["a.db", "auto-a.example.db", "site-a.example-81.db"]
    assert names[3] != names[4] and "/" not in names[3]


@pytest.mark.parametrize(
    "wrong", ["", "--db", "-j 0 shop.toml", "--nope shop.toml", "typo.toml", "--delay x shop.toml"]
)
def test_wrong_usage_exits_2_before_any_request(sh, shop, wrong):
    assert sh(f"BEE_RULES= bee-crawl {wrong}", status=2).err
    assert not shop.server.all_visits


def test_a_list_with_a_bad_line_is_crawled_and_checked_and_exits_1(sh, shop):
    sh.write("list.txt", f"{shop.url}/p/1\nhtp:/oops\n")
    outcome = sh("bee-crawl --from list.txt --miner item shop.toml", status=1)
    assert outcome.record["sku"] == "HC-1" and "1 new" in outcome.err


def test_an_address_without_its_scheme_is_not_taken_for_rules(sh):
    assert "https://shop.example/list" in sh("bee-crawl shop.example/list", status=2).err


@pytest.mark.slow
def test_layer_by_layer_gives_the_same(sh, shop):
    layers = f"while bee-frontier pending c.db; do bee-frontier pop c.db > tasks; < tasks {LOOP}; done"
    assert prices_in(sh(f"bee-frontier seed c.db; {layers}")) == shop.prices
    assert len(sh("bee-linkdb changes c.db").records) == 36


@pytest.mark.slow
def test_pipelines_share_a_budget_and_never_mix_their_lines(sh, shop, new_server):
    shops = [shop, *(DemoShop(new_server()) for _ in range(3))]
    for each in shops:
        for item in each.items.values():
            item.name *= 3000
    crawl = f"bee-crawl -j 3 --db c.db shop.toml {' '.join(each.url for each in shops)}"
    first = sh(f"{crawl} --max-pages 50 | cat").records
    assert sum(len(each.server.visits()) for each in shops) <= 50
    assert len({product["url"] for product in first + sh(f"{crawl} | cat").records}) == 4 * 36


@pytest.mark.parametrize(("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)])
def test_ctrl_c_or_kill_ends_every_pipeline(sh, shop, send, number):
    crawl = sh.start("exec bee-crawl -j 2 --delay 0.2 shop.toml")
    wait_until(lambda: len(shop.server.visits()) > 3)
    send(crawl.pid, number)
    assert crawl.wait(20) == -number
    wait_until(
        lambda: not any(w["alive"] for w in sh("bee-frontier status --json shop.db").record["workers"])
    )
    assert len(shop.server.visits()) < 40


@pytest.mark.slow
def test_forever_goes_on_after_an_untrusted_pass(sh, shop):
    shop.stock_up(6)
    sh.write("shop.toml", sh.read("shop.toml").replace("\nseekers", "\nrevisit_interval = 1\nseekers"))
    sh.start("touch said; bee-crawl --forever shop.toml 2> said")
    wait_until(lambda: shop.server.visits() and "6 new" in sh.read("said"))
    shop.price_class = "amount"
    wait_until(lambda: "not trusted" in sh.read("said"))
    shop.items[1].price, shop.price_class = 9.9, "price"
    wait_until(lambda: "1 changed" in sh.read("said"))
    assert sh("bee-linkdb changes --after 6 shop.db").record["fields"] == {"price": [12.9, 9.9]}


def test_a_filter_that_drops_a_line_is_named(sh, shop):
    pop = "bee-frontier seed c.db && bee-frontier pop --follow --patience 2 c.db"
    assert "--line-buffered" in sh(f"{pop} | grep --line-buffered -v '/p/7\"' | {LOOP}", status=1).err


@pytest.mark.slow
def test_a_slow_reader_is_not_taken_for_a_filter(sh, shop):
    for item in shop.items.values():
        item.name *= 8000
    assert len(sh("bee-crawl --patience 4 shop.toml | (read -r first; sleep 8; cat)").records) == 35


def test_a_terminal_gets_a_bar_and_no_escape_from_the_shop(sh, shop):
    shop.items[1].name = "Mug\x9b31m\x1b]0;title\x07"
    terminal, its_end = pty.openpty()
    crawl = sh.start("bee-crawl --delay 0.03 shop.toml", its_end)
    os.close(its_end)
    shown = b""
    while b"36 new" not in shown:
        shown += os.read(terminal, 1 << 16)
    assert crawl.wait() == 0
    os.close(terminal)
    text = shown.decode().replace("\r\x1b[K", "\n")
    assert "\n[#" in text and not {"\x1b", "\x9b", "\x07"} & set(text)
    assert len(records_in("\n".join(line for line in text.splitlines() if line.startswith("{")))) == 36


def test_a_default_database_refuses_another_file_of_the_same_name(sh, shop):
    for owner, number in (("ann", 1), ("bob", 2)):
        sh.write(f"{owner}/watch.csv", f"url\n{shop.url}/p/{number}\n")
    sh("bee-crawl --delay 0 --only ann/watch.csv")
    refusal = sh("bee-crawl --delay 0 --only bob/watch.csv", status=2).err
    assert "ann/watch.csv" in refusal and "--db" in refusal
    assert sh("bee-linkdb products auto-watch.csv.db").values("sku") == ["HC-1"]
    sh("mv ann anne; bee-crawl --delay 0 --only anne/watch.csv")


@pytest.mark.parametrize(
    "value", ["feed=https://a.example/f.xml?key=", "feed=https://a.example/", "api_key="]
)
def test_no_secret_lands_in_the_name_of_a_database(sh, value):
    names = [sh(f"bee-crawl --print -s '{value}s3cret{n}' a.toml").out.split()[-1] for n in range(2)]
    assert "s3cret" not in str(names) and names[0] != names[1]
