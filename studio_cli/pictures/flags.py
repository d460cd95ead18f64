"""Reads the flags of `preview`. Each bound keeps a picture to seconds of work and a modest file."""

import re
from pathlib import Path

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.base.units import TICKS_PER_SECOND, parse_quantity
from packs.preview.output import Format
from packs.preview.painter import Size

SMALLEST_SIDE, LARGEST_SIDE = 16, 4096
LATEST_TICK = 600 * TICKS_PER_SECOND
# All the frames of an animation are in memory at once: this is 30 s at 640x360.
MAX_ANIMATION_PIXELS = 140_000_000
MAX_FRAMES = 1200
FORMATS = {
    ".png": Format.PNG,
    ".apng": Format.PNG,
    ".gif": Format.GIF,
    ".webp": Format.WEBP,
    ".jpg": Format.JPEG,
    ".jpeg": Format.JPEG,
}


def bad_preview(found: str, hint: str, allowed: str | None = None) -> Refusal:
    return Refusal(Finding(rule="bad-preview", found=found, allowed=allowed, hint=hint))


def read_size(text: str) -> Size:
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×*]\s*([0-9]{1,9})\s*", text)
    if not match or not all(SMALLEST_SIDE <= int(side) <= LARGEST_SIDE for side in match.groups()):
        allowed = f"WIDTHxHEIGHT, each from {SMALLEST_SIDE} to {LARGEST_SIDE} pixels"
        raise bad_preview(f"--size {quoted(text)}", "Write a size such as --size 1280x720.", allowed)
    return int(match[1]), int(match[2])


def read_time(flag: str, text: str, *, least: int = 0) -> int:
    try:
        tick = 0 if text == "0" else parse_quantity(text, "time")
    except Refusal as refusal:
        (finding,) = refusal.findings
        raise bad_preview(f"{flag}: {finding.found}", finding.hint, finding.allowed) from None
    if not least <= tick <= LATEST_TICK:
        allowed = f"from {'1t' if least else '0s'} to {LATEST_TICK // TICKS_PER_SECOND}s"
        raise bad_preview(f"{flag} {quoted(text)}", f"Write a time such as {flag} 2s.", allowed)
    return tick


def read_count(flag: str, count: int, least: int, most: int) -> int:
    if not least <= count <= most:
        raise bad_preview(
            f"{flag} {count}", f"Give {flag} a number in that range.", f"from {least} to {most}"
        )
    return count


def read_format(out: Path, *, animate: bool) -> Format:
    endings = [ending for ending, format in FORMATS.items() if not (animate and format is Format.JPEG)]
    if out.suffix.lower() not in endings:
        hint = f"Name the file {out.stem}{'.gif' if animate else '.png'}, or name a folder."
        raise bad_preview(f"--out {quoted(out.name)}", hint, f"a name ending in {', '.join(endings)}")
    return FORMATS[out.suffix.lower()]


def check_animation(frames: int, size: Size) -> None:
    if frames > MAX_FRAMES or frames * size[0] * size[1] > MAX_ANIMATION_PIXELS:
        raise bad_preview(
            f"The animation would have {frames:,} frames of {size[0]}x{size[1]}",
            "Give a shorter --length or a smaller --size.",
            f"at most {MAX_FRAMES:,} frames and {MAX_ANIMATION_PIXELS:,} pixels in all",
        )
