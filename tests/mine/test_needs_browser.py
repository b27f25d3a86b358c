import pytest

from beetools.mine.needs_browser import mark_if_needs_browser


def advice(markup, **keys):
    page = {"url": "http://a.example/mugs", "hop": 1, "body": markup, "needs_browser": "stale", **keys}
    mark_if_needs_browser(page)
    return page.get("needs_browser")


def listing(control, price="€9.90"):
    cards = (f"<li><a href=/p/{n}><img></a><a href=/p/{n}>Mug {n}</a> {price}</li>" for n in range(8))
    return f"<h1>Mugs</h1><ul>{''.join(cards)}</ul><p>8 of 30</p>{control}<footer><a href=/about>Us</a>"


@pytest.mark.parametrize(
    ("control", "selector"),
    [
        ("<button id=next>Load more</button>", "'#next'"),
        (
            '<button class="btn js-more"><i></i><span> Weitere Produkte anzeigen </span></button>',
            "button.btn.js-more",
        ),
        ('<a href="#" class="load-more">Voir plus de produits</a>', "a.load-more"),
        ('<div class="showMore">Show 24 more</div>', "div.showMore"),
        ('<button class="btn">Показать ещё</button>', "SELECTOR"),
        ("<button>もっと見る</button>", "SELECTOR"),
    ],
)
def test_a_listing_that_ends_in_load_more_needs_a_click(control, selector):
    assert advice(listing(control)).endswith(f"try --render --click {selector}")


@pytest.mark.parametrize(
    "markup",
    [
        listing('<a href="/mugs/2">Load more</a>'),
        listing("<button hidden>Load more</button>"),
        listing('<button class="btn d-none">Load more</button>'),
        listing('<button data-bee-clicked="">Load more</button>'),
        listing("<button>Load more reviews</button>"),
        listing("<button>plus</button>"),
        listing("<script>show('<button>Load more</button>')</script>"),
        listing("<button>Show more</button>", price="(12)"),
        listing(f"<p>{'Our mugs are the best. ' * 20}</p><button>Show more</button>"),
    ],
)
def test_other_buttons_need_none(markup):
    assert advice(markup) is None


@pytest.mark.parametrize(
    "task", [{"url": "http://a.example/mugs?page=2"}, {"url": "http://a.example/", "form": {}}]
)
def test_the_button_does_not_matter_if_the_next_page_is_followed(task):
    assert advice(listing("<button>Load more</button>"), links=[task]) is None


@pytest.mark.parametrize(
    ("markup", "is_shell"),
    [
        ("<title>Shop</title><noscript>Enable JavaScript</noscript><script src=/app.js></script>", True),
        ('<a href="/help">Help</a><div id="root"></div><script type=module src=/app.js></script>', True),
        ("<ul></ul><script>list.innerHTML = `<a href=/p/${n}>Mug</a>`</script>", True),
        ("<title>Coming soon</title>", False),
        ('<h1>Mug</h1><script type="application/ld+json">{}</script>', False),
        ('<a href="/mugs">Mugs</a><script src=/app.js></script>', False),
        (f"<p>{'Words. ' * 200}<script src=/app.js></script>", False),
    ],
)
def test_a_seed_with_scripts_and_little_else_is_a_shell(markup, is_shell):
    assert ("empty shell" in (advice(markup, hop=0) or "")) == is_shell
    assert advice(markup) is None


def test_a_product_s_own_page_needs_no_browser():
    for markup in (listing("<button>Load more</button>"), "<script src=/app.js></script>"):
        assert (
            advice(markup, hop=0, products=[]) and advice(markup, hop=0, products=[{"name": "Mug"}]) is None
        )


@pytest.mark.parametrize(
    "piece", ["<a ", "<button ", "<div more", "<button>", "<script", "<svg>", "id=app ", " "]
)
def test_endless_repeats_of_a_tag_are_read_in_linear_time(piece):
    assert advice(piece * 100_000, hop=0) is None or "script" in piece


@pytest.mark.parametrize(
    ("onward", "is_marked"),
    [('<a href="#" onclick="Listing.show(2)">Next</a>', True), ('<a href="#top">Up</a>', False)],
)
def test_a_pager_that_only_a_script_can_turn_is_marked(onward, is_marked):
    rows = "".join(f'<li class="card"><a href="/p/{n}">Mug {n}</a><b>€{n}.00</b></li>' for n in range(1, 13))
    page = {
        "url": "https://shop.example/mugs",
        "hop": 1,
        "body": f'<ul>{rows}</ul><nav class="pagination">{onward}</nav>',
    }
    mark_if_needs_browser(page)
    assert ("needs_browser" in page) == is_marked
