"""The report in the system's Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from beetools.present.rivals import RivalOffer
from tests.alert.passes import DAY, Clock, failure, page, priced
from tests.linkdb.test_report import report_of

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (shutil.which("chromium") or os.environ.get("CI")), reason="needs Debian's chromium"
    ),
]

MARKUP = """</script><!--<script>document.title='ran'</script><img src=x>"' onclick="x &amp; $style"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking"]
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=offline)


@pytest.fixture
def after(browser, tmp_path):
    """Opens the report, far from UTC. It must ask for nothing but itself, and leave the console empty."""
    tab, requests, complaints = browser.new_page(timezone_id="America/Los_Angeles"), [], []
    tab.on("request", lambda request: requests.append(request.url.partition("#")[0]))
    tab.on("console", lambda message: complaints.append(message.text))
    tab.on("pageerror", complaints.append)
    path, clock = tmp_path / "report.html", Clock("2026-02-28T03:00:00Z")

    def opened(*passes, every=DAY, rivals=None):
        clock.crawl(tmp_path / "c.db", *passes, every=every)
        path.write_text(report_of(clock, tmp_path / "c.db", rivals=rivals), "utf-8")
        tab.goto(path.as_uri())
        return loaded(tab)

    yield opened
    tab.close()
    assert (set(requests), complaints) == ({path.as_uri()}, [])


def loaded(tab):
    tab.wait_for_selector("#count:not(:has-text('Loading'))")
    return tab


def names(tab):
    return tab.locator("#listing tbody .what a").all_text_contents()


def sorted_by(tab, title):
    tab.locator("#listing").get_by_role("button", name=title).click()
    return names(tab)


def rows(tab, selector):
    return [" ".join(text.split()) for text in tab.locator(selector).all_inner_texts()]


def test_an_empty_report_has_no_list(after):
    tab = after()
    assert "None has been found yet" in tab.inner_text("#products") and tab.is_hidden("#search")


def test_search_finds_words_in_any_spelling_and_no_loose_fragments(after):
    tab = after(
        [
            page(
                1,
                name="Café mug",
                brand="Tin",
                availability="InStock",
                variants=[{"name": "XL", "sku": "V-77"}],
            ),
            page(2, name="Tin Teekanne, Größe 2", price=9.9, availability="InStock"),
            page(3, name="女鞋"),
            page(4, name="Linen satin", availability="OutOfStock"),
        ]
    )
    mug, pot, shoe, linen = names(tab)
    searches = {
        "TIN": [pot, mug],
        "tin caf": [mug],
        "in stock": [mug, pot],
        "sold out lin": [linen],
        "鞋": [shoe],
        "https://shop.example/p/3": [shoe],
        "v-77": [mug],
        **{words: [pot] for words in ("grösse", "GROESSE", "größe", "kanne", "9.90")},
        **{words: [] for words in ("inen", "example", ".*")},
    }
    for words, found in searches.items():
        tab.fill("#search", words)
        assert (words, names(tab), tab.inner_text("#count")) == (words, found, f"{len(found)} found")


def test_the_list_opens_with_the_latest_crawl_s_biggest_drop_and_dates_older_moves(after):
    tab = after(priced(10, 10, 10, 10), priced(1, 10, 10, 10), priced(1, 30, 9, 5), every=7 * DAY)
    assert names(tab) == ["Mug 3", "Mug 2", "Mug 1", "Mug 0"]
    assert rows(tab, "#listing td.move")[::3] == [
        "−50% 10.00 → 5.00 · 21 Mar 2026",
        "−90% 10.00 → 1.00 · 14 Mar 2026",
    ]
    assert rows(tab, "#listing .earlier") == ["−90%"]
    tab.click(".tiles a:has-text('Price drops')")
    assert names(tab) == ["Mug 3", "Mug 2"]
    tab.select_option("#when", "30")
    assert names(tab) == ["Mug 0", "Mug 3", "Mug 2"]


