"""What every request passes through, before the dashboard or the API sees it."""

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
    """Take the address that the outermost of our own proxies saw. Anything before it is the client's word."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        hops = request.headers.get("X-Forwarded-For", "").split(",")
        if 0 < settings.PACKHOUSE_PROXIES <= len(hops):
            with suppress(ValueError):
                request.META["REMOTE_ADDR"] = str(ip_address(hops[-settings.PACKHOUSE_PROXIES].strip()))
        return get_response(request)

    return middleware


def log_requests(get_response: View) -> View:
    """Neither the query, the headers nor the address is logged: they hold secrets, and who a phone is."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = get_response(request)
        ms = round((time.perf_counter() - started) * 1000)
        fields = {"method": request.method, "path": request.path, "status": response.status_code, "ms": ms}
        logger.info("request", extra={"fields": fields})
        return response

    return middleware
