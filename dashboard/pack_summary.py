"""A pack, and how it differs from an earlier one, in sentences."""

import logging
from dataclasses import dataclass
from functools import lru_cache

from packs.engine.profile import Profile
from packs.packing.opening import open_pack
from packs.review.diff import Diff, diff
from packs.review.explain import Explanation, explain
from registry.pack_source import DatabasePacks

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Words:
    explanation: Explanation
    diff: Diff | None

    @property
    def headline(self) -> str:
        return (self.diff or self.explanation).summary


def words_of(pack: str, before: str | None, profile: Profile) -> Words | None:
    """None if it cannot be described. A pack that is odd enough for that most needs its page, to be killed on."""
    try:
        return _words_of(pack, before, profile)
    except Exception:
        logger.exception("The pack %s cannot be described", pack)
        return None


# Opening a pack reads its assets too, which is worth saving for a season's page. A hash's meaning never changes.
@lru_cache(maxsize=256)
def _words_of(pack: str, before: str | None, profile: Profile) -> Words:
    content = open_pack(pack, profile=profile, packs=DatabasePacks())
    earlier = open_pack(before, profile=profile, packs=DatabasePacks()) if before else None
    return Words(explain(content), diff(earlier, content) if earlier else None)
