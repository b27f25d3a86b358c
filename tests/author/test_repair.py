import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beetools.author.repair.rewriting import RulesFile
from beetools.rules.syntax import parse
from tests.author.drafting import SHOP, page

RULES = """# Our shop
[vars]
unit = "left"

[miner.item]   # products
key = "sku"

[miner.item.fields]
sku   = "#sku"  # printed on the box
name  = 'h1'
price = { css = ".price", type = 'price', required = true }  # with tax
stock = { css = ".stock", regex = '(\\d+) ${unit}', type = "int", default = 0 }
"""
OLD = "<h1>Mug {n}</h1><b id=sku>M-{n}</b><p class=price>£{price}</p><p class=stock>{stock} left</p>"
NUMBERS = range(1, 7)


def shop(template, prices=None):
    prices = {n: f"{10 + n}.50" for n in NUMBERS} | (prices or {})
    return [page(template.format(n=n, price=prices[n], stock=20 + n), f"/p/{n}") for n in NUMBERS]


@pytest.fixture
def crawl(sh):
    def record(rules, pages):
        sh.use_rules(rules)
        sh("bee-frontier seed shop.db https://shop.example/")
        sh("bee-linkdb record shop.db", sh("bee-mine -a", pages).out)

    return record


def repair(sh, pages, status=0):
    result = sh("bee-rules repair shop.db", pages, status=status)
    sh.write("repaired.toml", result.out)
    return result


def mine(sh, pages, rules="repaired.toml"):
    return sh(f"bee-mine -r {rules}", pages).records


def test_only_the_broken_field_changes_though_some_prices_did(sh, crawl):
    crawl(RULES, shop(OLD))
    result = repair(sh, shop(OLD.replace("class=price", "class=amount"), {1: "1.00", 2: "2.00"}))
    assert result.out == RULES.replace(".price", ".amount")
    assert "miner.item.fields.price: repaired" in result.err and "4 of 6" in result.err


def test_one_page_is_enough_and_variables_stay(sh, crawl):
    crawl(RULES, shop(OLD))
    assert repair(sh, shop(OLD.replace("class=stock", "class=supply"))[:1]).out == RULES.replace(
        ".stock", ".supply"
    )


@pytest.mark.parametrize(
    "new",
    [
        "<h2 class=title>Mug {n}</h2><table><tr><th>Code<td>M-{n}<tr><th>Stock<td>{stock}</table>"
        "<i>{price} GBP</i>",
        "<h1>Shop</h1><h2>Mug {n}</h2><p data-sku=M-{n} data-stock={stock}>"
        "<b class=price>£3.00</b><b class=now>£{price}</b>",
        '<script>window.state = {{"name": "Mug {n}", "sku": "M-{n}", '
        '"price": {price}, "stock": {stock}}}</script>',
    ],
)
def test_a_whole_redesign_gives_the_same_products(sh, crawl, new):
    crawl(RULES, shop(OLD))
    assert "# with tax" in repair(sh, shop(new)).out
    assert mine(sh, shop(new)) == mine(sh, shop(OLD), "shop.toml")


@pytest.mark.parametrize(
    "new",
    [
        OLD,
        OLD.replace("£{price}", "£1{price}"),
        OLD.replace("<p class=price>£{price}", "<del>£{price}</del><p class=price>£{n}.00"),
        OLD.replace("<p class=price>£{price}", "<p class=was>£{price}<p class=price>£{n}.00"),
    ],
)
def test_new_prices_are_no_fault(sh, crawl, new):
    crawl(RULES, shop(OLD))
    result = repair(sh, shop(new))
    assert result.out == RULES and "nothing is broken" in result.err


def test_a_struck_out_price_is_not_taken_for_the_known_one(sh, crawl):
    crawl(RULES, shop(OLD))
    new = shop(OLD.replace("<p class=price>£{price}", "<p class=cost><span>£{price}</span>"))
    new[0]["body"] = new[0]["body"].replace(
        "<span>£11.50</span>", "<del><span>£11.50</span></del> <span>£9.00</span>"
    )
    repair(sh, new)
    assert mine(sh, new)[0]["price"] == 9


def test_the_end_of_a_sale_does_not_make_the_price_the_former_price(sh, crawl):
    rules = RULES + 'before = { css = "del", type = "price" }\n'
    crawl(rules, shop(OLD.replace("£{price}", "£{n}.00</p><del>£{price}</del><p>")))
    assert repair(sh, shop(OLD), status=1).out == rules


def test_what_cannot_be_repaired_is_named_and_the_rest_is_repaired(sh, crawl):
    crawl(RULES, shop(OLD))
    result = repair(sh, shop("<h1>Mug {n}</h1><b id=code>M-{n}</b><p class=stock>{stock} left"), status=1)
    assert result.out == RULES.replace("#sku", "#code")
    assert "fields.price: not repaired" in result.err and "11.5" in result.err


