"""The rules of ARCHITECTURE.md on who may import, touch and write what."""

import ast
import re

import pytest

from tests.shell import CHECKOUT

MAY_IMPORT = {
    "core": {"rules"},
    "rules": {"core"},
    "db": {"core"},
    **{name: {"core", "rules"} for name in ("fetch", "seek", "mine")},
    "frontier": {"core", "rules", "db"},
    "linkdb": {"core", "db"},
    "author": {"core", "rules", "db", "seek", "mine", "linkdb"},
}
WRITERS = {
    "frontier": {"passes", "tasks", "hosts", "workers", "likenesses"},
    "linkdb": {"rounds", "sites", "pages", "sightings", "catalogue", "change_log"},
}
WITHOUT_IO = [
    "frontier/pacing",
    "frontier/revisits",
    "linkdb/health",
    "linkdb/verdicts",
    "linkdb/differences",
]


def sources(package):
    return {path: path.read_text("utf-8") for path in (CHECKOUT / "beetools" / package).rglob("*.py")}


def imports_in(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_what_lies_below_it(package):
    names = {name for source in sources(package).values() for name in imports_in(source)}
    ours = {name.split(".")[1] for name in names if name.startswith("beetools.")}
    assert ours - {package, "__version__"} <= MAY_IMPORT[package]


def test_only_the_edges_touch_argv_and_the_streams():
    touches = re.compile(r"\bsys\.(argv|stdin|stdout|stderr)\b|(?<![\w.])(print|input)\(")
    touching = {path.name for path, source in sources("").items() if touches.search(source)}
    assert touching <= {"cli.py", "jsonl.py", "plugin_host.py", "plugin_child.py"}


@pytest.mark.parametrize("package", sorted(MAY_IMPORT.keys() - {"db"}))
def test_each_table_has_one_package_that_writes_it(package):
    writes = re.compile(r'(?:INSERT INTO |UPDATE |DELETE FROM |\bTable\(")([a-z_]+)')
    written = {table for source in sources(package).values() for table in writes.findall(source)}
    assert written == WRITERS.get(package, set())


@pytest.mark.parametrize("module", WITHOUT_IO)
def test_scheduling_and_judging_have_no_clock_and_no_database(module):
    names = imports_in((CHECKOUT / f"beetools/{module}.py").read_text("utf-8"))
    assert [name for name in names if name.startswith(("time", "datetime", "os", "beetools.db"))] == []


@pytest.mark.parametrize(
    ("package", "unneeded"),
    [
        ("frontier", "lxml requests psycopg"),
        ("linkdb", "lxml requests psycopg xlsxwriter"),
        ("fetch", "lxml sqlite_utils playwright warcio"),
        ("seek", "requests sqlite_utils"),
        ("mine", "requests sqlite_utils"),
    ],
)
def test_a_command_starts_without_the_libraries_of_the_others(sh, package, unneeded):
    script = f"import sys, beetools.{package}.cli; print(*sys.modules)"
    assert not set(unneeded.split()) & set(sh(f"cd '{CHECKOUT}' && python -c '{script}'").out.split())
