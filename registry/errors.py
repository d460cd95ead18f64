"""The kinds of refusal that an entrance tells apart. Any other `Refusal` means that the input is wrong."""

from packs.base.findings import Refusal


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
