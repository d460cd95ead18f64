"""Names the three channels, and says which envelopes the phones on each channel accept."""

from collections.abc import Mapping
from typing import Literal

Channel = Literal["internal", "test", "live"]
CHANNELS: tuple[Channel, ...] = ("internal", "test", "live")

# The test list also holds the live offers, and the internal list holds the offers of all three.
INCLUDED_CHANNELS: Mapping[Channel, tuple[Channel, ...]] = {
    "live": ("live",),
    "test": ("test", "live"),
    "internal": ("internal", "test", "live"),
}
