"""Purging the files that the publisher replaced or removed from the CDN's cache.

This happens after the publisher has released its lock, so that a slow purge does not delay the next kill.
"""

import logging
from dataclasses import dataclass, field

from registry.locks import job_lock
from registry.models import Kill
from registry.publishing.files import batches
from registry.storage.cloudflare import purge
from registry.storage.interface import StorageError

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class PendingPurge:
    """The files whose cached copies are out of date after one run of the publisher."""

    head_paths: set[str] = field(default_factory=set)
    # The kills whose files the run deleted, and the paths of those files.
    kills: list[Kill] = field(default_factory=list)
    killed_paths: list[str] = field(default_factory=list)

    def purge_heads(self) -> None:
        """Purge the replaced heads. A failure is only logged, because a cached head soon expires anyway."""
        try:
            purge(sorted(self.head_paths))
        except StorageError as error:
            logger.warning("Caches keep the old heads for their max-age: %s", error)

    def purge_killed_files(self) -> None:
        """Purge the files of killed packs, and then mark the kills as cleared.

        Caches keep these files for a year. So a failure leaves the kills uncleared, and the next run tries again.
        """
        if not self.kills:
            return
        # Every run tries again. The lock stops all the workers from waiting for the same slow answer.
        with job_lock("purge", wait=False) as has_lock:
            if not has_lock:
                return
            purge(self.killed_paths)
            for batch in batches(self.kills):
                Kill.objects.filter(id__in=[kill.id for kill in batch]).update(cleared=True)
