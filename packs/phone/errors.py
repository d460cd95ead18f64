"""Defines the phone's own errors. Those for a file that fails its checks are in `packs.wire.errors`."""

from packs.wire.errors import WireError


class NotPlayable(LookupError):
    """The phone has no pack that it may hand out for this. Use built-in content, or hide the item."""


class Cancelled(Exception):
    """The app set the call's `cancel` event. What has arrived is kept, and the next check resumes from it."""


class Unavailable(Exception):
    """The CDN gave no usable answer. Asking again may help."""


class Missing(Unavailable):
    """The CDN says that it has no such file."""


class StoreFull(Exception):
    """The store has no room, and nothing that may be evicted would make enough."""


# The errors that can stop a download or a write. Any other error is a bug.
EXPECTED_ERRORS = (WireError, Unavailable, StoreFull, Cancelled, OSError)
