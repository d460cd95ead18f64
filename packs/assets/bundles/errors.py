"""Builds the refusals for an asset bundle."""

from packs.assets import errors
from packs.base.findings import Finding, Refusal


def damaged(reason: str) -> Refusal:
    """Return the refusal for a bundle that is cut off or corrupt."""
    return errors.damaged("bundle", reason)


def too_large(found: str, allowed: str) -> Refusal:
    """Return the refusal for a bundle that passes one of the reader's limits."""
    return errors.too_large(found, allowed, "Put fewer or smaller sounds and images in the bundle.")


def not_a_bundle(data: bytes) -> Refusal:
    """Return the refusal for a file that is something else, and say what if it is a usual mistake."""
    found = "The bundle is in an unknown format: it does not begin with UnityFS"
    hint = "Give the path of the bundle that Unity built, and not of a plain file or an archive."
    if not data:
        found = "The bundle is an empty file"
        hint = "Build it again, or copy it again from its source."
    elif data.startswith(b"version https://git-lfs"):
        found = "The file is a Git LFS pointer, and not the bundle"
        hint = "Run `git lfs pull`."
    elif data.startswith(b"ManifestFileVersion"):
        found = "The file is the manifest that Unity writes beside a bundle"
        hint = 'Remove ".manifest" from the path.'
    return Refusal(Finding(rule="bundle-format", found=found, hint=hint))


def unknown_format(description: str) -> Refusal:
    """Return the refusal for a file that the reader cannot check, such as "encrypted"."""
    finding = Finding(
        rule="bundle-format",
        found=f"The bundle is in an unknown format: {description}",
        allowed="a UnityFS bundle with type trees, that is uncompressed or uses LZ4 or LZMA",
        hint="Build it with Unity's default options. If this Unity is newer than Packhouse, use the plain file alone.",
    )
    return Refusal(finding)
