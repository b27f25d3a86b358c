"""`learn -r` prints the rules with some fields read anew."""

import json
import tomllib

import pytest

PAGE = {"url": "https://shop.example/p/1", "body": "<h1>Tin mug</h1><b class=old>€15</b><b class=now>€12</b>"}


@pytest.mark.parametrize(
    "rules",
    [
        '# mine\n[miner.m.fields]\nname = "h1"  # kept\nprice = { css = ".old", type = "price" }\n',
        '# mine\n[miner.m.fields]\nname = "h1"  # kept\n\n[fetcher.default]\ndelay = 2',
        '# mine\n[miner.m]\nfields.name = "h1"  # kept\n',
        '# mine\nminer.m.fields = { name = "h1" }  # kept\n',
        '# mine\n[miner.m.fields.name]\ncss = "h1"  # kept\n',
        '# mine\nextends = "auto"  # kept\n',
        '# mine\nextends = "base.toml"  # kept\n',
        json.dumps({"miner": {"m": {"fields": {"name": "h1"}}}}),
    ],
)
def test_a_field_is_replaced_or_added_in_any_layout(sh, rules):
    sh.write("base.toml", '[miner.m.fields]\nname = "h1"\nprice = { css = ".old", attr = "title" }')
    sh.write("shop.toml", rules)
    text = sh("bee-rules learn -r shop.toml price=12 | tee new.toml", [PAGE]).out
    found = sh("bee-mine -r new.toml", [PAGE]).record
    assert (found["price"], text.count("#")) == (12, rules.count("#"))


def test_a_field_of_a_listing_is_learnt_within_its_row(sh):
    rows = "".join(
        f"<li><a href=/p/{n}>Mug {n}</a><b class=old>€1{n}</b><b class=now>€{n}.50</b>" for n in (1, 2, 3)
    )
    sh.write("shop.toml", '[miner.m]\neach = "li"\n[miner.m.fields]\nurl = { css = "a", type = "url" }')
    sh("bee-rules learn -r shop.toml price=2.5 > new.toml", [PAGE | {"body": rows}])
    assert sh("bee-mine -r new.toml", [PAGE | {"body": rows}]).values("price") == [1.5, 2.5, 3.5]


def test_rules_from_the_environment_are_not_corrected(sh):
    assert "extends" not in tomllib.loads(sh("BEE_RULES=auto bee-rules learn price=12", [PAGE]).out)
