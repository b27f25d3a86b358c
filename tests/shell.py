"""bash in a scratch folder, with this checkout's commands on PATH."""

import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from tests.forking import launchers

CHECKOUT = Path(__file__).resolve().parent.parent


def records_in(text):
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def wait_until(condition, seconds=60):
    give_up_at = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up_at, "the condition never came true"
        time.sleep(0.01)


def free_ports(count):
    with contextlib.ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def records(self):
        return records_in(self.out)

    @property
    def record(self):
        (record,) = self.records
        return record

    def values(self, key):
        return sorted(record[key] for record in self.records)


class Shell:
    """`sh(script)` waits for a script, whose commands are forked. Those of `start` each start a Python."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not (name.lower().endswith("_proxy") or name.startswith(("BEE_", "MAKE")))
        }
        # Or each command would compile the checkout's modules anew.
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)
        self.env["PATH"] = f"{CHECKOUT / 'bin'}:{Path(sys.executable).parent}:{self.env['PATH']}"
        self._running = []

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.folder / name).read_text("utf-8")

    def use_rules(self, text):
        self.write("shop.toml", text)
        self.env["BEE_RULES"] = "shop.toml"

    def start(self, script, streams=subprocess.DEVNULL, env=None):
        """Runs in a process group of its own, which `signal` reaches as a whole."""
        command = ["bash", "-o", "pipefail", "-c", script]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), streams)
        env = env or self.env
        process = subprocess.Popen(command, cwd=self.folder, env=env, start_new_session=True, **pipes)
        self._running.append(process)
        return process

    def signal(self, process, number=signal.SIGKILL):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, number)

    def __call__(self, script, stdin="", status=0, timeout=120):
        """`stdin` is text, bytes or a list of records. `status=None` accepts any exit status."""
        if isinstance(stdin, list):
            stdin = "".join(f"{json.dumps(record)}\n" for record in stdin)
        process = self.start(script, subprocess.PIPE, self._forking_env(script))
        out, err = process.communicate(stdin if isinstance(stdin, bytes) else stdin.encode(), timeout)
        outcome = Outcome(process.returncode, out.decode(), err.decode())
        assert "Traceback" not in outcome.err and "with --debug" not in outcome.err, outcome.err
        assert status is None or outcome.status == status, f"exit {outcome.status}: {outcome.err}"
        return outcome

    def _forking_env(self, script):
        """None for a script that sets what a process takes on only as it starts."""
        if re.search("ulimit|PYTHON|LC_ALL", script) or self.env.get("PYTHONPATH") != os.getenv("PYTHONPATH"):
            return None
        own = f"{CHECKOUT / 'bin'}:"
        return self.env | {"PATH": self.env["PATH"].replace(own, f"{launchers()}:{own}")}

    def close(self):
        for process in self._running:
            if process.returncode is None:
                self.signal(process)
                process.wait()