def test_a_second_layout_gets_a_second_reading(sh, crawl):
    crawl(RULES, shop(OLD))
    mixed = shop(OLD)[:3] + shop(OLD.replace("class=price", "class=amount"))[3:]
    repair(sh, mixed)
    assert mine(sh, mixed) == mine(sh, shop(OLD), "shop.toml")


def test_a_reading_for_pages_that_were_not_given_is_kept(sh, crawl):
    crawl('[miner.item.fields]\nname = [\n  ".rare",  # gift cards\n  "h1",\n]\n', shop(OLD))
    repaired = repair(sh, shop(OLD.replace("h1", "h2"))).out
    assert tomllib.loads(repaired)["miner"]["item"]["fields"]["name"] == [".rare", "h1", "h2"]
    assert '".rare",  # gift cards' in repaired


def test_a_map_and_a_list_are_repaired(sh, crawl):
    rules = """[miner.item.fields]
    open = { css = ".state", map = { "21" = true, "22" = false, "23" = true } }
    images = { css = ".pics img", attr = "src", type = "url", all = true }
    """
    old = "<img src=/logo.png><p class=state>{stock}<p class=pics><img src=/{n}a.jpg><img src=/{n}b.jpg>"
    crawl(rules, shop(old))
    assert repair(sh, shop(old.replace("state", "status").replace("pics", "gallery"))).out == rules.replace(
        ".state", ".status"
    ).replace(".pics", ".gallery")


LISTING = """[miner.row]
each = "li.item"  # one a product
key = "url"
fields.url = { css = "a", attr = "href", type = "url" }
fields.name = "a"
fields.price = { css = ".price", type = "price" }
"""


def listing(row, numbers=NUMBERS):
    rows = "".join(row.format(n=n) for n in numbers)
    return [page(f"<ul class=menu><li><a href=/>Home</a></ul><div>{rows}</div>", "/list")]


@pytest.mark.parametrize(
    "row",
    [
        "<article class=tile><h3><a href=/p/{n}>Mug {n}</a></h3><b class=price>£1{n}.00</b></article>",
        "<div class=tile><div><a href=/p/{n}><img></a><h3>Mug {n}</h3></div><b class=now>£1{n}.00</b></div>",
        "<li class=item><a href=/p/{n}>Mug {n}</a><b class=now>£1{n}.00</b></li>",
    ],
)
def test_a_listing_is_repaired_though_its_rows_have_moved(sh, crawl, row):
    old = "<li class=item><a href=/p/{n}>Mug {n}</a><b class=price>£1{n}.00</b></li>"
    crawl(LISTING, listing(old))
    now = [9, 6, 5, 4, 2, 1]
    assert "# one a product" in repair(sh, listing(row, now)).out
    assert mine(sh, listing(row, now)) == mine(sh, listing(old, now), "shop.toml")


@pytest.mark.parametrize("explode", ["", 'explode = "sizes"\nkey = ["name", "size"]'])
def test_nested_fields_are_repaired(sh, crawl, explode):
    rules = f"""[miner.item]\n{explode}
    [miner.item.fields]
    name = "h1"
    sizes = {{ each = "tr", fields = {{ size = "th", price = {{ css = "td", type = "price" }} }} }}
    """
    old = "<h1>Mug {n}</h1><table><tr><th>S<td>£{price}<tr><th>XL<td>£9{price}</table>"
    new = "<h1>Mug {n}</h1><ul class=sizes><li><i>S</i> <b>£{price}</b><li><i>XL</i> <b>£9{price}</b></ul>"
    crawl(rules, shop(old))
    repair(sh, shop(new))
    assert mine(sh, shop(new)) == mine(sh, shop(old), "shop.toml")


def test_json_rules_for_a_changed_api_stay_json(sh, crawl):
    fields = {"id": {"json": "id"}, "price": {"json": "price", "type": "price"}, "name": {"json": "name"}}
    rules = json.dumps(
        {"miner": {"row": {"each": {"json": "items"}, "key": "id", "fields": fields}}}, indent=4
    )
    old = [page({"items": [{"id": n, "name": f"Mug {n}", "price": n + 0.25} for n in NUMBERS]})]
    new = [page({"data": {"hits": [{"id": n, "title": f"Mug {n}", "cents": 100 * n + 25} for n in NUMBERS]}})]
    crawl(rules, old)
    repaired = repair(sh, new).out
    assert repaired == json.dumps(json.loads(repaired), indent=4)
    assert mine(sh, new) == mine(sh, old, "shop.toml")


