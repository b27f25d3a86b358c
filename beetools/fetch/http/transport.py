"""One HTTP exchange through requests, within its time, with every error named by its kind."""

import contextlib
import http.client
import resource
import ssl
import time
from collections.abc import Iterator
from typing import Any

import requests
import urllib3

from beetools.core.urls import hostname_of
from beetools.fetch.errors import FetchError
from beetools.fetch.http.adapter import GuardedAdapter
from beetools.fetch.http.addresses import refuse_if_private
from beetools.fetch.http.deadline import InFlightRequest, Watchdog, this_thread
from beetools.fetch.http.messages import Request, ResponseStream, SendOptions, StaleConnection
from beetools.fetch.http.proxies import Proxies
from beetools.fetch.http.response_head import TruncatedHead
from beetools.fetch.http.tls import distrust_message
from beetools.rules.model import Fetcher

_CHUNK_BYTES = 128 * 1024
_SHORT_DEADLINE = 0.25
_KEPT_HOSTS = 512
_NETWORK_ERRORS = (OSError, urllib3.exceptions.HTTPError, http.client.HTTPException, ValueError)
_HUNG_UP = (ConnectionResetError, ConnectionAbortedError, BrokenPipeError, ssl.SSLEOFError)


class HttpTransport:
    """Sends one fetcher's requests over the network.

    It calls requests' adapter directly. A session would read a redirect's body, keep one cookie jar for all
    hosts, and let ~/.netrc replace the rules' credentials.
    """

    def __init__(self, fetcher: Fetcher, sockets: int) -> None:
        """`sockets` is how many connections may be kept open."""
        self._timeout = fetcher.timeout
        self._proxies = Proxies(fetcher.proxy)
        self._watchdog = Watchdog()
        per_host = min(fetcher.per_host, sockets)
        ca_file = str(fetcher.ca_file) if fetcher.ca_file else None
        self._adapter = GuardedAdapter(min(sockets // per_host, _KEPT_HOSTS), per_host, ca_file)

    @contextlib.contextmanager
    def open(self, request: Request, options: SendOptions) -> Iterator[ResponseStream]:
        proxy = self._proxies.for_url(request.url)
        in_flight = this_thread.in_flight = _in_flight(request, proxy, options)
        if proxy and not options.may_be_private:
            refuse_if_private(hostname_of(request.url), min(2, options.seconds / 2))
        self._watchdog.add(in_flight)
        raw = None
        try:
            raw = self._send(request, options, proxy, in_flight)
            yield ResponseStream(
                raw.status,
                raw.reason,
                in_flight.response_headers,
                self._chunks(raw, in_flight),
                lambda: self._shorten_deadline(in_flight),
            )
        finally:
            self._watchdog.remove(in_flight)
            if raw is not None and raw.connection:
                raw.close()
                raw.release_conn()

    def _send(
        self, request: Request, options: SendOptions, proxy: str | None, in_flight: InFlightRequest
    ) -> Any:
        # Not prepared by requests, which would spell the URL anew.
        prepared: Any = requests.PreparedRequest()
        prepared.method, prepared.url, prepared.body = request.method, request.url, request.body
        prepared.headers = options.headers
        try:
            # No time limit on the socket: the watchdog keeps the deadline.
            return self._adapter.send(prepared, stream=True, proxies={"all": proxy} if proxy else {})
        except _NETWORK_ERRORS as error:
            cause = _root_cause(error)
            if in_flight.is_on_used_connection and isinstance(cause, _HUNG_UP) and not in_flight.timed_out:
                raise StaleConnection from None
            raise self._timed_out() if in_flight.timed_out else _failure(cause) from None

    def _chunks(self, raw: Any, in_flight: InFlightRequest) -> Iterator[bytes]:
        try:
            while not (in_flight.timed_out or raw.isclosed()) and (chunk := raw.read1(_CHUNK_BYTES, False)):
                yield chunk
        except _NETWORK_ERRORS:
            if not in_flight.timed_out:
                raise FetchError("truncated", "the connection ended before the end of the body") from None
        if in_flight.timed_out:
            raise self._timed_out()

    def _shorten_deadline(self, in_flight: InFlightRequest) -> None:
        in_flight.deadline = min(in_flight.deadline, time.monotonic() + _SHORT_DEADLINE)
        self._watchdog.add(in_flight)

    def _timed_out(self) -> FetchError:
        return FetchError("timeout", f"no whole reply within {self._timeout:g} s; --timeout allows more")


def _in_flight(request: Request, proxy: str | None, options: SendOptions) -> InFlightRequest:
    is_forwarded = proxy and proxy.startswith("http") and request.url.startswith("http:")
    target = request.url if is_forwarded else request.target
    deadline = time.monotonic() + options.seconds
    return InFlightRequest(
        target, deadline, options.may_be_private, options.wants_new_connection, options.on_sent
    )


def _root_cause(error: BaseException) -> BaseException:
    """The innermost error. requests and urllib3 wrap it up to four times, in words that hold URLs."""
    inner = (getattr(error, "reason", None), *error.args, error.__cause__)
    cause = next((item for item in inner if isinstance(item, BaseException)), None)
    return _root_cause(cause) if cause else error


def _failure(cause: BaseException) -> FetchError:
    if isinstance(cause, TimeoutError):
        return FetchError("timeout", "the connection was not set up in time; --timeout allows more")
    if isinstance(cause, _HUNG_UP):
        return FetchError("connection", "the server closed the connection without an answer")
    if isinstance(cause, ssl.SSLCertVerificationError):
        return FetchError("tls", distrust_message(cause))
    if isinstance(cause, ssl.SSLError | urllib3.util.ssl_match_hostname.CertificateError):
        return FetchError("tls", f"the TLS handshake failed: {getattr(cause, 'reason', None) or cause}")
    if isinstance(cause, TruncatedHead):
        return FetchError("truncated", "the connection ended in the middle of the headers")
    if isinstance(cause, http.client.BadStatusLine):
        return FetchError("connection", "the server's answer is not HTTP")
    if isinstance(cause, ValueError | http.client.InvalidURL):
        # The error's own words could show a header's value.
        return FetchError("bad_url", "the URL, the method or a header cannot be sent as HTTP")
    return FetchError("connection", str(getattr(cause, "strerror", None) or cause)[:200])


def spare_sockets(concurrency: int) -> int:
    """Raises the limit on open files, and says how many are left for connections that are kept."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    in_use = 64 + 3 * concurrency
    wanted = in_use + 4096 if hard == resource.RLIM_INFINITY else min(in_use + 4096, hard)
    if 0 <= soft < wanted:
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return max(8, min(limit if limit >= 0 else wanted, wanted) - in_use)
