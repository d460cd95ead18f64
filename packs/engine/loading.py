"""Profiles from folders. A folder's JSON files merge into one object: lists join and objects merge."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from packs.engine.parse import Specs, names_of, since_of
from packs.engine.profile import Profile

BUILTIN_FOLDER = Path(__file__).parent / "builtin"


class Clash(ValueError):
    """Two files set the same value. Its arguments are the keys that lead there."""


@cache
def builtin_profile() -> Profile:
    """Ours is checked by the tests, so it is loaded without checks, which would outlast a validation."""
    merged: dict[str, Any] = {}
    for file in profile_files(BUILTIN_FOLDER):
        merge_into(merged, json.loads(file.read_bytes()))
    return profile_from_json(merged)


def profile_from_json(merged: Mapping[str, Any]) -> Profile:
    builtins = merged.get("builtins", {})
    return Profile(
        name=merged["name"],
        api=merged["api"],
        sim_version=merged["simVersion"],
        platforms=tuple(merged["platforms"]),
        blocks=Specs(merged.get("blocks", ())),
        nodes=Specs(merged.get("nodes", ())),
        builtins={group: names_of(names) for group, names in builtins.items()},
        builtins_since={group: since_of(names) for group, names in builtins.items()},
        source=merged,
    )


def profile_files(folder: Path) -> list[Path]:
    return sorted((file for file in folder.glob("*.json") if not file.name.startswith(".")), key=str)


def merge_into(merged: dict[str, Any], part: Mapping[str, Any]) -> None:
    for key, value in part.items():
        if isinstance(value, dict) and isinstance(merged.setdefault(key, {}), dict):
            try:
                merge_into(merged[key], value)
            except Clash as clash:
                raise Clash(key, *clash.args) from None
        elif isinstance(value, list) and isinstance(merged.setdefault(key, []), list):
            merged[key].extend(value)
        elif merged.setdefault(key, value) != value:
            raise Clash(key)


def over_builtin(own: Mapping[str, Any]) -> dict[str, Any]:
    """A profile that says `"extends": "builtin"`, made whole. Its blocks replace those of the same type."""
    ours = builtin_profile().source
    merged: dict[str, Any] = _over(ours, {key: value for key, value in own.items() if key != "extends"})
    for key in ("blocks", "nodes"):
        replaced = {each["type"] for each in own.get(key, ())}
        merged[key] = [*own.get(key, ()), *(each for each in ours[key] if each["type"] not in replaced)]
    for group, names in ours["builtins"].items():
        merged["builtins"][group] = [
            *names,
            *(each for each in merged["builtins"][group] if each not in names),
        ]
    return merged


def _over(ours: Any, own: Any) -> Any:
    if not (isinstance(ours, dict) and isinstance(own, dict)):
        return own
    return {key: _over(ours.get(key, {}), own[key] if key in own else ours[key]) for key in {**ours, **own}}
