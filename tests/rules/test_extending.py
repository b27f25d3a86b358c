import pytest

from beetools.core.errors import UsageError
from beetools.rules.load import load_rules

BASE = """
hosts = ["a.example"]
vars = { shop = "https://a.example", size = 5 }
seed = [{ url = "${shop}/", seekers = "pages", priority = 2, referer = "https://a.example/" }]
fetcher.default = { delay = 3, cookies = "cookies.txt" }
seeker.pages = [{ match = "a" }, { match = "b", max_hop = "${size}" }]
miner.item.fields = { name = "h1", price = { css = ".price", type = "price" } }
miner.own.class_name = "plug.py:Miner"
"""


@pytest.fixture
def load(sh):
    sh.write("common/base.toml", BASE)
    sh.write("common/plug.py", "")

    def loaded(text, base="common/base.toml", **variables):
        sh.write("shop.toml", f'extends = "{base}"\n{text}')
        return load_rules(str(sh.folder / "shop.toml"), variables)

    return loaded


def test_tables_are_merged_and_lists_and_values_replace(load):
    rules = load("""
        hosts = ["b.example"]
        fetcher.default.per_host = 1
        seeker.pages = [{ match = "c" }]
        miner.item.fields = { sku = "#sku", price.css = ".now" }""")
    assert rules.hosts == ["b.example"] and len(rules.seekers["pages"].rules) == 1
    assert (rules.fetchers["default"].delay, rules.fetchers["default"].per_host) == (3, 1)
    fields = rules.miners["item"].fields
    (price,) = fields["price"].readings
    assert list(fields) == ["name", "price", "sku"] and (price.source.css, price.type) == (".now", "price")


def test_a_seed_without_task_keys_takes_those_of_the_first_seed_that_it_replaces(load):
    rules = load('seed = ["https://b.example/", { url = "https://c.example/", miners = "item" }]')
    assert rules.seeds == [
        {"url": "https://b.example/", "seekers": ["pages"], "priority": 2},
        {"url": "https://c.example/", "miners": ["item"]},
    ]


def test_variables_reach_into_the_extended_file(load):
    rules = load('vars.shop = "https://b.example"', size="7")
    assert rules.seeds[0]["url"] == "https://b.example/" and rules.seekers["pages"].rules[1].max_hop == 7


def test_each_path_is_relative_to_the_file_that_names_it_also_through_a_chain(sh, load):
    sh.write("middle/m.json", '{"extends": "../common/base.toml", "fetcher": {"default": {"ca_file": "ca"}}}')
    rules = load("fetcher.default.delay = 0", base="middle/m.json")
    fetcher, plugin = rules.fetchers["default"], rules.miners["own"].plugin
    folders = [fetcher.cookies.parent, plugin.folder, fetcher.ca_file.parent]
    assert [folder.resolve().name for folder in folders] == ["common", "common", "middle"]


def test_the_bundled_rules_may_be_extended(load):
    rules, auto = load('seed = "https://b.example/"', base="auto"), load_rules("auto", {})
    assert rules.seeds == [auto.seeds[0] | {"url": "https://b.example/"}] and rules.seekers == auto.seekers


def test_a_change_in_the_extended_file_is_a_change_of_the_rules(sh, load):
    before = load("").digest
    sh.write("common/base.toml", BASE.replace("h1", "h2"))
    assert load("").digest != before


@pytest.mark.parametrize(
    ("base", "text", "message"),
    [
        ("atuo", "", 'shop.toml: extends: atuo: no such file; did you mean "auto"'),
        ("shop.toml", "", 'shop.toml: extends: "shop.toml" is this file, or extends it'),
        ("${base}", "vars.base = 'auto'", "shop.toml: extends: takes no variable"),
        ("bad.toml", "fetcher.default.delay = 1", "bad.toml: fetcher.default.per_host: must be"),
        (
            "bad.toml",
            "fetcher.default = { per_host = 1, delay = true }",
            "shop.toml: fetcher.default.delay: must",
        ),
    ],
)
def test_a_mistake_is_named_in_the_file_that_has_it(sh, load, base, text, message):
    sh.write("bad.toml", "fetcher.default.per_host = 0")
    with pytest.raises(UsageError, match=message):
        load(text, base)
