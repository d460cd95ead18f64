"""Writes zip.wav, the rising chirp of Neon Courier's jump, beside this file."""

import math
import wave
from array import array
from pathlib import Path

SAMPLES_PER_SECOND = 22_050
SECONDS = 0.2
START_HERTZ = 520
END_HERTZ = 1560
# Of a 16-bit sample's 32,767. The gate refuses a skin's sound that is much louder.
AMPLITUDE = 5000


def chirp() -> "array[int]":
    """Return the samples of a tone with one overtone, which rises as it dies away."""
    samples = array("h")
    count = int(SECONDS * SAMPLES_PER_SECOND)
    phase = 0.0
    for index in range(count):
        progress = index / count
        hertz = START_HERTZ * (END_HERTZ / START_HERTZ) ** progress
        phase += math.tau * hertz / SAMPLES_PER_SECOND
        envelope = min(1, progress * 20) * (1 - progress) ** 1.5
        samples.append(round(AMPLITUDE * envelope * (math.sin(phase) + 0.3 * math.sin(3 * phase))))
    return samples


if __name__ == "__main__":
    with wave.open(str(Path(__file__).with_name("zip.wav")), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(SAMPLES_PER_SECOND)
        file.writeframes(chirp().tobytes())
