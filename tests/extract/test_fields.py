import json
from pathlib import Path

import pytest

from beetools import Page
from beetools.extract.fields import read_fields
from beetools.rules.load import rules_from_text

URL = "http://shop.example/p/7?c=red"


def read_all(fields, body, url=URL):
    rules = rules_from_text(f"[miner.m.fields]\n{fields}", Path("shop.toml"), {})
    page = Page(url, body if isinstance(body, str) else json.dumps(body))
    return read_fields(rules.miners["m"].fields, page)


def read(field, body, url=URL):
    return read_all(f"it = {field}", body, url)["it"]


def same(found, wanted):
    return (found, type(found)) == (wanted, type(wanted))


@pytest.mark.parametrize(
    ("field", "body", "value"),
    [
        ('"b"', "<b> </b><b>x</b><b>y</b>", "x"),
        ('"b"', "<i>x</i>", None),
        ('{ css = "b", type = "int" }', "<b>none</b><b>3 left</b>", 3),
        ('{ css = "b", all = true }', "<b>x</b><b></b><b>x</b>", ["x", "x"]),
        ('{ css = "b", all = true }', "<i>", None),
        ('{ css = "b", all = true, default = [] }', "<i>", []),
        ('{ css = "b", type = "int", default = 5 }', "<b>0</b>", 0),
        ('[".a", { css = "b", type = "int" }, "i"]', "<i>x</i><b>0</b>", 0),
        ('{ css = "img", attr = "alt" }', "<img><img alt=' Tin\n mug '>", "Tin mug"),
        ('"meta[name=sku]"', "<meta name=sku content=TM-7>", "TM-7"),
        ('{ xpath = "count(//b)" }', "<b></b><b></b>", 2),
        ('{ xpath = "//b/text()" }', "<b>\n<i></i> x </b>", "x"),
        ("{ from = 'url', regex = '/p/(\\d+)', type = 'int' }", "", 7),
        ("{ value = false }", "", False),
        ("{ value = ['a'] }", "", ["a"]),
        ("{ regex = 'sku: \"(\\w+)' }", '<script>sku: "A1"</script>', "A1"),
        ("{ css = 'b', regex = '\\d+' }", "<b>no. 12</b>", "12"),
        ("{ css = 'b', regex = '(\\d+) left|only (\\d+)' }", "<b>only 2</b>", "2"),
        ('{ css = "b", type = "html" }', "<b title='>'> a &amp; <i>b</i><br></b>c", "a &amp; <i>b</i><br>"),
        ('{ css = "a", type = "url" }', "<a href='../x y'>Mug</a>", "http://shop.example/x%20y"),
        (
            '{ css = "img", attr = "src", type = "url" }',
            "<img src='data:,'><img src=//c.example/a>",
            "http://c.example/a",
        ),
        ('{ css = "b", type = "currency" }', "<b>12,90 zł</b>", "PLN"),
        ('{ css = "b", type = "bool" }', "<b>No</b>", False),
        ('{ css = "b", type = "bool" }', "<b></b>", True),
        ('{ css = "b", type = "bool", default = false }', "<i>", False),
    ],
)
def test_a_field_of_a_page(field, body, value):
    assert same(read(field, body), value)


