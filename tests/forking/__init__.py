"""Launchers that have the commands forked from a process which has imported them.

Most of a test's time would otherwise go to starting Python. Each command is still a process of its own, with
the arguments, folder, environment and open files that bash gave to its launcher.
"""

import atexit
import functools
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PACKAGES = {"bee-rules": "author"} | {
    f"bee-{name}": name for name in ("alert", "fetch", "frontier", "linkdb", "match", "mine", "seek")
}


@functools.cache
def launchers():
    """The folder to put on PATH. The first call starts the server, which ends when this process does."""
    folder = Path(tempfile.mkdtemp(prefix="bee-"))
    address = str(folder / "socket")
    for command in PACKAGES:
        client = shlex.join([sys.executable, "-IS", str(HERE / "client.py"), address, command])
        (folder / command).write_text(f'#!/bin/sh\nexec {client} "$@"\n')
        (folder / command).chmod(0o755)
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        server = subprocess.Popen(
            [sys.executable, "-m", "tests.forking.server", str(listener.fileno())],
            cwd=HERE.parent.parent,
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            start_new_session=True,
        )
    atexit.register(shutil.rmtree, folder)
    atexit.register(server.communicate)
    return folder
