"""A crawl keeps to the language and the currency of its seed."""

import re

import pytest

from beetools.rules.load import load_rules
from tests.seek.seeking import SHOP, annotated
from tests.whole_shop.store import MISSING, anchors, document, sitemap

AUTO = load_rules("auto", {})


def labelled(links):
    return "".join(anchors(href, label=label) for href, label in links.items())


@pytest.mark.parametrize(
    ("links", "switches"),
    [
        ({"?geld=EUR": "a", "?geld=usd": "b"}, ["geld"]),
        ({"?c=1": "US Dollar", "?c=2": "€ Euro"}, ["c"]),
        ({"?k=2": "Deutsch"}, ["k"]),
        ({"/set.php?to=2&back=x": "CHF", "/set.php?to=3&back=x": "GBP"}, ["to"]),
        ({"?l=de": "a", "?l=en": "b"}, ["l"]),
        ({"/?locale=fr_FR": "a"}, ["locale"]),
        ({"?cat=1": "Euro", "?cat=2": "Dollar", "?cat=3": "Medals"}, []),
        ({"?brand=AMD": "AMD", "?kind=CUP": "Cups"}, []),
        ({"?origin=fr": "France", "?origin=it": "Italy"}, []),
    ],
)
def test_a_switch_is_known_by_its_values_or_its_labels(links, switches):
    page = annotated(document("Mugs", labelled(links)), AUTO, seekers=["shop"])
    assert list(page["signs"].get("params", ())) == switches


def test_a_switch_in_the_path_is_not_followed():
    body = anchors(
        "/directory/currency/switch/currency/EUR/", "/changecurrency/2?r=x", "/books/language/english"
    )
    assert [link["url"] for link in annotated(body, AUTO, seekers=["shop"])["links"]] == [
        f"{SHOP}/books/language/english"
    ]


def priced_by_parameter(store):
    def answer(path):
        address, money = path.partition("?")[0], (re.findall(r"money=(\w+)", path) or ["USD"])[0]
        menu = labelled({f"{address}?money={code}": code for code in ("USD", "GBP", "CHF")})
        if address == "/":
            return document("Welcome", menu + anchors(*map(store.path, store.prices)))
        number = re.search(r"mug-(\d+)", address)
        return store.product(int(number[1]), menu, address, money) if number else MISSING

    store.pages, store.otherwise = dict, answer


@pytest.mark.parametrize(("seed", "currency"), [("/", "USD"), ("/?money=GBP", "GBP")])
def test_every_product_is_in_the_seed_s_currency(store, watching, seed, currency):
    priced_by_parameter(store)
    watch = watching(seed=seed)
    for _ in range(2):
        asked = watch.visit_shop()
        assert [product["currency"] for product in watch.products.values()] == [currency] * 20
        assert len(asked) <= 23 and not any("CHF" in path for path in asked)


def test_a_crawl_that_strayed_into_another_currency_comes_back(store, watching):
    def with_views(path):
        page = answer(path)
        return (
            page
            if page is MISSING or "view" in path
            else page + anchors(f"{path}&view=a" if "?" in path else "/")
        )

    priced_by_parameter(store)
    answer, store.otherwise = store.otherwise, with_views
    watch = watching()
    stray = {"hop": 2, "seekers": ["shop"], "miners": ["product"]}
    watch.push([stray | {"url": f"{store.url}{store.path(n)}?money=GBP"} for n in store.prices])
    watch.run()
    assert set(map(store.path, store.prices)) <= set(watch.visit_shop())
    assert not any("GBP" in path for path in watch.visit_shop())


def test_a_shop_that_switches_by_itself_is_reported(store, watching, caplog):
    store.extra[store.path(17)] = store.product(17, currency="CHF")
    watching().visit_shop()
    assert "changed its currency from EUR to CHF" in caplog.text


def in_languages(store, folders, home=""):
    pages = {}
    for folder, lang in folders.items():
        pages |= {folder + store.path(n): store.product(n, lang=lang) for n in store.prices}
    listed = sitemap([store.url + path for path in pages])
    for folder, lang in folders.items():
        pages[f"{folder}/"] = document(
            "Shop", anchors(*(folder + store.path(n) for n in (1, 2, 3))), lang=lang
        )
    store.pages = lambda: {"/": document("Choose", home)} | pages | {"/sitemap.xml": listed}


def folders_of(watch):
    return {
        product["url"].removeprefix(watch.shop.url).partition("/goods")[0]
        for product in watch.products.values()
    }


@pytest.mark.parametrize("own", ["", "/de", "/en-ca"])
def test_other_languages_in_the_sitemap_are_left_out(store, watching, own):
    in_languages(store, {"": "en", "/de": "de", "/fr": "fr", "/en-ca": "en-CA"})
    watch = watching(seed=f"{own}/")
    for _ in range(2):
        assert len(watch.visit_shop()) <= 26
        assert watch.skus == sorted(store.prices) and folders_of(watch) == {own}


@pytest.mark.parametrize("folder", ["/it", "/hi-fi"])
def test_a_department_that_is_named_like_a_language_is_crawled(store, watching, folder):
    store.path = lambda n: f"{folder * (n > 10)}/goods/mug-{n}"
    watch = watching()
    watch.visit_shop()
    assert watch.skus == sorted(store.prices)


def test_a_choice_of_markets_leads_into_one(store, watching, caplog):
    home = labelled({"/de-de/": "Deutsch", "/en-gb/": "English"})
    in_languages(store, {"/de-de": "de-DE", "/en-gb": "en-GB"}, home)
    watch = watching()
    watch.visit_shop()
    assert folders_of(watch) == {"/en-gb"} and "keeps to /en-gb/" in caplog.text
    assert watch.skus == sorted(store.prices)


def test_a_translation_at_an_unmarked_address_is_not_mined(store, watching):
    versions = '<link rel="alternate" hreflang="en" href="/goods/mug-1">'
    store.extra["/becher"] = store.product(1, lang="de", head=versions).replace("Tin mug", "Becher")
    store.extra["/sitemap.xml"] = sitemap([f"{store.url}/becher"])
    watch = watching()
    watch.visit_shop()
    assert watch.skus == sorted(store.prices) and "Becher" not in str(watch.products)


def test_a_sitemap_says_which_language_an_entry_is_in(store, watching):
    own = f'<xhtml:link rel="alternate" hreflang="de-DE" href="{store.url}/becher"/>'
    store.extra["/sitemap.xml"] = f"<urlset><url><loc>{store.url}/becher</loc>{own}</url></urlset>"
    assert "/becher" not in watching().visit_shop()
