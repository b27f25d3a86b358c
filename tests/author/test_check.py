import pytest

from beetools.author.cli import build_parser
from beetools.rules.bundled import bundled_rules
from tests.shell import CHECKOUT

RULES = """
[[seed]]
url = "https://shop.example/list"
seekers = ["catalog"]

[[seeker.catalog]]
match = '/p/'
miners = ["item"]

[miner.item]
key = "sku"
fields = { sku = "#sku", name = "h1" }
"""


def test_check_says_what_good_rules_hold(sh):
    sh.write("shop.toml", RULES)
    result = sh("bee-rules check shop.toml")
    assert result.out.splitlines()[:4] == [
        "shop.toml: valid",
        "  seed: https://shop.example/list",
        "  seeker catalog: 1 rule",
        "  miner item: sku, name; key: sku",
    ]
    assert result.err == ""


def test_check_takes_the_rules_of_the_environment_and_can_be_quiet(sh):
    sh.use_rules(RULES)
    assert sh("bee-rules check -q").out == ""


def test_check_without_rules_says_how_to_name_them(sh):
    assert "bee-rules check shop.toml" in sh("bee-rules check", status=2).err


def test_check_goes_on_after_a_bad_file_and_names_its_key(sh):
    sh.write("bad.toml", RULES.replace("match", "mtach"))
    sh.write("good.toml", RULES)
    result = sh("bee-rules check bad.toml good.toml", status=2)
    assert "bad.toml: seeker.catalog[1]" in result.err and 'did you mean "match"' in result.err
    assert "good.toml: valid" in result.out


def test_check_warns_of_what_no_seed_leads_to(sh):
    sh.write("shop.toml", RULES + '[miner.spare]\nfields.a = "b"\n[fetcher.slow]\ndelay = 9\n')
    warnings = sh("bee-rules check shop.toml").err
    assert "miner.spare: no seed leads to it" in warnings and "fetcher.slow: nothing uses it" in warnings
    assert "miner.item" not in warnings


def test_a_missing_secret_is_only_a_warning(sh):
    sh.write("shop.toml", RULES + '[fetcher.default]\nauth = ["ann", "${env.NO_SUCH_SECRET}"]\n')
    assert "NO_SUCH_SECRET is not set" in sh("bee-rules check shop.toml").err


def test_check_loads_plug_ins(sh):
    sh.write("shop.py", "class Miner:\n    def extract(self, page):\n        yield {}\n")
    sh.write("good.toml", 'miner.item.class_name = "shop.py:Miner"')
    sh.write("bad.toml", 'miner.item.class_name = "shop.py:Minor"')
    assert "plug-in shop.py:Miner" in sh("bee-rules check good.toml").out
    assert "miner.item.class_name" in sh("bee-rules check bad.toml", status=2).err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_check_reads_rules_as_windows_saves_them(sh, encoding):
    sh.write("shop.toml", f"# Café{RULES}".replace("\n", "\r\n").encode(encoding))
    assert "valid" in sh("bee-rules check shop.toml").out


def test_list_describes_each_of_the_bundled_rules(sh):
    lines = [line.split(maxsplit=1) for line in sh("bee-rules list").out.splitlines()]
    assert [name for name, _summary in lines] == list(bundled_rules())


def test_list_prints_bundled_rules_to_copy(sh):
    for name, path in bundled_rules().items():
        assert sh(f"bee-rules list {name}").out == path.read_text("utf-8")


def test_list_offers_the_names_that_there_are(sh):
    result = sh("bee-rules list shopfy", status=2)
    assert "shopify" in result.err and result.out == ""


def test_list_prints_one_file_at_a_time(sh):
    assert "either" in sh("bee-rules list auto --makefile", status=2).err


def test_the_manual_has_every_verb_and_flag():
    manual = (CHECKOUT / "man/bee-rules.1.rst").read_text("utf-8")
    verbs = build_parser()._subparsers._group_actions[0].choices
    flags = {
        flag
        for verb in verbs.values()
        for each in verb._optionals._group_actions
        for flag in each.option_strings
    }
    assert [verb for verb in verbs if f"``bee-rules {verb}``" not in manual] == []
    assert [flag for flag in flags - {"-h", "--help"} if f"``{flag}``" not in manual] == []
