"""The middleware that every request passes through before it reaches the dashboard or the API."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

logger = logging.getLogger("registry.requests")

View = Callable[[HttpRequest], HttpResponseBase]


def client_address(get_response: View) -> View:
    """Set `REMOTE_ADDR` to the address that the outermost of our own proxies saw.

    Each proxy adds one address to `X-Forwarded-For`. Earlier addresses came from the client, and may be false.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        addresses = request.headers.get("X-Forwarded-For", "").split(",")
        proxy_count = settings.PACKHOUSE_PROXIES
        if 0 < proxy_count <= len(addresses):
            address = addresses[-proxy_count].strip()
            with suppress(ValueError):
                request.META["REMOTE_ADDR"] = str(ip_address(address))
        return get_response(request)

    return middleware


def log_requests(get_response: View) -> View:
    """Log each request's method, path, status and duration.

    The query, the headers and the address are not logged, because they hold secrets and identify a phone.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = get_response(request)
        ms = round((time.perf_counter() - started) * 1000)
        fields = {"method": request.method, "path": request.path, "status": response.status_code, "ms": ms}
        logger.info("request", extra={"fields": fields})
        return response

    return middleware
