"""Running the commands under test, and timing them."""

import contextlib
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
ROUNDS = int(os.environ.get("BENCH_ROUNDS", "3"))

# The commands installed beside this Python, or else the checkout's.
_PATH = os.pathsep.join([os.path.dirname(sys.executable), str(ROOT / "bin"), os.environ["PATH"]])
_ENVIRONMENT = {
    name: value
    for name, value in (os.environ | {"PATH": _PATH}).items()
    if not name.lower().endswith("_proxy") and name not in ("BEE_RULES", "PYTHONDONTWRITEBYTECODE")
}


class Cost(NamedTuple):
    wall: float
    cpu: float  # of all its processes


@contextlib.contextmanager
def running(command, folder, **streams):
    """A bash command line. Whatever is left of it afterwards is ended."""
    with open(folder / "stderr", "ab") as messages:
        process = subprocess.Popen(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=folder,
            env=_ENVIRONMENT,
            stderr=messages,
            process_group=0,
            **{"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL} | streams,
        )
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def finish(process, folder):
    if process.wait():
        messages = (folder / "stderr").read_text(errors="replace")[-2000:]
        raise SystemExit(f"exit status {process.returncode}: {process.args[-1]}\n{messages}")


def timed(command, folder):
    cpu_before, began = _cpu_of_children(), time.monotonic()
    with running(command, folder) as process:
        finish(process, folder)
    return Cost(time.monotonic() - began, _cpu_of_children() - cpu_before)


def output_of(command, folder):
    timed(f"{command} > output", folder)
    return (folder / "output").read_text("utf-8")


def _cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
