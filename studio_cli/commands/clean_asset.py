"""Remove the metadata from an image or a sound, such as the place where a photo was taken.

Its pixels or its sound stay the same. It also completes the header of a WAV that was written to a pipe.
"""

from pathlib import Path
from typing import Annotated

from packs.assets.decoding import identify
from packs.assets.places import names_place, remove_metadata
from packs.assets.sound_containers import complete_wav_header
from packs.base.findings import Finding, Refusal
from packs.base.plain_text import one_line
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.files import write_new, write_user_file
from studio_cli.folder.workspace import blame_file
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

# Far more than a pack holds, since the metadata of a photo may include a film.
_MAX_BYTES = 128_000_000


def run(
    ctx: Context,
    file: Annotated[Path, "A PNG, JPEG, WAV, Ogg or MP3 file."],
    *,
    out: Annotated[Path | None, "A new file to write. Without it, the file is replaced."] = None,
) -> Result:
    """Write the file without its metadata, once the result is known to decode."""
    original = read_bounded(file, _MAX_BYTES)
    try:
        whole = _complete_image_or_sound(original)
        cleaned = remove_metadata(whole)
        identify(cleaned)
    except Refusal as refusal:
        raise blame_file(file, refusal) from None
    outputs = []
    if out is not None:
        write_new(out, cleaned)
        outputs.append(str(out))
    elif cleaned != original:
        write_user_file(file, cleaned)
        outputs.append(str(file))

    had_place = names_place(whole)
    removed = len(whole) - len(cleaned)
    text = f"{out or file}: removed {removed:,} bytes of metadata"
    if had_place:
        text += ", with the place"
    if whole != original:
        text += ", and completed the header"
    data = {"file": str(out or file), "removedBytes": removed, "hadPlace": had_place}
    return Result(data=data, outputs=outputs, text=one_line(f"{text}."))


def _complete_image_or_sound(data: bytes) -> bytes:
    """Return an image or a sound, with a streamed header completed. Raises Refusal for any other file."""
    if len(data) > _MAX_BYTES:
        found = f"The file is over {_MAX_BYTES:,} bytes"
        raise Refusal(Finding(rule="asset-too-large", found=found, hint="Export it again, smaller."))
    whole = complete_wav_header(data)
    asset_type, _ = identify(whole)
    if asset_type not in ("image", "sound"):
        raise Refusal(
            Finding(rule="usage", found=f"The file is a {asset_type}", hint="Name an image or a sound.")
        )
    return whole
