"""Loads the profile that `studio.toml` names. Checking a profile is slow, so a checked copy is kept."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from packs.engine.loading import ADDITIONS_FOLDER, BUILTIN_FOLDER, profile_files, profile_from_json
from packs.engine.profile import Profile
from packs.packing.building import COMPILER_VERSION
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.files import STATE_FOLDER, make_state_folder, write_user_file


def load_own_profile(profile_path: Path, root: Path) -> Profile:
    """Load a profile, and check it only if it has changed since its last use in the content folder `root`."""
    fingerprint = _fingerprint(profile_path)
    # The checked copy is a line with the fingerprint, followed by the profile's JSON.
    with suppress(OSError, ValueError):
        checked_copy = (root / STATE_FOLDER / "profile" / "checked").read_bytes()
        checked_fingerprint, _, checked_json = checked_copy.partition(b"\n")
        if checked_fingerprint == fingerprint:
            return profile_from_json(json.loads(checked_json))
    from packs.documents.profiles import load_profile

    profile = load_profile(profile_path)
    # If the copy cannot be written, the next command is only slower.
    with suppress(OSError):
        # A profile that changed during the check must be checked again.
        if _fingerprint(profile_path) == fingerprint:
            checked_copy = fingerprint + b"\n" + json.dumps(profile.source).encode()
            write_user_file(make_state_folder(root, "profile") / "checked", checked_copy)
    return profile


def _fingerprint(profile_path: Path) -> bytes:
    """Hash all that decides a profile's check: its files, the built-in profile's, and the compiler's version."""
    if profile_path.is_file():
        files = [profile_path]
    else:
        files = list(profile_files(profile_path))
    files += profile_files(BUILTIN_FOLDER)
    files += sorted(ADDITIONS_FOLDER.glob("*/*.json"))
    digest = hashlib.sha256(str(COMPILER_VERSION).encode())
    for file in files:
        data = read_bounded(file)
        digest.update(b"%d:%b" % (len(data), data))
    return digest.hexdigest().encode()
