"""Motions: keyed poses, clips and takes, each played over the pose that the earlier ones left."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from packs.animation.rig import Keys, Rig
from packs.animation.skeleton import Pose, scaled, turned_towards, wrapped
from packs.assets.takes import Take
from packs.base.fixed import ONE, to_nearest
from packs.base.units import PLAIN_ONE
from packs.runtime.values import EASES

# What a motion says of a figure at one moment. A joint's index holds its angle; the rest is left as it was.
Channels = Mapping[int, int]
X, LIFT, TURNED = -1, -2, -3


class Source(Protocol):
    @property
    def length(self) -> int: ...

    def at(self, time: int, under: Channels) -> Channels:
        """`time` is in 1/10000 tick. `under` is where a channel comes from, before its first key."""


class KeyedSource:
    def __init__(self, rig: Rig, keys: Keys) -> None:
        self._times = [0, *(key["at"] * PLAIN_ONE for key in keys)]
        self._eases = ["linear", *(key.get("ease", "linear") for key in keys)]
        self._states: list[Channels] = [{}]
        for key in keys:
            self._states.append({**self._states[-1], **_channels(rig, key["value"])})
        self.length = self._times[-1] // PLAIN_ONE

    def at(self, time: int, under: Channels) -> Channels:
        index = bisect_right(self._times, time)
        before = self._states[index - 1]
        if index == len(self._times):
            return before
        start, end = self._times[index - 1 : index + 1]
        share = EASES[self._eases[index]]((time - start) * ONE // (end - start))
        channels = {}
        for channel, target in self._states[index].items():
            origin = before.get(channel, under.get(channel, 0))
            channels[channel] = (
                origin if channel == TURNED else origin + to_nearest((target - origin) * share, ONE)
            )
        return channels


def _channels(rig: Rig, value: Mapping[str, Any]) -> Channels:
    channels = dict(enumerate(rig.pose(value["pose"]))) if value.get("pose") else {}
    for name, angle in (value.get("joints") or {}).items():
        if angle is not None and name in rig.by_name:
            channels[rig.by_name[name].index] = angle
    for name, channel in (("x", X), ("lift", LIFT), ("turned", TURNED)):
        if value.get(name) is not None:
            channels[channel] = int(value[name])
    return channels


class TakeSource:
    def __init__(self, rig: Rig, take: Take) -> None:
        self._rows = take.rows
        self._columns = {
            rig.by_name[name].index: column
            for column, name in enumerate(take.joints, 2)
            if name in rig.by_name
        }
        self.length = len(take.rows) - 1

    def at(self, time: int, under: Channels) -> Channels:
        tick, share = divmod(time, PLAIN_ONE)
        row, following = self._rows[min(tick, self.length)], self._rows[min(tick + 1, self.length)]
        angles = turned_towards(row, following, share)
        x, lift = (row[n] + scaled(following[n] - row[n], share) for n in (0, 1))
        return {
            X: x,
            LIFT: max(lift, 0),
            **{index: angles[column] for index, column in self._columns.items()},
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class Motion:
    """A source, trimmed and timed. `slots` are those of the behaviour."""

    rig: Rig
    source: Source
    start: int
    slots: Mapping[str, Any]

    @property
    def trim(self) -> tuple[int, int]:
        last = min(self.slots["to"] or self.source.length, self.source.length)
        return min(self.slots["from"], last), last

    @property
    def end(self) -> int:
        first, last = self.trim
        return self.start + to_nearest(
            (last - first) * self.slots["repeat"] * PLAIN_ONE, max(self.slots["speed"], 1)
        )

    def over(self, under: Pose, tick: int, weight: int = PLAIN_ONE) -> Pose:
        if tick < self.start:
            return under
        slots = self.slots
        # A whole flip leaves the hips at 360 degrees, and the next motion must not unwind it.
        base = (wrapped(under.angles[0]), *under.angles[1:])
        channels, travel = self._sample(
            tick, {} if slots["additive"] else {**self._sided(dict(enumerate(base))), LIFT: under.lift}
        )
        angles = list(base)
        for index, angle in self._sided(channels).items():
            if index >= 0 and (not slots["joints"] or self.rig.joints[index].name in slots["joints"]):
                angles[index] = base[index] + angle if slots["additive"] else angle
        share = scaled(weight, self._envelope(tick))
        return Pose(
            turned_towards(base, tuple(angles), share),
            under.x + scaled(travel, slots["travel"]) * (-1 if under.turned else 1),
            under.lift + scaled(channels.get(LIFT, under.lift) - under.lift, share),
            under.turned != bool(channels.get(TURNED)),
        )

    def _sample(self, tick: int, under: Channels) -> tuple[Channels, int]:
        """The channels now, and the way travelled over all the repeats so far."""
        first, last = (time * PLAIN_ONE for time in self.trim)
        laps, time = divmod((tick - self.start) * self.slots["speed"], max(last - first, 1))
        if laps >= self.slots["repeat"]:
            laps, time = self.slots["repeat"] - 1, last - first
        channels = self.source.at(min(first + time, last), under)
        origin = self.source.at(first, under).get(X, 0) if first else 0
        lap = self.source.at(last, under).get(X, 0) - origin if laps else 0
        return channels, channels.get(X, 0) - origin + laps * lap

    def _sided(self, channels: Channels) -> Channels:
        if not self.slots["mirror"]:
            return channels
        joints, by_name = self.rig.joints, self.rig.by_name
        return {by_name[joints[n].opposite].index if n >= 0 else n: value for n, value in channels.items()}

    def _envelope(self, tick: int) -> int:
        blend_in, blend_out = self.slots["blendIn"], self.slots["blendOut"]
        share = ramp(tick - self.start, blend_in)
        return min(share, ramp(self.end + blend_out - tick, blend_out)) if blend_out else share


def ramp(elapsed: int, duration: int) -> int:
    """From 0 to `PLAIN_ONE` over the duration, gently at both ends."""
    if elapsed >= duration:
        return PLAIN_ONE
    return EASES["inOut"](elapsed * ONE // duration) * PLAIN_ONE // ONE if elapsed > 0 else 0
