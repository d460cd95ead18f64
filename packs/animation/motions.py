"""Plays motions: keyed poses, clips and takes. Each is played over the pose that the earlier ones left."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from packs.animation.rig import Keys, Rig
from packs.animation.skeleton import Pose, blend_angles, scale_by, wrap_angle
from packs.assets.takes import Take
from packs.base.fixed import ONE, to_nearest
from packs.base.units import PLAIN_ONE
from packs.runtime.values import EASES

# What a motion sets at one moment. The channel at a joint's index holds that joint's angle, and the three
# negative channels hold the rest of a `Pose`. What has no channel is left as it was.
Channels = Mapping[int, int]
X_CHANNEL = -1
LIFT_CHANNEL = -2
TURNED_CHANNEL = -3
_CHANNELS_BY_NAME = {"x": X_CHANNEL, "lift": LIFT_CHANNEL, "turned": TURNED_CHANNEL}

# A take's row holds x, the lift, and then the angles.
_FIRST_ANGLE_COLUMN = 2


class Source(Protocol):
    """What a motion plays: a list of keys, or a take."""

    @property
    def length(self) -> int:
        """Return how many ticks it lasts."""

    def channels_at(self, time: int, under: Channels) -> Channels:
        """Return the channels at `time`, which is in 1/10000 tick.

        `under` gives the value that a channel starts from, before its first key.
        """


class KeyedSource:
    """Eases from key to key. What a key leaves out stays as the key before it had it."""

    def __init__(self, rig: Rig, keys: Keys) -> None:
        # An empty key at time 0 comes first, so that the first real key has something to ease from.
        self._times: list[int] = [0]
        self._eases = ["linear"]
        self._states: list[Channels] = [{}]
        for key in keys:
            self._times.append(key["at"] * PLAIN_ONE)
            self._eases.append(key.get("ease", "linear"))
            self._states.append({**self._states[-1], **_channels_of_key(rig, key["value"])})
        self.length = self._times[-1] // PLAIN_ONE

    def channels_at(self, time: int, under: Channels) -> Channels:
        """Return the channels eased between the keys on each side of `time`. The last key holds."""
        next_key = bisect_right(self._times, time)
        previous_state = self._states[next_key - 1]
        if next_key == len(self._times):
            return previous_state
        start = self._times[next_key - 1]
        end = self._times[next_key]
        ease = EASES[self._eases[next_key]]
        progress = ease((time - start) * ONE // (end - start))
        channels = {}
        for channel, target in self._states[next_key].items():
            value = previous_state.get(channel, under.get(channel, 0))
            # A figure cannot be half turned: it turns when the key is reached.
            if channel != TURNED_CHANNEL:
                value += to_nearest((target - value) * progress, ONE)
            channels[channel] = value
        return channels


def _channels_of_key(rig: Rig, value: Mapping[str, Any]) -> Channels:
    """Return the channels that one key sets: its pose, its joints over that, and x, lift and turned."""
    channels: dict[int, int] = {}
    if value.get("pose"):
        channels.update(enumerate(rig.pose(value["pose"])))
    joints = value.get("joints") or {}
    for name, angle in joints.items():
        if angle is not None and name in rig.by_name:
            channels[rig.by_name[name].index] = angle
    for name, channel in _CHANNELS_BY_NAME.items():
        if value.get(name) is not None:
            channels[channel] = int(value[name])
    return channels


class TakeSource:
    """Plays motion capture, which has one row for each tick. Joints that the rig lacks are ignored."""

    def __init__(self, rig: Rig, take: Take) -> None:
        self._rows = take.rows
        self._columns_by_channel: dict[int, int] = {}
        for column, name in enumerate(take.joints, _FIRST_ANGLE_COLUMN):
            if name in rig.by_name:
                self._columns_by_channel[rig.by_name[name].index] = column
        self.length = len(take.rows) - 1

    def channels_at(self, time: int, under: Channels) -> Channels:
        """Return the channels blended between the rows on each side of `time`. The last row holds."""
        tick, share = divmod(time, PLAIN_ONE)
        row = self._rows[min(tick, self.length)]
        next_row = self._rows[min(tick + 1, self.length)]
        x = row[0] + scale_by(next_row[0] - row[0], share)
        lift = row[1] + scale_by(next_row[1] - row[1], share)
        angles = blend_angles(row, next_row, share)
        channels = {X_CHANNEL: x, LIFT_CHANNEL: max(lift, 0)}
        for channel, column in self._columns_by_channel.items():
            channels[channel] = angles[column]
        return channels


@dataclass(frozen=True, slots=True, kw_only=True)
class Motion:
    """A source, trimmed and timed by the slots of a `motion` behaviour."""

    rig: Rig
    source: Source
    start: int
    slots: Mapping[str, Any]

    @property
    def played_range(self) -> tuple[int, int]:
        """Return the first and the last tick of the source that are played."""
        last = min(self.slots["to"] or self.source.length, self.source.length)
        first = min(self.slots["from"], last)
        return first, last

    @property
    def end(self) -> int:
        """Return the tick at which the last repeat finishes."""
        first, last = self.played_range
        source_ticks = (last - first) * self.slots["repeat"]
        return self.start + to_nearest(source_ticks * PLAIN_ONE, max(self.slots["speed"], 1))

    def play_over(self, under: Pose, tick: int, weight: int = PLAIN_ONE) -> Pose:
        """Return the pose at this tick, given the pose `under` that the earlier motions left."""
        if tick < self.start:
            return under
        base_angles = _base_angles(under)
        channels, travel = self._channels_and_travel(tick, self.start_channels(under))

        share = scale_by(weight, self._blend_share(tick))
        angles = blend_angles(base_angles, self._apply_angle_channels(base_angles, channels), share)
        travel = scale_by(travel, self.slots["travel"])
        if under.turned:
            travel = -travel
        lift = under.lift + scale_by(channels.get(LIFT_CHANNEL, under.lift) - under.lift, share)
        turned = under.turned != bool(channels.get(TURNED_CHANNEL))
        return Pose(angles, under.x + travel, lift, turned)

    def start_channels(self, under: Pose) -> Channels:
        """Return the values that the channels have before their first keys. An additive motion starts from 0."""
        if self.slots["additive"]:
            return {}
        return {**self._apply_mirror(dict(enumerate(_base_angles(under)))), LIFT_CHANNEL: under.lift}

    def _apply_angle_channels(self, base_angles: tuple[int, ...], channels: Channels) -> tuple[int, ...]:
        """Return the angles with the motion's own put in, or added if it is additive, on the joints it may move."""
        only_joints = self.slots["joints"]
        angles = list(base_angles)
        for channel, angle in self._apply_mirror(channels).items():
            if channel < 0:
                continue
            if only_joints and self.rig.joints[channel].name not in only_joints:
                continue
            if self.slots["additive"]:
                angles[channel] += angle
            else:
                angles[channel] = angle
        return tuple(angles)

    def _channels_and_travel(self, tick: int, under: Channels) -> tuple[Channels, int]:
        """Return the channels at this tick, and the distance travelled over all the repeats so far."""
        first_tick, last_tick = self.played_range
        first = first_tick * PLAIN_ONE
        last = last_tick * PLAIN_ONE
        laps, time = divmod((tick - self.start) * self.slots["speed"], max(last - first, 1))
        if laps >= self.slots["repeat"]:
            laps = self.slots["repeat"] - 1
            time = last - first
        channels = self.source.channels_at(min(first + time, last), under)

        start_x = 0
        if first:
            start_x = self.source.channels_at(first, under).get(X_CHANNEL, 0)
        travel = channels.get(X_CHANNEL, 0) - start_x
        if laps:
            end_x = self.source.channels_at(last, under).get(X_CHANNEL, 0)
            travel += laps * (end_x - start_x)
        return channels, travel

    def _apply_mirror(self, channels: Channels) -> Channels:
        """Return the channels with left and right limbs swapped if the motion is mirrored, or else unchanged."""
        if not self.slots["mirror"]:
            return channels
        mirrored = {}
        # In order, so that if two joints of a rig have the same opposite, the later one always wins.
        for channel, value in sorted(channels.items()):
            if channel < 0:
                mirrored[channel] = value
            else:
                opposite = self.rig.by_name[self.rig.joints[channel].opposite]
                mirrored[opposite.index] = value
        return mirrored

    def _blend_share(self, tick: int) -> int:
        """Return how much of the motion shows, as it blends in at its start and out after its end."""
        share = ramp(tick - self.start, self.slots["blendIn"])
        blend_out = self.slots["blendOut"]
        if blend_out:
            share = min(share, ramp(self.end + blend_out - tick, blend_out))
        return share


def _base_angles(under: Pose) -> tuple[int, ...]:
    """Return the angles to play a motion over. A flip leaves the hips at 360 degrees, which must not be unwound."""
    return (wrap_angle(under.angles[0]), *under.angles[1:])


def ramp(elapsed: int, duration: int) -> int:
    """Return a share that rises from 0 to `PLAIN_ONE` over the duration, gently at both ends."""
    if elapsed >= duration:
        return PLAIN_ONE
    if elapsed <= 0:
        return 0
    return EASES["inOut"](elapsed * ONE // duration) * PLAIN_ONE // ONE