@pytest.mark.parametrize(
    ("field", "data", "value"),
    [
        ('{ json = "a.b" }', {"a": {"b": [1, "x"]}}, [1, "x"]),
        ('{ json = "a" }', {"a": "007"}, "007"),
        ('{ json = "a" }', {"a": False}, False),
        ('[{ json = "a" }, { json = "b" }]', {"a": "", "b": 0}, 0),
        ('{ json = "a", type = "text" }', {"a": 12}, "12"),
        ('{ json = "a", type = "text" }', {"a": "<p>Tin &amp; oak</p><p>mug</p>"}, "Tin & oak mug"),
        ('{ json = "a", type = "text" }', {"a": "a <b & c"}, "a <b & c"),
        ('{ json = "a", type = "int" }', {"a": "123456789012345678901"}, 123456789012345678901),
        ('{ json = "a[].n", type = "int" }', {"a": [{"n": "x"}, {"n": "2"}]}, 2),
        ('{ json = "a", type = "url", all = true }', {"a": ["/x", None]}, ["http://shop.example/x"]),
        ('{ json = "a", map = { true = "InStock" } }', {"a": True}, "InStock"),
        ('{ json = "a" }', 'callback({"a": 1});', 1),
        ('{ json = "a" }', "<h1>Are you a robot?</h1>", None),
        ('{ css = "script", json = "a" }', '<script>x()</script><script>{"a": "1  2",}</script>', "1  2"),
        ('{ css = "b", attr = "data-p", json = "a" }', '<b data-p="{&quot;a&quot;:1}">', 1),
        ('{ js = "window.state", json = "a.b" }', "<script>window.state = {a: {b: 'x'}};</script>", "x"),
        ('{ each = { json = "a" }, fields.n = {} }', {"a": ["x", "y"]}, [{"n": "x"}, {"n": "y"}]),
        ('{ each = { json = "a" }, fields.n = "b" }', {"a": ["<b>x</b>"]}, [{"n": "x"}]),
    ],
)
def test_a_field_of_data(field, data, value):
    assert same(read(field, data), value)


@pytest.mark.parametrize(
    ("keys", "body", "price"),
    [
        ('css = "p"', "<p>€19<sup>99</sup>", 19.99),
        ("css = 'p', regex = '€(\\S+)'", "<p>€19<sup>99</sup>", 19.99),
        ("css = 'p', regex = 'was (\\S+)'", "<p><del>was €49</del> €39", 49.0),
        ('xpath = "//p"', "<p><del>€49</del> <ins>€39</ins>", 39.0),
        ('css = "p"', "<p>1.299 €", 1299.0),
        ('css = "p"', "<p>Call us", None),
        ('css = "p", decimal = "."', "<p>1.299", 1.299),
        ('css = "p", decimal = ","', "<p>1,299", 1.299),
        ('css = "p", decimal = ","', "<p>12.90", 12.9),
        ('css = "p", attr = "content"', "<p content=39.000>", 39.0),
        ('css = "p::attr(content)"', "<p content=39.000>", 39.0),
        ('xpath = "//p/@content"', "<p content=39.000>", 39.0),
        ('xpath = "//p[@content]/text()"', "<p content=1>39.000", 39000.0),
        ('css = "meta"', "<meta content=39.000>", 39.0),
        ("css = 'script', regex = 'price = ([\\d.]+)'", "<script>price = 39.000</script>", 39.0),
        ('regex = \'"price": *"([\\d.]+)\'', '<script>{"price": "39.000"}</script>', 39.0),
        ("regex = 'Preis: ([\\d.]+)'", "<p>Preis: 39.000 €", 39000.0),
        ('json = "p"', {"p": "1.500"}, 1.5),
        ('json = "p"', {"p": "1.500,00 €"}, 1500.0),
        ('json = "p"', {"p": "<del>&#36;12.00</del> &#36;9.00"}, 9.0),
        ('json = "p"', {"p": True}, None),
        ('json = "p"', {"p": {"amount": 5}}, None),
        ('json = "p"', {"p": "1e999"}, None),
        ('json = "p"', {"p": 10**400}, None),
        ('json = "p", decimal = ","', {"p": "1.500"}, 1500.0),
        ('json = "p", minor_unit = 2', {"p": "1290"}, 12.9),
        ('json = "p", minor_unit = 2', {"p": 1290.1}, 12.901),
        ('css = "p", map = { free = 0 }', "<p>FREE", 0.0),
        ('css = "p", map = { free = 0 }, default = 1', "<p>€2", 2.0),
    ],
)
def test_a_price_is_right_or_null(keys, body, price):
    assert same(read(f'{{ {keys}, type = "price" }}', body), price)


