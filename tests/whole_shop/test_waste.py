"""Kinds of URL that give nothing are left alone, and those that give products never are."""

import logging
import re

import pytest

from tests.whole_shop.store import MISSING, Store, anchors, document, sitemap


def test_pages_about_a_product_are_sampled_and_reported(store, watching, db_name, caplog):
    caplog.set_level(logging.INFO)
    store.prices = dict.fromkeys(range(1, 41), 5.0)
    store.product = lambda n: Store.product(
        store, n, anchors(f"/frage.php?artikel={n}", f"{store.path(n)}/print")
    )
    store.otherwise = lambda path: (
        document("Form", anchors("/all")) if re.search("frage|print", path) else MISSING
    )
    watch = watching(db_name)
    first, _, third = (watch.visit_shop() for _ in range(3))
    assert watch.skus == sorted(store.prices)
    assert len(third) <= len(first) <= 40 + 7 + 2 * 10
    assert "60 URLs are left alone" in caplog.text


def test_a_page_about_a_product_earns_more_samples_only_by_leading_to_a_new_one(store, watching):
    store.prices = dict.fromkeys(range(1, 201), 5.0)
    store.product = lambda n: Store.product(store, n, anchors(f"/frage.php?artikel={n}"))

    def form(path):
        maker = anchors(f"/index.php?main_page=redirect&products_id={path.partition('=')[2]}")
        return document("Form", maker) if "frage" in path else MISSING

    store.otherwise = form
    watch = watching()
    assert sum("frage" in path for path in watch.visit_shop()) <= 10
    assert watch.site["complete"]


def with_views(store, shown):
    """Each page of the listing offers four orders and ten colours, in any mix."""

    def listing(path):
        asked = dict(re.findall(r"[?&](\w+)=(\w+)", path))
        page, numbers = int(asked.pop("blatt", 1)), shown(asked)
        offers = [{"wie": order} for order in "abcd"] + [{"ton": f"c{n}"} for n in range(10)]
        offers += [{"blatt": page + 1}] * (page * 10 < len(numbers))
        urls = ["/all?" + "&".join(f"{k}={v}" for k, v in (asked | offer).items()) for offer in offers]
        links = "".join(anchors(url, label="»" if "blatt" in url else "View") for url in urls)
        return document("Mugs", store.tiles(numbers[page * 10 - 10 : page * 10]) + links)

    products = {store.path(n): store.product(n) for n in store.prices}
    store.pages = lambda: products | {"/": anchors("/all")}
    store.otherwise = lambda path: listing(path) if path.startswith("/all") else MISSING


def test_orders_and_filters_cost_about_a_visit_for_each_value(store, watching):
    with_views(store, lambda asked: sorted(store.prices, reverse="wie" in asked))
    watch = watching()
    assert sum(path.startswith("/all") for path in watch.visit_shop()) <= 2 + 14 + 4
    assert watch.skus == sorted(store.prices)


def test_a_product_that_only_one_filter_shows_is_found_and_watched(store, watching):
    with_views(store, lambda asked: [20] if asked.get("ton") == "c7" else list(range(1, 20)))
    watch = watching()
    watch.visit_shop()
    assert watch.skus == sorted(store.prices)
    assert watch.site["complete"]
    assert "/all?ton=c7" in watch.visit_shop() and watch.changes == []


def test_a_parameter_that_is_the_only_way_in_is_followed_to_its_last_value(store, watching):
    store.prices = dict.fromkeys(range(1, 81), 5.0)
    store.extra = {f"/all?abt={n}": anchors(store.path(n)) for n in store.prices}
    store.extra["/all"] = anchors(*store.extra)
    watch = watching()
    watch.visit_shop()
    assert watch.skus == sorted(store.prices)


def test_a_pager_is_followed_through_pages_of_known_products(store, watching):
    store.per_page, store.prices = 1, dict.fromkeys(range(1, 61), 5.0)
    store.extra["/"] = store.tiles(range(1, 60)) + anchors("/all")
    watch = watching()
    watch.visit_shop()
    assert watch.skus == sorted(store.prices)


def test_a_long_run_of_articles_is_left(store, watching):
    store.extra["/sitemap.xml"] = sitemap([f"{store.url}/journal/story{n}x" for n in range(300)])
    store.otherwise = lambda path: document(path, anchors("/all")) if "journal" in path else MISSING
    watch = watching()
    first, second = (sum("journal" in path for path in watch.visit_shop()) for _ in range(2))
    assert second <= first <= 50 and watch.skus == sorted(store.prices)


