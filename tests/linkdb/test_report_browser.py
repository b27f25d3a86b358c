"""The report in the system's Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from beetools.db.opening import open_database
from tests.linkdb.test_report import failure, page, report_of, run_passes

pytestmark = pytest.mark.skipif(
    not (shutil.which("chromium") or os.environ.get("CI")), reason="needs Debian's chromium"
)

MARKUP = """</script><!--<script>document.title='ran'</script><img src=x>"' onclick="x &amp; $style"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking"]
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=offline)


@pytest.fixture
def after(browser, tmp_path):
    """Opens the report. It must ask for nothing but itself, and leave the console empty."""
    tab, requests, complaints = browser.new_page(), [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("console", lambda message: complaints.append(message.text))
    tab.on("pageerror", complaints.append)
    path = tmp_path / "report.html"

    def opened(*passes):
        with open_database(str(tmp_path / "c.db"), may_create=True) as db:
            run_passes(db, *passes)
            path.write_text(report_of(db), "utf-8")
        tab.goto(path.as_uri())
        return tab

    yield opened
    tab.close()
    assert (requests, complaints) == ([path.as_uri()], [])


def names(tab):
    return tab.locator("#listing tbody td:first-child").all_text_contents()


def sorted_by(tab, title):
    tab.locator("#listing").get_by_role("button", name=title).click()
    return names(tab)


def test_an_empty_report_has_no_table(after):
    tab = after()
    assert "No product has been found yet" in tab.inner_text("#products") and tab.is_hidden("#search")


def test_search_takes_words_in_any_order_case_and_accent_from_any_field(after):
    tab = after(
        [page(1, name="Café mug", brand="Tin"), page(2, name="Tin jug", price=9.9), page(3, name="女鞋")]
    )
    searches = {"TIN": ["Café mug", "Tin jug"], "tin cafe": ["Café mug"], "鞋": ["女鞋"], "9.90": ["Tin jug"]}
    for words, found in (searches | {".*": []}).items():
        tab.fill("#search", words)
        assert (names(tab), tab.inner_text("#count")) == (found, f"{len(found)} of 3")


def test_columns_sort_both_ways_with_missing_values_last(after):
    tab = after([page(10, price=9.5, stock=2), page(2, price=None), page(9, price=100, stock=11)])
    assert sorted_by(tab, "Price") == sorted_by(tab, "stock") == ["Mug 10", "Mug 9", "Mug 2"]
    assert sorted_by(tab, "stock") == ["Mug 9", "Mug 10", "Mug 2"]
    assert sorted_by(tab, "Product") == ["Mug 2", "Mug 9", "Mug 10"]


def test_a_large_catalogue_is_searched_whole_and_shown_by_the_screenful(after):
    tab = after([page(f"{key:04}") for key in range(2030)])
    assert tab.locator("#listing th").all_text_contents() == ["Product", "Key", "Changed"]
    assert len(names(tab)) == 25 and tab.is_disabled("#previous")
    tab.fill("#search", "p/20")
    tab.click("#next")
    assert names(tab) == [f"Mug {key}" for key in range(2025, 2030)] and tab.is_disabled("#next")


def test_a_product_s_details_list_its_prices_and_plot_them_as_the_figure_does(after, monkeypatch):
    clock = iter(range(10**9, 2 * 10**9, 3600))
    monkeypatch.setattr("beetools.db.sqlite.SQLite.now", lambda _: next(clock))
    mug = [[page(1, price=price, currency="EUR")] for price in (12.9, 15, 9.9)]
    tab = after(*mug[:2], [failure(1, 404)], mug[2])
    assert "9.90 EUR\t▼ 34.0%" in tab.inner_text("#listing tbody")
    tab.click(".more")
    prices = tab.locator("dialog table:last-child td:last-child").all_text_contents()
    assert prices == ["9.90 EUR", "gone, or no price", "15.00 EUR", "12.90 EUR"]
    assert tab.get_attribute("dialog .line", "d") == tab.get_attribute("figure .line", "d")
    tab.click("#close")
    assert tab.is_hidden("dialog")


def test_a_shop_s_text_is_never_markup_and_its_script_never_a_link(after):
    def shop(price):
        fields = {MARKUP[:70]: f"{MARKUP[:70]}{price}", "toString": "a\x1b\u202eb", "constructor": None}
        odd = page(1, name=MARKUP, price=price, currency="<img src=x>", url="javascript:alert(1)", **fields)
        odd["products"][0] |= {"_site": MARKUP, "_key": MARKUP, "_miner": MARKUP}
        return [odd, page(2, url='https://shop.example/"><img/src=x>'), failure(3, 404, MARKUP, MARKUP)]

    tab = after(shop(2), shop(1))
    tab.locator(".more").first.click()
    for part in ("figure", "#latest-changes", "#status-codes", "#fill-rates", "#listing", "dialog"):
        assert MARKUP in tab.text_content(part)
    assert r"a\x1b\u202eb" in tab.text_content("dialog")
    assert tab.locator("img, [onclick]").count() == 0 and tab.locator("script").count() == 1
    assert set(tab.evaluate("[...document.querySelectorAll('main a, dialog a')].map(a => a.protocol)")) == {
        "https:"
    }


def test_the_policy_would_stop_a_script_that_got_in(browser, tmp_path):
    with open_database(str(tmp_path / "c.db"), may_create=True) as db:
        html = report_of(db).replace("<main>", "<main><script>document.title = 'ran'</script>")
    tab = browser.new_page()
    tab.set_content(html)
    assert tab.title() == "c.db · beetools report"
    tab.close()


def test_long_words_do_not_widen_the_page_on_a_phone(after):
    tab = after(*([page(1, "w" * 60 + ".example", name="W" * 300, price=price)] for price in (1e12, 2)))
    tab.set_viewport_size({"width": 360, "height": 640})
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
