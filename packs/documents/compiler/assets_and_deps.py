"""What a document lists beside its blocks: `assets` and `deps`."""

import re
from typing import Any, NamedTuple

from packs.base.findings import pointer
from packs.base.hints import quoted
from packs.documents.compiler.scalars import composed
from packs.documents.compiler.scope import Scope
from packs.engine.kinds import KINDS
from packs.model.content import ANY_PLATFORM

DOCUMENT_ID = r"[a-z0-9][a-z0-9._-]{0,63}"
DOCUMENT_ID_IN_WORDS = "lower-case letters, digits and . _ -, beginning with a letter or digit, at most 64"
ITEM = rf"(?:{'|'.join(KINDS)})/{DOCUMENT_ID}"
HASH = r"[0-9a-f]{64}"
MAX_ASSET_NAME_LENGTH = 128
_MAX_PATH_LENGTH = 1024


class AssetFile(NamedTuple):
    """`file` is relative to the document, with forward slashes. `path` points at it in the source."""

    name: str
    platform: str
    file: str
    path: str


def compile_assets(scope: Scope, raw: Any) -> list[AssetFile]:
    if not _is_listing(scope, raw, "assets", '{"hit": "sounds/hit.wav"}'):
        return []
    names: set[str] = set()
    files = []
    for key, value in raw.items():
        name, path = composed(key), pointer("assets", key)
        if name in names:
            hint = "Keep one of the two: they differ only in how their accents are encoded."
            scope.report(path, "duplicate-key", f"Duplicate key {quoted(name)}", hint)
        elif not (0 < len(name) <= MAX_ASSET_NAME_LENGTH and name.isprintable()):
            allowed = f"1 to {MAX_ASSET_NAME_LENGTH} printable characters"
            scope.report(path, "bad-id", quoted(name), 'Give the asset a short name, such as "hit".', allowed)
        names.add(name)
        if not (isinstance(value, dict) and value):
            files += _file(scope, AssetFile(name, ANY_PLATFORM, value, path))
            continue
        for platform, file in scope.known_keys(value, path, scope.profile.platforms).items():
            files += _file(scope, AssetFile(name, platform, file, f"{path}/{platform}"))
    scope.assets = sorted(names)
    return files


def compile_deps(scope: Scope, raw: Any) -> dict[str, str]:
    if not _is_listing(scope, raw, "deps", '{"film/my-film": HASH}, as `studio pin` writes it'):
        return {}
    deps = {}
    for item, hash in raw.items():
        path = pointer("deps", item)
        if not re.fullmatch(ITEM, item):
            hint = 'Write the kind and the id, such as "film/my-film".'
            scope.report(path, "bad-pin", f"{quoted(item)} is not an item", hint, "KIND/ID")
        elif not isinstance(hash, str):
            scope.wrong_type(path, hash, f"the pack hash that `studio pin DOC {item}` writes")
        elif not re.fullmatch(HASH, hash):
            found = f"{quoted(hash)} is not a pack hash"
            scope.report(path, "bad-pin", found, f"Run `studio pin DOC {item}`.", "64 lower-case hex digits")
        else:
            deps[item] = hash
    # An item that is misspelt here may be the one that a block refers to.
    scope.deps = list(raw) if all(re.fullmatch(ITEM, item) for item in raw) else None
    return deps


def _is_listing(scope: Scope, raw: Any, key: str, example: str) -> bool:
    most = scope.profile.limit(f"{key}PerDocument")
    if not isinstance(raw, dict):
        scope.wrong_type(f"/{key}", raw, "an object", example)
    elif len(raw) > most:
        scope.report(f"/{key}", "too-many", f"{len(raw)} {key}", f"Cut them to {most}.", f"at most {most}")
    return isinstance(raw, dict) and len(raw) <= most


def _file(scope: Scope, listed: AssetFile) -> list[AssetFile]:
    if not isinstance(listed.file, str):
        scope.wrong_type(
            listed.path, listed.file, "a path, or an object of paths by platform", '"sounds/hit.wav"'
        )
        return []
    file = composed(listed.file).replace("\\", "/")
    if re.match(r"/|~/|[A-Za-z][A-Za-z0-9+.-]*:", file):
        hint = "Copy the file into the content folder, and write its path relative to this document."
        scope.report(
            listed.path, "asset-outside-folder", f"{quoted(listed.file)} is not a relative path", hint
        )
    elif not 0 < len(file) <= _MAX_PATH_LENGTH or re.search(r"[\x00-\x1f]", file):
        hint = "Write the path with / between its folders. In JSON a single \\ begins an escape, such as \\t."
        scope.report(listed.path, "bad-asset-path", f"{quoted(listed.file)} is not a path", hint)
    else:
        return [listed._replace(file=file)]
    return []
