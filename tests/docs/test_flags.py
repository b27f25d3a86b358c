import re

import pytest

from tests.manual import man_page, terms_in
from tests.shell import CHECKOUT

COMMANDS = sorted(path.name for path in (CHECKOUT / "bin").glob("bee-*"))


def flags_in(sh, command):
    """With those of its verbs."""
    usage = sh(f"{command} --help").out
    verbs = re.findall(r"(?m)^    ([a-z]+)\s", usage) if " VERB" in usage else []
    usages = usage + "".join(sh(f"{command} {verb} --help").out for verb in verbs)
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", usages)), verbs


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_s_manual_has_examples_and_every_verb_and_flag(sh, command):
    flags, verbs = flags_in(sh, command)
    manual = man_page(f"{command}.1")
    defined = terms_in(manual)
    assert flags - terms_in(man_page("bee.7")) == {term for term in defined if term.startswith("--")}
    assert [verb for verb in verbs if not re.search(rf"``({command} )?{verb}``", manual)] == []
    assert "\nEXAMPLES\n" in manual


def test_bee_crawl_takes_every_flag_of_seed_pop_and_fetch(sh):
    stages = ("bee-frontier seed", "bee-frontier pop", "bee-fetch")
    for flag in {flag for stage in stages for flag in flags_in(sh, stage)[0]} - {
        "--follow",
        "--help",
        "--version",
    }:
        printed = sh(f"bee-crawl --print site {flag} 1").out
        assert flag.replace("--set", "-s 1").replace("--rules", "-r 1") in printed


def test_the_records_manual_defines_every_key_of_a_crawl(sh, shop):
    sh("bee-crawl shop.toml")
    shop.items[1].price = 9.9
    pipeline = """bee-frontier seed shop.db && bee-frontier pop --follow shop.db | bee-fetch | bee-seek -a |
        bee-mine -a | tee pages | bee-linkdb record shop.db | tee recorded |
        bee-frontier push shop.db > /dev/null"""
    records = sh(f"{pipeline} && cat pages recorded && bee-linkdb changes shop.db").records
    assert {key for record in records for key in record} <= terms_in(man_page("bee-records.5"))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("bee-linkdb ch", "changes check"),
        ("bee-frontier pop --fo", "--follow"),
        ("bee-crawl shopi", "shopify"),
    ],
)
def test_bash_completes_verbs_flags_and_rules(sh, typed, offered):
    words = f"COMP_WORDS=({typed}) COMP_CWORD={typed.count(' ')}"
    assert (
        sh(f"source '{CHECKOUT}/bin/completion.bash'; {words}; _beetools; echo ${{COMPREPLY[*]}}").out
        == f"{offered}\n"
    )