def test_filters_for_shop_stock_and_change_outlast_a_reload_with_the_search(after):
    def shops(stock):
        return [
            page(key, site, price=5, stock=stock if key else 1)
            for site in ("a.example", "b.example")
            for key in range(3)
        ]

    tab = after(shops(1), shops(0))
    tab.select_option("#shop", "b.example")
    assert len(names(tab)) == 3
    tab.select_option("#stock", "in")
    assert names(tab) == ["Mug 0"]
    tab.select_option("#stock", "")
    tab.select_option("#change", "sold_out")
    assert names(tab) == ["Mug 1", "Mug 2"]
    tab.fill("#search", "mug 2")
    tab.reload()
    assert (
        rows(loaded(tab), "#listing td.what") == ["Mug 2 b.example · 2"]
        and tab.input_value("#search") == "mug 2"
    )
    tab.click("#clear")
    assert len(names(tab)) == 6


def test_columns_sort_both_ways_with_missing_values_last(after):
    tab = after([page(10, price=9.5, left=2), page(2, price=None), page(9, price=100, left=11)])
    assert sorted_by(tab, "Price") == sorted_by(tab, "left") == ["Mug 10", "Mug 9", "Mug 2"]
    assert sorted_by(tab, "left") == ["Mug 9", "Mug 10", "Mug 2"]
    assert sorted_by(tab, "Product") == ["Mug 2", "Mug 9", "Mug 10"]


def test_a_catalogue_in_compressed_blocks_is_searched_whole_and_shown_by_the_screenful(after, monkeypatch):
    monkeypatch.setattr("beetools.linkdb.report.document._ROWS_IN_A_BLOCK", 50)
    tab = after([page(f"{key:03}", name=f"Größe {key:03}") for key in range(130)])
    assert len(names(tab)) == 25 and tab.is_disabled("#previous")
    tab.fill("#search", "1")
    tab.click("#next")
    assert names(tab) == [f"Größe {key}" for key in range(125, 130)] and tab.is_disabled("#next")


def test_a_product_s_details_list_its_prices_and_plot_them_as_the_figure_does(after):
    others = priced(*[1] * 5)[1:]
    mug = [[page(0, price=900, currency="JPY")], priced(12.9), [failure(0, 404)], priced(15), priced(9.9)]
    tab = after(*(pages + others for pages in mug))
    tab.click("figure a")
    assert rows(tab, "dialog .steps tr") == [
        "5 Mar 2026, 03:00 9.90 EUR",
        "4 Mar 2026, 03:00 15.00 EUR",
        "3 Mar 2026, 03:00 Gone",
        "2 Mar 2026, 03:00 12.90 EUR",
        "1 Mar 2026, 03:00 900.00 JPY",
    ]
    assert tab.get_attribute("dialog .line", "d") == tab.get_attribute("figure .line", "d")
    tab.reload()
    assert loaded(tab).is_visible("dialog")
    tab.click("#close")
    assert tab.is_hidden("dialog")


def test_each_variant_has_its_own_history(after):
    def shirt(price, stock, text):
        variants = [{"name": "S", "price": 9}, {"name": "L", "price": price, "availability": stock}]
        return [page(1, price=9, variants=variants, text="same " * 40 + text)]

    tab = after(shirt(12, "OutOfStock", "old"), shirt(12, "InStock", "new"), shirt(10, "InStock", "new"))
    tab.click("#listing .what a")
    assert rows(tab, "dialog .variant") == ["S 9.00", "L 10.00 In stock back 2 Mar"]
    assert [row[18:] for row in rows(tab, "dialog .steps tr")] == ["10.00", "12.00"]
    assert rows(tab, "dialog .facts tr")[0] == "text …same same same same old → …same same same same new"


def test_a_product_that_went_weeks_ago_can_be_found_and_opened(after):
    tab = after(priced(1, 2, 7), [*priced(1, 2), failure(2, 404)], priced(1, 2), every=14 * DAY)
    assert names(tab) == ["Mug 0", "Mug 1"]
    tab.select_option("#stock", "gone")
    tab.click("#listing .what a")
    assert rows(tab, "dialog .now, dialog .steps tr:first-child") == [
        "7.00 EUR Gone",
        "28 Mar 2026, 03:00 Gone",
    ]


