"""Defines the phone's own errors. Those for a file that fails its checks are in `packs.wire.errors`."""

import errno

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


def is_disk_full(error: Exception | None) -> bool:
    """Return whether a write failed because the disk, or the app's quota on it, is full."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def is_lack_of_room(error: Exception | None) -> bool:
    """Return whether a download failed for lack of room, under the store's limit or on the disk."""
    return isinstance(error, StoreFull) or is_disk_full(error)
