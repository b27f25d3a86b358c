import json
import re

import pytest

from beetools.core.errors import UsageError
from beetools.rules.load import load_rules
from beetools.rules.model import Fetcher, Rules
from beetools.shop.urls.spelling import normalise

SHOP = r"""# Crème — a shop
hosts = ["*.shop.example"]
[vars]
store = "tea & cups"
[[seed]]
url = "https://Shop.example/list?c=${store}&utm_source=x#top"
seekers = ["catalog"]
revisit_interval = "4h"
[[seeker.catalog]]
match = '/list\?c=${store}$'
max_hop = 5
revisit_interval = ["1h", "7d"]
miners = ["item"]
[miner.item]
key = "sku"
[miner.item.fields]
sku = { xpath = "//th[.='Réf']/../td" }
price = { css = ".price", type = "price", required = true }
note = { value = '''two
lines''' }
"""


@pytest.fixture
def load(tmp_path):
    def loaded(content, secrets=False, **variables):
        path = tmp_path / "shop.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_rules(str(path), variables, secrets=secrets)

    return loaded


@pytest.fixture
def refusal(load):
    def message(content, **options):
        with pytest.raises(UsageError) as caught:
            load(content, **options)
        assert re.match(r".*shop\.toml: [^\n]+$", str(caught.value))
        return str(caught.value).partition("shop.toml: ")[2]

    return message


def test_a_file_becomes_checked_rules(load):
    rules = load(SHOP)
    url = "https://shop.example/list?c=tea%20%26%20cups"
    assert rules.seeds == [{"url": url, "seekers": ["catalog"], "revisit_interval": 14400}]
    (rule,) = rules.seekers["catalog"].rules
    assert (rule.max_hop, rule.revisit_interval, rule.miners) == (5, [3600, 604800], ["item"])
    assert rule.admits(url) and rule.admits("https://shop.example/list?c=tea+%26+cups")
    assert not rule.admits("https://shop.example/list?c=tea")
    assert rules.miners["item"].fields["price"].required
    assert rules.fetchers == {"default": Fetcher()}


@pytest.mark.parametrize("content", ["", "\ufeff\r\n"])
def test_an_empty_file_is_mentioned(load, caplog, content):
    assert load(content).miners == {}
    assert "the file is empty" in caplog.text


def test_no_name_means_no_rules_and_then_no_variable_can_be_set():
    assert load_rules(None, {}) == Rules()
    with pytest.raises(UsageError, match="name them with -r"):
        load_rules(None, {"store": "x"})


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(load, encoding, newline):
    assert load(SHOP.replace("\n", newline).encode(encoding)) == load(SHOP)


def test_the_digest_follows_the_meaning_and_not_the_comments(load):
    digest = load(SHOP).digest
    assert load(SHOP + "# a remark").digest == digest
    assert load(SHOP.replace(".price", ".cost")).digest != digest
    assert load(SHOP, store="hats").digest != digest


def test_the_digest_follows_a_plug_in_s_code_and_no_code_is_run(load, tmp_path):
    digests = set()
    for code in ("raise SystemExit(1)", "raise SystemExit(2)"):
        (tmp_path / "shop.py").write_text(code)
        digests.add(load('miner.m.class_name = "shop.py:M"').digest)
    assert len(digests) == 2


def test_the_original_rows_are_rules(load):
    rules = load(r"""miner.m.fields.n = "h1"
        seeker.s = [['/p/\d+', 2, 86400, "simple_http_get", [], ["m"], true]]
        seeker.one = ['/x', 1, 0, "default", ["s"], [], false]""")
    (rule,) = rules.seekers["s"].rules
    assert (rule.max_hop, rule.revisit_interval, rule.fetcher) == (2, 86400, "default")
    assert (rule.seekers, rule.miners, rule.stop) == ([], ["m"], True)
    assert rules.seekers["one"].rules[0].seekers == ["s"]


