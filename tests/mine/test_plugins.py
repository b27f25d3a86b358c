import json
import os
import signal
import subprocess

import pytest

from tests.shell import wait_until

PLUGIN = """
import datetime, decimal, os, sys, time
from sibling import UNIT

class Miner:
    seconds_per_page = 3

    def __init__(self, tag):
        self.tag = tag

    def extract(self, page):
        print("debugging")
        os.write(1, b"noise\\n")
        yield {"name": page.css("h1")[0].text_content(), "tag": self.tag, "unit": UNIT}
        exec(page.css("script")[0].text or "")
"""


def pages(*scripts):
    return [
        {"url": f"http://shop.example/p/{n}", "body": f"<h1>Mug {n}</h1><script>{script}</script>"}
        for n, script in enumerate(scripts)
    ]


def use(sh, code=PLUGIN, name="plug.py:Miner"):
    sh.write("plug.py", code)
    sh.write("sibling.py", "UNIT = 'kg'")
    sh.use_rules(f'miner.m = {{ class_name = "{name}", params.tag = "x" }}')


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


@pytest.mark.parametrize("name", ["plug.py:Miner", "plug:Miner"])
def test_a_plug_in_gets_its_params_and_its_prints_go_to_stderr(sh, name):
    use(sh, name=name)
    outcome = sh("mkdir elsewhere; cd elsewhere; bee-mine -r ../shop.toml", pages(""))
    assert [outcome.record[key] for key in ("name", "tag", "unit")] == ["Mug 0", "x", "kg"]
    assert outcome.err == "debugging\nnoise\n"


@pytest.mark.parametrize(
    ("script", "kind", "said"),
    [
        ("{}['unlucky']", "exception", "KeyError: 'unlucky' (plug.py, line 15)"),
        ("sys.exit(3)", "exception", "SystemExit"),
        ("input()", "exception", "EOFError"),
        ("os._exit(0)", "crash", "status 0"),
        ("os.kill(os.getpid(), 9)", "crash", "Killed"),
        ("time.sleep(99)", "timeout", "3 s"),
    ],
)
def test_trouble_in_a_plug_in_costs_that_page_only(sh, script, kind, said):
    use(sh)
    before, unlucky, after = sh("bee-mine -a", pages("", script, "")).records
    assert [each["products"][0]["name"] for each in (before, after)] == ["Mug 0", "Mug 2"]
    assert "products" not in unlucky and not unlucky["mined"]
    (problem,) = unlucky["problems"]
    assert problem["kind"] == kind and said in problem["message"]


def test_a_page_is_not_blamed_for_what_earlier_pages_did(sh):
    use(sh)
    worn_out = "hasattr(self, 'used') and os._exit(1); self.used = True"
    assert len(sh("bee-mine", pages(worn_out, worn_out, worn_out)).records) == 3


def test_python_s_values_become_json(sh):
    values = (
        "decimal.Decimal('1.10'), {'b', 'a'}, float('nan'), datetime.date(2026, 1, 2), page.doc, '\\ud800'"
    )
    use(sh, PLUGIN.partition("print")[0] + f"return {{'all': ({values}), '_key': 1}}")
    product = sh("bee-mine", pages("")).record
    assert product["all"] == [1.1, ["a", "b"], None, "2026-01-02", "Mug 0", "\ufffd"]
    assert product["_key"] == product["url"]


def test_what_is_not_a_dict_is_a_problem(sh):
    use(sh, PLUGIN.partition("print")[0] + "yield 'Mug'")
    assert "yielded a str" in sh("bee-mine", pages(""), status=1).err


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("class Miner(:", "SyntaxError"),
        ("import no_such_module", "no_such_module"),
        ("class Other: pass", 'no class "Miner"'),
        ("class Miner: pass", "takes no arguments"),
        ("class Miner(dict): pass", "extract()"),
        ("import os; os._exit(4)", "while it was being loaded"),
    ],
)
def test_a_plug_in_that_cannot_be_loaded_is_refused_before_any_page(sh, code, said):
    use(sh, code)
    outcome = sh("bee-mine -a", pages(""), status=2)
    assert outcome.out == "" and said in outcome.err


def test_a_plug_in_s_open_files_are_whole_at_the_end(sh):
    use(sh)
    sh("bee-mine", pages("self.log = open('log', 'w'); self.log.write('seen')"))
    assert sh.read("log") == "seen"


def test_a_hung_child_dies_with_its_parent(sh):
    use(sh, PLUGIN.replace("= 3", "= 999"))
    sh.write("pids", "")
    hang = "print(os.getppid(), os.getpid(), file=open('pids', 'w'), flush=True); time.sleep(999)"
    sh.write("in.jsonl", json.dumps(pages(hang)[0]))
    sh.start("bee-mine < in.jsonl")
    wait_until(lambda: sh.read("pids").endswith("\n"))
    parent, child = sh.read("pids").split()
    os.kill(int(parent), signal.SIGKILL)
    wait_until(lambda: not is_running(child))
