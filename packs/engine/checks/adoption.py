"""Checks a profile's `adopts`, and that its own blocks use nothing from a release that it has not adopted."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from packs.base.findings import Finding, pointer
from packs.base.hints import listed, quoted
from packs.engine.adoption import further_adoptions
from packs.engine.behaviours import BEHAVIOURS
from packs.engine.checks.blocks import bad_profile
from packs.engine.loading import builtin_additions, builtin_with
from packs.engine.parse import Json
from packs.engine.profile import Profile
from packs.engine.specs import Binding, BlockSpec


class UnadoptedUse(NamedTuple):
    """A part of a behaviour that needs a further release, where a binding uses it, and how to adopt the release."""

    part: str
    path: str
    hint: str


def check_adopts(source: Json) -> Iterator[Finding]:
    """Check that a profile adopts known releases, in their order, and at no api above its own."""
    adopts = source.get("adopts", {})
    releases = list(builtin_additions())
    for release, api in adopts.items():
        path = pointer("adopts", release)
        if release not in releases:
            found = f"This Packhouse has no additions of a release {quoted(release)}"
            yield bad_profile(path, found, "Correct the name, or upgrade Packhouse.", listed(releases))
            continue
        if api > source["api"]:
            found = f"{release} is adopted at api {api}, and the profile's api is {source['api']}"
            yield bad_profile(path, found, f'Raise the profile\'s "api" to {api}.')
        for earlier in releases[: releases.index(release)]:
            if earlier not in adopts or adopts[earlier] > api:
                found = f"{release} builds on {earlier}, which is not adopted by api {api}"
                yield bad_profile(path, found, f'Put "{earlier}": {api} in "adopts".')


def unadopted_use(spec: BlockSpec, binding: Binding, profile: Profile) -> UnadoptedUse | None:
    """Return something that a binding uses from a release that the profile has not adopted, or else None."""
    path_by_part = _behaviour_parts(spec, binding)
    used = path_by_part.keys() - parts_in_builtin(tuple(profile.adopts))
    # Most bindings end here, before any other profile is built.
    if used.isdisjoint(parts_in_builtin(tuple(builtin_additions()))):
        return None
    for adopting, hint in further_adoptions(profile):
        new_parts = used & parts_in_builtin(tuple(adopting.adopts))
        if new_parts:
            part = min(new_parts)
            return UnadoptedUse(part, path_by_part[part], hint)
    return None


def _behaviour_parts(spec: BlockSpec, binding: Binding) -> dict[str, str]:
    """Return each part of a behaviour that a binding uses, with its path in the binding.

    The parts are the behaviour ("body"), its slots and signals ("body.belt") and enum values ("sensor.mode=once").
    """
    parts = {binding.use: "/use"}
    for signal in binding.ports:
        parts[f"{binding.use}.{signal}"] = f"/ports/{signal}"
    for slot in (*binding.params, *binding.constants):
        parts[f"{binding.use}.{slot}"] = f"/slots/{slot}"
        for value in _enum_values(spec, binding, slot):
            parts[f"{binding.use}.{slot}={value}"] = f"/slots/{slot}"
    return parts


def _enum_values(spec: BlockSpec, binding: Binding, slot_name: str) -> tuple[str, ...]:
    """Return the enum values that a binding can give a slot. A cosmetic slot has none, since it takes any."""
    slot = BEHAVIOURS[binding.use].slots.get(slot_name)
    if slot is None or slot.type != "enum" or slot.cosmetic:
        return ()
    if slot_name in binding.constants:
        return (binding.constants[slot_name],)
    param = spec.params.get(binding.params[slot_name])
    if param is None:
        return ()
    return param.values


@cache
def parts_in_builtin(releases: tuple[str, ...]) -> frozenset[str]:
    """Return the parts of behaviours that the built-in profile uses, with the additions of these releases."""
    parts: set[str] = set()
    for spec, _ in builtin_with(releases).every_spec():
        for binding in spec.behaviours:
            parts.update(_behaviour_parts(spec, binding))
    return frozenset(parts)