def test_a_variable_may_be_a_number_a_flag_or_built_from_another(load):
    text = """vars = { shop = "", api = "${shop}/api", pause = 2, polite = true, size = 50 }
        seed.url = "${api}/find"
        seed.json_body = { size = "${size}", label = "n${size}", raw = "$${size}" }
        fetcher.default = { delay = "${pause}", robots = "${polite}" }"""
    rules = load(text, shop="https://shop.example/", pause="0.5", polite="false", size="9")
    body = {"size": 9, "label": "n9", "raw": "${size}"}
    assert rules.seeds == [{"url": "https://shop.example/api/find", "json_body": body}]
    assert (rules.fetchers["default"].delay, rules.fetchers["default"].robots) == (0.5, False)


def test_only_the_command_that_fetches_needs_the_secrets(load, refusal, monkeypatch):
    text = 'fetcher.default = { auth = ["ann", "${env.SHOP_PW}"], delay = 3 }'
    monkeypatch.delenv("SHOP_PW", raising=False)
    without = load(text)
    assert without.fetchers["default"].delay == 3
    assert "SHOP_PW is not set" in refusal(text, secrets=True)
    monkeypatch.setenv("SHOP_PW", "hunter2")
    rules = load(text, secrets=True)
    assert rules.fetchers["default"].auth == ("ann", "hunter2")
    assert "hunter2" not in repr(rules) and rules.digest == without.digest


@pytest.mark.parametrize(
    "setting",
    [
        'proxy = "ftp://ann:hunter2@proxy.example"',
        'auth = "ann:hunter2"',
        'headers = { Token = "hunter2\\nmore" }',
        'headers = { "Token: hunter2" = "" }',
        'cookies = "session=hunter2"',
        'login = { url = "hunter2", form = {} }',
        'auth = ["ann", "hunter2]',
        'delay = "hunter2"',
    ],
)
def test_no_refusal_shows_a_secret(refusal, setting):
    assert "hunter2" not in refusal(f"[fetcher.default]\n{setting}", secrets=True)


@pytest.mark.parametrize(
    ("entry", "host"),
    [
        ("Shop.Example", "shop.example"),
        ("https://shop.example/list?x=1", "shop.example"),
        (".shop.example", "*.shop.example"),
        ("shop.example:443", "shop.example"),
        ("shop.example:8080", "shop.example:8080"),
        ("bücher.example", "xn--bcher-kva.example"),
        ("*.bücher.example", "*.xn--bcher-kva.example"),
        ("*", "*"),
    ],
)
def test_a_host_is_spelt_as_in_a_url(load, entry, host):
    assert load(f'hosts = ["{entry}"]').hosts == [host]


def test_strip_params_takes_names_patterns_and_pairs(load):
    stripped = load('strip_params = ["ref", "f[*]", "filter_*", "dir=asc", "sort=price*"]').strip_params
    query = "REF=1&refs=2&f%5Bsize%5D=3&filter_a=b=c&a=filter_b=1&dir=asc&dir=hats&sort=price-up&sort=7&ref"
    kept = normalise(f"http://shop.example/?{query}", strip_params=stripped).partition("?")[2]
    assert kept == "refs=2&a=filter_b=1&dir=hats&sort=7"


