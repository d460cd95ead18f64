"""Finds the files that a document could use as assets, and adds new ones to its folder."""

import base64
import os
import re
from collections.abc import Mapping
from itertools import count, islice
from pathlib import Path, PurePosixPath

from packs.assets.decoding import identify
from packs.base.findings import Finding, Refusal
from packs.engine.specs import ASSET_TYPES, AssetType
from studio_cli.editor.calls import Call, bad_call
from studio_cli.editor.editing import require_inside
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.files import write_new

_FOLDER = "assets"
_MAX_LISTED = 200
_MAX_FOLDERS = 2000
_MAX_STEM_LENGTH = 48
# A take is JSON like many other files, so none is listed.
_SUFFIXES: Mapping[AssetType, tuple[str, ...]] = {
    "image": (".png", ".jpg", ".jpeg"),
    "sound": (".ogg", ".mp3", ".wav"),
    "font": (".ttf", ".otf"),
    "take": (),
}


def list_asset_files(call: Call) -> list[str]:
    """Return the folder's files of an asset `type`, as paths from the document `file`."""
    suffixes = _SUFFIXES[call.choice("type", ASSET_TYPES)]
    document_folder = call.entry().path.parent
    paths = []
    for parent, subfolders, files in islice(os.walk(call.folder.path), _MAX_FOLDERS):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name != "previews")
        for name in sorted(files):
            if name.lower().endswith(suffixes):
                paths.append(Path(os.path.relpath(Path(parent, name), document_folder)).as_posix())
    return paths[:_MAX_LISTED]


def add_asset_file(call: Call) -> str:
    """Store an upload beside the document `file`, and return its path from there. No file is ever replaced.

    `name` is the file's name on the user's machine, `data` its bytes in base64, and `type` what it must be.
    """
    entry = call.folder.entry(call.get("file", str))
    try:
        data = base64.b64decode(call.get("data", str), validate=True)
    except ValueError:
        raise bad_call("data is not base64") from None
    given = PurePosixPath(call.get("name", str))
    asset_type, _media_type = identify(data)
    wanted_type = call.choice("type", ASSET_TYPES)
    if asset_type != wanted_type:
        found = f"{given.name} is of the type {asset_type}"
        raise Refusal(
            Finding(rule="wrong-type", found=found, hint=f"Choose a file of the type {wanted_type}.")
        )

    stem = re.sub(r"[^\w-]+", "-", given.stem).strip("-")[:_MAX_STEM_LENGTH] or asset_type
    suffix = given.suffix.lower()
    if suffix not in _SUFFIXES[asset_type]:
        suffix = f".{asset_type}"
    for number in count(1):
        name = f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}"
        path = entry.path.parent / _FOLDER / name
        require_inside(call.folder, path)
        if not path.exists():
            write_new(path, data)
        if path.is_file() and read_bounded(path, len(data)) == data:
            break
    return f"{_FOLDER}/{name}"
