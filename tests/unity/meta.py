"""Writes the Unity package's missing `.meta` files, and removes those whose file is gone. Run `make unity-meta`.

In a package that is installed by git URL, Unity ignores every file and folder that has no `.meta`. Scenes refer to a
script by the GUID in that file, so a GUID is never changed: move a `.meta` with its file. A new GUID is made from the
file's path, so that two branches which add the same folder write the same bytes.
"""

import re
import uuid
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "unity"
_GUID_NAMESPACE = uuid.uuid5(uuid.NAMESPACE_DNS, "com.packhouse.client")
_IMPORTER_BY_SUFFIX = {
    ".asmdef": "AssemblyDefinitionImporter",
    ".bytes": "TextScriptImporter",
    ".json": "TextScriptImporter",
    ".md": "TextScriptImporter",
}
_IMPORTER_SETTINGS = "  externalObjects: {}\n  userData:\n  assetBundleName:\n  assetBundleVariant:\n"


def find_assets(package: Path) -> list[Path]:
    """Return the files and folders that need a `.meta`. That includes a sample's, which Unity copies into a game."""
    roots = [package, *package.glob("Samples~/*/")]
    assets = set()
    for root in roots:
        for file in root.rglob("*"):
            parts = file.relative_to(root).parts
            if file.is_file() and file.suffix != ".meta" and not any(map(_is_hidden, parts)):
                assets.update(root.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1))
    return sorted(assets)


def find_missing(package: Path) -> list[Path]:
    """Return the files and folders that lack their `.meta`."""
    return [asset for asset in find_assets(package) if not meta_of(asset).exists()]


def find_orphans(package: Path) -> list[Path]:
    """Return the `.meta` files that belong to nothing."""
    wanted = {meta_of(asset) for asset in find_assets(package)}
    return sorted(set(package.rglob("*.meta")) - wanted)


def meta_of(asset: Path) -> Path:
    """Return the path of a file's or folder's `.meta`."""
    return asset.with_name(f"{asset.name}.meta")


def read_guid(meta: Path) -> str:
    """Return the GUID in a `.meta` file."""
    found = re.search(r"(?m)^guid: ([0-9a-f]{32})$", meta.read_text(encoding="utf-8"))
    if found is None:
        raise ValueError(f"{meta} has no GUID. Restore it from git.")
    return found[1]


def update(package: Path) -> list[str]:
    """Remove the orphans and write the missing files. Return a line for each change."""
    changes = []
    for orphan in find_orphans(package):
        orphan.unlink()
        changes.append(f"removed {orphan.relative_to(package).as_posix()}")
    taken = {read_guid(meta) for meta in package.rglob("*.meta")}
    for asset in find_missing(package):
        path = asset.relative_to(package).as_posix()
        text = f"fileFormatVersion: 2\nguid: {_new_guid(path, taken)}\n{_describe_importer(asset)}"
        meta_of(asset).write_text(text, encoding="utf-8", newline="\n")
        changes.append(f"wrote {path}.meta")
    return changes


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name.endswith("~")


def _new_guid(path: str, taken: set[str]) -> str:
    guid = uuid.uuid5(_GUID_NAMESPACE, path)
    # A file that has moved away from this path still has the path's GUID.
    while guid.hex in taken:
        guid = uuid.uuid5(guid, path)
    return guid.hex


def _describe_importer(asset: Path) -> str:
    if asset.is_dir():
        return f"folderAsset: yes\nDefaultImporter:\n{_IMPORTER_SETTINGS}"
    if asset.suffix == ".cs":
        return ""
    if asset.name == "package.json":
        return f"PackageManifestImporter:\n{_IMPORTER_SETTINGS}"
    return f"{_IMPORTER_BY_SUFFIX.get(asset.suffix, 'DefaultImporter')}:\n{_IMPORTER_SETTINGS}"


if __name__ == "__main__":
    print("\n".join(update(PACKAGE)) or "Every .meta file is in place.")
