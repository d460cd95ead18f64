"""The profile that `studio.toml` names. Checking one is slow, so it is checked only when it has changed."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from packs.base.jsonc.reader import MAX_BYTES
from packs.engine.loading import BUILTIN_FOLDER, profile_files, profile_from_json
from packs.engine.profile import Profile
from packs.packing.building import COMPILER_VERSION
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.files import STATE_FOLDER, state_folder, write_whole


def own_profile(folder: Path, root: Path) -> Profile:
    stamp = _stamp(folder)
    with suppress(OSError, ValueError):
        kept_stamp, _, kept = (root / STATE_FOLDER / "profile" / "checked").read_bytes().partition(b"\n")
        if kept_stamp == stamp:
            return profile_from_json(json.loads(kept))
    from packs.documents.profiles import load_profile

    profile = load_profile(folder)
    # A folder that cannot be written to is only slower. One that changed meanwhile is checked again.
    with suppress(OSError):
        if _stamp(folder) == stamp:
            write_whole(
                state_folder(root, "profile") / "checked", stamp + b"\n" + json.dumps(profile.source).encode()
            )
    return profile


def _stamp(folder: Path) -> bytes:
    digest = hashlib.sha256(str(COMPILER_VERSION).encode())
    for file in (*([folder] if folder.is_file() else profile_files(folder)), *profile_files(BUILTIN_FOLDER)):
        data = read_bounded(file, MAX_BYTES)
        digest.update(b"%d:%b" % (len(data), data))
    return digest.hexdigest().encode()
