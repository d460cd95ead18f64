"""Whatever goes wrong, the answer is `{"errors": [finding, ...]}`, in the shape that the CLI prints."""

import logging
from collections.abc import Iterator
from typing import Any

from django.db import InterfaceError, OperationalError
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.response import Response

from packs.base.findings import Finding, Problem, pointer
from registry.errors import status_of

logger = logging.getLogger(__name__)

_SEE_SCHEMA = "The schema at /api/v1/schema/ says what each route takes."


def answer_with_findings(error: Exception, context: dict[str, Any]) -> Response:
    status, findings = _explain(error)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response({"errors": [finding.to_json() for finding in findings]}, status=status, headers=headers)


def _explain(error: Exception) -> tuple[int, list[Finding]]:
    if isinstance(error, Problem):
        return status_of(error), list(error.findings)
    if isinstance(error, ValidationError):
        return 400, list(_field_findings(error.detail, ()))
    if isinstance(error, APIException):
        return error.status_code, [
            Finding(rule="bad-request", found=str(error.detail).rstrip("."), hint=_SEE_SCHEMA)
        ]
    logger.error("An API request failed", exc_info=error)
    if isinstance(error, OperationalError | InterfaceError):
        found = "The registry cannot reach its database"
        return 503, [
            Finding(rule="registry-unreachable", found=found, hint="Send the request again shortly.")
        ]
    hint = "This is a fault in Packhouse. The registry's operator will find its traceback in the log."
    return 500, [Finding(rule="internal-error", found="The registry failed", hint=hint)]


def _field_findings(detail: Any, steps: tuple[str | int, ...]) -> Iterator[Finding]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _field_findings(inner, steps if key == "non_field_errors" else (*steps, key))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _field_findings(inner, steps)
    else:
        found = f"{steps[0]}: {detail}" if steps else str(detail)
        yield Finding(rule="bad-request", path=pointer(*steps), found=found.rstrip("."), hint=_SEE_SCHEMA)
