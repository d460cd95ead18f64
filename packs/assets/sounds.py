"""WAV, Ogg Vorbis and MP3.

libsndfile plays what it can of a cut-off file and reports no error, so each container is walked to its end first.
"""

import io

import soundfile

from packs.assets.errors import damaged, too_large, unsupported

MAX_SECONDS = 600
MAX_CHANNELS = 2
# Ten minutes of stereo at 48 kHz. A few kilobytes of Ogg can claim hours of silence.
MAX_SAMPLES = MAX_SECONDS * 2 * 48_000
_BLOCK = 1 << 16

_MP3_KILOBITS = {
    True: (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0),
    False: (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0),
}
# By the header's version field: MPEG 2.5, none, MPEG 2, MPEG 1.
_MP3_RATES = ((11025, 12000, 8000, 0), (0, 0, 0, 0), (22050, 24000, 16000, 0), (44100, 48000, 32000, 0))
_MP3_TRAILERS = (b"TAG", b"APETAGEX", b"LYRICSBEGIN", b"ID3")


def check_sound(data: bytes) -> str:
    """Decode the whole sound, and give its media type."""
    if data.startswith(b"RIFF"):
        format, media_type, walk = "WAV", "audio/wav", _wav_fault
    elif data.startswith(b"OggS"):
        format, media_type, walk = "Ogg", "audio/ogg", _ogg_fault
    else:
        format, media_type, walk = "MP3", "audio/mpeg", _mp3_fault
    if fault := walk(data):
        raise damaged(format, fault)
    try:
        with soundfile.SoundFile(io.BytesIO(data)) as sound:
            _check_header(sound)
            frames = _decode(sound)
            # An MP3's length is only an estimate until it has been decoded.
            if not frames or (frames < sound.frames and format != "MP3"):
                raise damaged(format, "part of its sound does not decode" if frames else "it holds no sound")
    except soundfile.SoundFileError as error:
        raise damaged(format, "its sound does not decode") from error
    return media_type


def _check_header(sound: soundfile.SoundFile) -> None:
    if sound.format == "OGG" and sound.subtype != "VORBIS":
        raise unsupported(f"Ogg {sound.subtype.title()}", "Export it as Ogg Vorbis.")
    if sound.channels > MAX_CHANNELS:
        raise too_large(
            f"The sound has {sound.channels} channels", "mono or stereo", "Mix it down to stereo."
        )
    _check_length(sound, sound.frames)


def _check_length(sound: soundfile.SoundFile, frames: int) -> None:
    if frames > MAX_SECONDS * sound.samplerate or frames * sound.channels > MAX_SAMPLES:
        raise too_large(
            f"The sound lasts {frames // sound.samplerate:,} s at {sound.samplerate:,} Hz",
            f"at most {MAX_SECONDS} s, and {MAX_SAMPLES:,} samples",
            "Cut it down, or export it at 48,000 Hz or less. Music can loop.",
        )


def _decode(sound: soundfile.SoundFile) -> int:
    frames, block = 0, bytearray(_BLOCK * 2 * sound.channels)
    while count := sound.buffer_read_into(block, "int16"):
        frames += count
        _check_length(sound, frames)
    return frames


def _wav_fault(data: bytes) -> str | None:
    offset = 12
    while offset + 8 <= len(data):
        size = int.from_bytes(data[offset + 4 : offset + 8], "little")
        if data[offset : offset + 4] == b"data":
            held = len(data) - offset - 8
            return f"it is cut off, with {held:,} of its {size:,} bytes of sound" if held < size else None
        offset += 8 + size + size % 2
    return "it is cut off before its sound begins"


def _ogg_fault(data: bytes) -> str | None:
    offset, ended = 0, False
    while data.startswith(b"OggS", offset) and offset + 27 <= len(data):
        ended = bool(data[offset + 5] & 0x04)
        lengths = offset + 27
        segments = data[offset + 26]
        offset = lengths + segments + sum(data[lengths : lengths + segments])
    if offset > len(data) or not ended:
        return "it is cut off before its last page"
    return (
        f"{len(data) - offset:,} bytes that are no part of the sound follow its end"
        if offset < len(data)
        else None
    )


def _mp3_fault(data: bytes) -> str | None:
    offset = 0
    while data.startswith(b"ID3", offset) and offset + 10 <= len(data):
        size = sum(byte << 7 * place for place, byte in enumerate(reversed(data[offset + 6 : offset + 10])))
        offset += size + (20 if data[offset + 5] & 0x10 else 10)
    start = offset = max(offset, len(data) - len(data[offset:].lstrip(b"\0")))
    frames = 0
    while length := _mp3_frame_length(data[offset : offset + 4]):
        offset, frames = offset + length, frames + 1
    rest = data[offset:].lstrip(b"\0")
    if not frames or offset > len(data) or (rest and not rest.startswith(_MP3_TRAILERS)):
        return f"it is cut off or broken after {frames:,} frames"
    promised = _mp3_promised_frames(data[start : start + 64])
    return f"it is cut off, with {frames:,} of its {promised:,} frames" if frames < promised else None


def _mp3_frame_length(header: bytes) -> int:
    """In bytes, or 0 unless this is the header of a Layer III frame."""
    if len(header) < 4 or header[0] != 0xFF or header[1] & 0xE6 != 0xE2:
        return 0
    version = header[1] >> 3 & 3
    kilobits, rate = _MP3_KILOBITS[version == 3][header[2] >> 4], _MP3_RATES[version][header[2] >> 2 & 3]
    if not (kilobits and rate):
        return 0
    return (144_000 if version == 3 else 72_000) * kilobits // rate + (header[2] >> 1 & 1)


def _mp3_promised_frames(first_frame: bytes) -> int:
    """The count in a Xing header. Without one, a file cut exactly between two frames is a whole, shorter MP3."""
    tag = max(first_frame.find(b"Xing"), first_frame.find(b"Info"))
    if tag < 0 or not int.from_bytes(first_frame[tag + 4 : tag + 8]) & 1:
        return 0
    return int.from_bytes(first_frame[tag + 8 : tag + 12])
