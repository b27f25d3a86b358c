"""A page far beyond real ones is read up to a limit, and says so."""

import pytest

from beetools.parse import limits
from beetools.parse.page import Page

URL = "http://shop.example/p/7"


@pytest.mark.parametrize("attribute", ["a{}", "a{}=1", 'a{}="><"', "a{}='\" >'", 'a{}="<b>x y</b>"'])
@pytest.mark.parametrize("tag", ["a", "script", "body"])
def test_a_page_ends_before_a_tag_with_too_many_attributes(tag, attribute):
    wide = " ".join(map(attribute.format, range(limits.MOST_ATTRIBUTES + 1)))
    page = Page(URL, f"<script>a < b</script><h1>Pan</h1><{tag} {wide}></{tag}><h2>Lid</h2>")
    assert [each.text for each in page.css("h1, h2")] == ["Pan"]
    assert "20,000 attributes" in page.cut


@pytest.mark.parametrize("around", ["<script>{}</script>", "<p>{}</p>", "<p title='{}'>", "<!--<a {}>-->"])
def test_a_long_text_is_no_wide_tag(around):
    page = Page(URL, around.format("word " * 50_000) + "<h2>Lid</h2>")
    assert (len(page.css("h2")), page.cut) == (1, None)


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        ("<h1>Mug</h1>" + "<p>abc" * 1100, "MOST_HTML_NODES"),
        ("<?xml version='1.0'?><feed><h1>Mug</h1>" + "<p n='1'/>" * 600 + "</feed>", "MOST_XML_NODES"),
    ],
)
def test_a_page_is_read_up_to_its_limit_of_elements(monkeypatch, body, limit):
    monkeypatch.setattr(limits, limit, 1000)
    page = Page(URL, body)
    assert page.css("h1")[0].text == "Mug" and 400 < len(page.css("p")) < 1000
    assert "1,000 elements and attributes" in page.cut


@pytest.mark.parametrize(
    "body", ["[" + "[]," * 1_100_000 + "1]", "a;b\n" + "1;2\n" * 1_100_000], ids=["json", "csv"]
)
def test_data_with_millions_of_values_is_not_read(body):
    page = Page(URL, body)
    assert page.json_or_none() is None and "2,000,000 values" in page.cut


def test_data_that_is_nested_thousands_deep_is_not_read():
    page = Page(URL, '{"name": "Pot", "tags": ' + "[" * 5000 + "]" * 5000 + "}")
    assert page.json_or_none() is None and "nested too deeply" in page.cut


def test_many_wide_tags_count_together():
    wide = f"<a {' '.join(f'a{n}=1' for n in range(12_000))}></a>"
    page = Page(URL, wide * 30)
    assert len(page.css("a")) == 2 and "20,000 attributes" in page.cut
