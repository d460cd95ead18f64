"""Sentences that describe a pack, and how it differs from an earlier pack."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from packs.engine.profile import Profile
from packs.packing.opening import open_pack
from packs.review.diff import Diff, diff
from packs.review.explain import Explanation, explain
from packs.review.languages import LanguageTexts, texts_by_language
from packs.review.sound_occasions import sound_occasions
from registry.pack_source import DatabasePacks

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class PackSummary:
    """A pack's explanation, its translations, and its differences from an earlier pack if there is one."""

    explanation: Explanation
    languages: Sequence[LanguageTexts]
    # When each sound asset is heard, by its name.
    sound_occasions: Mapping[str, Sequence[str]]
    diff: Diff | None

    @property
    def headline(self) -> str:
        """Return one line about what changed, or about the pack itself if it is new."""
        if self.diff and self.diff.old == self.diff.new:
            return "The pack itself is the same."
        if self.diff:
            return self.diff.summary
        return self.explanation.summary


def summarise_pack(pack_hash: str, earlier_hash: str | None, profile: Profile) -> PackSummary | None:
    """Describe a pack. Return None on any error, so that the page with the Kill form still loads."""
    try:
        return _build_summary(pack_hash, earlier_hash, profile)
    except Exception:
        logger.exception("The pack %s cannot be described", pack_hash)
        return None


@lru_cache(maxsize=256)
def _build_summary(pack_hash: str, earlier_hash: str | None, profile: Profile) -> PackSummary:
    """Open the packs and describe them.

    The result is cached, because opening a pack also reads its assets and a season's page opens many packs.
    It cannot go out of date: a hash always names the same content.
    """
    content = open_pack(pack_hash, profile=profile, packs=DatabasePacks())
    explanation = explain(content, in_full=True)
    languages = texts_by_language(content)
    occasions = sound_occasions(content)
    if not earlier_hash:
        return PackSummary(explanation, languages, occasions, diff=None)
    earlier = open_pack(earlier_hash, profile=profile, packs=DatabasePacks())
    return PackSummary(explanation, languages, occasions, diff(earlier, content))
