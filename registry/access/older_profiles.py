"""Cuts a profile down to what an older Packhouse can read, which refuses any key or behaviour that it does not know."""

import copy
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from packs.base.jsonc.source import steps_of
from packs.documents.profiles import check_profile
from packs.engine.bundles import BUNDLE_KEYS, BUNDLES_RELEASE
from packs.engine.loading import (
    NUMBER_SECTIONS,
    builtin_additions,
    builtin_numbers,
    builtin_profile,
    builtin_with,
    profile_from_json,
    with_stand_ins,
)
from packs.engine.parse import Json, declared_params
from packs.engine.profile import Profile
from packs.engine.tables import TABLE_KIND, TABLES_RELEASE
from packs.packing.hashes import profile_hash

_ONLY_WITH_RELEASE = "1.1"


def profile_for_reader(profile: Profile, known_releases: Collection[str]) -> Profile:
    """Return the profile for a Packhouse that knows the additions of only these releases. 1.0 knows none.

    A document that is valid under the result has the same pack hash under the whole profile.
    """
    releases = tuple(release for release in builtin_additions() if release in known_releases)
    if len(releases) == len(builtin_additions()):
        return profile
    if profile_hash(profile) == profile_hash(builtin_profile()):
        return builtin_with(releases)
    return _cut_down(profile, releases)


@lru_cache(maxsize=16)
def _cut_down(profile: Profile, releases: tuple[str, ...]) -> Profile:
    """Return a game's own profile without the keys and adoptions of any release but these."""
    source = copy.deepcopy(with_stand_ins(profile.source))
    known_numbers = builtin_numbers(releases)
    for section in NUMBER_SECTIONS:
        source[section] = _only_known_keys(profile.section(section), known_numbers[section])
    if BUNDLES_RELEASE not in releases:
        for key in BUNDLE_KEYS:
            source.pop(key, None)
    if _ONLY_WITH_RELEASE not in releases:
        _remove_only_with(source)
    source.pop("adopts", None)
    adopts = {release: api for release, api in profile.adopts.items() if release in releases}
    if adopts:
        source["adopts"] = adopts
    lost_tables = TABLES_RELEASE not in releases and _remove_tables(source)
    if lost_tables or adopts != profile.adopts:
        _remove_what_needs_additions(source)
    return profile_from_json(source)


def hashes_for_every_reader(profile: Profile) -> set[str]:
    """Return the hash of the profile as each release of Packhouse pulls it."""
    releases = list(builtin_additions())
    hashes = set()
    for count in range(len(releases) + 1):
        hashes.add(profile_hash(profile_for_reader(profile, releases[:count])))
    return hashes


def _only_known_keys(value: Any, known: Any) -> Any:
    """Return `value` with only the keys that `known` has, at every depth."""
    if not isinstance(known, dict):
        return value
    return {key: _only_known_keys(value[key], known[key]) for key in known}


def _remove_only_with(source: dict[str, Any]) -> None:
    """Remove the key `onlyWith` from every parameter. It changes no pack."""
    for declared in (*source.get("blocks", []), *source.get("nodes", [])):
        for owner in (declared, *declared.get("modes", {}).values()):
            for param in owner.get("params", []):
                param.pop("onlyWith", None)


def _remove_tables(source: dict[str, Any]) -> bool:
    """Remove the game's tables, and the blocks and nodes that refer to data. Return whether there were any."""
    source["inputs"].pop(TABLE_KIND, None)
    has_removed = False
    for section in ("blocks", "nodes"):
        declarations = source.get(section, [])
        kept = [declared for declared in declarations if not _names_data(declared)]
        if len(kept) < len(declarations):
            source[section] = kept
            has_removed = True
    return has_removed


def _names_data(block: Json) -> bool:
    """Return whether a block is a table, or has a parameter that can name a data pack."""
    if TABLE_KIND in block["kinds"]:
        return True
    return any(f"item:{TABLE_KIND}" in param.get("to", ()) for param, _ in declared_params(block, ""))


def _remove_what_needs_additions(source: dict[str, Any]) -> None:
    """Remove the game's own bindings, blocks and nodes that are invalid without additions that were taken away."""
    while findings := check_profile(source):
        steps = steps_of(findings[0].path or "")
        if len(steps) < 2 or steps[0] not in ("blocks", "nodes"):
            return
        declarations = source.get(steps[0], [])
        index = int(steps[1])
        if index >= len(declarations):
            return
        # Without its binding a block still compiles to the same pack, so documents can go on using it.
        if findings[0].rule != "bad-binding" or not _remove_binding(declarations[index], steps[2:]):
            del declarations[index]


def _remove_binding(block: dict[str, Any], steps: list[str]) -> bool:
    """Remove the slot, port or whole binding that `steps` lead to in a block. Return whether the block has it."""
    owner = block
    if steps[0] == "modes":
        owner = block["modes"].get(steps[1], {})
        steps = steps[2:]
    bindings = owner.get("behaviours", [])
    index = int(steps[1])
    if index >= len(bindings):
        return False
    match steps[2:]:
        case [("slots" | "ports") as key, name] if name in bindings[index].get(key, {}):
            del bindings[index][key][name]
        case _:
            del bindings[index]
    return True
