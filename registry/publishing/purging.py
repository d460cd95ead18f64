"""Having caches forget what the publisher replaced or removed, once it has let go of its lock.

A purge that times out must not keep the next kill waiting.
"""

import logging
from dataclasses import dataclass, field

from registry.locks import exclusive
from registry.models import Kill
from registry.publishing.files import batches
from registry.storage.cloudflare import purge
from registry.storage.interface import StorageError

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class StaleCopies:
    """What one run of the publisher leaves out of date in caches. Files are named by their paths."""

    heads: set[str] = field(default_factory=set)
    kills: list[Kill] = field(default_factory=list)
    killed_files: list[str] = field(default_factory=list)

    def purge_heads(self) -> None:
        try:
            purge(sorted(self.heads))
        except StorageError as error:
            logger.warning("Caches keep the old heads for their max-age: %s", error)

    def purge_killed(self) -> None:
        """If it fails the kills stay uncleared, so the next run tries again: caches keep these for a year."""
        if not self.kills:
            return
        # Every run retries, so one worker at a time may wait for the answer, and never all of them.
        with exclusive("purge", wait=False) as mine:
            if mine:
                purge(self.killed_files)
                for batch in batches(self.kills):
                    Kill.objects.filter(id__in=[kill.id for kill in batch]).update(cleared=True)
