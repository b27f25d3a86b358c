"""The examples of the README and of bee(7) are run in their order, against the demo shop."""

import re
import shutil

import openpyxl
import pytest

from tests.demo.shop import DemoShop
from tests.manual import examples_in, man_page
from tests.shell import CHECKOUT
from tests.webserver import Answer, moved

README = (CHECKOUT / "README.md").read_text("utf-8")
GUIDE = man_page("bee.7")
MY_CATALOGUE = 'SKU,Name,Price\nA-1,"Mug, tin",11.00\n'
REGION_FORM = '<form method="post"><select name="country"><option>FR<option>DE</select></form>'
FEED = """<rss xmlns:g="http://base.google.com/ns/1.0"><channel><item><g:id>HC-1</g:id><title>Tin mug</title>
<link>https://shop.example/p/1</link><g:price>12.90 EUR</g:price></item></channel></rss>"""


def recipe(heading):
    """The examples between this heading of bee(7) and the next."""
    (text,) = re.findall(rf"(?s)\n{re.escape(heading)}\n[-=]+\n(.*?)\n[^\n]+\n[-=]{{4,}}\n", GUIDE)
    return "".join(examples_in(f"{text}\n"))


@pytest.fixture
def demo(server):
    return DemoShop(server, size=12)


@pytest.fixture
def mailbox(sh, new_server):
    """Gives what has been sent to $MAIL, here a webhook."""
    receiver = new_server()
    receiver.pages["/"] = "ok"
    sh.env["MAIL"] = receiver.url.replace("http", "json") + "/"
    return lambda: "".join(visit.body.decode() for visit in receiver.visits())


@pytest.fixture
def run(sh, server):
    """Runs an example with no delay between requests."""
    sh.write("stand-ins/bee-fetch", f'#!/bin/sh\nexec "{CHECKOUT}/bin/bee-fetch" --delay 0 "$@"\n')
    sh.write("my-catalogue.csv", MY_CATALOGUE)
    sh("chmod +x stand-ins/*")
    sh.env["PATH"] = f"{sh.folder}/stand-ins:{sh.env['PATH']}"
    return lambda example, **options: sh(
        f"set -e\n{example.replace('https://shop.example', server.url)}", **options
    )


def test_the_readme_s_examples_do_what_it_shows(sh, run, demo, mailbox):
    sh.write("my-export.csv", MY_CATALOGUE)
    for script, shown in re.findall(r"(?s)```sh\n(.*?)```\n(?:```json\n(.*?)```)?", README):
        assert set(shown.splitlines()) <= set(run(script).out.splitlines())
        demo.items[1].price = 9.9 if shown else demo.items[1].price
    assert "Tin mug" in mailbox() and "below mine" in mailbox()
    assert len(sh("cat products.jsonl").records) == 12
    header, row = openpyxl.load_workbook(sh.folder / "prices.xlsx").worksheets[0].values
    assert f"| {' | '.join(header[:6])} |" in README and row[:5] == ("Mug, tin", 11, 9.9, -0.1, 2)


@pytest.mark.slow
def test_a_shop_is_harvested_watched_and_compared(sh, run, demo):
    run(recipe("HARVEST"))
    assert {row["sku"]: row["price"] for row in sh("cat products.jsonl").records} == demo.prices
    demo.items[1].price = 9.9
    assert run(recipe("WATCH")).record["fields"] == {"price": [12.9, 9.9]}
    run(recipe("Prices in pandas") + recipe("COMPARE"))
    assert "Tin mug" in sh.read("report.html") and "Tin mug,,9.9" in sh.read("prices.csv")
    assert 9.9 in list(openpyxl.load_workbook(sh.folder / "compared.xlsx").worksheets[0].values)[1]


@pytest.mark.slow
def test_rules_are_drafted_mended_and_run_from_make(sh, run, server, mailbox):
    demo = DemoShop(server)
    assert len(run(recipe("Exact fields")).records) == 36
    demo.price_class = "amount"
    run("bee-crawl shop.toml", status=3)
    run(recipe("After a redesign"))
    run("bee-crawl shop.toml")
    nightly = recipe("Many shops each night")
    run(nightly)
    demo.items[1].price = 9.9
    run(f"export RUN=tomorrow; {nightly.strip().splitlines()[-1]}")
    assert "Tin mug" in mailbox()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_recipe_for_a_javascript_shop_presses_the_button(run, demo):
    script = """document.body.innerHTML = '<a href="/p/1">Tin mug</a>'"""
    demo.server.pages["/"] = (
        f"<body><button class=load-more>More</button><script>onclick = () => {script}</script>"
    )
    assert "Tin mug" in run(recipe("A JavaScript shop")).values("name")


def test_the_recipe_for_a_region_gate_sends_the_form(run, demo):
    demo.server.pages["/choose-region"] = lambda visit: moved("/") if visit.body else REGION_FORM
    assert len(run(recipe("A region gate or a login")).records) == 12
    assert demo.server.visits("/choose-region")[-1].body == b"country=DE"


@pytest.mark.parametrize(
    ("heading", "path", "body"),
    [
        ("A Merchant feed", "/merchant.xml", FEED),
        ("A supplier's CSV", "/prices.csv", "Nr;Artikel;Preis\nHC-1;Tin mug;12,90\n"),
    ],
    ids=["feed", "csv"],
)
def test_a_whole_catalogue_is_read_from_one_file(run, server, heading, path, body):
    server.pages[path] = Answer(body, headers={"Content-Type": "text/plain"})
    product = run(recipe(heading)).record
    assert (product["sku"], product["name"], product["price"]) == ("HC-1", "Tin mug", 12.9)


@pytest.mark.slow
def test_a_watchlist_tells_of_a_target_and_of_a_size_back_in_stock(run, server, mailbox):
    for price, sold_out in ((12.9, " disabled>L (sold out)"), (9.9, ">L")):
        server.pages["/p/1"] = (
            f'<h1>Linen apron</h1><p class="price">€{price:.2f}</p><form action="/cart/add">'
            f'<select name="size"><option>M<option{sold_out}</select><button>Add to cart</button></form>'
        )
        run(recipe("A watchlist"))
        restocked = run(recipe("A size back in stock")).out
    assert restocked == f"{server.url}/p/1\n" and "target" in mailbox()


@pytest.mark.slow
def test_the_pipelines_of_one_s_own_give_products(run, shop):
    assert len(run(recipe("PIPELINES OF YOUR OWN")).records) == 10 + 26 + 36


def test_the_cluster_example_crawls(sh, run, shop, postgres):
    example = recipe("CLUSTERS").replace("postgresql://db.example/crawl", f"'{postgres.new_database()}'")
    assert "finished" in run(example).out
    assert len(sh("cat products.jsonl").records) == 36
