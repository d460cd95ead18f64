"""Reads the flags of `preview`. Each limit keeps a picture to seconds of work and a modest file."""

import re
from pathlib import Path

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.base.units import TICKS_PER_SECOND, parse_quantity
from packs.preview.output import Format
from packs.preview.painter import Size

MIN_SIDE = 16
MAX_SIDE = 4096
MAX_TICK = 600 * TICKS_PER_SECOND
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
    """Return the Refusal for a preview that was asked for wrongly."""
    return Refusal(Finding(rule="bad-preview", found=found, allowed=allowed, hint=hint))


def read_size(text: str) -> Size:
    """Parse `--size`, such as 1280x720. Raise a Refusal if it is malformed or out of range."""
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×*]\s*([0-9]{1,9})\s*", text)
    if match:
        width = int(match[1])
        height = int(match[2])
        if MIN_SIDE <= width <= MAX_SIDE and MIN_SIDE <= height <= MAX_SIDE:
            return width, height
    allowed = f"WIDTHxHEIGHT, each from {MIN_SIDE} to {MAX_SIDE} pixels"
    raise bad_preview(f"--size {quoted(text)}", "Write a size such as --size 1280x720.", allowed)


def read_time(flag: str, text: str | None, *, min_ticks: int = 0) -> int | None:
    """Parse a time such as 1.5s into ticks, if the flag was given. Raise a Refusal if it is out of range."""
    if text is None:
        return None
    try:
        ticks = 0 if text == "0" else parse_quantity(text, "time")
    except Refusal as refusal:
        (finding,) = refusal.findings
        raise bad_preview(f"{flag}: {finding.found}", finding.hint, finding.allowed) from None
    if not min_ticks <= ticks <= MAX_TICK:
        shortest = f"{min_ticks}t" if min_ticks else "0s"
        allowed = f"from {shortest} to {MAX_TICK // TICKS_PER_SECOND}s"
        raise bad_preview(f"{flag} {quoted(text)}", f"Write a time such as {flag} 2s.", allowed)
    return ticks


def read_count(flag: str, count: int, minimum: int, maximum: int) -> int:
    """Return a flag's number. Raise a Refusal if it is out of range."""
    if not minimum <= count <= maximum:
        hint = f"Give {flag} a number in that range."
        raise bad_preview(f"{flag} {count}", hint, f"from {minimum} to {maximum}")
    return count


def read_format(out: Path | None, *, animate: bool) -> Format:
    """Return the image format that the name of the file `out` asks for, or the default if there is no file."""
    default_suffix = ".gif" if animate else ".png"
    if out is None:
        return FORMATS[default_suffix]
    suffixes = list(FORMATS)
    if animate:
        suffixes = [suffix for suffix in suffixes if FORMATS[suffix] is not Format.JPEG]
    if out.suffix.lower() not in suffixes:
        hint = f"Name the file {out.stem}{default_suffix}, or name a folder."
        raise bad_preview(f"--out {quoted(out.name)}", hint, f"a name ending in {', '.join(suffixes)}")
    return FORMATS[out.suffix.lower()]


def check_animation_size(frame_count: int, size: Size) -> None:
    """Raise a Refusal if an animation would have too many frames or pixels."""
    width, height = size
    if frame_count > MAX_FRAMES or frame_count * width * height > MAX_ANIMATION_PIXELS:
        raise bad_preview(
            f"The animation would have {frame_count:,} frames of {width}x{height}",
            "Give a shorter --length or a smaller --size.",
            f"at most {MAX_FRAMES:,} frames and {MAX_ANIMATION_PIXELS:,} pixels in all",
        )
