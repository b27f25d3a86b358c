import json

import pytest

from tests.seek.seeking import SHOP, annotated, paths, tasks

FULL = json.dumps({"items": [{"id": 1}], "info": {"next": "a b=", "more": True}})


def pager(keys, name="page"):
    return f'miner.m.fields.n = "h1"\nseeker.s = [{{ next_page = "{name}", {keys} }}]'


@pytest.mark.parametrize(
    ("step", "path", "following"),
    [
        (1, "/api?q=a+b%2F&page=9&x", "/api?q=a+b%2F&page=10&x"),
        (1, "/api", "/api?page=2"),
        (1, "/api?page=0", "/api?page=1"),
        (1, "/api?page=09&subpage=1", "/api?page=10&subpage=1"),
        (1, "/api?page=001", "/api?page=002"),
        (24, "/api?q=1", "/api?q=1&page=24"),
        (-1, "/api?page=1", "/api?page=0"),
        (-1, "/api?page=0", None),
    ],
)
def test_the_parameter_is_raised_and_the_rest_is_left_as_it_is(step, path, following):
    found = paths(FULL, pager(f'json = "items", step = {step}'), url=SHOP + path)
    assert found == ([following] if following else [])


def test_a_name_with_brackets_is_found_however_it_is_spelt():
    rules = pager('json = "items"', "page[number]")
    assert paths(FULL, rules, url=f"{SHOP}/?page%5Bnumber%5D=2") == ["/?page%5Bnumber%5D=3"]


@pytest.mark.parametrize("items", [[], None, False, 0, "", {}])
def test_paging_ends_when_the_selector_finds_nothing(items):
    assert paths(json.dumps({"items": items}), pager('json = "items"')) == []


def test_an_html_listing_pages_while_it_has_products():
    assert paths("<li class=item></li>", pager('css = ".item"')) == ["/c/mugs?page=2"]
    assert paths("<p>No more</p>", pager('css = ".item"')) == []


def test_the_next_page_repeats_its_task_but_for_what_the_rule_says():
    task = {"seekers": ["s"], "miners": ["m"], "priority": 4, "revisit_interval": 60, "method": "PUT"}
    (following,) = tasks(FULL, pager('json = "items", priority = 0'), **task, attempt=2, lease="x")
    assert following.items() >= (task | {"priority": 0, "hop": 1}).items()
    assert not {"attempt", "lease", "once"} & following.keys()
    assert tasks(FULL, pager('json = "items", miners = []'), **task)[0]["miners"] == []


def test_max_hop_bounds_a_pager():
    assert paths(FULL, pager('json = "items", max_hop = 3'), hop=3) == []


@pytest.mark.parametrize(
    ("name", "sent", "following"),
    [
        ("page", {"form": {"page": "1", "q": "x"}}, {"form": {"page": "2", "q": "x"}}),
        ("page", {"form": {"q": "x"}}, {"form": {"page": 2, "q": "x"}}),
        ("a.page", {"json_body": {"a": {"page": 1}}}, {"json_body": {"a": {"page": 2}}}),
        ("a.page", {"json_body": {"a.page": "1"}}, {"json_body": {"a.page": "2"}}),
        ("a.page", {"json_body": {}}, {"json_body": {"a": {"page": 2}}}),
        ("a.0.page", {"json_body": {"a": [{"page": 4}]}}, {"json_body": {"a": [{"page": 5}]}}),
        ("page", {"url": f"{SHOP}/?page=1", "form": {"q": 1}}, {"url": f"{SHOP}/?page=2", "form": {"q": 1}}),
    ],
)
def test_the_parameter_may_be_in_a_form_or_a_json_body(name, sent, following):
    before = json.dumps(sent)
    (task,) = tasks(FULL, pager('json = "items"', name), **sent)
    assert task.items() >= following.items() and json.dumps(sent) == before


def test_a_cursor_is_sent_back_and_its_page_is_for_this_pass_only():
    (task,) = tasks(FULL, pager('cursor = "info.next", json = "info.more"', "after"))
    assert (task["url"], task["once"]) == (f"{SHOP}/c/mugs?after=a%20b%3D", True)


def test_a_cursor_may_be_inside_a_script():
    body = "<script>var state = {items: [1], next: 41}</script>"
    assert paths(body, pager('js = "state", json = "items", cursor = "next"')) == ["/c/mugs?page=41"]


def test_a_cursor_that_is_missing_or_does_not_move_ends_the_listing():
    rules = pager('cursor = "info.next"')
    assert paths('{"info": {"next": ""}}', rules) == paths(FULL, rules, url=f"{SHOP}/?page=a+b%3D") == []


@pytest.mark.parametrize(
    ("final_url", "following"),
    [
        (f"{SHOP}/list", "/list?page=1"),
        (f"{SHOP}/en/list?page=0", "/en/list?page=1"),
        ("http://moved.example/list?page=0", "http://moved.example/list?page=1"),
    ],
)
def test_a_redirect_is_not_taken_again_and_skips_no_page(final_url, following):
    assert paths(FULL, pager('json = "items"'), url=f"{SHOP}/list?page=0", final_url=final_url) == [following]


@pytest.mark.parametrize("sent", [{"url": f"{SHOP}/?a.page=last"}, {"json_body": {"a": 5}}])
def test_a_parameter_that_cannot_be_raised_is_a_problem(sent):
    (problem,) = annotated(FULL, pager('json = "items"', "a.page"), **sent)["problems"]
    assert 'seeker.s[1]: next_page: "a.page"' in problem["message"]
