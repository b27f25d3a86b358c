"""A shop's listings confirm, mend or doubt what its products' pages gave, or stand in for those pages."""

import pytest

from tests.webserver import Answer
from tests.whole_shop.store import anchors, document

BUY = "<button>Add to cart</button>"
CRAWL = 'bee-crawl --delay 0 --db "$DB"'


@pytest.fixture
def crawl(sh, store, db_name):
    store.prices = {n: 10.0 + n for n in range(1, 7)}

    def run(flags="", status=0):
        store.forget_pages()
        return sh(f"{CRAWL} {flags} {store.url}/", status=status)

    return run


def catalogue(sh):
    return {each["name"]: (each["price"], each["_doubt"]) for each in sh('bee-linkdb products "$DB"').records}


def changes(sh):
    return [(each["change"], each["fields"].get("price")) for each in sh('bee-linkdb changes "$DB"').records]


def test_a_price_that_no_tile_shows_is_doubted_until_they_agree(sh, store, crawl):
    store.extra["/goods/mug-3"] = document("Tin mug 3", f"<p class=price>€99.00</p>{BUY}")
    said = crawl().err
    assert "5 of 6 prices confirmed" in said and 'doubted: "Tin mug 3"' in said and "/goods/mug-3" in said
    assert catalogue(sh)["Tin mug 3"] == (99, "its page gives 99.00, and its listing 13.00")
    (site,) = sh('bee-linkdb check --json "$DB"').record["sites"]
    assert (site["confirmed"], site["doubted"]) == (5, 1)
    store.prices[3] = 99.0
    assert "6 of 6 prices confirmed" in crawl().err
    assert (catalogue(sh)["Tin mug 3"], changes(sh)) == ((99, None), [])


def test_a_listing_that_lags_makes_no_change_and_hides_none(sh, store, crawl):
    crawl()
    store.extra["/goods/mug-3"] = (
        store.product(3, "<p>€13.00</p>").replace("13.0,", "9.0,").replace("13.00 EUR", "9.00 EUR")
    )
    crawl()
    assert changes(sh) == [("changed", [13, 9])]
    store.prices[3] = 9.0
    crawl()
    assert (catalogue(sh)["Tin mug 3"], changes(sh)) == ((9, None), [])


def test_a_tile_picks_among_the_amounts_of_a_page_and_is_waited_for(sh, store, crawl):
    store.extra["/goods/mug-3"] = document(
        "Tin mug 3",
        f"<p class='price now'>€60.00</p>{BUY}<p>A fine mug.</p><p>It holds a pint.</p>"
        "<p class=price>€13.00</p>",
    )
    assert "1 of them taken from there" in crawl().err
    assert catalogue(sh)["Tin mug 3"] == (13, None)
    store.extra["/goods/mug-3"] = store.extra["/goods/mug-3"].replace("13.00", "14.00")
    crawl()
    assert changes(sh) == []
    store.prices[3] = 14.0
    crawl()
    assert changes(sh) == [("changed", [13, 14])]


def test_a_page_without_a_price_takes_its_tiles(sh, store, crawl):
    store.extra["/goods/mug-3"] = document("Tin mug 3", f"<p>SKU: M-3</p><img src=/price.gif>{BUY}")
    crawl()
    store.prices[3] = 8.0
    crawl()
    assert (catalogue(sh)["Tin mug 3"], changes(sh)) == ((8, None), [("changed", [13, 8])])


def test_a_tile_whose_page_gives_nothing_is_a_doubted_product_while_it_stays(sh, store, crawl):
    store.extra["/goods/mug-3"] = "<title>Ore</title><img src=/all-in-a-picture.png><a href=/>Home</a>"
    for _ in range(2):
        crawl()
        price, doubt = catalogue(sh)["Tin mug 3"]
        assert price == 13 and "only its listing" in doubt
    assert changes(sh) == []
    del store.prices[3]
    crawl()
    assert changes(sh) == [("gone", None)]


def test_a_page_that_becomes_readable_is_no_news(sh, store, crawl):
    store.extra["/goods/mug-3"] = "<title>Ore</title><a href=/>Home</a>"
    crawl()
    store.extra.clear()
    crawl()
    assert (catalogue(sh)["Tin mug 3"], changes(sh)) == ((13, None), [])


def test_a_twin_that_no_tile_links_to_is_the_same_product(sh, store, crawl):
    store.extra["/"] = document("Welcome", anchors("/all", "/offers/2024/second"))
    store.extra["/offers/2024/second"] = store.product(2, "<p>Sold out</p>")
    crawl()
    assert len(sh('bee-linkdb products "$DB"').records) == 6


