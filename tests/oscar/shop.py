"""Installs django-oscar, and runs the shop of tests/oscar/project on loopback."""

import contextlib
import os
import socket
import subprocess
import sys

from tests.shell import CHECKOUT, free_ports, wait_until

PACKAGES = ["django-oscar[sorl-thumbnail]==4.2.*", "whoosh"]


class OscarShop:
    def __init__(self, venv, folder):
        self.folder, self.database = folder, folder / "oscar.sqlite3"
        self._venv, self._python = venv, venv / "bin/python"
        self._env = os.environ | {
            "PYTHONPATH": str(CHECKOUT),
            "DJANGO_SETTINGS_MODULE": "tests.oscar.project.settings",
        }

    def install(self):
        if not self._python.exists():
            subprocess.run([sys.executable, "-m", "venv", self._venv], check=True)
        pip = [self._python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, *PACKAGES], check=True)

    def fill(self):
        self._manage("migrate")
        self._edit("from tests.oscar.project.goods import fill; fill()")

    def change(self):
        self._edit("from tests.oscar.project.owner import change; change()")

    @contextlib.contextmanager
    def serving(self):
        """Gives the shop's address."""
        (port,) = free_ports(1)
        command = [self._python, "-m", "django", "runserver", "--noreload", f"127.0.0.1:{port}"]
        with open(self.folder / "server.log", "wb") as log:
            server = subprocess.Popen(command, cwd=self.folder, env=self._env, stdout=log, stderr=log)
        try:
            wait_until(lambda: server.poll() is not None or _is_listening(port))
            if server.poll() is not None:
                sys.exit(f"The shop did not start; see {log.name}")
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            server.wait()

    def _edit(self, code):
        self._manage("shell", "--command", code)
        # Oscar's listings come from its search index.
        self._manage("rebuild_index", "--noinput")

    def _manage(self, *arguments):
        command = [self._python, "-m", "django", *arguments, "--verbosity", "0"]
        subprocess.run(command, cwd=self.folder, env=self._env, check=True)


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