FIELD = "miner.m.fields.a = "


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seeds = []", 'unknown key "seeds"; did you mean "seed"?'),
        (FIELD + '{ css = "b", tpye = "int" }', 'miner.m.fields.a: unknown key "tpye"; did you mean "type"?'),
        (FIELD + '{ css = "b", type = "prize" }', 'a.type: unknown type "prize"; did you mean "price"?'),
        (FIELD + '"h1["', "miner.m.fields.a: "),
        (FIELD + '"//h1"', "this looks like XPath"),
        (FIELD + '{ xpath = "//h1[" }', "miner.m.fields.a.xpath: "),
        (FIELD + '{ json = "a..b" }', "miner.m.fields.a.json: "),
        (FIELD + '{ css = "b", regex = "(" }', "a.regex: not a valid regex"),
        (FIELD + '{ css = "b", regex = "\\bword" }', "is a backspace"),
        (FIELD + '{ css = "b", regex = "\\d" }', "put a regex or a Windows path in 'single quotes'"),
        (FIELD + "“h1”", "use straight quotes"),
        (FIELD + '{ css = "b", xpath = "//b" }', '"css" and "xpath" do not go together'),
        (FIELD + '{ css = "b", minor_unit = 2 }', '"minor_unit" needs type'),
        (FIELD + '{ format = "{b}" }', 'unknown field "b"'),
        (FIELD + '{ format = "{a}" }', "depends on itself"),
        (FIELD + '{ each = "li" }', '"each" needs "fields"'),
        (FIELD + '{ type = "int" }', "says nothing of where the value is"),
        (FIELD + '"b"\nminer.m.key = "aa"', 'miner.m.key: unknown field "aa"; did you mean "a"?'),
        (FIELD + '"b"\nminer.m.explode = "a"', '"a" holds no rows'),
        ('miner.m.fields._key = "b"', "kept for beetools"),
        ('miner.m.key = "url"', "has nothing to read"),
        ('miner.m.class_name = "shop.py:M"', "no file"),
        ('miner.m.class_name = "not_installed:M"', 'no module "not_installed"'),
        ("[fetcher]\ndelay = 1", "each fetcher needs a name, as in [fetcher.default]"),
        ("fetcher.default.delay = -1", "fetcher.default.delay: must be a length of time"),
        ("fetcher.default.per_host = 0", "must be a whole number from 1"),
        ('fetcher.default.robots = "no"', "must be true or false, not text"),
        ('fetcher.default.encoding = "klingon"', "not an encoding of the web"),
        ('fetcher.default.wait_for = ".price"', '"wait_for" needs "render"'),
        ('seed = ["shop.example"]', 'seed[1]: "shop.example" is not a URL'),
        ('seed = ["http://ann:pw@shop.example/"]', "must not hold a password"),
        ('seed = ["${shop}/list"]', "give it one with -s shop=VALUE"),
        ('seed = ["http://shop.example/?k=${env.KEY}"]', "works in a fetcher only"),
        ('vars = { a = "${b}", b = "${a}" }\nseed = ["${a}"]', "is defined by itself"),
        ('seed = [{ url = "http://shop.example/", miners = ["m"] }]', 'unknown miner "m"; none is defined'),
        (
            'seeker.cat = [{ seekers = ["cta"] }]',
            'cat[1].seekers[1]: unknown seeker "cta"; did you mean "cat"?',
        ),
        ('seeker.s = [{ revisit_interval = ["7d", "1h"] }]', "the shortest interval and then the longest"),
        ('seeker.s = [["/p/", 1]]', "a row has 7 items, not 2"),
        ('seeker.s = [{ next_page = "page" }]', '"next_page" needs'),
        ('seeker.s = [{ css = "b", url = "/p/" }]', "has no {}"),
        ('seeker.s = [{ url = "/p/{}" }]', "{} needs"),
        ('seeker.s = [{ deny = "" }]', "it would deny every link"),
        ("seeker.s = []", "has no rules"),
        ("[miner.item", "line 1"),
        ("```toml\nseed = []\n```", "belong to Markdown"),
        ("seed =\u00a0[]", "no-break"),
        ('// my shop\n{"seed": []}', "JSON has no comments"),
        ('{"seed": [],}', "comma"),
        ('{"seed": [}', "not valid JSON"),
        ('{"seed": [], "seed": []}', "given twice"),
    ],
)
def test_a_mistake_is_named_with_its_place(refusal, text, message):
    assert message in refusal(text)


def test_a_misspelt_variable_on_the_command_line_is_refused(refusal):
    assert 'did you mean "store"?' in refusal(SHOP, stroe="hats")


def test_a_missing_file_is_named_with_the_nearest_one(load, tmp_path):
    load(json.dumps({}))
    with pytest.raises(UsageError, match=r"shpo\.toml: no such file; did you mean .*shop\.toml"):
        load_rules(str(tmp_path / "shpo.toml"), {})
    with pytest.raises(UsageError, match="this is a folder"):
        load_rules(str(tmp_path), {})
