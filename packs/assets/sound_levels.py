"""Measures how long and how loud a short sound is, from its decoded samples."""

import io
import math
from array import array
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import soundfile

from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND

# Loudness is the root mean square of the loudest stretch of this length, so silence around a bang does not lower it.
LOUDNESS_MILLISECONDS = 50
# A file of floats can hold any number. Those past this many times full scale count as this.
_MAX_SAMPLE = 1000.0


@dataclass(frozen=True, slots=True)
class SoundHeader:
    """What a sound's file says of itself."""

    channels: int
    samples_per_second: int
    # Rounded up.
    ticks: int


@dataclass(frozen=True, slots=True)
class SoundLevels:
    """How loud a sound is at full volume. `PLAIN_ONE` is full scale."""

    peak: int
    loudness: int


def read_header(data: bytes) -> SoundHeader:
    """Return the header of a sound that is known to decode."""
    with soundfile.SoundFile(io.BytesIO(data)) as sound:
        ticks = math.ceil(sound.frames * TICKS_PER_SECOND / sound.samplerate)
        return SoundHeader(sound.channels, sound.samplerate, ticks)


@lru_cache(maxsize=32)
def measure_levels(data: bytes) -> SoundLevels:
    """Decode a mono sound and return its levels. Check its header first: every sample is held in memory."""
    with soundfile.SoundFile(io.BytesIO(data)) as sound:
        # Asked for integers, the decoder would round a file of floats to -1, 0 and 1.
        samples = array("f", bytes(sound.buffer_read(sound.frames, "float32")))
        stretch = max(1, sound.samplerate * LOUDNESS_MILLISECONDS // 1000)
    sizes = [_size_of(sample) for sample in samples]
    energy_until = [0, *accumulate(size * size for size in sizes)]
    most_energy = 0
    for end, energy in enumerate(energy_until):
        most_energy = max(most_energy, energy - energy_until[max(0, end - stretch)])
    return SoundLevels(peak=max(sizes, default=0), loudness=math.isqrt(most_energy // stretch))


def _size_of(sample: float) -> int:
    """Return a sample's distance from silence. One that is not a number counts as the largest."""
    if math.isnan(sample):
        sample = _MAX_SAMPLE
    return round(min(abs(sample), _MAX_SAMPLE) * PLAIN_ONE)
