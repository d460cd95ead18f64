"""Makes HTTP connections as this machine is set up to: through its proxy, and with its trust store."""

import ipaddress
import os
import ssl
import threading
from typing import Any
from urllib.parse import unquote
from urllib.request import getproxies_environment, proxy_bypass

import truststore
import urllib3
from urllib3.connection import HTTPSConnection
from urllib3.exceptions import HTTPError, LocationParseError
from urllib3.util import Url, parse_url


class BadProxySetting(HTTPError):
    """A proxy variable cannot be used. The message leaves out its value, which may hold a password."""

    def __init__(self, variable: str) -> None:
        super().__init__(f"{variable} is not an address such as http://proxy.example.com:3128")


class Connections:
    """Keeps connections for reuse. Any thread may use it.

    A request goes through the proxy in `HTTPS_PROXY`, or for an http:// address `HTTP_PROXY`, unless its host
    is in `NO_PROXY` or is this machine.
    """

    def __init__(self, **pool_options: Any) -> None:
        """The options are those of `urllib3.PoolManager`."""
        self._pool_options = pool_options
        self._proxy_by_scheme = getproxies_environment()
        self._pool_by_proxy: dict[Url | None, urllib3.PoolManager] = {}
        self._lock = threading.Lock()

    def request(self, method: str, url: str, **options: Any) -> urllib3.BaseHTTPResponse:
        """Send a request, with the options and the errors of `urllib3.PoolManager.request`.

        A redirect is never followed, because it could carry a secret to another address.
        """
        proxy = self._find_proxy(parse_url(url))
        with self._lock:
            if proxy not in self._pool_by_proxy:
                self._pool_by_proxy[proxy] = self._make_pool(proxy)
            pool = self._pool_by_proxy[proxy]
        return pool.request(method, url, redirect=False, **options)

    def close(self) -> None:
        """Close the connections that are not in use."""
        with self._lock:
            for pool in self._pool_by_proxy.values():
                pool.clear()

    def _find_proxy(self, url: Url) -> Url | None:
        """Return the proxy to reach this address through, or None to connect directly."""
        setting = self._proxy_by_scheme.get(url.scheme or "")
        if not setting or not url.host:
            return None
        if _is_this_machine(url.host) or proxy_bypass(url.netloc or url.host):
            return None
        return _parse_proxy(setting, f"{url.scheme}_PROXY".upper())

    def _make_pool(self, proxy: Url | None) -> urllib3.PoolManager:
        if proxy is None:
            pool = urllib3.PoolManager(**self._pool_options)
        else:
            address = f"{proxy.scheme}://{proxy.netloc}"
            pool = urllib3.ProxyManager(address, proxy_headers=_sign_in_headers(proxy), **self._pool_options)
        pool.pool_classes_by_scheme = {"http": urllib3.HTTPConnectionPool, "https": _SystemTrustPool}
        return pool


class _SystemTrustConnection(HTTPSConnection):
    """Checks certificates against the system's trust store.

    Each connection has its own TLS context. truststore changes a context during each handshake, so threads
    must not share one.
    """

    def connect(self) -> None:
        self.ssl_context = _make_tls_context()
        if self.proxy_config and self.proxy and self.proxy.scheme == "https":
            self.proxy_config = self.proxy_config._replace(ssl_context=_make_tls_context())
        super().connect()


class _SystemTrustPool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _SystemTrustConnection


def _make_tls_context() -> ssl.SSLContext:
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # On macOS and Windows, truststore does not read this variable by itself.
    if "SSL_CERT_FILE" in os.environ:
        context.set_default_verify_paths()
    return context


def _is_this_machine(host: str) -> bool:
    """Return whether the host is a loopback one, which would mean another machine to a proxy."""
    if host == "localhost":
        return True
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def _parse_proxy(setting: str, variable: str) -> Url:
    """Read a proxy's address, in which http:// may be left out. Raises `BadProxySetting`."""
    setting = setting.strip()
    if "://" not in setting:
        setting = f"http://{setting}"
    try:
        proxy = parse_url(setting)
    except LocationParseError:
        raise BadProxySetting(variable) from None
    if proxy.scheme not in ("http", "https") or not proxy.host:
        raise BadProxySetting(variable)
    return proxy


def _sign_in_headers(proxy: Url) -> dict[str, str]:
    """Return the header for the name and password in a proxy's address, or no headers if it has none."""
    if not proxy.auth:
        return {}
    return urllib3.make_headers(proxy_basic_auth=unquote(proxy.auth, encoding="latin-1"))
