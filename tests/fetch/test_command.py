"""bee-fetch as a filter: its records, streams and exit statuses."""

import json
import subprocess
from urllib.parse import parse_qs

import pytest

from beetools.rules.load import load_rules
from tests.fetch.pages import outcome, outcomes
from tests.shell import wait_until
from tests.webserver import Answer, moved


def test_a_page_is_its_task_with_the_reply_and_the_body_last(sh, server):
    server.pages["/p"] = Answer("<h1>Café</h1>", headers={"ETag": '"7"', "Set-Cookie": "s=hush"})
    result = sh("bee-fetch", [{"url": f"{server.url}/p#top", "hop": 2, "x_mine": [1]}])
    page = result.record
    assert list(page)[-1] == "body"
    assert page.pop("fetched_at").endswith("Z")
    assert page == {
        "url": f"{server.url}/p#top",
        "hop": 2,
        "x_mine": [1],
        "final_url": f"{server.url}/p",
        "status": 200,
        "headers": {"content-type": "text/html; charset=utf-8", "content-length": "14", "etag": '"7"'},
        "encoding": "utf-8",
        "bytes": 14,
        "pace": {"delay": 1.0, "per_host": 2},
        "body": "<h1>Café</h1>",
    }
    assert server.visits()[0].headers["User-Agent"].startswith("beetools/")
    assert result.err == ""


def test_a_dead_link_is_data_on_stdin_and_a_failure_as_an_argument(sh, server):
    assert sh("bee-fetch", f"{server.url}/gone").record["error"] == {
        "kind": "http",
        "message": "404 Not Found",
    }
    result = sh(f"bee-fetch {server.url}/gone", status=1)
    assert result.record["status"] == 404 and "body" not in result.record
    assert result.err == f"bee-fetch: {server.url}/gone: 404 Not Found\n"


def test_a_bad_line_is_named_and_the_others_are_fetched(sh, server):
    result = sh("bee-fetch --delay 0", f"\ufeff{server.url}/a\r\n{{broken\r\n\r\n{server.url}/b", status=1)
    assert len(result.records) == 2 and "line 2" in result.err


def test_tasks_that_cannot_be_sent_get_an_error_each(fetch, server):
    pages = fetch(
        "ftp://127.0.0.1/x",
        "shop",
        "http://[broken/",
        f"{server.url}/{'x' * 2083}",
        {"url": server.url, "fetcher": "nobody"},
        {"url": server.url, "method": "GET / HTTP/1.1\r\n"},
    )
    assert outcomes(pages) == ["bad_url"] * 6
    assert not any("retry_after" in page["error"] for page in pages) and server.all_visits == []


def test_a_skipped_task_passes_untouched(fetch, server):
    task = {"url": server.url, "skip": True, "pace": {"slowdown": 1}}
    assert fetch(task) == [task] and server.all_visits == []


def test_a_page_fetched_again_loses_its_old_story(fetch, server):
    server.pages["/"] = "new"
    (page,) = fetch({"url": server.url, "error": {"kind": "timeout"}, "products": [], "body": "old"})
    assert page["body"] == "new" and not {"error", "products"} & page.keys()


def test_pages_come_out_before_the_input_ends_and_a_closed_stdout_ends_it(sh, server):
    process = sh.start("exec bee-fetch", subprocess.PIPE)
    process.stdin.write(f"{server.url}/a\n".encode())
    process.stdin.flush()
    assert json.loads(process.stdout.readline())["status"] == 404
    process.stdout.close()
    assert (process.wait(30), process.stderr.read()) == (0, b"")


def test_a_slow_reader_holds_the_fetching_back(sh, server):
    server.otherwise = "x" * 400_000
    sh.write("list", "".join(f"{server.url}/{n}\n" for n in range(60)))
    process = sh.start("bee-fetch --delay 0 < list", subprocess.PIPE)
    wait_until(lambda: len(server.visits()) >= 2)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.5)
    assert len(server.visits()) < 10
    assert len(process.stdout.readlines()) == 60


def test_a_full_disk_is_a_clear_error(sh, server):
    assert "cannot write" in sh(f"ulimit -f 0; trap '' XFSZ; bee-fetch {server.url} > out", status=1).err


@pytest.mark.parametrize("flags", ["--timeout 0", "--max-size 0", "--per-host 0", "--warc a --replay a"])
def test_wrong_flags_are_refused_before_any_request(sh, server, flags):
    sh(f"bee-fetch {flags} {server.url}", status=2)
    assert server.all_visits == []


