"""Stands in for a command: has the server fork it, and ends as it does. It imports only built-in modules."""

import _signal
import _socket
import marshal
import posix
import sys


def is_open(number):
    try:
        return bool(posix.fstat(number))
    except OSError:
        return False


files = [number for number in map(int, posix.listdir("/dev/fd")) if is_open(number)]
request = marshal.dumps((sys.argv[2:], posix.getcwd(), posix.environ, files))
server = _socket.socket(_socket.AF_UNIX)
server.connect(sys.argv[1])
rights = b"".join(number.to_bytes(4, sys.byteorder) for number in files)
server.sendmsg([len(request).to_bytes(4)], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, rights)])
server.sendall(request)
for number in files:
    posix.close(number)
status = int(server.recv(16))
if status < 0:
    if -status != _signal.SIGKILL:
        _signal.signal(-status, _signal.SIG_DFL)
    posix.kill(posix.getpid(), -status)
posix._exit(status)
