import pytest

from tests.demo.shop import DemoShop
from tests.shell import CHECKOUT, records_in, wait_until
from tests.webserver import Answer

MAKE = f"make -j2 -f '{CHECKOUT}/rules/crawl.mk' RULES=shops"


@pytest.fixture
def shops(sh, new_server, demo_rules):
    named = {name: DemoShop(new_server()) for name in ("a", "b's", "c")}
    for name, shop in named.items():
        sh.write(f"shops/{name}.toml", demo_rules.replace("https://shop.example", shop.url))
    return named


def harvested(sh):
    return {path.stem: len(records_in(path.read_text())) for path in sh.folder.glob("harvest/*.jsonl")}


@pytest.mark.slow
def test_a_failing_shop_stops_no_other_and_is_the_only_one_crawled_again(sh, shops):
    shops["a"].server.pages["/list?page=1"] = Answer(status=403)
    sh(MAKE, status=2)
    assert harvested(sh) == {"b's": 36, "c": 36}
    shops["a"].server.pages = {}
    sh(MAKE)
    assert harvested(sh) == dict.fromkeys(shops, 36)
    assert len(shops["c"].server.visits()) == 40
    sh(f"{MAKE} RUN=again")
    assert len(shops["c"].server.visits()) == 80


@pytest.mark.slow
def test_an_interrupted_make_leaves_no_target_and_resumes(sh, shops):
    making = sh.start(f"{MAKE} CRAWL_FLAGS='--delay 0.1'")
    wait_until(lambda: len(shops["a"].server.visits()) > 20)
    sh.signal(making)
    making.wait()
    assert harvested(sh) == {}
    sh(MAKE)
    assert harvested(sh) == dict.fromkeys(shops, 36)
    assert len(shops["a"].server.visits()) < 55


def test_a_name_that_make_cannot_handle_is_refused(sh, shops):
    sh.write("shops/my shop.toml", "")
    assert "space" in sh(MAKE, status=2).err


@pytest.mark.slow
def test_the_alert_target_tells_of_drops_and_of_a_failed_shop_and_then_fails(sh, new_server, demo_rules):
    sound, broken = DemoShop(new_server(), 3), DemoShop(new_server(), 3)
    for name, shop in {"b's": sound, "c": broken}.items():
        sh.write(f"shops/{name}.toml", demo_rules.replace("https://shop.example", shop.url))
    night = f"{MAKE} -s ALERT_FLAGS='--drop 5%' alert"
    assert sh(f"{night} RUN=1").out == ""
    sound.items[1].price, sound.items[2].price = 1.0, sound.items[2].price - 0.1
    broken.server.otherwise = Answer(status=403)
    failed = sh(f"{night} RUN=2", status=2)
    assert failed.values("alert") == ["price_drop", "trouble"] and "the crawl failed for: c" in failed.err
    broken.server.otherwise = broken.answer
    assert sh(f"{night} RUN=2").record["new"] == "ok"


def test_lists_and_watchlists_are_compared_with_mine_and_a_broken_file_is_in_the_digest(sh, new_server):
    whole, watched = DemoShop(new_server(), 3), DemoShop(new_server(), 3)
    sh.write("shops/rivals.txt", f"{whole.url}/\n")
    sh.write("shops/watch.csv", f"url,sku\n{watched.url}/p/2,B\n{watched.url}/p/2,C\n")
    sh.write("shops/my-export.csv", "sku,name,price\nA,Tin mug,20\nB,Kanne,30\nC,Pot,40\n")
    night = f"{MAKE} MINE=shops/my-export.csv CRAWL_FLAGS='--delay 0' alert report"
    first = sh(f"{night} RUN=1")
    assert sorted(one["mine"]["sku"] for one in first.records) == ["A", "B", "C"] and first.err == ""
    assert "Price index" in sh.read("harvest/report.html") and (sh.folder / "harvest/prices.xlsx").exists()
    sh.write("shops/typo.toml", "seed = http://\n")
    (sh.folder / "shops/watch.csv").unlink()
    second = sh(f"{night} RUN=1", status=2)
    assert (second.record["site"], second.record["new"]) == ("typo", "failed") and second.err.startswith(
        "typo: "
    )
    assert watched.url not in sh.read("harvest/matches/all.jsonl")
    assert len(sh("bee-linkdb check --json harvest/*.db").record["sites"]) == 2
    assert sh("bee-linkdb stats --json harvest/*.db").record["products"] == 4
    assert len(sh("bee-linkdb links harvest/*.db").records) > len(
        sh("bee-linkdb links harvest/rivals.db").records
    )
