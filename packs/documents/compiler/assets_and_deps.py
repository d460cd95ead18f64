"""Compiles the two tables that a document has beside its blocks: `assets` and `deps`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from packs.base.findings import Refusal, pointer
from packs.base.hints import quoted
from packs.documents.compiler.scalars import composed
from packs.documents.compiler.scope import Scope
from packs.engine.kinds import KINDS
from packs.model.content import ANY_PLATFORM
from packs.names import DOCUMENT_ID_PATTERN

DOCUMENT_ID_IN_WORDS = "lower-case letters, digits and . _ -, beginning with a letter or digit, at most 64"
# `packs.names.ITEM_PATTERN` leaves room for future kinds. A document can pin only a kind that exists.
PINNABLE_ITEM_PATTERN = rf"(?:{'|'.join(KINDS)})/{DOCUMENT_ID_PATTERN}"
HASH_PATTERN = r"[0-9a-f]{64}"
MAX_ASSET_NAME_LENGTH = 128
_MAX_PATH_LENGTH = 1024
# How a path begins if it is not relative: with a slash, a home folder, a drive letter or a URL's scheme.
_NOT_RELATIVE_PATTERN = r"/|~/|[A-Za-z][A-Za-z0-9+.-]*:"
# The keys of a file that is in a bundle, each with an example of its value.
BUNDLED_FILE_KEYS = {"file": '"hit.wav"', "bundle": '"sounds.bundle"', "object": '"hit"'}


class BundleListing(NamedTuple):
    """The bundle that a document lists beside a plain file."""

    # Relative to the document, with forward slashes.
    file: str
    # The name or the address of an object in it.
    object: str
    # The JSON Pointer to the object of `file`, `bundle` and `object` in the source.
    path: str


class AssetFile(NamedTuple):
    """The file that one asset has on one platform."""

    name: str
    platform: str
    # Relative to the document, with forward slashes.
    file: str
    # The JSON Pointer to it in the source.
    path: str
    bundle: BundleListing | None = None


def compile_assets(scope: Scope, raw: Any) -> list[AssetFile]:
    """Check the `assets` table, record its names in the scope, and return the files whose paths are valid."""
    if not _check_table(scope, raw, "assets", '{"hit": "sounds/hit.wav"}'):
        return []
    names: set[str] = set()
    files: list[AssetFile] = []
    for key, value in raw.items():
        name = composed(key)
        path = pointer("assets", key)
        _check_asset_name(scope, name, path, names)
        names.add(name)
        files.extend(_compile_asset_files(scope, name, value, path))
    scope.assets = sorted(names)
    return files


def compile_deps(scope: Scope, raw: Any) -> dict[str, str]:
    """Check the `deps` table, record its items in the scope, and return the valid pins as item to hash."""
    if not _check_table(scope, raw, "deps", '{"film/my-film": HASH}, as `studio pin` writes it'):
        return {}
    deps = {}
    every_item_is_known = True
    for item, pack_hash in raw.items():
        path = pointer("deps", item)
        if not re.fullmatch(PINNABLE_ITEM_PATTERN, item):
            every_item_is_known = False
            hint = 'Write the kind and the id, such as "film/my-film".'
            scope.report(path, "bad-pin", f"{quoted(item)} is not an item", hint, "KIND/ID")
        elif not isinstance(pack_hash, str):
            scope.report_wrong_type(path, pack_hash, f"the pack hash that `studio pin DOC {item}` writes")
        elif not re.fullmatch(HASH_PATTERN, pack_hash):
            found = f"{quoted(pack_hash)} is not a pack hash"
            scope.report(path, "bad-pin", found, f"Run `studio pin DOC {item}`.", "64 lower-case hex digits")
        else:
            deps[item] = pack_hash
    # An item that is misspelt here may be the one that a block refers to.
    if every_item_is_known:
        scope.deps = list(raw)
    return deps


def point_at_listing(refusal: Refusal, file: str, path: str) -> Refusal:
    """Return a file's refusal so that it names the file, and points at `path`, where the document lists it."""
    findings = []
    for finding in refusal.findings:
        found = finding.found or ""
        if file not in found:
            found = f"{file}: {found}"
        findings.append(replace(finding, path=path, found=found, line=None, column=None))
    return Refusal(*findings)


