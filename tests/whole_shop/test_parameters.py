"""Parameters and folders are judged by what the pages show."""

import hashlib
import itertools
import re

import pytest

from beetools.frontier import upkeep
from tests.webserver import moved
from tests.whole_shop.store import MISSING, anchors, document

BY_HAND = """
seed = [{ seekers = ["s"] }]
seeker.s = [{ match = "item", miners = ["m"] }]
miner.m.fields = { name = "h1" }
"""
_visits = itertools.count()


def token():
    return hashlib.md5(b"%d" % next(_visits)).hexdigest()


def serve_items(store, **options):
    def answer(path):
        found = re.search(r"[?&]nr=(\d+)", path)
        canonical = f"/item.php?nr={found[1]}" if found and options.get("canonical") else None
        return store.product(int(found[1]), canonical=canonical) if found else MISSING

    store.otherwise = answer


@pytest.mark.parametrize("rules", [None, BY_HAND], ids=["auto", "by hand"])
@pytest.mark.parametrize("is_shared", [True, False], ids=["one token", "a token a link"])
def test_a_token_that_changes_between_visits_is_dropped(store, watching, rules, is_shared):
    def home(visit):
        shared = token()
        return anchors(*(f"/item.php?nr={n}&zq={shared if is_shared else token()}" for n in store.prices))

    serve_items(store)
    store.server.pages["/"] = home
    watch = watching(rules=rules)
    for _ in range(2):
        asked = [path for path in watch.visit_shop() if "/item" in path]
        assert sorted(asked) == sorted(f"/item.php?nr={n}" for n in store.prices)


def test_a_session_that_lasts_for_a_run_is_found_in_the_next(store, watching):
    serve_items(store)
    watch = watching()
    for _ in range(3):
        session = token()
        store.extra["/"] = anchors(*(f"/item.php?nr={n}&zq={session}" for n in store.prices))
        asked = watch.visit_shop()
    assert sorted(path for path in asked if "/item" in path) == sorted(
        f"/item.php?nr={n}" for n in store.prices
    )
    assert watch.skus == sorted(store.prices) and watch.changes == []


def test_a_token_that_stays_the_same_is_kept(store, watching):
    branch = token()
    store.pages = lambda: {f"/item.php?shop={branch}&nr={n}": store.product(n) for n in store.prices}
    store.extra["/"] = anchors(*store.pages())
    watch = watching()
    watch.visit_shop()
    assert watch.skus == sorted(store.prices)
    assert watch.visit_shop().count("/") == 1


@pytest.mark.parametrize("name", ["sort", "ref", "variant"])
def test_a_parameter_that_tells_products_apart_is_kept_whatever_its_name(store, watching, name):
    store.path = lambda n: f"/fiche.php?{name}={n}"
    watch = watching()
    watch.visit_shop()
    assert watch.skus == sorted(store.prices)


@pytest.mark.parametrize(
    ("db_name", "canonical"),
    [("postgres", True), ("sqlite", False)],
    indirect=["db_name"],
    ids=["canonical", "same values"],
)
def test_a_product_in_many_categories_is_visited_about_once(store, watching, db_name, canonical):
    store.per_page = 20
    serve_items(store, canonical=canonical)
    pages = {"/": anchors(*(f"/c/{c}" for c in range(12)))}
    for c in range(12):
        pages |= store.listing(f"/c/{c}", store.prices, href=lambda n, c=c: f"/item.php?via={c}&nr={n}")
    store.pages = lambda: pages
    watch = watching(db_name)
    first, _, third = (sum("/item" in path for path in watch.visit_shop()) for _ in range(3))
    assert watch.skus == sorted(store.prices) and watch.changes == []
    assert third <= first <= 3 * len(store.prices)


def test_an_idle_parameter_that_turns_out_to_name_products_is_followed_again(store, watching):
    def pages():
        found = {"/": anchors("/item.php?nr=1&v=0", "/item.php?nr=1"), "/item.php?nr=1&v=0": store.product(1)}
        found["/item.php?nr=1"] = store.product(1, anchors("/more"))
        found["/more"] = anchors(*(f"/item.php?nr=1&v={n}" for n in range(2, 21)))
        return found | {f"/item.php?nr=1&v={n}": store.product(n) for n in range(2, 21)}

    store.pages = pages
    watch = watching()
    watch.visit_shop()
    assert watch.skus == sorted(store.prices)


