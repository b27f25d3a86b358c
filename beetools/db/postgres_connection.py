"""A connection to PostgreSQL, set up for a queue, and messages about it that show no password."""

import re
from typing import Any
from urllib.parse import unquote

import psycopg
from psycopg.adapt import Dumper
from psycopg.conninfo import conninfo_to_dict

from beetools.db.database import Row

# A server that has vanished must be noticed in seconds. The URL may say otherwise.
_DEFAULTS: dict[str, Any] = {
    "application_name": "beetools",
    "client_encoding": "utf8",
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 3,
    "keepalives_count": 3,
    "tcp_user_timeout": 20_000,
}
# A queue's tables change faster than their statistics, which would mislead the planner.
_SETTINGS = """SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off;
    SET max_parallel_workers_per_gather = 0; SET lock_timeout = '3s';
    SET default_transaction_isolation = 'read committed'"""
_PASSWORDS = (re.compile(r"^[^/]*//[^:/@]*:(.*)@", re.DOTALL), re.compile(r"password=([^&]*)"))


class _Flag(Dumper):
    oid = psycopg.postgres.types["int8"].oid

    def dump(self, obj: bool) -> bytes:
        return b"1" if obj else b"0"


class _Text(Dumper):
    def dump(self, obj: str) -> bytes:
        """PostgreSQL refuses NUL."""
        return obj.replace("\0", "\ufffd").encode()


def connect(url: str) -> psycopg.Connection[Row]:
    options: dict[str, Any] = _DEFAULTS | conninfo_to_dict(re.sub(r"^\w+", "postgresql", url))
    connection: psycopg.Connection[Row] = psycopg.connect(autocommit=True, **options)
    connection.adapters.register_dumper(bool, _Flag)
    connection.adapters.register_dumper(str, _Text)
    connection.execute(_SETTINGS)
    return connection


def shown(url: str) -> str:
    """Without user, password and options."""
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{re.sub(r'[?&].*', '', re.sub(r'password=.*', '', rest).rpartition('@')[2])}"


def reason(error: Exception, url: str) -> str:
    """The first line of the error. libpq quotes parts of a URL that it cannot read, so those are hidden."""
    line = " ".join(str(error).strip().split("\n")[0].split())
    for password in (found[1] for pattern in _PASSWORDS if (found := pattern.search(url)) and found[1]):
        if re.search(r"[@/?\s]|%(?![0-9a-fA-F]{2})", password):
            return 'cannot connect; in the password, write "@/?% " as %40, %2F, %3F, %25 and %20'
        for spelling in (password, unquote(password)):
            line = re.sub(rf"(?<!\w){re.escape(spelling)}(?!\w)", "***", line)
    return line.removeprefix("connection failed: ")
