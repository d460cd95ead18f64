"""Checks WAV, Ogg Vorbis and MP3 sounds."""

import io
from collections.abc import Callable
from typing import NamedTuple

import soundfile

from packs.assets.errors import damaged, streamed_header, too_large, unsupported
from packs.assets.sound_containers import (
    find_mp3_damage,
    find_ogg_damage,
    find_wav_damage,
    has_streamed_wav_header,
)
from packs.base.findings import Refusal

MAX_SECONDS = 600
MAX_CHANNELS = 2
# Ten minutes of stereo at 48 kHz. A few kilobytes of Ogg can claim hours of silence.
MAX_SAMPLES = MAX_SECONDS * MAX_CHANNELS * 48_000
_FRAMES_PER_READ = 65_536
_BYTES_PER_SAMPLE = 2


class _SoundFormat(NamedTuple):
    name: str
    media_type: str
    # Returns what is wrong with a file's structure, or None.
    find_damage: Callable[[bytes], str | None]


_WAV = _SoundFormat("WAV", "audio/wav", find_wav_damage)
_OGG = _SoundFormat("Ogg", "audio/ogg", find_ogg_damage)
_MP3 = _SoundFormat("MP3", "audio/mpeg", find_mp3_damage)


def check_sound(data: bytes) -> str:
    """Decode the whole sound, and return its media type. Raises a Refusal if it is damaged or unsuitable."""
    try:
        return _check_sound(data)
    except Refusal as refusal:
        if has_streamed_wav_header(data) and refusal.findings[0].rule == "asset-damaged":
            raise streamed_header() from None
        raise


def _check_sound(data: bytes) -> str:
    sound_format = _detect_format(data)
    damage = sound_format.find_damage(data)
    if damage:
        raise damaged(sound_format.name, damage)

    try:
        with soundfile.SoundFile(io.BytesIO(data)) as sound:
            _check_header(sound)
            decoded_frames = _decode_and_count_frames(sound)
            declared_frames = sound.frames
    except soundfile.SoundFileError as error:
        raise damaged(sound_format.name, "its sound does not decode") from error

    if decoded_frames == 0:
        raise damaged(sound_format.name, "it holds no sound")
    # An MP3's length is only an estimate until it has been decoded.
    if decoded_frames < declared_frames and sound_format is not _MP3:
        raise damaged(sound_format.name, "part of its sound does not decode")
    return sound_format.media_type


def _detect_format(data: bytes) -> _SoundFormat:
    """Return the format of a file that is known to begin like one of the three."""
    if data.startswith(b"RIFF"):
        return _WAV
    if data.startswith(b"OggS"):
        return _OGG
    return _MP3


def _check_header(sound: soundfile.SoundFile) -> None:
    """Refuse a sound whose header shows the wrong codec, too many channels or too great a length."""
    if sound.format == "OGG" and sound.subtype != "VORBIS":
        raise unsupported(f"Ogg {sound.subtype.title()}", "Export it as Ogg Vorbis.")
    if sound.channels > MAX_CHANNELS:
        raise too_large(
            f"The sound has {sound.channels} channels", "mono or stereo", "Mix it down to stereo."
        )
    _check_length(sound, sound.frames)


def _check_length(sound: soundfile.SoundFile, frames: int) -> None:
    """Refuse the sound if this many of its frames are too many seconds or too many samples."""
    if frames > MAX_SECONDS * sound.samplerate or frames * sound.channels > MAX_SAMPLES:
        raise too_large(
            f"The sound lasts {frames // sound.samplerate:,} s at {sound.samplerate:,} Hz",
            f"at most {MAX_SECONDS} s, and {MAX_SAMPLES:,} samples",
            "Cut it down, or export it at 48,000 Hz or less. Music can loop.",
        )


def _decode_and_count_frames(sound: soundfile.SoundFile) -> int:
    """Decode the sound to its end, and return its number of frames. Refuse it as soon as it is too long."""
    buffer = bytearray(_FRAMES_PER_READ * _BYTES_PER_SAMPLE * sound.channels)
    total_frames = 0
    while True:
        frames = sound.buffer_read_into(buffer, "int16")
        if frames == 0:
            return total_frames
        total_frames += frames
        _check_length(sound, total_frames)
