"""The kinds of refusal that an entrance tells apart. Any other `Refusal` means that the input is wrong."""

from packs.base.findings import Failure, Problem, Refusal


class Unauthenticated(Refusal):
    """The registry cannot tell who is asking."""


class Forbidden(Refusal):
    """Somebody else could do this."""


class NotFound(Refusal):
    """The thing named does not exist."""


class Conflict(Refusal):
    """The request is sound, but things no longer stand, or do not yet stand, as it needs."""


class TooLarge(Refusal):
    """More bytes were sent than this request may have."""


class TooMany(Refusal):
    """The sender should slow down."""


_STATUSES: dict[type[Problem], int] = {
    Unauthenticated: 401,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    TooLarge: 413,
    TooMany: 429,
    Failure: 503,
}


def status_of(problem: Problem) -> int:
    """The HTTP status, in the API and on the dashboard alike."""
    return next((status for kind, status in _STATUSES.items() if isinstance(problem, kind)), 400)
