"""Loads a profile from a folder. The folder's JSON files merge into one object: lists join and objects merge."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from packs.engine.parse import Specs, entry_names, since_by_entry_name
from packs.engine.profile import Profile

BUILTIN_FOLDER = Path(__file__).parent / "builtin"


class Clash(ValueError):
    """Two files of a profile give one key different values. The arguments are the keys that lead to it."""


@cache
def builtin_profile() -> Profile:
    """Return the profile that comes with Packhouse.

    It is loaded without checks, which would take longer than validating a document. The tests check it instead.
    """
    merged: dict[str, Any] = {}
    for file in profile_files(BUILTIN_FOLDER):
        merge_into(merged, json.loads(file.read_bytes()))
    return profile_from_json(merged)


def profile_from_json(merged: Mapping[str, Any]) -> Profile:
    """Return the profile that this merged JSON declares, without checking it."""
    builtins = merged.get("builtins", {})
    return Profile(
        name=merged["name"],
        api=merged["api"],
        sim_version=merged["simVersion"],
        platforms=tuple(merged["platforms"]),
        blocks=Specs(merged.get("blocks", ())),
        nodes=Specs(merged.get("nodes", ())),
        builtins={group: entry_names(entries) for group, entries in builtins.items()},
        builtins_since={group: since_by_entry_name(entries) for group, entries in builtins.items()},
        source=merged,
    )


def profile_files(folder: Path) -> list[Path]:
    """Return a profile folder's JSON files in the order in which they are merged. Hidden files are left out."""
    files = [file for file in folder.glob("*.json") if not file.name.startswith(".")]
    return sorted(files, key=str)


def merge_into(merged: dict[str, Any], addition: Mapping[str, Any]) -> None:
    """Merge one file's JSON into `merged`. Raises Clash if the two give one key different values."""
    for key, value in addition.items():
        if key not in merged:
            merged[key] = _start_of_merge(value)
        existing = merged[key]

        if isinstance(existing, dict) and isinstance(value, dict):
            try:
                merge_into(existing, value)
            except Clash as clash:
                raise Clash(key, *clash.args) from None
        elif isinstance(existing, list) and isinstance(value, list):
            existing.extend(value)
        elif existing != value:
            raise Clash(key)


def _start_of_merge(value: Any) -> Any:
    """Return what a new key starts as. An object or list starts empty, so that merging never changes a file's own."""
    if isinstance(value, dict):
        return {}
    if isinstance(value, list):
        return []
    return value


def over_builtin(own: Mapping[str, Any]) -> dict[str, Any]:
    """Return the complete JSON of a profile that says `"extends": "builtin"`.

    Its values replace the built-in ones, and so do its blocks and nodes of the same type. Its built-in names are
    added to the existing ones.
    """
    builtin = builtin_profile().source
    overrides = dict(own)
    overrides.pop("extends", None)
    merged: dict[str, Any] = _override(builtin, overrides)

    for key in ("blocks", "nodes"):
        own_declarations = list(own.get(key, ()))
        replaced_types = {declared["type"] for declared in own_declarations}
        inherited = [declared for declared in builtin[key] if declared["type"] not in replaced_types]
        merged[key] = own_declarations + inherited

    for group, builtin_entries in builtin["builtins"].items():
        added_entries = [entry for entry in merged["builtins"][group] if entry not in builtin_entries]
        merged["builtins"][group] = builtin_entries + added_entries
    return merged


def _override(base: Any, override: Any) -> Any:
    """Return `override`, with the keys that its objects lack taken from `base`. Objects of `base` are copied."""
    if not isinstance(base, dict) or not isinstance(override, dict):
        return override
    result = {}
    for key, value in (base | override).items():
        result[key] = _override(base.get(key, {}), value)
    return result