def test_saved_pages_are_known_by_their_keys(sh, crawl):
    crawl(RULES, shop(OLD))
    sh.write("saved.html", shop(OLD.replace("class=price", "class=amount"))[2]["body"])
    assert sh("bee-rules repair shop.db saved.html").out == RULES.replace(".price", ".amount")


def test_rules_as_windows_saves_them_keep_their_line_ends(sh, crawl):
    crawl(RULES, shop(OLD))
    sh.write("shop.toml", RULES.replace("\n", "\r\n").encode("utf-16"))
    assert repair(sh, shop(OLD.replace("h1", "h2"))).out == RULES.replace("'h1'", '"h2"').replace(
        "\n", "\r\n"
    )


def test_wrong_input_is_named_and_nothing_is_printed(sh, crawl):
    crawl(RULES, shop(OLD))
    sh.write("empty.toml", "")
    for arguments, pages, message in (
        ("shop.db", [{"url": f"{SHOP}/other", "body": "<p>?"}], "no product that these rules read"),
        ("gone.db", shop(OLD), "gone.db"),
        ("-r empty.toml shop.db", shop(OLD), "no miner has fields"),
    ):
        result = sh(f"bee-rules repair {arguments}", pages, status=2)
        assert message in result.err and result.out == ""
    assert "-r" in sh("BEE_RULES= bee-rules repair shop.db", status=2).err


LAYOUTS = [
    '[miner.m.fields]\n# above\na = "h1"  # beside\nb = "p"  # other\n',
    '[miner.m]\n# above\nfields = { a = { css = "h1" }, b = "p" }  # beside\n# other\n',
    '# above\nminer.m.fields.a.css = "h1"  # beside\nminer.m.fields.b = "p"  # other\n',
    '[miner.m.fields]\n# above\na.css = "h1"  # beside\na.type = "text"\nb = "p"  # other\n',
    '# above\n[miner.m.fields.a]\ncss = "h1"  # beside\n\n# other\n[miner.m.fields.b]\ncss = "p"\n',
    '# above\n[[miner.m.fields.a]]\ncss = "h1"  # beside\n\n# other\n[[miner.m.fields.b]]\ncss = "p"\n',
    '[miner.m.fields.url]\nfrom = "url"\n# above\n[miner.m]\n[miner.m.fields]\n'
    'a = ["h1"]  # beside\n# other\n',
    '{"miner": {"m": {"fields": {"b": "p", "a": "h1"}}}}',
]
SELECTORS = st.text("ab '\"\\#é\x7f", min_size=1, max_size=6)
READINGS = st.dictionaries(st.sampled_from(["css", "xpath", "regex", "type"]), SELECTORS, min_size=1)


@pytest.mark.parametrize("layout", LAYOUTS, ids=range(len(LAYOUTS)))
@given(value=READINGS | st.lists(READINGS, min_size=2, max_size=3))
def test_any_field_can_be_put_in_any_layout_and_no_comment_is_lost(tmp_path_factory, layout, value):
    path = tmp_path_factory.getbasetemp() / "layout.toml"
    path.write_text(layout)
    file, expected = RulesFile(path), parse(layout)
    if isinstance(expected["miner"]["m"]["fields"]["a"], list) and isinstance(value, dict):
        value = [value]
    file.put(("miner", "m", "fields", "a"), value)
    expected["miner"]["m"]["fields"]["a"] = value
    assert parse(file.text) == expected
    assert [
        word for word in ("# above", "# beside", "# other") if (word in layout) != (word in file.text)
    ] == []


def test_a_field_of_an_extended_file_is_named_with_its_new_selector_and_not_edited(sh, crawl):
    sh.write("base.toml", RULES)
    own = 'extends = "base.toml"\nminer.item.fields.name = "h1"\n'
    crawl(own, shop(OLD))
    result = repair(sh, shop(OLD.replace("class=price", "class=amount").replace("h1", "h2")), status=1)
    assert result.out == own.replace("h1", "h2")
    assert (
        'price: not repaired: it comes from the extended file; there, set it to { css = ".amount"'
        in result.err
    )


@pytest.mark.parametrize(
    ("inherited", "own"),
    [
        ('[".cost", { css = ".price", type = "price" }]', ""),
        ('{ css = ".price", attr = "title" }', 'miner.item.fields.price.type = "price"\n'),
    ],
    ids=["alternatives", "merged table"],
)
def test_a_field_that_is_inherited_in_any_part_is_not_edited(sh, crawl, inherited, own):
    sh.write("base.toml", f'[miner.item.fields]\nname = "h1"\nprice = {inherited}')
    rules = f'extends = "base.toml"\n{own}'
    crawl(rules, shop(OLD.replace("class=price", "class=price title={price}")))
    result = repair(sh, shop(OLD.replace("class=price", "class=amount")), status=1)
    assert result.out == rules
    assert "there, set it to" in result.err and 'css = ".amount", type = "price"' in result.err
