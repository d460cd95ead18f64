"""Loads a profile from a folder. The folder's JSON files merge into one object: lists join and objects merge."""

import json
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from packs.engine.additions import with_additions, with_missing_keys
from packs.engine.parse import Json, Specs, entry_names, since_by_entry_name
from packs.engine.profile import Profile
from packs.engine.tables import has_only_tables

BUILTIN_FOLDER = Path(__file__).parent / "builtin"
# Holds a folder for each release after 1.0.
ADDITIONS_FOLDER = BUILTIN_FOLDER / "additions"
# The sections that hold only numbers. The gate and the simulation read them by name, and no app needs to know them.
NUMBER_SECTIONS = ("limits", "budgets", "fighter")


class ProfileMergeConflict(ValueError):
    """Two files of a profile give one key different values. The arguments are the keys that lead to it."""


@cache
def builtin_profile() -> Profile:
    """Return the profile that comes with Packhouse, which adopts the additions of every release.

    It is loaded without checks, which would take longer than validating a document. The tests check it instead.
    """
    return profile_from_json(_builtin_source())


def builtin_with(releases: Collection[str]) -> Profile:
    """Return the built-in profile with the additions of only these releases. With none, it is 1.0's."""
    source = dict(_builtin_source())
    every_adoption = source.pop("adopts")
    adopts = {release: api for release, api in every_adoption.items() if release in releases}
    source["api"] = max(adopts.values(), default=1)
    if adopts:
        source["adopts"] = adopts
    return profile_from_json(source)


@cache
def builtin_additions() -> Mapping[str, Json]:
    """Return what each release after 1.0 has added to the built-in profile, oldest first."""
    return {release: _merge_folder(ADDITIONS_FOLDER / release) for release in _builtin_source()["adopts"]}


def builtin_numbers(releases: Iterable[str]) -> dict[str, Any]:
    """Return the built-in `NUMBER_SECTIONS`, with the keys that these releases added."""
    parts = [_builtin_source()]
    parts += [builtin_additions()[release] for release in releases]
    numbers: dict[str, Any] = {}
    for part in parts:
        merge_into(numbers, {section: part.get(section, {}) for section in NUMBER_SECTIONS})
    return numbers


@cache
def _builtin_source() -> Json:
    return _merge_folder(BUILTIN_FOLDER)


def _merge_folder(folder: Path) -> Json:
    merged: dict[str, Any] = {}
    for file in profile_files(folder):
        merge_into(merged, json.loads(file.read_bytes()))
    return merged


def profile_from_json(source: Json) -> Profile:
    """Return the profile that this merged JSON declares, without checking it."""
    complete = completed(source)
    builtins = complete.get("builtins", {})
    return Profile(
        name=complete["name"],
        api=complete["api"],
        sim_version=complete["simVersion"],
        platforms=tuple(complete["platforms"]),
        adopts=complete.get("adopts", {}),
        blocks=Specs(complete.get("blocks", ())),
        nodes=Specs(complete.get("nodes", ())),
        builtins={group: entry_names(entries) for group, entries in builtins.items()},
        builtins_since={group: since_by_entry_name(entries) for group, entries in builtins.items()},
        source=source,
        complete=complete,
    )


def completed(source: Json) -> Json:
    """Return a profile's JSON with the built-in value of each number that it lacks, and with all that it adopts."""
    complete = with_stand_ins(source)
    for section, numbers in builtin_numbers(builtin_additions()).items():
        complete[section] = with_missing_keys(source.get(section, {}), numbers)
    adopts = source.get("adopts", {})
    for release, additions in builtin_additions().items():
        if release in adopts:
            complete = with_additions(complete, additions, adopts[release])
    return complete


def with_stand_ins(source: Json) -> dict[str, Any]:
    """Return a copy of a profile's JSON. One with only tables gets the built-in rig and inputs, if it has none."""
    if not has_only_tables(source):
        return dict(source)
    builtin = _builtin_source()
    return {"rig": builtin["rig"], "inputs": builtin["inputs"], **source}


def profile_files(folder: Path) -> list[Path]:
    """Return a profile folder's JSON files in the order in which they are merged. Hidden files are left out."""
    files = [file for file in folder.glob("*.json") if not file.name.startswith(".")]
    return sorted(files, key=str)


def merge_into(merged: dict[str, Any], addition: Mapping[str, Any]) -> None:
    """Merge one file's JSON into `merged`. Raises ProfileMergeConflict if they disagree on a key."""
    for key, value in addition.items():
        if key not in merged:
            merged[key] = _start_of_merge(value)
        existing = merged[key]

        if isinstance(existing, dict) and isinstance(value, dict):
            try:
                merge_into(existing, value)
            except ProfileMergeConflict as clash:
                raise ProfileMergeConflict(key, *clash.args) from None
        elif isinstance(existing, list) and isinstance(value, list):
            existing.extend(value)
        elif existing != value:
            raise ProfileMergeConflict(key)


def _start_of_merge(value: Any) -> Any:
    """Return what a new key starts as. An object or list starts empty, so that merging never changes a file's own."""
    if isinstance(value, dict):
        return {}
    if isinstance(value, list):
        return []
    return value


def extend_builtin_profile(own: Mapping[str, Any]) -> dict[str, Any]:
    """Return the whole JSON of a profile that says `"extends": "builtin"`.

    Its values replace the built-in ones, and so do its blocks and nodes of the same type. Its built-in names are
    added to the existing ones. It starts at api 1 and adopts nothing, since only the game knows what its app has.
    """
    builtin = builtin_with(()).source
    overrides = dict(own)
    overrides.pop("extends", None)
    merged: dict[str, Any] = with_missing_keys(overrides, builtin)

    for key in ("blocks", "nodes"):
        own_declarations = list(own.get(key, ()))
        replaced_types = {declared["type"] for declared in own_declarations}
        inherited = [declared for declared in builtin[key] if declared["type"] not in replaced_types]
        merged[key] = own_declarations + inherited

    for group, builtin_entries in builtin["builtins"].items():
        added_entries = [entry for entry in merged["builtins"][group] if entry not in builtin_entries]
        merged["builtins"][group] = builtin_entries + added_entries
    return merged