def test_verbose_names_each_request(sh, server):
    assert f"GET {server.url}/a: 404" in sh("bee-fetch -v", f"{server.url}/a").err


def test_forms_and_json_are_posted(fetch, server):
    server.otherwise = lambda v: json.dumps([v.method, v.path, v.headers["Content-Type"], v.body.decode()])
    form, query, posted = (
        json.loads(page["body"])
        for page in fetch(
            {"url": server.url, "form": {"q": "thé & co", "tag": [1, True], "none": None}},
            {"url": f"{server.url}/?a=1", "method": "get", "form": {"q": "x y"}},
            {"url": server.url, "method": "PUT", "json_body": {"page": 2}},
        )
    )
    assert form[:3] == ["POST", "/", "application/x-www-form-urlencoded"]
    assert parse_qs(form[3]) == {"q": ["thé & co"], "tag": ["1", "true"]}
    assert query == ["GET", "/?a=1&q=x+y", None, ""]
    assert posted == ["PUT", "/", "application/json", '{"page":2}']


def test_a_url_is_sent_as_a_browser_would_send_it(fetch, server):
    fetch(f"{server.url}/a%2fb/é?q=%zz&r=%26&s[]=a|b c")
    assert server.paths() == ["/a%2fb/%C3%A9?q=%zz&r=%26&s[]=a|b%20c"]


def test_a_request_is_conditional_only_under_the_rules_that_stored_the_validators(sh, fetch, server):
    server.pages["/old"] = moved("/")
    server.pages["/"] = lambda v: Answer(status=304) if v.headers["If-None-Match"] == '"1"' else "whole"
    fetch()
    validators = {
        "etag": '"1"',
        "last_modified": "Mon",
        "rules": load_rules(str(sh.folder / "shop.toml"), {}).digest,
    }
    same, edited, redirected = fetch(
        {"url": server.url, "validators": validators},
        {"url": server.url, "validators": validators | {"rules": "other"}},
        {"url": f"{server.url}/old", "validators": validators},
        flags="--per-host 1",
    )
    assert same["status"] == 304 and not {"body", "error"} & same.keys()
    assert edited["body"] == redirected["body"] == "whole"
    assert server.visits()[0].headers["If-Modified-Since"] == "Mon"
    assert server.connections == 1


def test_a_304_that_nobody_asked_for_is_an_error(fetch, server):
    server.pages["/"] = Answer(status=304)
    assert outcome(*fetch(server.url)) == "http"


def test_retry_after_is_there_only_while_a_retry_may_help(fetch, server):
    server.pages["/down"] = Answer(status=500)
    tasks = [{"url": f"{server.url}/down", "attempt": attempt} for attempt in range(4)]
    pages = fetch(*tasks, f"{server.url}/gone")
    assert [page["error"].get("retry_after") for page in pages] == [1, 2, 4, None, None]
    assert "slowdown" not in pages[0]["pace"]


def test_fail_if_marks_a_block_page_under_any_status_but_gone(fetch, server):
    block = "x" * 600_000 + "Are you a robot?"
    server.pages = {
        "/200": block,
        "/403": Answer(block[-99:], 403),
        "/404": Answer(block[-99:], 404),
        "/ok": "mug",
    }
    pages = fetch(*(server.url + path for path in server.pages), fetcher="fail_if = 'a robot'")
    assert outcomes(pages) == ["blocked", "blocked", "http", 200]
    assert "body" not in pages[0] and pages[0]["error"]["retry_after"] == 1


def test_save_names_any_body_by_its_hash(sh, fetch, server):
    image = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4000
    server.otherwise = Answer(
        image, content_type="image/png", headers={"Content-Disposition": "filename=../x"}
    )
    server.pages = {"/page": "<h1>Mug</h1>", "/robots.txt": Answer(status=404)}
    first, second, page = fetch(
        f"{server.url}/a", f"{server.url}/b", f"{server.url}/page", flags="--save img/new"
    )
    assert first["file"] == second["file"] and first["file"].endswith(".png") and "body" not in first
    assert (sh.folder / first["file"]).read_bytes() == image
    assert sh.read(page["file"]) == page["body"]
    assert len(list((sh.folder / "img/new").iterdir())) == 2