def test_a_price_that_could_not_be_checked_is_marked_with_its_date(after):
    tab = after(priced(1, 2, 3, 4), [*priced(1, 2, 3), failure(3, 500)])
    tab.select_option("#stock", "stale")
    assert rows(tab, "#listing td.price") == ["4.00 EUR as of 1 Mar 2026"]


def test_search_is_the_first_stop_of_the_tab_key_and_brings_the_list_into_view(after):
    tab = after(priced(*[10] * 8), priced(*range(5, 9), *range(11, 15)))
    tab.keyboard.press("Tab")
    tab.keyboard.type("mug 3")
    assert names(tab) == ["Mug 3"]
    assert 0 < tab.locator("#listing tbody").bounding_box()["y"] < 300


def test_a_shop_s_text_is_never_markup_and_its_script_never_a_link(after):
    def shop(price):
        fields = {MARKUP[:70]: f"{MARKUP[:70]}{price}", "toString": "a\x1b\u202eb", "constructor": None}
        odd = page(1, name=MARKUP, price=price, currency="<img src=x>", url="javascript:alert(1)", **fields)
        odd["products"][0] |= {
            "_site": MARKUP,
            "_key": MARKUP,
            "_miner": MARKUP,
            "variants": [{"name": MARKUP}],
        }
        return [odd, page(2, url='https://shop.example/"><img/src=x>'), failure(3, 404, MARKUP, MARKUP)]

    tab = after(shop(2), shop(1))
    tab.click("figure a")
    for part in (
        "figure",
        "#changes-by-crawl",
        "#failed-pages",
        "#fill-rates",
        "#listing",
        "dialog .variant",
    ):
        assert MARKUP in tab.text_content(part)
    assert r"a\x1b\u202eb" in tab.text_content("dialog")
    assert tab.locator("img, [onclick]").count() == 0 and tab.locator("script").count() == 2
    addresses = tab.evaluate("[...document.links].map(link => link.getAttribute('href'))")
    assert all(address.startswith(("https://", "#")) for address in addresses)


def test_the_policy_would_stop_a_script_that_got_in(browser, tmp_path):
    html = report_of(Clock(), tmp_path / "c.db").replace(
        "<main>", "<main><script>document.title = 'ran'</script>"
    )
    tab = browser.new_page()
    tab.set_content(html)
    assert tab.title() == "c.db · beetools report"
    tab.close()


def test_on_a_phone_nothing_lies_off_to_the_right_and_no_price_is_cut(after):
    def shop(price):
        site = "w" * 60 + ".example"
        mug = page(1, site, name="W" * 300, price=price, currency="IDR", availability="InStock")
        return [mug, page(2), failure("x" * 200, 404, site=site)]

    tab = after(shop(98_765_432.1), shop(12_345_678.9))
    tab.set_viewport_size({"width": 390, "height": 700})
    tab.click("#changes-by-crawl summary")
    tab.click("#listing .what a")
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    prices = tab.locator(".price b, figure strong, .values span, .steps td:nth-child(2), .state .good")
    assert prices.count() > 8
    is_whole = """all => all.every(one => one.scrollWidth <= one.clientWidth + 1
        && one.getClientRects().length <= 1 && one.getBoundingClientRect().right <= 390)"""
    assert prices.evaluate_all(is_whole)


def rival(site, key, price, mine, **more):
    record = {"sku": f"M{key}", "name": f"My mug {key}", "brand": "AB"[key], "price": mine}
    offer = RivalOffer(
        record, site, str(key), None, f"Mug {key}", None, price, "EUR", price, price / mine - 1, True, None
    )
    return offer._replace(**more)


