"""A real HTTP server on loopback whose answers a test scripts, and which remembers every request."""

import contextlib
import socket
import struct
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

SO_TIMESTAMP = 29  # on Linux; the socket module lacks the name


@dataclass
class Visit:
    method: str
    path: str
    headers: object
    body: bytes
    at: float
    status: int = 0


@dataclass
class Answer:
    """`chunks` are sent in place of a body, with no Content-Length, and then the connection closes."""

    body: str | bytes = b""
    status: int = 200
    content_type: str | None = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)
    chunks: object = None


def moved(location, status=302):
    return Answer(status=status, headers={"Location": location})


def one_by_one(*answers):
    """Gives each answer once, and the last from then on."""
    queue = list(answers)
    return lambda visit: queue.pop(0) if queue[1:] else queue[0]


class WebServer(ThreadingHTTPServer):
    """`pages` maps a path with its query to an Answer, a body, or a function of the Visit that gives one.

    `otherwise` answers for all other paths.
    """

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, address="127.0.0.1", port=0, tls=None):
        super().__init__((address, port), Handler)
        self.has_stamps = sys.platform == "linux" and not tls
        if self.has_stamps:
            self.socket.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMP, 1)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"{'https' if tls else 'http'}://{address}:{self.server_port}"
        self.pages = {}
        self.otherwise = Answer("<h1>No such page</h1>", 404)
        self.latency = 0
        self.all_visits = []
        self.connections = 0
        self.busiest = 0
        self._busy = 0
        self._counting = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def visits(self, prefix="/"):
        """Without those for robots.txt."""
        return [v for v in self.all_visits[:] if v.path.startswith(prefix) and v.path != "/robots.txt"]

    def paths(self, prefix="/"):
        return [visit.path for visit in self.visits(prefix)]

    def gaps(self):
        """The seconds from each visit to the next."""
        return [later - earlier for earlier, later in pairwise(sorted(visit.at for visit in self.visits()))]

    def answer_for(self, visit):
        with self._counted(visit):
            time.sleep(self.latency)
            answer = self.pages.get(visit.path, self.otherwise)
            answer = answer(visit) if callable(answer) else answer
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        visit.status = answer.status
        return answer

    @contextlib.contextmanager
    def _counted(self, visit):
        with self._counting:
            self.all_visits.append(visit)
            self._busy += 1
            self.busiest = max(self.busiest, self._busy)
        try:
            yield
        finally:
            with self._counting:
                self._busy -= 1

    def close(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections += 1
        with contextlib.suppress(OSError):  # tests kill clients in mid-request
            super().handle()

    def handle_one_request(self):
        """The kernel tells when a request came. By our own clock, a stall here would look like a burst."""
        self.arrived_at = None
        if self.server.has_stamps:
            for _, _, stamp in self.connection.recvmsg(1, 64, socket.MSG_PEEK)[1]:
                seconds, microseconds = struct.unpack("ll", stamp)
                self.arrived_at = seconds + microseconds / 1e6
        super().handle_one_request()

    def respond(self):
        at = self.arrived_at or time.time()
        sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        answer = self.server.answer_for(Visit(self.command, self.path, self.headers, sent, at))
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.close_connection = self.close_connection or answer.chunks is not None
        framing = {"Content-Length": len(body)} if answer.chunks is None else {"Connection": "close"}
        self.send_response_only(answer.status)
        for name, value in {"Content-Type": answer.content_type, **framing, **answer.headers}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            for chunk in [body] if answer.chunks is None else answer.chunks:
                self.wfile.write(chunk)

    do_GET = do_POST = do_PUT = do_HEAD = respond

    def log_message(self, *_):
        pass