def folders(store, names):
    pages = {"/": anchors(*(f"/{name}/" for name in names))}
    for name in names:
        pages |= store.listing(f"/{name}/", store.prices, href=lambda n, name=name: f"/{name}/mug-p-{n}")
        pages |= {f"/{name}/mug-p-{n}": store.product(n) for n in store.prices}
    return pages


def test_a_product_under_many_folders_is_visited_about_once(store, watching):
    store.pages = lambda: folders(store, [f"range{n}" for n in range(10)])
    watch = watching()
    assert sum("mug-p" in path for path in watch.visit_shop()) <= 3 * len(store.prices)
    assert watch.skus == sorted(store.prices)


def test_a_product_outlives_the_folder_in_which_it_was_visited(store, watching):
    # The address decides which aliases are sampled: here, only one of this product's two.
    store.url, names = "http://shop9.example", ["tin", "sale", "gifts"]
    store.pages = lambda: folders(store, names)
    watch = watching()
    watch.visit_shop()
    while names[1:]:
        del names[0]
        store.prices[3] += 1
        watch.visit_shop()
        assert watch.moves == [("changed", "M-3", "price")]


def test_one_name_in_two_folders_may_be_two_products(store, watching):
    paths = {"/men/shirt": 1, "/sale/shirt": 1, "/women/shirt": 2, "/kids/shirt": 3}
    store.pages = lambda: {path: store.product(n) for path, n in paths.items()}
    store.extra["/"] = document("Welcome", "".join(store.tile(n, path) for path, n in paths.items()))
    watch = watching()
    watch.visit_shop()
    assert watch.skus == [1, 2, 3]


def test_a_category_that_redirects_to_its_only_product_hides_no_other_category(store, watching):
    store.path = lambda n: f"/index.php?do=item&cat={n // 2}&nr={n}"
    store.extra = {f"/index.php?do=list&cat={c}": store.tiles([2 * c, 2 * c + 1]) for c in range(1, 10)}
    store.extra |= {f"/index.php?do=list&cat={n // 2}": moved(store.path(n)) for n in (1, 20)}
    store.extra["/"] = anchors(store.path(1), *sorted(store.extra)) + anchors(
        *map(store.path, range(2, 20, 2))
    )
    watch = watching()
    watch.visit_shop()
    assert watch.skus == sorted(store.prices)


def test_one_product_under_two_ids_hides_no_other_product(store, watching):
    store.path = lambda n: f"/index.php?do=item&nr={n}"
    store.extra = {store.path(0): store.product(1), "/": anchors(*map(store.path, range(21)))}
    watch = watching()
    watch.visit_shop()
    assert watch.skus == sorted(store.prices)


def test_a_product_does_not_keep_the_values_of_a_url_that_was_given_up(store, watching, db_name):
    own, variant = store.path(1), f"{store.path(1)}?variant=2"
    store.pages = lambda: {own: store.product(1, canonical=own)}
    store.extra[variant] = store.product(1, canonical=own).replace("11.0", "31.0")
    watch = watching(db_name)
    for links, price in (([variant], 31), ([variant, own], 11)):
        store.extra["/"] = anchors(*links)
        watch.visit_shop()
        assert list(watch.prices.values()) == [price]


def test_an_unchanged_page_speaks_for_a_product_whose_other_page_was_dropped(store, watching, db_name):
    store.pages = lambda: {"/item/a": document("Mug", "<b>1</b>"), "/item/b": document("Mug", "<b>2</b>")}
    rules = BY_HAND.replace('{ name = "h1" }', '{ name = "h1", price = "b" }\nminer.m.key = "name"')
    watch = watching(db_name, rules=rules)
    for links, price in ((["/item/a", "/item/b"], "1"), (["/item/b"], "2")):
        store.extra["/"] = anchors(*links)
        watch.visit_shop()
        assert watch.prices == {"Mug": price}
        upkeep.drop(watch.db, re.compile("/item/a"))
