import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from beetools.core.urls import resolve
from beetools.seek.link import Link, LinkResolver, url_of
from beetools.shop.urls.spelling import normalise
from tests.seek.seeking import SHOP, anchors, annotated, paths, tasks


def test_with_no_rules_every_link_is_a_bare_task_in_the_order_of_the_page():
    body = anchors(
        "/b", "http://other.example/x.jpg", "/a", "/b#top", "mailto:a@shop.example", "javascript:x"
    )
    found = tasks(body, hop=0)
    assert [task["url"] for task in found] == [f"{SHOP}/b", "http://other.example/x.jpg", f"{SHOP}/a"]
    assert found[0] == {
        "url": f"{SHOP}/b",
        "hop": 1,
        "referer": f"{SHOP}/c/mugs",
        "seed_site": "shop.example",
    }


def test_a_crawl_with_no_rules_still_stays_on_its_site():
    assert paths(anchors("/a", "http://other.example/"), lease="1") == ["/a"]


def test_areas_frames_and_rel_next_are_links_and_other_addresses_are_not():
    body = """<link rel=stylesheet href=/s><link rel="Next prefetch" href=?page=2><link rel=canonical href=/c>
        <img src=/i><map><area href=/area></map><form action=/f></form><a name=x></a>
        <template><a href="/{{url}}"></a></template><!-- <a href=/old> --><script>"<a href=/js>"</script>
        <noscript><a href=/plain>x</a></noscript>"""
    assert paths(body) == ["/c/mugs?page=2", "/area", "/plain"]
    assert paths("<frameset><frame src=/frame></frameset>") == ["/frame"]


@pytest.mark.parametrize(
    ("head", "path"),
    [
        ("", "/c/p"),
        ('<base href="/store/"><base href="/second/">', "/store/p"),
        ('<base target="_top"><base href="../">', "/p"),
        ('<base href="http://[broken">', "/c/p"),
    ],
)
def test_the_first_usable_base_counts(head, path):
    assert paths(head + anchors("p")) == [path]


def test_links_are_relative_to_where_a_redirect_led():
    (task,) = tasks(anchors("p"), final_url=f"{SHOP}/new/list")
    assert (task["url"], task["referer"]) == (f"{SHOP}/new/p", f"{SHOP}/new/list")


def test_a_query_is_spelt_in_the_page_s_encoding_and_the_rest_in_utf_8():
    body = anchors("/茶?q=茶", "http://bücher.example/")
    assert paths(body, encoding="gbk") == ["/%E8%8C%B6?q=%B2%E8", "http://xn--bcher-kva.example/"]
    assert paths(body, encoding="utf-8")[0] == "/%E8%8C%B6?q=%E8%8C%B6"


def test_sessions_tracking_and_credentials_are_dropped():
    body = anchors("/p;jsessionid=A1?utm_source=x&amp;c=2&amp;PHPSESSID=9", "http://ann:pw@shop.example/q")
    assert paths(body) == ["/p?c=2", "/q"]


def test_the_link_header_names_a_next_page():
    headers = {"link": '</api?page=1>; rel="prev", </api?page=3>; rel="next", </x>; rel=next-archive'}
    assert paths("[]", headers=headers) == ["/api?page=3"]


def test_a_json_reply_offers_its_whole_urls():
    body = json.dumps({"items": [{"url": f"{SHOP}/p/1", "name": "/2 mugs"}], "next": f"{SHOP}/api?page=2"})
    assert paths(body) == ["/p/1", "/api?page=2"]


def test_html_is_read_as_html_whatever_stands_before_it():
    assert paths("Warning: no database\n" + anchors("/a"), headers={"content-type": "text/plain"}) == ["/a"]


def test_a_page_too_deep_to_read_whole_says_so():
    page = annotated(anchors("/a") + "<div>" * 3000 + anchors("/b"))
    assert page["links"][0]["url"] == f"{SHOP}/a"
    assert len(page["links"]) == 2 or page["problems"][0]["kind"] == "truncated"


pieces = st.sampled_from(
    [*"/\\?#:@.;& \t\né", "..", "//", "%2e", "a", "b=1", "http:", "https://", "x.example"]
)
spellings = st.lists(pieces, max_size=6).map("".join)
REMEMBERING = LinkResolver(["b"])


@given(st.lists(spellings, max_size=8), spellings, st.sampled_from([None, "gbk", "windows-1252"]))
@example(["", "?b", "x", "http:", "/é?é"], "/a/b?c=/d/e", "gbk")
def test_remembered_urls_are_those_resolved_afresh(hrefs, path, encoding):
    base = f"{SHOP}{path}"
    afresh = (url_of(resolve(None, base), href, encoding, ["b"]) for href in hrefs)
    remembered = REMEMBERING([Link(href) for href in hrefs], base, encoding)
    assert [url for url, _ in remembered] == list(dict.fromkeys(filter(None, afresh)))


@given(
    st.text("/.a~-_", max_size=8), st.sampled_from([SHOP, f"{SHOP}:80/a", "http://u:p@shop.example/", None])
)
def test_a_plain_path_is_resolved_like_any_other(href, base):
    assert url_of(base, href, None, ()) == normalise(href, base)


fragments = st.sampled_from(
    [
        *(
            "<a href=",
            "<base href=",
            ">",
            "<urlset>",
            "<rss>",
            "<item>",
            "<link>",
            "<loc>",
            "</loc>",
            "<url>",
        ),
        *(
            "<![CDATA[",
            "]]>",
            "<!--",
            "<?xml?>",
            "{",
            "[",
            "]",
            '"',
            "&#0;",
            "\0",
            "Sitemap:",
            "\n",
            "http://x/",
        ),
    ]
)


@given(st.lists(fragments | st.text(max_size=3), max_size=12).map("".join))
def test_no_body_makes_the_seeker_fail(body):
    page = annotated(body)
    assert {problem["kind"] for problem in page.get("problems", ())} <= {"truncated"}
    assert all(link["url"].startswith(("http://", "https://")) for link in page["links"])
