"""Shows each command and each comparison, and stops at the first difference."""

import os
import subprocess
import sys
from pathlib import Path

from tests.shell import records_in

_MOST_SHOWN = 10


class Terminal:
    def __init__(self, folder):
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("BEE_")}
        self.env |= {"PATH": f"{Path(sys.executable).parent}:{self.env['PATH']}", "no_proxy": "127.0.0.1"}

    def run(self, command, status=0):
        print(f"\n$ {command}", flush=True)
        bash = ["bash", "-o", "pipefail", "-c", command]
        ended = subprocess.run(bash, cwd=self.folder, env=self.env).returncode
        if ended != status:
            sys.exit(f"WRONG: the exit status is {ended}, not {status}")

    def records(self, command, name):
        self.run(f"{command} > {name}")
        return records_in((self.folder / name).read_text("utf-8"))


def heading(text):
    print(f"\n== {text}", flush=True)


def compare(what, pairs, expected):
    """`pairs` are the keys and values that were found."""
    found = dict(pairs)
    if len(found) < len(pairs):
        sys.exit(f"WRONG: {len(pairs) - len(found)} of the {what} came twice")
    wrong = sorted(key for key in found.keys() | expected.keys() if found.get(key) != expected.get(key))
    for key in wrong[:_MOST_SHOWN]:
        print(f"{key}: found {found.get(key)}, but the shop has {expected.get(key)}")
    if wrong:
        sys.exit(f"WRONG: {len(wrong)} of the {what}")
    print(f"ok: {len(found)} {what}, as in the shop's database", flush=True)
