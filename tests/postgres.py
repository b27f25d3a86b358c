"""A real PostgreSQL server in a temporary folder, on loopback."""

import contextlib
import glob
import itertools
import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.shell import free_ports


def server_programs():
    """Debian keeps them off PATH."""
    debian = sorted(glob.glob("/usr/lib/postgresql/*/bin/pg_ctl"))
    found = shutil.which("pg_ctl") or (debian and debian[-1])
    return Path(found).parent if found else None


class PostgresServer:
    """A server of its own on loopback. Tests need no fsync, which a benchmark must pay for."""

    def __init__(self, fsync="off"):
        self._fsync = fsync
        self._folder = Path(tempfile.mkdtemp(prefix="bee-postgres-"))
        self._numbers = itertools.count()
        self._as_owner = {}
        if os.geteuid() == 0:  # the server refuses to run as root
            nobody = pwd.getpwnam("nobody")
            self._as_owner = {"user": nobody.pw_uid, "group": nobody.pw_gid}
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
        (self.port,) = free_ports(1)
        self.url = f"postgresql://bee:honeycomb@127.0.0.1:{self.port}"

    def __enter__(self):
        (self._folder / "password").write_text("honeycomb")
        self._run("initdb", "-U", "bee", "--pwfile=password", "-A", "md5", "-E", "UTF8", "--no-locale", "-N")
        self.start()
        return self

    def __exit__(self, *_):
        with contextlib.suppress(subprocess.CalledProcessError):
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        options += f" -c fsync={self._fsync}"
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", options)

    def stop(self, mode="immediate"):
        self._run("pg_ctl", "stop", "-w", "-m", mode)

    def new_database(self):
        """A schema, which serves as well and is much quicker to make and to remove."""
        import psycopg

        name = f"crawl_{next(self._numbers)}"
        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{self.url}/postgres?options=-csearch_path%3D{name}"

    def _run(self, program, *arguments):
        command = [server_programs() / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, check=True, stdout=subprocess.DEVNULL, **self._as_owner)
