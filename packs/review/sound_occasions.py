"""Says when each sound asset of a pack is heard, for the labels of the review page."""

from packs.animation.playback import Conditions, Playback
from packs.animation.timed_behaviours import Slots, TimedBehaviour
from packs.base.units import format_quantity, format_seconds
from packs.engine.specs import GORE_LEVELS
from packs.model.content import Content


def sound_occasions(content: Content) -> dict[str, list[str]]:
    """Return, for each asset that a film, skin or taunt plays, phrases such as "on each jump, for 0.25s"."""
    occasions: dict[str, list[str]] = {}
    if not any(content.having("audio")):
        return occasions
    for gloat in (False, True):
        for gore in GORE_LEVELS:
            playback = Playback(content, Conditions(gore=gore, gloat=gloat))
            windows = {window.id: window.slots for window in playback.timed_behaviours("window")}
            for audio in playback.timed_behaviours("audio"):
                if not audio.slots["file"]:
                    continue
                phrases = occasions.setdefault(audio.slots["file"], [])
                phrase = _describe(audio, windows.get(audio.id, {}))
                if phrase not in phrases:
                    phrases.append(phrase)
    return occasions


def _describe(audio: TimedBehaviour, window: Slots) -> str:
    parts = [f"at {format_seconds(audio.window.start)}"]
    if window.get("event"):
        parts = [f"on each {window['event']}"]
    if audio.window.duration:
        parts.append(f"for {format_seconds(audio.window.duration)}")
    if "volume" in audio.formula_slots:
        parts.append("at a volume that varies")
    else:
        parts.append(f"at {format_quantity(audio.slots['volume'] * 100, 'plain')}% volume")
    if audio.slots["range"] is not None:
        parts.append(f"heard within {format_quantity(audio.slots['range'], 'length')}")
    return ", ".join(parts)
