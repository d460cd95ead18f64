"""Keeps the performance of the film, skin or taunt that a tab shows, under the switches of its view."""

import threading
from functools import lru_cache

from packs.animation.performance import Performance
from packs.animation.playback import Conditions, Playback
from packs.animation.rig import rig_of
from packs.model.content import Content
from packs.preview.figures.skins import skin_reel
from packs.preview.reel import Options
from packs.runtime.languages import in_language
from packs.runtime.variation import as_played
from studio_cli.editor.calls import Call, bad_call
from studio_cli.editor.scenes import read_options

GLOAT = "gloat"
_KINDS = ("film", "skin", "taunt")


class Performances:
    """The performances that one tab looked at last. Hold `lock` while using one, since each fills its own caches."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._perform = lru_cache(maxsize=4)(_perform)
        self.skin_reel = lru_cache(maxsize=2)(skin_reel)

    def of(self, call: Call, content: Content) -> Performance:
        """Return the content as the call's switches play it. `version` is "gloat", or an activity of a skin."""
        if content.kind.name not in _KINDS:
            raise bad_call(f"A {content.kind.noun} has no stage")
        return self._perform(content, read_options(call), call.get("version", str, ""))


def shows_every_activity(call: Call, playback: Playback) -> bool:
    """Return whether the call is for a skin, and has not chosen one of its wearer's activities."""
    return playback.has_wearer and call.get("version", str, "") not in playback.rig.wearer.activities


def _perform(content: Content, options: Options, version: str) -> Performance:
    played = as_played(in_language(content, options.language), seed=options.seed, tier=options.tier)
    activity = Conditions().activity
    if version in rig_of(content.profile).wearer.activities:
        activity = version
    has_gloat = any(content.having("variant"))
    conditions = Conditions(
        gore=options.gore,
        tier=options.tier,
        seed=options.seed,
        gloat=has_gloat and version == GLOAT,
        activity=activity,
    )
    return Performance(played, conditions)