def test_my_position_has_an_index_for_each_shop_and_brand_and_my_dearest_products_first(after):
    others = priced(20, 10, site="b.example")
    rivals = [
        rival("a.example", 0, 5, 10),
        rival("a.example", 1, 20, 10),
        rival("b.example", 0, 20, 10),
        rival("b.example", 1, 1, 10, unsure="doubted"),
    ]
    tab = after(
        priced(20, 20, site="a.example") + others,
        *[priced(5, 20, site="a.example") + others],
        every=8 * DAY,
        rivals=rivals,
    )
    assert rows(tab, "#price-index tbody tr") == [
        "a.example 100.0 −100.0 in 7 days cheaper in 1 of 2 products",
        "b.example 200.0 cheaper in 0 of 1 product",
    ]
    assert tab.locator("#price-index .plot .line").count() == 2 and "1 other offer" in tab.inner_text(
        ".method"
    )
    assert [row.split()[:4] for row in rows(tab, "#index-by-brand tbody tr")] == [
        ["A", "1", "product", "100.0"],
        ["B", "1", "product", "200.0"],
    ]
    assert rows(tab, "#my-products tbody tr")[0] == "My mug 0 M0 10.00 −50% 5.00 a.example 20.00 b.example"
    colours = [
        tab.locator(each).first.evaluate("node => getComputedStyle(node).color")
        for each in (".pill.price_drop", ".pill.bad")
    ]
    assert colours[0] == colours[1]
    tab.click("#my-products .offers a")
    assert rows(tab, "dialog .rivals tr") == ["Mine 10.00", "a.example 5.00 −50%", "b.example 20.00 +100%"]


def test_sizes_that_moved_alike_are_named_together_and_share_a_chart(after):
    def shirt(price, stock):
        sizes = [
            {"name": f"Mug 1 - {size}", "price": price, "availability": stock if size == "L" else "InStock"}
            for size in "SML"
        ]
        return [page(1, price=price, variants=sizes)]

    tab = after(shirt(12, "InStock"), shirt(12, "OutOfStock"), shirt(12, "InStock"), shirt(9, "InStock"))
    assert rows(tab, "figure .name") == ["Mug 1 (all 3 variants)"]
    tab.click("figure a")
    assert tab.locator("dialog .spark").count() == 1
    assert rows(tab, "dialog .variant")[2] == "L 9.00 In stock sold out 2 Mar, back 3 Mar"


def test_back_closes_the_dialog_and_close_stays_in_view_on_a_phone(after):
    tab = after(*(priced(price, 1) for price in range(10, 40)))
    tab.set_viewport_size({"width": 360, "height": 500})
    tab.fill("#search", "mug 0")
    for leave in (tab.go_back, lambda: tab.click("#close"), lambda: tab.keyboard.press("Escape")):
        tab.click("#listing .what a")
        tab.evaluate("document.querySelector('dialog').scrollTop = 9999")
        assert 0 < tab.locator("#close").bounding_box()["y"] < 100
        leave()
        tab.wait_for_url(lambda url: url.endswith("#search=mug+0"))
        tab.wait_for_selector("dialog", state="hidden")
        assert names(tab) == ["Mug 0"]


def test_search_puts_the_name_first_leads_to_it_by_enter_and_says_what_a_filter_hides(after):
    stools = {"a": ("2", 125.9), "b": ("12", 5), "c": ("1", 7)}
    tab = after(
        [page(key, name=f"Oak stool {number}", price=price) for key, (number, price) in stools.items()]
    )
    tab.fill("#search", "Oak stool 1")
    assert names(tab) == ["Oak stool 1", "Oak stool 12"]
    tab.press("#search", "Enter")
    assert tab.inner_text(":focus") == "Oak stool 1"
    tab.select_option("#stock", "out")
    tab.get_by_text("Show 2 more that the filters hide").click()
    assert len(names(tab)) == 2


def test_a_time_alone_filters_and_prices_sort_within_their_currency(after):
    yen = [page(9, "b.example", price=3, currency="JPY")]
    tab = after(priced(1, 9) + yen, priced(1, 8) + yen, priced(1, 8) + yen)
    assert sorted_by(tab, "Price") == ["Mug 0", "Mug 1", "Mug 9"]
    tab.select_option("#when", "7")
    assert names(tab) == ["Mug 1"]


def test_one_shop_s_equal_failures_share_a_row(after):
    blocked = [failure(key, 403, site="a.example") for key in range(31)]
    tab = after([*blocked, failure(1, 500, site="b.example")])
    assert [row.split(" The")[0] for row in rows(tab, "#failed-pages tbody tr")] == [
        "31 pages a.example",
        "https://b.example/p/1 b.example",
    ]