@pytest.mark.parametrize(
    ("text", "whole", "decimal"),
    [
        ("1,234 reviews", 1234, 1234),
        ("1.234", 1234, 1.234),
        ("1 234 567", 1234567, 1234567),
        ("1.234,5 kg", None, 1234.5),
        ("4,5 of 5", None, 4.5),
        ("0,250 l", None, 0.25),
        ("-20% off €5", -20, -20),
        ("SKU-12", 12, 12),
        (".5", None, 0.5),
        ("１２個", 12, 12),
        ("1.2.2026", None, None),
    ],
)
def test_a_number_is_the_first_in_its_text(text, whole, decimal):
    values = read_all('n = { css = "p", type = "int" }\nx = { css = "p", type = "float" }', f"<p>{text}")
    assert values == {"n": whole, "x": decimal}


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ('map = { "sold  OUT" = false }', False),
        ('map = { "In stock" = "InStock" }', "Sold out"),
        ('map = { "In stock" = "InStock" }, default = "OutOfStock"', "OutOfStock"),
        ('map = { "In stock" = true }', None),
        ('map = { "In stock" = "yes" }, type = "bool"', None),
    ],
)
def test_text_that_a_map_lacks_is_kept_only_among_other_text(keys, value):
    assert read(f'{{ css = "p", {keys} }}', "<p>Sold out") == value


def test_a_national_domain_settles_the_dollar():
    field = '{ css = "p", type = "currency" }'
    assert [read(field, "<p>$9", f"http://shop.{end}/") for end in ("com.au", "example")] == ["AUD", "USD"]


def test_format_builds_on_fields_in_any_order():
    fields = """link = { format = "/p/{id}?q={name}", type = "url" }
        label = { format = "{{{name}}} {lost}" }
        url = { format = "{url}#{id}" }
        braces = { format = "{{{id}}}" }
        id = { json = "id", type = "float" }
        name = { json = "name" }
        lost = { json = "lost" }"""
    values = read_all(fields, {"id": 7, "name": "tea & cups"})
    assert values["link"] == "http://shop.example/p/7?q=tea%20%26%20cups"
    assert (values["label"], values["url"], values["braces"]) == (None, f"{URL}#7", "{7}")


def test_nested_rows_see_outer_fields_and_drop_the_empty_and_incomplete():
    fields = """name = "h1"
        [miner.m.fields.sizes]
        each = "tr"
        fields = { size = "th", price = { css = "td", required = true }, label.format = "{name} {size}" }"""
    body = "<h1>Tee</h1><table><tr><tr><th>S<td>9<tr><th>M<td></table>"
    assert read_all(fields, body)["sizes"] == [{"size": "S", "price": "9", "label": "Tee S"}]


def test_a_selector_in_a_row_of_json_reads_the_page():
    field = '{ each = { css = "script", json = "@" }, fields = { n.json = "n", shop = "h1" } }'
    assert read(field, '<h1>Acme</h1><script>[{"n": 1}]</script>') == [{"n": 1, "shop": "Acme"}]


def test_a_map_fits_accents_however_they_are_encoded():
    assert read('{ css = "p", map = { "Épuisé" = false } }', "<p>e\u0301puise\u0301") is False


def test_a_page_gives_the_same_values_whatever_came_before_it(sh):
    sh.use_rules('[miner.m.fields]\ncell = "tbody td"')
    menu = "".join(f'<td><a href="/c/{n}">Department {n}</a></td>' for n in range(40))
    body = f"<body><nav><table><tr>{menu}</table></nav><table><tr><td>12.90</table>{'<p>review</p>' * 3000}"
    pages = [{"url": f"http://shop.example/p/{n}", "body": body} for n in range(6)]
    assert sh("bee-mine", pages).values("cell") == ["Department 0"] * 6
