"""The transport adapter of requests, with guarded connection pools and one TLS context."""

import functools
from typing import Any
from urllib.parse import urlsplit

from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, PoolManager

from beetools.core.urls import origin_of
from beetools.fetch.http.internals import guard_pools
from beetools.fetch.http.tls import tls_context


class GuardedAdapter(HTTPAdapter):
    """Keeps up to `per_host` connections to each of the latest `hosts` hosts."""

    def __init__(self, hosts: int, per_host: int, ca_file: str | None) -> None:
        super().__init__(pool_connections=hosts, pool_maxsize=per_host)
        self._ca_file = ca_file
        self._pool_at = functools.lru_cache(hosts)(self._find_pool)
        if ca_file:
            tls_context(ca_file)  # so that a bad file is refused before any request

    def get_connection_with_tls_context(
        self, request: Any, verify: Any, proxies: Any = None, cert: Any = None
    ) -> Any:
        return self._pool_at(origin_of(request.url), proxies.get("all"))

    def _find_pool(self, origin: str, proxy: str | None) -> HTTPConnectionPool:
        parts = urlsplit(origin)
        manager: PoolManager = self.poolmanager
        if proxy:
            options = {"proxy_ssl_context": tls_context(self._ca_file)} if proxy.startswith("https") else {}
            manager = self.proxy_manager_for(proxy, **options)
        guard_pools(manager)
        tls = {"ssl_context": tls_context(self._ca_file)} if parts.scheme == "https" else None
        return manager.connection_from_host(parts.hostname, parts.port, parts.scheme, tls)

    def cert_verify(self, conn: Any, url: Any, verify: Any, cert: Any) -> None:
        """Does nothing: the shared context verifies, and requests would read the CA bundle each time."""

    def build_response(self, req: Any, resp: Any) -> Any:
        """urllib3's response as it is. requests would read its headers and cookies, which we do ourselves."""
        return resp

    def request_url(self, request: Any, proxies: Any) -> str:
        """Only its scheme counts, for a proxy. The connection sends the target of the request in flight."""
        return f"{origin_of(request.url)}/"