def _check_table(scope: Scope, raw: Any, key: str, example: str) -> bool:
    """Report an `assets` or `deps` that is not an object, or has too many entries. Return whether it is valid."""
    limit = scope.profile.limit(f"{key}PerDocument")
    if not isinstance(raw, dict):
        scope.report_wrong_type(f"/{key}", raw, "an object", example)
        return False
    if len(raw) > limit:
        scope.report(f"/{key}", "too-many", f"{len(raw)} {key}", f"Cut them to {limit}.", f"at most {limit}")
        return False
    return True


def _check_asset_name(scope: Scope, name: str, path: str, earlier_names: set[str]) -> None:
    """Report an asset's name that is repeated, empty, too long or not printable."""
    if name in earlier_names:
        hint = "Keep one of the two: they differ only in how their accents are encoded."
        scope.report(path, "duplicate-key", f"Duplicate key {quoted(name)}", hint)
    elif not (0 < len(name) <= MAX_ASSET_NAME_LENGTH and name.isprintable()):
        allowed = f"1 to {MAX_ASSET_NAME_LENGTH} printable characters"
        scope.report(path, "bad-id", quoted(name), 'Give the asset a short name, such as "hit".', allowed)


def _compile_asset_files(scope: Scope, name: str, raw: Any, path: str) -> Iterator[AssetFile]:
    """Yield an asset's valid files: one for all platforms, or one for each platform that it lists."""
    if isinstance(raw, dict) and "bundle" in raw and "bundle" not in scope.profile.platforms:
        hint = 'A bundle is built for one platform. Put this under its name, as in {"android": {...}}.'
        scope.report(path, "wrong-type", "A bundle for every platform", hint)
        return
    if isinstance(raw, dict) and raw:
        for platform, raw_file in scope.check_keys(raw, path, scope.profile.platforms).items():
            file_pointer = f"{path}/{platform}"
            if isinstance(raw_file, dict):
                yield from _compile_bundled_file(scope, name, platform, raw_file, file_pointer)
                continue
            file = _compile_file_path(scope, raw_file, file_pointer)
            if file is not None:
                yield AssetFile(name, platform, file, file_pointer)
        return
    file = _compile_file_path(scope, raw, path)
    if file is not None:
        yield AssetFile(name, ANY_PLATFORM, file, path)


def _compile_bundled_file(scope: Scope, name: str, platform: str, raw: Any, path: str) -> Iterator[AssetFile]:
    """Yield a platform's plain file with the bundle beside it, if both are validly listed."""
    if scope.profile.bundles is None:
        found = f"The profile {scope.profile.name} allows no asset bundles"
        hint = 'Write the path of a plain file, or give the profile a "unityVersion" and "buildTargets".'
        scope.report(path, "bundles-off", found, hint)
        return
    given = scope.check_object(raw, path, BUNDLED_FILE_KEYS)
    file = _compile_file_path(scope, given["file"], f"{path}/file")
    bundle = _compile_file_path(scope, given["bundle"], f"{path}/bundle")
    object_name = given["object"]
    if not isinstance(object_name, str):
        scope.report_wrong_type(f"{path}/object", object_name, "the name of an object in the bundle", '"hit"')
    elif file is not None and bundle is not None:
        yield AssetFile(name, platform, file, f"{path}/file", BundleListing(bundle, object_name, path))


def _compile_file_path(scope: Scope, raw: Any, path: str) -> str | None:
    """Return a file's relative path with forward slashes. Report any other value, and return None."""
    if not isinstance(raw, str):
        scope.report_wrong_type(path, raw, "a path, or an object of paths by platform", '"sounds/hit.wav"')
        return None
    file = composed(raw).replace("\\", "/")
    if re.match(_NOT_RELATIVE_PATTERN, file):
        hint = "Copy the file into the content folder, and write its path relative to this document."
        scope.report(path, "asset-outside-folder", f"{quoted(raw)} is not a relative path", hint)
        return None
    if not 0 < len(file) <= _MAX_PATH_LENGTH or re.search(r"[\x00-\x1f]", file):
        hint = "Write the path with / between its folders. In JSON a single \\ begins an escape, such as \\t."
        scope.report(path, "bad-asset-path", f"{quoted(raw)} is not a path", hint)
        return None
    return file
