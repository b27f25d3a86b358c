"""render = true, in the system's Chromium."""

import os
import re
import shutil

import pytest

from tests.fetch.pages import outcome, outcomes, robots_txt, urls
from tests.webserver import Answer, moved

pytestmark = pytest.mark.skipif(
    not (shutil.which("chromium") or os.environ.get("CI")), reason="needs Debian's chromium"
)

RENDER = "render = true"
SHOW = "text => document.body.insertAdjacentHTML('beforeend', `<p class=${'pri' + 'ce'}>${text}</p>`)"
APP = Answer(f"fetch('/api').then(reply => reply.text()).then({SHOW})", content_type="text/javascript")
SHELL = "<h1>Kite</h1><img src=/a.png><link rel=stylesheet href=/a.css><script src=/app.js></script>"


@pytest.mark.slow
def test_scripts_run_at_the_hosts_pace_and_the_result_replays(fetch, server):
    server.pages = {"/0": SHELL, "/1": moved("/0"), "/app.js": APP, "/api": moved("/v2"), "/v2": "7,25 €"}
    rules = f'{RENDER}\nwait_for = ".price"\ndelay = 0.2\nper_host = 1'
    pages = fetch(f"{server.url}/0", f"{server.url}/1", fetcher=rules, flags="--warc w.gz")
    assert all('<p class="price">7,25 €</p>' in page["body"] for page in pages)
    assert server.paths() == ["/0", "/app.js", "/api", "/v2", "/1", "/0", "/api", "/v2"]
    assert min(server.gaps()) > 0.1
    (again,) = fetch(f"{server.url}/1", fetcher=rules, flags="--replay w.gz")
    assert (again["body"], again["final_url"], len(server.visits())) == (
        pages[1]["body"],
        f"{server.url}/0",
        8,
    )


def test_a_page_reaches_nothing_that_a_link_could_not(fetch, server, new_server):
    other = new_server()
    server.pages["/robots.txt"] = robots_txt("User-agent: *\nDisallow: /closed")
    server.pages["/out"] = moved(f"{other.url}/redirected")
    server.pages["/leaves"] = f"<script>location = '{other.url}/left'</script>"
    server.pages["/"] = f"""<link rel=preconnect href={other.url}><link rel=prefetch href={other.url}/pre>
        <script src={other.url}/a.js></script><iframe src={other.url}/frame></iframe><script>
        fetch('/closed'); fetch('/out'); navigator.sendBeacon('{other.url}/beacon');
        open('{other.url}/popup');
        new WebSocket('{other.url.replace("http", "ws")}/socket');
        new Worker(URL.createObjectURL(new Blob([`fetch('{other.url}/worker')`])));</script>"""
    assert outcomes(fetch(server.url, f"{server.url}/leaves", fetcher=RENDER)) == [200, "off_site"]
    assert other.connections == 0 and sorted(server.paths()) == ["/", "/leaves", "/out"]
    assert fetch.outcome.err.count(f"rendering without 127.0.0.1:{other.server_port};") == 1


@pytest.mark.slow
def test_cookies_encodings_and_script_redirects_work_as_in_a_browser(fetch, server):
    moving = "<script>document.cookie = 'mine=' + document.cookie.length; location = '/end'</script>"
    server.pages["/"] = Answer(moving, headers={"Set-Cookie": "given=1"})
    server.pages["/end"] = lambda visit: f"<meta charset=gbk>女鞋 {visit.headers['Cookie']}".encode("gbk")
    server.pages["/data"] = Answer('{"a": 1}', content_type="application/json")
    page, data = fetch(server.url, f"{server.url}/data", fetcher=f'{RENDER}\nencoding = "gbk"')
    assert page["final_url"] == f"{server.url}/end" and data["body"] == '{"a": 1}'
    assert all(part in page["body"] for part in ("女鞋", "given=1", "mine=7"))


@pytest.mark.slow
def test_a_page_that_is_incomplete_too_large_or_stuck_is_an_error(fetch, server):
    server.pages = {
        "/broken": SHELL,
        "/app.js": APP,
        "/api": Answer(status=500),
        "/large": "<body><script>document.body.append('x'.repeat(1e6))</script>",
        "/stuck": "<script>for (;;);</script>",
        "/fine": "<h1>Kite</h1>",
    }
    tasks = [f"{server.url}/{name}" for name in ("broken", "large", "stuck", "fine")]
    pages = fetch(*tasks, fetcher=f"{RENDER}\ntimeout = 5\nmax_size = 100000")
    assert outcomes(pages) == ["http", "too_large", "timeout", 200]
    assert "/api" in pages[0]["error"]["message"] and pages[0]["error"]["retry_after"] == 1


