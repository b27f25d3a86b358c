"""The rules of ARCHITECTURE.md on who may import, touch and write what, and on names and folders."""

import ast
import functools
import re
from collections import Counter, defaultdict

import pytest

from tests.shell import CHECKOUT

PACKAGE = CHECKOUT / "beetools"
# A package may import those of the layers before its own.
LAYERS = [
    {"core"},
    {"tables"},
    {"parse", "db"},
    {"shop", "crawl"},
    {"rules", "present"},
    {"extract", "plugins"},
]
COMMANDS = {"frontier", "fetch", "seek", "mine", "linkdb", "alert", "match"}
WITHOUT_DATABASE = {"fetch", "seek", "mine"}
EDGES = {"core/jsonl", "parse/page_input", "plugins/host", "plugins/child"}
WITHOUT_IO = [
    "alert/backlog",
    "fetch/schedule/throttle",
    "frontier/pacing",
    "frontier/revisits",
    "linkdb/judge/health",
    "linkdb/judge/verdicts",
    "linkdb/judge/differences",
    "linkdb/judge/noise",
    "linkdb/judge/variants",
]


@functools.cache
def modules():
    """The source and the syntax tree of each, by a name like "core/urls"."""
    texts = {path: path.read_text("utf-8") for path in sorted(PACKAGE.glob("*/**/*.py"))}
    return {str(path.relative_to(PACKAGE))[:-3]: (text, ast.parse(text)) for path, text in texts.items()}


def package_of(module):
    return module.partition("/")[0]


def imports_in(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def modules_with(pattern):
    return {module for module, (text, _) in modules().items() if re.search(pattern, text)}


def importable_by(package):
    shared = set().union(*LAYERS)
    if package == "author":
        return shared | COMMANDS
    if package in COMMANDS:
        return shared - {"db", "crawl"} if package in WITHOUT_DATABASE else shared
    (layer,) = (number for number, packages in enumerate(LAYERS) if package in packages)
    return set().union(*LAYERS[:layer])


def test_imports_go_one_way():
    upward = [
        (module, name)
        for module, (_, tree) in modules().items()
        for name in imports_in(tree)
        if name.startswith("beetools.")
        and name.split(".")[1] not in {package_of(module), "__version__", *importable_by(package_of(module))}
    ]
    assert upward == []


def test_only_the_edges_touch_argv_and_the_standard_streams():
    touching = modules_with(
        r"\bsys\.(argv|stdin|stdout|stderr)\b|(?<![\w.])(print|input|Output|say)\(|\bInput\([^,]*\)"
        r"|\b(open|read|write|isatty)\([012]\b|\bSTD(IN|OUT)\b|/dev/std"
    )
    assert {module for module in touching if not module.endswith("/cli")} <= EDGES


def test_no_table_is_written_by_both_the_frontier_and_the_linkdb():
    writers = defaultdict(set)
    for module, (text, _) in modules().items():
        for table in re.findall(
            r'(?:INSERT INTO |(?<!DO )(?<!FOR )UPDATE |DELETE FROM |\bTable\(")([a-z_]+|\{)', text
        ):
            writers[table].add(package_of(module))
    assert writers.pop("{") == {"db", "crawl"}, "only they write to a table whose name is a variable"
    assert "frontier" in writers["tasks"] and "linkdb" in writers["catalogue"]
    assert {
        table
        for table, packages in writers.items()
        if packages - {"db", "crawl"} not in ({"frontier"}, {"linkdb"}, set())
    } == set()


@pytest.mark.parametrize("module", WITHOUT_IO)
def test_scheduling_and_judging_have_no_clock_and_no_database(module):
    names = imports_in(modules()[module][1])
    assert [name for name in names if name.startswith(("time", "datetime", "os", "beetools.db"))] == []


def test_no_folder_has_more_than_16_modules():
    files = [*PACKAGE.rglob("*.py"), *(CHECKOUT / "tests").rglob("*.py")]
    sizes = Counter(path.parent for path in files if path.name != "__init__.py")
    assert {str(folder): size for folder, size in sizes.items() if size > 16} == {}


def test_each_module_first_says_what_it_is():
    assert [module for module, (_, tree) in modules().items() if not ast.get_docstring(tree)] == []


def test_no_class_name_has_two_meanings():
    places = defaultdict(list)
    for module, (_, tree) in modules().items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                places[node.name.lstrip("_")].append(module)
    assert {name: found for name, found in places.items() if len(found) > 1} == {}


def strings_in(tree):
    """An f-string counts as one, without its fields."""
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr | ast.Constant):
            parts = [getattr(part, "value", "") for part in getattr(node, "values", [node])]
            texts = (part.decode("latin-1") if isinstance(part, bytes) else part for part in parts)
            yield "".join(text for text in texts if isinstance(text, str))


def repeats_a_plain_group_possessively(pattern):
    openings = []
    for token in re.findall(r"\\.|\[(?:\\.|[^]])+\]|\(\?>|\(|\)(?:[*+?]|\{[\d,]+\})\+|\)", pattern):
        if token[0] == "(":
            openings.append(token)
        elif token[0] == ")" and openings and openings.pop() == "(" and token != ")":
            return True
    return False


def test_a_group_that_is_repeated_possessively_is_atomic():
    """Before Python 3.11.5, `(?:ab)*+` keeps what a failed round has read, and `(?>ab)*+` does not."""
    assert list(map(repeats_a_plain_group_possessively, ["(?:a[)]b)*+", "(?>a(b))*+"])) == [True, False]
    strings = ((module, text) for module, (_, tree) in modules().items() for text in strings_in(tree))
    assert [each for each in strings if "(?" in each[1] and repeats_a_plain_group_possessively(each[1])] == []


def test_the_architecture_names_every_folder():
    text = (CHECKOUT / "ARCHITECTURE.md").read_text("utf-8")
    folders = {path.parent.name for path in PACKAGE.glob("*/**/__init__.py")}
    assert {folder for folder in folders if not re.search(rf"[`/]{folder}/", text)} == set()


@pytest.mark.parametrize(
    ("package", "unneeded"),
    [
        ("frontier", "lxml requests psycopg openpyxl"),
        ("linkdb", "lxml requests psycopg xlsxwriter"),
        ("fetch", "lxml sqlite_utils playwright warcio"),
        ("seek", "requests sqlite_utils"),
        ("mine", "requests sqlite_utils"),
        ("alert", "lxml requests apprise psycopg"),
        ("match", "lxml requests openpyxl xlsxwriter psycopg"),
    ],
)
def test_a_command_starts_without_the_libraries_of_the_others(sh, package, unneeded):
    script = f"import sys, beetools.{package}.cli; print(*sys.modules)"
    assert not set(unneeded.split()) & set(sh(f"cd '{CHECKOUT}' && python -c '{script}'").out.split())
