"""The three channels, and whose envelopes each one's phones accept."""

from collections.abc import Mapping
from typing import Literal

Channel = Literal["internal", "test", "live"]
CHANNELS: tuple[Channel, ...] = ("internal", "test", "live")

# The test list also holds the live offers, and the internal list holds all.
INCLUDES: Mapping[Channel, tuple[Channel, ...]] = {
    "live": ("live",),
    "test": ("test", "live"),
    "internal": ("internal", "test", "live"),
}