@pytest.mark.slow
def test_a_selector_that_never_appears_is_named_with_the_hosts_that_were_refused(fetch, server, new_server):
    other = new_server()
    server.pages["/"] = f"<script src={other.url}/app.js></script>"
    (page,) = fetch(server.url, fetcher=f'{RENDER}\nwait_for = ".price"\ntimeout = 3')
    assert outcome(page) == "timeout"
    assert ".price" in page["error"]["message"] and str(other.server_port) in page["error"]["message"]


LISTING = """<!doctype html><ul></ul><button id=more>Load more</button>
<div style="height: 5000px"></div><script>
let shown = 0;
const list = document.querySelector("ul"), button = document.querySelector("#more");
const add = () => list.insertAdjacentHTML("beforeend", `<li style=height:900px><a href=/p/${++shown}></a>`);
async function more() {
    if ((await fetch(API + shown)).ok) add(), add();
    button.hidden = shown >= 6;
}
let API = "/api?from=";
add(), add(); %s</script>"""
ON_CLICK = "button.onclick = more"


def items_in(page):
    return len(set(re.findall(r'href="[^"]*/p/([0-9]+)"', page["body"])))


@pytest.mark.slow
def test_a_listing_is_scrolled_and_clicked_until_it_stops_growing(fetch, server):
    scripts = {
        "observer": 'button.id = ""; '
        "new IntersectionObserver(([e]) => e.isIntersecting && more()).observe(button)",
        "click": ON_CLICK,
        "dead": "",
        "moves": "button.onclick = () => location = '/p/3'",
    }
    server.pages = {f"/{name}": LISTING % script for name, script in scripts.items()}
    server.otherwise = "[]"
    pages = fetch(*(f"{server.url}/{name}" for name in scripts), flags="--click '#more' --per-host 4")
    assert [(items_in(page), page.get("incomplete")) for page in pages] == [
        (6, None),
        (6, None),
        (2, None),
        (3, None),
    ]
    assert pages[-1]["final_url"] == f"{server.url}/moves"


@pytest.mark.slow
def test_a_listing_that_could_not_be_loaded_whole_is_incomplete_also_in_a_replay(fetch, server):
    scripts = {
        "100 rounds": "button.onclick = add",
        "500": f"API = '/broken?'; {ON_CLICK}",
        "robots.txt": f"API = '/closed?'; {ON_CLICK}",
        "drops its earlier": "button.onclick = () => shown < 14 && (list.innerHTML = '', add(), add())",
    }
    server.pages = {f"/{n}": LISTING % script for n, script in enumerate(scripts.values())}
    server.pages["/robots.txt"], server.otherwise = (
        robots_txt("User-agent: *\nDisallow: /closed"),
        Answer(status=500),
    )
    for flags in ("--warc w.gz", "--replay w.gz"):
        pages = fetch(*urls(server, 4), fetcher='click = "#more"\nper_host = 4', flags=flags)
        assert [
            word for word, page in zip(scripts, pages, strict=True) if word not in page["incomplete"]
        ] == []
        assert [items_in(page) for page in pages] == [102, 2, 2, 14]


@pytest.mark.slow
def test_a_page_that_never_rests_is_still_read_once_its_selector_is_there(fetch, server):
    server.pages = {
        "/": "<h1>Kite</h1><script>setInterval(() => fetch('/poll'), 100)</script>",
        "/poll": "{}",
    }
    (page,) = fetch(server.url, fetcher=f'{RENDER}\nwait_for = "h1"')
    assert "Kite" in page["body"] and "incomplete" not in page


def test_a_redirected_module_imports_from_its_new_folder_and_shadow_roots_are_kept(fetch, server):
    def script(code):
        return Answer(code, content_type="text/javascript")

    server.pages = {
        "/": '<h1>Mug</h1><p></p><script type="module" src="/latest/app.js"></script>',
        "/latest/app.js": moved("/v2/app.js"),
        "/v2/app.js": script(
            'import {price} from "./price.js";'
            'document.querySelector("p").attachShadow({mode: "closed"}).textContent = price'
        ),
        "/v2/price.js": script('export const price = "€12.90"'),
    }
    (page,) = fetch(f"{server.url}/", fetcher=RENDER)
    assert re.search('<template shadowrootmode="closed"[^>]*>€12.90', page["body"])


def test_a_button_is_clicked_by_its_words(fetch, server):
    server.pages["/"] = (
        f"""<div><button>Help</button><button onclick="({SHOW})(9); this.remove()">More</button></div>"""
    )
    (page,) = fetch(f"{server.url}/", flags="--click ':contains(More)'")
    assert '<p class="price">9</p>' in page["body"]
