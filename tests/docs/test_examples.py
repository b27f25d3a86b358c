"""The examples of the README and of bee(7) are run in their order, against the demo shop."""

import re

import pytest

from tests.demo.shop import DemoShop
from tests.manual import examples_in, man_page
from tests.shell import CHECKOUT, wait_until
from tests.webserver import Answer, moved

README = (CHECKOUT / "README.md").read_text("utf-8")
GUIDE = man_page("bee.7")
LOGIN_FORM = '<form method="post"><input name="user"><input type="password" name="password"></form>'


def examples_between(start, end):
    text = GUIDE[GUIDE.index(f"\n{start}\n") : GUIDE.index(f"\n{end}\n")]
    return examples_in(text)


@pytest.fixture
def run(sh, server):
    """Runs an example with no delay between requests, and with a mail command that can be made to fail."""
    sh.write("stand-ins/bee-fetch", f'#!/bin/sh\nexec "{CHECKOUT}/bin/bee-fetch" --delay 0 "$@"\n')
    sh.write("stand-ins/mail", "#!/bin/sh\ntest ! -e mail-is-down && cat >> mailbox\n")
    sh("chmod +x stand-ins/*")
    sh.env["PATH"] = f"{sh.folder}/stand-ins:{sh.env['PATH']}"
    return lambda example, **options: sh(
        f"set -e\n{example.replace('https://shop.example', server.url)}", **options
    )


def test_the_readme_s_examples_print_what_it_shows(run, server):
    shop = DemoShop(server)
    examples = re.findall(r"```sh\n(.*?)```\n```json\n(.*?)```", README, re.DOTALL)
    assert len(examples) == README.count("```sh") == 2
    for script, shown in examples:
        assert set(shown.splitlines()) <= set(run(script).out.splitlines())
        shop.items[1].price = 9.9


def test_the_tour_goes_from_an_address_to_a_watched_shop(sh, run, server):
    shop = DemoShop(server)
    *start, second_crawl, exports, repair = examples_between("TOUR", "COOKBOOK")
    assert "Tin mug" in "".join(run(example).out for example in start)
    assert {row["sku"]: row["price"] for row in sh("cat products.jsonl").records} == shop.prices
    shop.items[20].price = 9.9
    assert run(second_crawl).record["key"] == "HC-20"
    run(exports)
    assert "HC-20" in sh.read("report.html")
    shop.price_class = "amount"
    run(second_crawl, status=3)
    run(repair)
    assert run(second_crawl).records == []


def test_the_cookbook_s_recipes_give_products(sh, run, shop):
    shop.server.pages["/login"] = lambda visit: moved("/") if b"secret" in visit.body else LOGIN_FORM
    sh("bee-crawl shop.toml")
    *recipes, sql, watch = examples_between("COOKBOOK", "Mail the price drops of many shops")
    assert [len(run(recipe).records) for recipe in recipes] == [10, 26, 36, 1, 36]
    assert [visit.method for visit in shop.server.visits("/login")] == ["GET", "POST"]
    assert run(sql).out.count('"price"') == 3
    visits = len(shop.server.visits())
    sh.start(watch)
    wait_until(lambda: len(shop.server.visits()) > visits + 50)


def test_the_nightly_recipe_misses_no_drop_when_a_night_or_the_mail_fails(sh, run, shop):
    *setting_up, nightly = examples_between("Mail the price drops of many shops", "CLUSTERS")
    for example in setting_up:
        run(example)
    nights = iter(range(9))

    def night(status=0):
        run(f"export RUN={next(nights)}\n{nightly}", status=status)
        return [
            line.partition(":")[0] for line in sh("touch mailbox; cat mailbox; rm mailbox").out.splitlines()
        ]

    assert night() == []
    shop.items[1].price, shop.items[2].price, shop.items[3].price = 9.9, 19.0, None
    sh("touch mail-is-down")
    assert night(status=2) == []
    sh("rm mail-is-down")
    shop.items[3].price, shop.server.otherwise = 1.0, Answer(status=403)
    assert night(status=2) == []
    shop.server.otherwise = shop.answer
    assert night() == ["Tin mug", "Stoneware bowl"]
    assert night() == []


def test_the_cluster_example_crawls(sh, run, shop, postgres):
    (example,) = examples_between("CLUSTERS", "COMMON OPTIONS")
    assert (
        "finished"
        in run(example.replace("postgresql://db.example/crawl", f"'{postgres.new_database()}'")).out
    )
    assert len(sh("cat products.jsonl").records) == 36
