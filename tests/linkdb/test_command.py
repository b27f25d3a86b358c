import json

import pytest

RECORD = 'bee-linkdb record "$DB"'
CRAWL = 'bee-crawl --db "$DB" shop.toml'


def test_record_passes_each_page_on_without_its_body(sh, db_name):
    pages = [
        {"url": "http://shop.example/1", "body": "<p>", "x_mine": 1},
        {"url": "http://shop.example/2", "skip": True},
    ]
    assert sh(RECORD, pages).records == [{"url": pages[0]["url"], "x_mine": 1, "recorded": True}, pages[1]]


@pytest.mark.slow
def test_recording_the_same_pages_again_changes_nothing(sh, shop, db_name):
    sh(f"bee-fetch {shop.url}/p/1 {shop.url}/p/2 | bee-mine -a > old.jsonl; sleep 1")
    shop.items[1].price = 9.9
    sh(f"bee-fetch {shop.url}/p/1 {shop.url}/p/2 | bee-mine -a > new.jsonl")
    sh(f"{RECORD} < old.jsonl; {RECORD} < new.jsonl")
    state = 'for verb in products changes "changes --after 0" links stats; do bee-linkdb $verb "$DB"; done'
    before = sh(state).out
    sh(f"{RECORD} < new.jsonl; {RECORD} < old.jsonl")
    assert sh(state).out == before
    assert sh('bee-linkdb changes "$DB"').record["fields"] == {"price": [12.9, 9.9]}


def test_any_text_is_a_key_and_a_value(sh, db_name):
    keys = ["'); DROP TABLE pages; --", "nul\0", "%s ? é\u2028", "".join(map(str, range(3000)))]
    for price in (1, 2):
        pages = [
            {"url": f"http://shop.example/{number}", "products": [{"_key": key, "name": key, "price": price}]}
            for number, key in enumerate(keys)
        ]
        sh(RECORD, pages)
    assert sh('bee-linkdb products "$DB"').values("name") == sorted(keys)
    changes = sh('bee-linkdb changes "$DB"').records
    assert {one["key"]: one["fields"] for one in changes} == {key: {"price": [1, 2]} for key in keys}


def test_a_bad_line_is_named_and_the_rest_is_recorded(sh, db_name):
    good = {"url": "http://shop.example/1", "products": [{"price": 1}]}
    outcome = sh(RECORD, [{"url": "http://shop.example/2"}, good | {"mined": {"m": 3}}, good], status=1)
    assert "line 1: this is a task" in outcome.err and 'line 2: "mined"' in outcome.err
    assert sh('bee-linkdb products "$DB"').record["_key"] == good["url"]


def test_the_reports_describe_the_latest_pass(sh, shop, db_name):
    shop.stock_up(5)
    sh(CRAWL)
    shop.items[1].price = 9.9
    del shop.items[2]
    assert "0 new, 1 changed, 1 gone" in sh(CRAWL).err
    stats = sh('bee-linkdb stats --json "$DB"').record
    assert stats.pop("bytes") > 0 and stats.pop("seconds") >= 0
    assert stats == {
        "pages": 6,
        "status_counts": {"200": 2, "304": 3, "404": 1},
        "errors": {"http": 1},
        "products": 4,
    }
    assert "404: 1" in sh('bee-linkdb stats "$DB"').out
    assert len(sh('bee-linkdb links "$DB"').records) == 6
    failed = sh('bee-linkdb links --failed "$DB"').record
    assert (failed["url"], failed["referer"]) == (f"{shop.url}/p/2", f"{shop.url}/list?page=1")
    assert [row["change"] for row in sh('bee-linkdb history "$DB" HC-1').records] == ["new", "changed"]
    assert "HC-77" in sh('bee-linkdb history "$DB" HC-77', status=1).err
    assert sh('bee-linkdb changes --after 5 "$DB"').values("id") == [6, 7]


def test_an_untrusted_pass_exits_3_and_says_what_to_do(sh, shop, db_name):
    sh(CRAWL)
    shop.price_class = "amount"
    said = sh(CRAWL, status=3).err
    assert "bee-rules repair -r shop.toml" in said and "check --accept" in said and "honeycomb" not in said
    sh('bee-linkdb check "$DB"', status=3)
    sh('bee-linkdb check --accept "$DB" && bee-linkdb check "$DB"')


@pytest.mark.slow
def test_the_views_can_be_browsed_while_a_pass_is_open(sh, shop):
    sh("bee-crawl --db c.db shop.toml && bee-crawl --max-pages 3 --db c.db shop.toml")

    def first(query):
        return json.loads(sh(f'sqlite-utils c.db "{query} LIMIT 1"').out)[0]

    assert first("SELECT name, price FROM products WHERE key = 'HC-1'") == {"name": "Tin mug", "price": 12.9}
    assert first("SELECT change, COUNT(*) AS n FROM changes") == {"change": "new", "n": 36}
    assert first("SELECT url FROM links WHERE hop = 0") == {"url": f"{shop.url}/list?page=1"}
