import re
from pathlib import Path

import pytest

from beetools.rules.bundled import bundled_rules
from beetools.rules.fetchers import FETCHER_KEYS
from beetools.rules.fields import FIELD_KEYS, TYPES
from beetools.rules.load import TOP_KEYS, rules_from_text
from beetools.rules.miners import MINER_KEYS
from beetools.rules.seekers import SEEKER_KEYS
from beetools.rules.tasks import SEED_KEYS
from beetools.shop.fields import STANDARD_FIELDS
from tests.manual import examples_in, man_page, terms_in
from tests.shell import CHECKOUT

MANUAL = man_page("bee-rules.5")
_PARTS = re.split(r"(?m)^([A-Z -]+)\n=+$", MANUAL)
SECTIONS = dict(zip(_PARTS[1::2], _PARTS[2::2], strict=True))
EXAMPLES = examples_in(MANUAL)


@pytest.mark.parametrize(
    ("keys", "sections"),
    [
        (TOP_KEYS, ["TOP LEVEL"]),
        (SEED_KEYS, ["SEEDS", "TASK KEYS"]),
        (FETCHER_KEYS, ["FETCHERS", "PLUG-INS"]),
        (SEEKER_KEYS, ["SEEKERS", "TASK KEYS", "PLUG-INS"]),
        (MINER_KEYS, ["MINERS", "PLUG-INS"]),
        (FIELD_KEYS, ["FIELDS"]),
        (bundled_rules(), ["BUNDLED RULES"]),
    ],
)
def test_the_manual_defines_every_key_and_no_other(keys, sections):
    assert terms_in("".join(SECTIONS[name] for name in sections)) == set(keys)


def test_the_manual_names_every_type():
    assert [name for name in TYPES if f"``{name}``" not in SECTIONS["FIELDS"]] == []


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_manual_s_examples_are_good_rules(example):
    assert rules_from_text(example, Path("shop.toml"), {}).seekers


def test_the_manual_defines_the_automatic_miner_s_fields():
    assert set(STANDARD_FIELDS) <= terms_in((CHECKOUT / "man/bee-mine.1.rst").read_text("utf-8"))
