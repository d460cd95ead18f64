"""The kinds of refusal that have an HTTP status of their own. Any other `Refusal` means bad input."""

from packs.base.findings import Failure, Problem, Refusal


class Unauthenticated(Refusal):
    """The registry cannot tell who is asking."""


class Forbidden(Refusal):
    """The caller may not do this, but somebody else could."""


class NotFound(Refusal):
    """The request names something that does not exist."""


class Conflict(Refusal):
    """The request is valid, but the current state of the registry does not allow it."""


class TooLarge(Refusal):
    """The request has more bytes than its limit."""


class TooMany(Refusal):
    """The sender has made too many requests, and should slow down."""


_STATUSES: dict[type[Problem], int] = {
    Unauthenticated: 401,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    TooLarge: 413,
    TooMany: 429,
    Failure: 503,
}


def http_status(problem: Problem) -> int:
    """Return the HTTP status for a problem. The API and the dashboard both use it."""
    for problem_class, status in _STATUSES.items():
        if isinstance(problem, problem_class):
            return status
    return 400
