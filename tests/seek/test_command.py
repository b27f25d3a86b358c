import gzip

import pytest

from tests.seek.seeking import SHOP, anchors

RULES = r"""
miner.item.fields.name = "h1"
seeker.other = [{ match = 'cart' }]
seeker.catalog = [
    { match = '/list', max_hop = 0, stop = true },
    { match = '/p/', deny = 'old', miners = ["item"], context.shelf = "h1" },
    { next_page = "page", css = ".more" },
]"""
BODY = "<h1>Mugs</h1>" + anchors("/p/1", "/p/old", "/p/1.jpg", "/list", "/cart", "http://other.example/p/2")
PAGE = {"url": f"{SHOP}/", "seekers": ["catalog"], "body": BODY}


def test_a_fetched_page_becomes_tasks(sh, server):
    server.pages["/"] = BODY
    sh.use_rules(RULES)
    assert sh(f"bee-fetch {server.url}/ | bee-seek").values("url") == [
        f"{server.url}/cart",
        f"{server.url}/p/1",
    ]


def test_with_a_every_page_is_passed_on_with_its_keys(sh):
    sh.use_rules(RULES)
    unread = [
        {"url": f"{SHOP}/a", "status": 304},
        {"url": f"{SHOP}/b", "error": {"kind": "http", "message": "404"}, "body": BODY},
        {"url": f"{SHOP}/c", "skip": True},
    ]
    result = sh("bee-seek -a", [*unread, PAGE | {"unknown": 1}])
    *passed, page = result.records
    assert passed == unread and result.err == ""
    assert page.items() >= (PAGE | {"unknown": 1}).items() and list(page)[-1] == "body"
    assert [link["url"] for link in page["links"]] == [f"{SHOP}/p/1"] and page["fingerprint"]


def test_seeker_takes_the_place_of_the_page_s_own(sh):
    sh.use_rules(RULES)
    assert sh("bee-seek --seeker other", [PAGE]).values("url") == [f"{SHOP}/cart"]
    assert 'did you mean "other"' in sh("bee-seek --seeker othre", [PAGE], status=2).err


def test_forgotten_rules_list_every_link_but_do_not_let_a_crawl_loose(sh):
    assert len(sh("bee-seek", [PAGE]).records) == 6
    result = sh("bee-seek -a", [PAGE])
    assert result.record["links"] == [] and "give the rules with -r" in result.err
    sh.use_rules('miner.m.fields.name = "h1"')
    assert sh("bee-seek -a", [{"url": SHOP, "body": BODY}]).record["links"] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_saved_page_reads_the_same_in_any_encoding(sh, encoding):
    sh.write("page.html", "<p>Crème brûlée à la française</p>\r\n<a href='/crème'>x</a>".encode(encoding))
    assert sh(f"bee-seek --url {SHOP}/ page.html").record["url"] == f"{SHOP}/cr%C3%A8me"


def test_a_saved_page_without_an_address_gives_its_whole_urls_and_says_so(sh):
    sh.use_rules(RULES)
    sh.write("page.html", BODY)
    result = sh("bee-seek page.html")
    assert result.values("url") == ["http://other.example/p/2"] and "--url" in result.err
    assert "file:" not in result.out


def test_a_packed_sitemap_is_read_through_a_pipe(sh):
    sh.write("map.xml.gz", gzip.compress(f"<urlset><url><loc>{SHOP}/p/1</loc></url></urlset>".encode()))
    result = sh("gunzip < map.xml.gz | bee-seek -")
    assert (result.values("url"), result.err) == ([f"{SHOP}/p/1"], "")


def test_a_bad_line_is_named_and_the_rest_goes_on(sh):
    result = sh("bee-seek", [{"url": SHOP}, PAGE], status=1)
    assert "line 1: this is a task" in result.err and len(result.records) == 6


def test_a_page_that_was_not_fetched_is_mentioned(sh):
    assert "404" in sh("bee-seek", [{"url": SHOP, "error": {"kind": "http", "message": "404"}}]).err


def test_explain_tells_what_each_rule_made_of_each_link(sh):
    sh.use_rules(RULES)
    result = sh("bee-seek --explain", [PAGE, PAGE | {"seekers": []}])
    assert result.values("url") == [f"{SHOP}/p/1"]
    told = " ".join(result.err.replace(SHOP, "").split())
    for sentence in [
        "seeker.catalog[2]: match = '/p/', deny = 'old' 1 link followed /p/1",
        'past "max_hop" /list',
        '"deny" is found in them /p/old',
        'name the extension in "match" /p/1.jpg',
        'an earlier rule with "stop" matched /list',
        '"match" is not found in them /cart',
        'add it to "hosts" http://other.example/p/2',
        'context.shelf = "Mugs"',
        "this is the last page: the selector finds nothing",
        "not read, as it has no seekers",
    ]:
        assert sentence in told


PLUGIN = """
import os
class Seeker:
    def __init__(self, shelf): self.shelf = shelf
    def seek(self, page):
        print("debugging")
        if page.url.endswith("crash"): os.kill(os.getpid(), 9)
        if page.url.endswith("raise"): raise KeyError("unlucky")
        if page.url.endswith("bad"): yield {"href": "/p"}
        yield {"url": page.css("a")[0].get("href"), "context": {"shelf": self.shelf}, "hop": 0}
        yield {"url": "http://other.example/"}
        for q in "ab": yield {"url": "/find", "form": {"q": q}, "seekers": ["s"], "miners": []}
"""


@pytest.fixture
def plugin(sh):
    sh.write("shop.py", PLUGIN)
    sh.use_rules("""miner.m.fields.name = "h1"
        seeker.s = [{ class_name = "shop.py:Seeker", params.shelf = "top", miners = ["m"] },
                    { match = "cart" }]""")


def test_a_plug_in_s_links_become_tasks_like_any_other(sh, plugin):
    result = sh("bee-seek", [{"url": SHOP, "body": BODY, "context": {"aisle": 4}}])
    product, first, second, cart = result.records
    assert product["url"] == f"{SHOP}/p/1" and product["context"] == {"aisle": 4, "shelf": "top"}
    assert (product["hop"], product["seekers"], product["miners"]) == (1, [], ["m"])
    assert (first["form"], second["form"], second["miners"]) == ({"q": "a"}, {"q": "b"}, [])
    assert cart["url"] == f"{SHOP}/cart" and "debugging" in result.err


def test_a_plug_in_s_failure_costs_its_links_on_that_page_only(sh, plugin):
    pages = [{"url": f"{SHOP}/{name}", "body": BODY} for name in ("crash", "raise", "bad", "good")]
    result = sh("bee-seek -a", pages)
    kinds = [[problem["kind"] for problem in page.get("problems", ())] for page in result.records]
    assert kinds == [["crash"], ["exception"], ["exception"], []]
    assert [len(page["links"]) for page in result.records] == [1, 1, 1, 4]
    assert "unlucky" in result.err and 'has no "url"' in result.err
    sh("bee-seek", pages, status=1)
