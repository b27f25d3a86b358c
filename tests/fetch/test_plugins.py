import pytest

from tests.fetch.pages import outcomes, robots_txt

PLUGIN = """
import time

class Shelf:
    def __init__(self, brand):
        self.brand = brand

    def fetch(self, task):
        print("debugging")
        name = task.pop("url").rpartition("/")[2]
        if name == "raises":
            raise KeyError("unlucky")
        if name == "hangs":
            time.sleep(60)
        return {
            "text": f"<meta charset=gbk>{self.brand}",
            "bytes": "<meta charset=gbk>女鞋".encode("gbk"),
            "dict": {"body": "{}", "final_url": "/moved", "headers": {"ETag": "1", "Set-Cookie": "s=1"}},
            "gone": {"status": 410},
            "blocked": {"error": {"kind": "blocked", "message": "captcha"}},
            "large": "x" * 2000,
            "time": str(time.monotonic()),
        }.get(name)
"""
RULES = 'class_name = "shelf.py:Shelf"\nparams = { brand = "Thé" }\nmax_size = 1000\ntimeout = 1'


@pytest.fixture(autouse=True)
def plugin(sh):
    sh.write("shelf.py", PLUGIN)


def test_a_plug_in_gives_text_bytes_or_a_page_even_for_a_host_that_we_cannot_reach(fetch, closed_port):
    tasks = [f"http://127.0.0.1:{closed_port}/{name}" for name in ("text", "bytes", "dict")]
    for flags in ("--warc w.gz", "--replay w.gz"):
        text, encoded, page = fetch(*tasks, fetcher=f'{RULES}\nencoding = "gbk"', flags=flags)
        assert (text["body"][-3:], encoded["body"][-2:], page["body"]) == ("Thé", "女鞋", "{}")
        assert page["final_url"].endswith("/moved") and "set-cookie" not in page["headers"]
        assert ("debugging" in fetch.outcome.err) == ("warc" in flags)


def test_a_plug_ins_fault_costs_that_page_only(fetch, server):
    names = ("raises", "hangs", "nothing", "gone", "blocked", "large", "text")
    pages = fetch(*(f"{server.url}/{name}" for name in names), fetcher=RULES)
    assert outcomes(pages) == ["connection", "timeout", "connection", "http", "blocked", "too_large", 200]
    assert "unlucky" in pages[0]["error"]["message"] and "shelf.py, line" in pages[0]["error"]["message"]


def test_a_plug_in_keeps_to_robots_txt_and_the_delay(fetch, server):
    server.pages["/robots.txt"] = robots_txt("User-agent: *\nDisallow: /text")
    first, second, closed = fetch(
        *(f"{server.url}/{name}" for name in ("time", "time", "text")), fetcher=RULES, flags="--delay 0.3"
    )
    assert float(second["body"]) - float(first["body"]) > 0.2 and closed["error"]["kind"] == "robots"


def test_a_plug_in_that_cannot_be_made_is_refused_at_the_start(sh, server):
    sh.use_rules('fetcher.default.class_name = "shelf.py:Shelf"')
    assert "brand" in sh(f"bee-fetch {server.url}", status=2).err