def test_products_behind_a_run_of_other_pages_of_their_shape_are_all_found(store, watching):
    store.prices = dict.fromkeys(range(1, 61), 5.0)
    store.path = lambda n: f"/x/mug{n}a"
    articles = {f"/x/story{n}a": document("Story", "") for n in range(60)}
    paths = [*articles, *map(store.path, store.prices)]
    store.extra = articles | {
        "/": document("Welcome", ""),
        "/sitemap.xml": sitemap([store.url + p for p in paths]),
    }
    watch = watching()
    watch.visit_shop()
    assert watch.skus == sorted(store.prices)


def test_a_wide_tree_of_departments_is_climbed_to_its_products(store, watching):
    def department(path):
        if not (found := re.fullmatch(r"/dept/d(\d+)(x*)", path)):
            return MISSING
        return anchors(f"{path}x") if len(found[2]) < 2 else anchors(store.path(int(found[1])))

    store.prices = dict.fromkeys(range(1, 71), 5.0)
    store.extra["/all"] = anchors(*(f"/dept/d{n}" for n in store.prices))
    store.otherwise = department
    watch = watching()
    watch.visit_shop()
    assert watch.skus == sorted(store.prices)


def test_a_site_is_incomplete_while_a_kind_that_gave_a_product_has_untried_urls(store, watching, db_name):
    views = [f"/all?maker={n}" for n in range(150)]
    store.extra["/all"] = store.tiles(range(1, 11)) + anchors(*views)
    seen = []

    def maker(path):
        seen.extend([path] * ("maker" in path))
        return store.tiles([20]) if [path] == seen[:1] else MISSING

    store.otherwise = maker
    watch = watching(db_name)
    watch.visit_shop()
    assert 20 in watch.skus and not watch.site["complete"]
    assert f"{150 - len(seen)} pages left out" in watch.site["reasons"][0]
    watch.visit_shop()
    assert watch.site["complete"]


def test_a_held_link_that_edited_rules_keep_out_is_not_sampled(store, watching):
    store.product = lambda n: Store.product(store, n, anchors(f"/frage.php?artikel={n}"))
    store.otherwise = lambda path: document("Form", "") if "frage" in path else MISSING
    watch = watching()
    assert any("frage" in path for path in watch.visit_shop())
    watch.edit_rules("| uenc |", r"| uenc | frage\.php |")
    assert not any("frage" in path for path in watch.visit_shop())


def test_the_links_of_a_trap_do_not_pile_up_from_pass_to_pass(store, watching):
    store.extra["/"] = anchors("/all", "/a/a/a/")
    watch = watching()
    for visit in range(3):
        store.extra["/a/a/a/"] = anchors(f"/a/a/a/a/?visit={visit}")
        watch.visit_shop()
    assert watch.db.column("SELECT url FROM tasks WHERE state = 'held'") == [f"{store.url}/a/a/a/a/?visit=2"]


def test_the_orders_of_a_listing_are_waste_although_its_path_names_products(store, watching):
    tags = [f"/tag/product/list/{n}/" for n in range(30)]
    store.extra["/"] = anchors("/all", *tags)

    def tag(path):
        views = (f"{path.partition('?')[0]}?{view}" for view in ("order=name", "order=price", "mode=list"))
        return document(path, store.tiles([1, 2, 3]) + anchors(*views)) if "/tag/" in path else MISSING

    store.otherwise = tag
    assert len([path for path in watching().visit_shop() if path.startswith("/tag/") and "?" in path]) < 15


@pytest.mark.parametrize(("depth", "is_found"), [(5, True), (9, False)])
def test_deep_categories_are_followed_or_leave_the_site_incomplete(store, watching, depth, is_found):
    path, store.extra["/"] = "/c/home", anchors("/c/home", store.path(1))
    for level in range(depth):
        deeper = f"{path}/c/{'abcdefghi'[level] * 3}"
        store.extra[path], path = document(path, anchors(deeper)), deeper
    store.extra[path] = document("Mugs", store.tiles(store.prices))
    watch = watching()
    for _ in range(2):
        watch.visit_shop()
        assert (len(watch.skus) == 20, watch.site["complete"]) == (is_found, is_found)


def test_a_longer_address_that_holds_a_product_s_name_is_the_same_product(store, watching):
    def page(n, more=""):
        return document(
            f"Mug {'abc'[n]}", f'<p class="price">${10 + n}.00</p><button>Add to cart</button>{more}'
        )

    store.extra["/"] = anchors(*(f"/mug-{letter}.html" for letter in "abc"))
    for n, letter in enumerate("abc"):
        long = f"/catalog/product/view/id/1{n}/s/mug-{letter}/category/4/"
        store.extra |= {f"/mug-{letter}.html": page(n, anchors(f"/opinions/{n}/")), long: page(n)}
        store.extra[f"/opinions/{n}/"] = document("Opinions", anchors(long))
    watch = watching()
    watch.visit_shop()
    assert sorted(product["name"] for product in watch.products.values()) == ["Mug a", "Mug b", "Mug c"]
