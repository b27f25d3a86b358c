"""HTTP authentication: Basic, until a host asks for Digest."""

import base64
import re
import threading
from typing import Any
from urllib.request import parse_http_list, parse_keqv_list

from requests.auth import HTTPDigestAuth

from beetools.core.urls import host_of
from beetools.fetch.messages import Reply, Request

Credentials = tuple[str, str]

_HOSTS_KEPT = 1000


class Auth:
    def __init__(self) -> None:
        self._digests: dict[tuple[str, Credentials], Any] = {}
        self._lock = threading.Lock()

    def header(self, request: Request, credentials: Credentials) -> str:
        with self._lock:
            digest = self._digests.get((host_of(request.url), credentials))
            if digest:
                return str(digest.build_digest_header(request.method, request.url))
        return "Basic " + base64.b64encode(":".join(credentials).encode()).decode()

    def accept_challenge(self, reply: Reply, credentials: Credentials) -> bool:
        """Is it worth sending the request again? requests would do so at once, whatever the delay."""
        offer = re.search(
            r"\bdigest\s+(.*?)(?=,\s*(?:digest|basic)\s|$)", reply.headers.get("www-authenticate", ""), re.I
        )
        if not offer:
            return False
        digest: Any = HTTPDigestAuth(*credentials)
        digest._thread_local = _SharedState()  # any worker may send the next request
        digest.init_per_thread_state()
        challenge = {
            name.lower(): value
            for name, value in parse_keqv_list(
                [p for p in parse_http_list(offer[1]) if "=" in p[:-1]]
            ).items()
        }
        if challenge.get("qop"):
            challenge["qop"] = str(challenge["qop"]).replace(" ", "")
        digest._thread_local.chal = challenge
        if not (
            challenge.get("nonce") and "realm" in challenge and digest.build_digest_header("GET", reply.url)
        ):
            return False
        digest._thread_local.last_nonce = ""
        with self._lock:
            if len(self._digests) >= _HOSTS_KEPT:
                del self._digests[next(iter(self._digests))]
            self._digests[host_of(reply.url), credentials] = digest
        return True


class _SharedState:
    pass
