"""Imports the package once, and then forks a command for each client, until its stdin closes."""

import contextlib
import fcntl
import gc
import importlib
import marshal
import os
import pkgutil
import select
import signal
import socket
import sys
import tempfile

import beetools
from beetools import launch
from tests.forking import PACKAGES

IMPORTED_LATE = ("ctypes", "jmespath", "price_parser", "protego", "sqlite_utils")
MOST_FILES = 64


def import_everything():
    modules = (module.name for module in pkgutil.walk_packages(beetools.__path__, "beetools."))
    for name in (*IMPORTED_LATE, *modules):
        if ".browser" not in name:  # large, and seldom needed
            with contextlib.suppress(ImportError):  # an extra
                importlib.import_module(name)
    gc.freeze()


def serve(listener):
    """Returns only in a forked process, with what its client sent."""
    clients, waiting = {}, {}
    child_ended, alarm = socket.socketpair()
    alarm.setblocking(False)
    signal.set_wakeup_fd(alarm.fileno())
    signal.signal(signal.SIGCHLD, lambda *_: None)
    while True:
        ready = select.select([sys.stdin, listener, child_ended, *waiting], [], [])[0]
        if sys.stdin in ready:
            os.killpg(0, signal.SIGKILL)
        for client in waiting.keys() & ready:  # it was killed
            os.kill(waiting.pop(client), signal.SIGKILL)
        if child_ended in ready:
            child_ended.recv(1024)
            while clients and (ended := os.waitpid(-1, os.WNOHANG))[0]:
                with clients.pop(ended[0]) as client, contextlib.suppress(OSError):
                    waiting.pop(client, None)
                    client.sendall(b"%d" % os.waitstatus_to_exitcode(ended[1]))
        if listener in ready:
            client = listener.accept()[0]
            size, files, _, _ = socket.recv_fds(client, 4, MOST_FILES)
            request = client.recv(int.from_bytes(size), socket.MSG_WAITALL)
            if not (pid := os.fork()):
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                for each in (listener, child_ended, alarm, client, *clients.values()):
                    each.close()
                return files, *marshal.loads(request)
            clients[pid], waiting[client] = client, pid
            for file in files:
                os.close(file)


def become(files, words, folder, environment, numbers):
    out_of_the_way = [fcntl.fcntl(file, fcntl.F_DUPFD, 1 + max(numbers)) for file in files]
    for file in (0, 1, 2, *files):
        os.close(file)
    for file, number in zip(out_of_the_way, numbers, strict=True):
        os.dup2(file, number)
        os.close(file)
    os.chdir(folder)
    os.environb.clear()
    os.environb.update(environment)
    tempfile.tempdir = None
    sys.argv[:] = words
    try:
        getattr(launch, PACKAGES[words[0]])()
    except SystemExit as end:  # to unload all the modules would take longer than the command did
        sys.stdout.flush()
        os._exit(end.code)


if __name__ == "__main__":
    sys.dont_write_bytecode = False
    import_everything()
    become(*serve(socket.socket(fileno=int(sys.argv[1]))))