def test_a_listing_that_counts_more_than_it_shows_is_incomplete(store, crawl):
    store.extra["/all"] = document("Mugs", "<p>Showing 1–6 of 48 results</p>" + store.tiles(store.prices))
    assert "it counts 48, and its pages show 6" in crawl("--strict", status=3).err
    store.extra["/all"] = store.extra["/all"].replace("of 48", "of 6")
    crawl("--strict")


def test_a_crawl_that_is_cut_short_says_what_is_confirmed_so_far(crawl):
    assert "prices confirmed by the shop's own listings" in crawl("--max-pages 7").err


def test_the_end_of_sold_out_is_no_sign_of_stock(sh, store, crawl):
    def stock(note):
        store.extra["/goods/mug-3"] = document("Tin mug 3", f"<p class=price>€13.00</p><p>SKU: M-3</p>{note}")
        crawl()
        return next(
            each["availability"] for each in sh('bee-linkdb products "$DB"').records if each["sku"] == "M-3"
        )

    assert [*map(stock, ("<p>Sold out</p>", "<p>We are making more</p>", BUY))] == [
        "OutOfStock",
        None,
        "InStock",
    ]


def test_a_shop_is_harvested_and_watched_from_its_listings_alone(sh, store, crawl):
    store.prices = {n: 10.0 + n for n in range(1, 36)}
    store.extra["/"] = document("Welcome", anchors("/all", "/sale"))
    store.extra["/sale"] = document("Sale", store.tiles([1, 2], lambda n: f"/sale/mug-{n}"))
    assert len(crawl("listings").records) == 35
    assert store.server.paths("/goods") == store.server.paths("/sale/") == []
    store.prices[20] = 5.0
    del store.prices[21]
    crawl("listings")
    assert sorted(changes(sh)) == [("changed", [30, 5]), ("gone", None)]


def test_one_typed_value_corrects_the_automatic_miner_beyond_doubt(sh, store, crawl):
    for n in store.prices:
        store.extra[store.path(n)] = store.product(n, f"<p>Trade: <i class=trade>€{n}.50</i></p>")
    sh(
        f"bee-fetch --delay 0 {store.url}/goods/mug-{{1,2}} | sort | bee-rules learn -r auto"
        " price=1.5 > shop.toml"
    )
    crawl("shop.toml")
    assert catalogue(sh) == {f"Tin mug {n}": (n + 0.5, None) for n in store.prices}


def test_rules_with_only_a_seed_say_what_they_lack(sh, server):
    server.pages["/"] = Answer("<h1>Shop</h1>")
    sh.write("shop.toml", f'seed = "{server.url}/"')
    assert 'extends = "auto"' in sh("bee-crawl --delay 0 shop.toml", status=None).err


def test_choices_without_prices_of_their_own_have_none_where_the_tile_shows_a_range(sh, server, db_name):
    def tile(n):
        return (
            f"<li><a href=/goods/mug-{n}><img src=/{n}.jpg>Tin mug {n}</a>"
            f" <b>{'From ' * (n == 1)}€12.00</b></li>"
        )

    choices = "<select name=size><option>Small</option><option>Large</option></select>"
    server.pages["/"] = document("Mugs", f"<ul>{''.join(map(tile, (1, 2, 3)))}</ul>")
    for n in (1, 2, 3):
        server.pages[f"/goods/mug-{n}"] = document(f"Tin mug {n}", f"<p class=price>€12.00</p>{choices}{BUY}")
    for _ in range(2):
        sh(f"{CRAWL} {server.url}/")
        products = sh('bee-linkdb products "$DB"').records
        assert [[each["price"] for each in one["variants"]] for one in products[:2]] == [
            [None, None],
            [12, 12],
        ]
    assert changes(sh) == []


@pytest.mark.parametrize(("name", "told"), [("Tin m…", []), ("Zinc cup", [["name"]])])
def test_another_listing_s_layout_is_no_change_of_a_product(sh, store, crawl, name, told):
    store.extra["/"] = document("Welcome", anchors("/all", "/sale"))
    store.extra["/sale"] = document("Sale", "")
    crawl("listings")
    store.extra["/all"] = document("Mugs", store.tiles([3, 4, 5, 6]))
    moved = store.tiles([1, 2]).replace("<li>", "<li><img src=/mug.jpg>").replace("Tin mug 1", name)
    store.extra["/sale"] = document("Sale", moved)
    crawl("listings")
    assert [[*each["fields"]] for each in sh('bee-linkdb changes "$DB"').records] == told
