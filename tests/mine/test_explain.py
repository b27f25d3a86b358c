import json

import pytest

URL = "http://shop.example/p/1"
HTML = """<main><h1>Mug</h1><del><b>€15.00</b></del><b class=cost>€12.90</b><p class=stock-level>Sold out</p>
<img src=a.jpg><ul><li><i>S</i><li>M</ul><script>window.state = {"offer": {"prices": [1]}}</script></main>"""


def explained(sh, rules, body=HTML):
    sh.use_rules(rules)
    return sh("bee-mine --explain", [{"url": URL, "body": body}]).err


@pytest.mark.parametrize(
    ("field", "said"),
    [
        ('"h1"', 'css "h1": 1 match; read "Mug" in h1'),
        ('{ css = "b", type = "price" }', "WHICH IS STRUCK OUT; later matches give 12.9"),
        ('".stock"', 'nothing has .stock; nearest: .stock-level ("Sold out")'),
        ('".price"', 'nearest: .cost ("€12.90")'),
        ('"main > ul a"', '"main > ul" has 1 match(es), with li inside'),
        ("{ xpath = \"//main/p[@class='stock']\" }", '"//main" has 1 match'),
        ('"img"', 'img has no text; "attr" can read src'),
        ('{ css = "img", attr = "href" }', "none has that attribute; they have src"),
        ("{ css = 'p', regex = '\\d+', default = 0 }", "regex '\\d+' finds nothing in \"Sold out\""),
        ('{ css = "p", map = { a = 1 } }', 'the map has no "Sold out"'),
        ('{ css = "p", type = "price", required = true }', '"Sold out" is not of type price'),
        ('{ js = "STATE" }', "these get one: window.state"),
        ('{ js = "state", json = "offer.price" }', '"offer" has no "price"; did you mean "prices"?'),
        ('{ js = "state", json = "offer.prices.net" }', '"offer.prices" is a list'),
        ('{ json = "price" }', "not JSON; the page begins"),
        ('{ each = "li", fields.size = "i" }', "row 2:\n          size = null"),
        ('{ each = "li", fields.size = "li" }', ":scope"),
        (
            '[".gone", "h1", "p"]',
            'no match; nothing has .gone\n      css "h1": 1 match; read "Mug" in h1\n    _key',
        ),
    ],
)
def test_a_field_says_what_it_matched_or_what_it_came_close_to(sh, field, said):
    assert said in explained(sh, f"miner.m.fields.it = {field}")


def test_a_selector_on_json_or_on_an_empty_shell_gets_advice(sh):
    assert "the page is JSON" in explained(sh, 'miner.m.fields.it = "h1"', '{"name": "Mug"}')
    assert "render = true" in explained(
        sh, 'miner.m.fields.it = "h1"', "<div></div><script src=app.js></script>"
    )


def test_rows_that_are_not_written_are_explained(sh):
    said = explained(sh, 'miner.m = { each = "li", key = "size", fields = { size = "i", text = {} } }')
    assert 'each css "li": 2 row(s)' in said and "not written: 1, because the key (size) is null" in said


def test_the_automatic_miner_names_the_source_of_each_value(sh):
    product = json.dumps({"@type": "Product", "name": "Kettle", "offers": {"price": "39"}})
    body = f'<script type="application/ld+json">{product}</script>'
    outcome = sh("bee-mine --explain", [{"url": URL, "body": body}, {"url": URL, "body": "<h1>About us"}])
    assert outcome.record["price"] == 39
    assert "price = 39.0\n      from JSON-LD" in outcome.err and "not a product's page: " in outcome.err


def test_a_shop_s_text_cannot_steer_the_terminal(sh):
    assert "\x1b" not in explained(sh, 'miner.m.fields.it = "h1"', "<h1 class='\x1b[2J'>\x1b[2J")
