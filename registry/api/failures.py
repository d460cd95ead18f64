"""Turns every error of an API request into `{"errors": [finding, ...]}`, the form that the CLI prints."""

import logging
from collections.abc import Iterator
from typing import Any

from rest_framework.exceptions import APIException, ValidationError
from rest_framework.response import Response

from packs.base.findings import Finding, Problem, pointer
from registry.errors import http_status
from registry.outages import as_outage

logger = logging.getLogger(__name__)

_SEE_SCHEMA = "The schema at /api/v1/schema/ says what each route takes."


def answer_with_findings(error: Exception, context: dict[str, Any]) -> Response:
    """Return the error response for an exception from a view. This is the API's exception handler."""
    status, findings = _status_and_findings(error)
    headers = {}
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response({"errors": [finding.to_json() for finding in findings]}, status=status, headers=headers)


def _status_and_findings(error: Exception) -> tuple[int, list[Finding]]:
    """Return the HTTP status and the findings for an exception. An unexpected exception is also logged."""
    if isinstance(error, Problem):
        return http_status(error), list(error.findings)
    if isinstance(error, ValidationError):
        return 400, list(_validation_findings(error.detail, ()))
    if isinstance(error, APIException):
        found = str(error.detail).rstrip(".")
        return error.status_code, [Finding(rule="bad-request", found=found, hint=_SEE_SCHEMA)]

    logger.error("An API request failed", exc_info=error)
    outage = as_outage(error)
    if outage:
        return http_status(outage), list(outage.findings)
    hint = "This is a fault in Packhouse. The registry's operator will find its traceback in the log."
    return 500, [Finding(rule="internal-error", found="The registry failed", hint=hint)]


def _validation_findings(detail: Any, path: tuple[str | int, ...]) -> Iterator[Finding]:
    """Yield a finding for each message in a serializer's nested errors. `path` leads to `detail` in the body."""
    if isinstance(detail, dict):
        for key, nested in detail.items():
            if key == "non_field_errors":
                yield from _validation_findings(nested, path)
            else:
                yield from _validation_findings(nested, (*path, key))
    elif isinstance(detail, list):
        for nested in detail:
            yield from _validation_findings(nested, path)
    else:
        found = str(detail)
        if path:
            found = f"{path[0]}: {found}"
        yield Finding(rule="bad-request", path=pointer(*path), found=found.rstrip("."), hint=_SEE_SCHEMA)
