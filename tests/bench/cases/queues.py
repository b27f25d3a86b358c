"""The frontier alone: a long queue against a short one, and four workers on PostgreSQL."""

import contextlib
import json
import os
import shlex
import sqlite3
import sys
import time
from statistics import median

from tests.bench.commands import ROOT, ROUNDS, finish, output_of, running, timed
from tests.bench.figures import Figure, expect
from tests.postgres import PostgresServer

_SHORT, _LONG = 100_000, 10_000_000
_PUSHED = 20_000  # of each kind, in a round
_WORKERS, _SHARED_TASKS, _SHARED_HOSTS = 4, 100_000, 1000
_SCATTER, _PRIME = 2_654_435_761, 4_294_967_291  # so that URLs fall all over the index
_ANSWER = shlex.join([sys.executable, str(ROOT / "tests/bench/answer.py")])


def queue(folder):
    """10 million queued URLs against 100,000, in SQLite"""
    for hosts in (1, 100_000):
        names = {size: f"{size}-{hosts}.db" for size in (_SHORT, _LONG)}
        for size, name in names.items():
            _fill(folder, name, size, hosts)
        rounds = [
            [_seconds(folder, name, size, hosts, number) for size, name in names.items()]
            for number in range(ROUNDS)
        ]
        for verb in rounds[0][0]:
            short, long = (median(pair[which][verb] for pair in rounds) for which in (0, 1))
            scale, unit = (1e3, "ms") if verb == "status" else (1e6, "µs a task")
            detail = f"{long * scale:.0f} against {short * scale:.0f} {unit}"
            yield Figure(f"{verb}, {hosts:,} host(s)", long / short, "times", detail, at_most=2)
        (folder / names[_LONG]).unlink()


def postgres(folder):
    """100,000 tasks on 1,000 hosts, leased and settled through PostgreSQL by 4 workers"""
    _write_tasks(folder / "tasks.jsonl", range(_SHARED_TASKS), _SHARED_HOSTS)
    with PostgresServer(fsync="on") as server:
        rates = sorted(_SHARED_TASKS / _drain(folder, server.new_database()) for _ in range(ROUNDS))
    detail = f"from {rates[0]:.0f} to {rates[-1]:.0f}"
    yield Figure("leased and settled", median(rates), "tasks/s", detail, at_least=2000)


def _drain(folder, url):
    timed(f"bee-frontier push {url} < tasks.jsonl", folder)
    began = time.monotonic()
    with contextlib.ExitStack() as stack:
        for worker in [stack.enter_context(running(_loop(url), folder)) for _ in range(_WORKERS)]:
            finish(worker, folder)
    seconds = time.monotonic() - began
    expect(_status(folder, url)["done"] == _SHARED_TASKS, "not all tasks were settled")
    return seconds


def _loop(db, flags=""):
    return f"bee-frontier pop --follow {flags} {db} | {_ANSWER} | bee-frontier push {db}"


def _status(folder, db):
    return json.loads(output_of(f"bee-frontier status --json {db}", folder))


def _write_tasks(path, numbers, hosts, scatter=_SCATTER):
    urls = (f"https://shop{n % hosts}.example/item/{n * scatter % _PRIME}" for n in numbers)
    lines = (json.dumps({"url": url, "hop": 1, "seekers": [], "miners": ["item"]}) for url in urls)
    path.write_text("".join(f"{line}\n" for line in lines))


def _seconds(folder, db, size, hosts, round_number):
    """For each task, or for all of `status`. As many tasks come as go, so the queue keeps its length."""
    numbers = range(size + round_number * _PUSHED, size + (round_number + 1) * _PUSHED)
    _write_tasks(folder / "scattered.jsonl", numbers, hosts)
    _write_tasks(folder / "adjacent.jsonl", numbers, 1, scatter=1)
    commands = {
        "push of adjacent URLs": (f"bee-frontier push {db} < adjacent.jsonl", _PUSHED),
        "push of scattered URLs": (f"bee-frontier push {db} < scattered.jsonl", _PUSHED),
        "pop and settle": (_loop(db, f"--max-pages {2 * _PUSHED}"), 2 * _PUSHED),
        "status": (f"bee-frontier status {db}", 1),
    }
    seconds = {verb: timed(command, folder).wall / count for verb, (command, count) in commands.items()}
    status = _status(folder, db)
    # A few of the adjacent URLs may be in the queue already.
    expect(0.99 * size < status["pending"] <= size, f"{db}: {status}")
    expect(status["done"] == 2 * _PUSHED * (round_number + 1), f"{db}: {status}")
    return seconds


def _fill(folder, name, size, hosts):
    """`push` queues the first task of each host. SQL copies it under other URLs, which is much quicker."""
    _write_tasks(folder / "tasks.jsonl", range(hosts), hosts)
    timed(f"bee-frontier push {name} < tasks.jsonl", folder)
    with contextlib.closing(sqlite3.connect(folder / name)) as db:
        copied = [
            row[1] for row in db.execute("PRAGMA table_info(tasks)") if row[1] not in ("id", "url", "host")
        ]
        host = f"'shop' || (n % {hosts}) || '.example'"
        db.executescript(f"""
            PRAGMA journal_mode = OFF; PRAGMA cache_size = -1500000;
            CREATE TEMP TABLE model AS SELECT * FROM tasks LIMIT 1;
            WITH RECURSIVE numbers (n) AS
                (SELECT {hosts} UNION ALL SELECT n + 1 FROM numbers LIMIT {size - hosts})
            INSERT INTO tasks (url, host, {", ".join(copied)})
            SELECT 'https://' || {host} || '/item/' || (n * {_SCATTER} % {_PRIME}), {host},
                {", ".join(copied)}
            FROM numbers CROSS JOIN model;
            UPDATE hosts SET pending = {size // hosts};
            PRAGMA journal_mode = WAL;
        """)
        expect(db.execute("SELECT COUNT(*) FROM tasks").fetchone() == (size,), f"{name} is not full")
    os.sync()  # or the first command would wait for these gigabytes
