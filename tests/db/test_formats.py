"""Each dump in formats/ is a database as a release wrote it. Never edit one."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from beetools.core.errors import UsageError
from beetools.db import schema
from beetools.db.opening import open_database
from tests.simulation import HOUR, Simulation

DUMPS = sorted(Path(__file__).with_name("formats").glob("*.sql"))


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_today_s_format_has_a_dump():
    assert [dump.stem for dump in DUMPS] == [str(number + 1) for number in range(len(schema.MIGRATIONS))]


def load_into_postgres(path, url, monkeypatch, version):
    """Row by row, into the tables that the dump's own format has there."""
    monkeypatch.setattr(schema, "MIGRATIONS", schema.MIGRATIONS[:version])
    with closing(sqlite3.connect(path)) as source, open_database(url, may_create=True) as target:
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE '%migrations'"
        for (table,) in source.execute(tables).fetchall():
            rows = source.execute(f"SELECT * FROM {table}")
            columns = [column[0] for column in rows.description]
            insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
            target.execute_for_each(insert, rows.fetchall())
            if "id" in columns:
                target.continue_ids(table)
    monkeypatch.undo()


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.name)
def test_a_released_database_opens_whole_and_its_crawl_goes_on(sh, shop, db_name, dump, monkeypatch):
    path = sh.folder / "c.db"
    run_sql(path, dump.read_text("utf-8").replace("shop.example", shop.url.removeprefix("http://")))
    if "://" in db_name:
        load_into_postgres(path, db_name, monkeypatch, int(dump.stem))
    shop.stock_up(12)
    with Simulation(db_name, shop, sh.read("shop.toml")) as sim:
        sim.time = sim.db.value("SELECT MAX(fetched_at) FROM pages") + HOUR
        assert [change["id"] for change in sim.feed()] == list(range(1, 15))
        assert (len(sim.products), sim.products["HC-1"]["price"]) == (11, 9.9)
        assert sim.db.rows("SELECT pass, first_harvest FROM site_passes ORDER BY pass") == [(1, 1), (2, 0)]
        assert sim.db.rows("SELECT pass, open FROM site_status") == [(2, 1)]
        assert not sim.db.exists("products WHERE seen_at IS NULL")
        sim.crawl(), sim.crawl()
        news = [(change["key"], change["fields"]) for change in sim.feed(after=14)]
        assert sorted(news) == [("HC-1", {"price": [9.9, 12.9]}), ("HC-2", {})]
        assert (sim.prices, sim.site["reasons"]) == (shop.prices, [])


def test_an_older_file_is_read_without_being_written(tmp_path):
    path = tmp_path / "old.db"
    run_sql(path, DUMPS[0].read_text("utf-8"))
    before = path.read_bytes()
    with open_database(str(path), read_only=True) as db:
        assert db.value("SELECT COUNT(seen_at) FROM products") == 11
    assert path.read_bytes() == before


def test_the_last_dump_has_today_s_tables(tmp_path):
    run_sql(tmp_path / "old.db", DUMPS[-1].read_text("utf-8"))
    with (
        open_database(f"{tmp_path}/old.db") as old,
        open_database(f"{tmp_path}/new.db", may_create=True) as new,
    ):
        everything = "SELECT name, sql FROM sqlite_master ORDER BY name"
        assert old.rows(everything) == new.rows(everything)
        assert set(schema.TABLES) == set(
            new.column("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE '%migrations'")
        )


def test_a_database_is_migrated_and_then_refused_by_the_older_version(db_name, monkeypatch):
    def add_a_table(make):
        make.table("later", ("name",), {"name": str})

    open_database(db_name, may_create=True).close()
    with monkeypatch.context() as newer:
        newer.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, add_a_table])
        with open_database(db_name) as db:
            assert db.rows("SELECT name FROM later") == []
    with pytest.raises(UsageError, match="newer beetools"):
        open_database(db_name)


@pytest.mark.parametrize("kind", ["text", "one byte", "another program's", "newer"])
def test_a_file_that_is_not_ours_is_refused_untouched(sh, kind):
    path = sh.folder / "c.db"
    if kind == "newer":
        sh("bee-frontier seed c.db http://shop.example/")
        run_sql(path, "PRAGMA user_version = 99")
    elif kind == "another program's":
        run_sql(path, "CREATE TABLE notes (text)")
    else:
        path.write_text("my notes\n" * 100 if kind == "text" else "\n")
    before = path.read_bytes()
    for command in (
        "bee-frontier seed c.db http://shop.example/",
        "bee-linkdb record c.db",
        "bee-linkdb products c.db",
    ):
        assert "c.db" in sh(command, status=2).err
    assert path.read_bytes() == before
    assert [file.name for file in sh.folder.iterdir()] == ["c.db"]


def test_a_transaction_that_fails_leaves_nothing(db_name):
    with open_database(db_name, may_create=True) as db:

        def half_done():
            db.execute("INSERT INTO passes (number) VALUES (?)", 1)
            raise KeyError

        with pytest.raises(KeyError):
            db.transact(half_done)
        assert not db.exists("passes")


def test_a_full_disk_during_an_upgrade_is_explained_and_loses_nothing(sh):
    run_sql(sh.folder / "c.db", DUMPS[0].read_text("utf-8") + "PRAGMA journal_mode = WAL;")
    assert "if the disk is full" in sh("ulimit -f 60; bee-linkdb check c.db", status=1).err
    assert len(sh("bee-linkdb products c.db").records) == 11
