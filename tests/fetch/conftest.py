import contextlib
import socket
import ssl
import threading

import pytest
import trustme


@pytest.fixture
def fetch(sh):
    """Runs bee-fetch with no delay on URLs or tasks, and gives their pages in the same order."""

    def run(*tasks, flags="", fetcher="", top=""):
        delay = "" if "delay" in fetcher else "delay = 0"
        sh.use_rules(f"{top}\n[fetcher.default]\n{delay}\n{fetcher}")
        tasks = [{"url": task} if isinstance(task, str) else task for task in tasks]
        run.outcome = sh(f"bee-fetch {flags}", [task | {"x_n": n} for n, task in enumerate(tasks)])
        pages = sorted(run.outcome.records, key=lambda page: page["x_n"])
        assert [page.pop("x_n") for page in pages] == list(range(len(tasks)))
        assert "unexpected" not in run.outcome.err
        return pages

    return run


class RawServer:
    """Hands each connection to `talk(socket)`, for answers that no HTTP server would give."""

    def __init__(self, talk):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._accept, args=(talk,), daemon=True).start()

    def _accept(self, talk):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(
                    target=self._serve, args=(talk, self._listener.accept()[0]), daemon=True
                ).start()

    def _serve(self, talk, connection):
        with connection, contextlib.suppress(OSError):
            talk(connection)

    def close(self):
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()


@pytest.fixture
def raw_server():
    with contextlib.ExitStack() as servers:
        yield lambda talk: servers.enter_context(contextlib.closing(RawServer(talk)))


@pytest.fixture
def closed_port():
    """Ours, but nothing listens on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def new_tls_server(new_server, sh):
    """Its authority's certificate is in ca.pem."""
    authority = trustme.CA()
    sh.write("ca.pem", authority.cert_pem.bytes())

    def start(name="127.0.0.1"):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(name).configure_cert(context)
        return new_server(tls=context)

    return start
