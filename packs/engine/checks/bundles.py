"""Checks a profile's keys for asset bundles, on their own and against an earlier profile."""

import json
from collections.abc import Iterator

from packs.base.findings import Finding, pointer
from packs.base.hints import choose, listed, quoted
from packs.engine.bundles import BUILD_TARGETS, BUNDLE_KEYS, BUNDLES_RELEASE, BundleSettings
from packs.engine.checks.blocks import bad_profile
from packs.engine.parse import Json
from packs.engine.profile import Profile


def check_bundle_keys(source: Json) -> Iterator[Finding]:
    """Check that a profile has either none of the keys, or a version and a build target for each platform."""
    given_keys = [key for key in BUNDLE_KEYS if key in source]
    if not given_keys:
        return
    path = pointer(given_keys[0])
    if "unityVersion" not in source:
        hint = 'Add the version of the editor that builds the app, such as "unityVersion": "6000.0.36f1".'
        yield bad_profile(path, 'Asset bundles need a "unityVersion"', hint)
    if BUNDLES_RELEASE not in source.get("adopts", {}):
        next_api = source["api"] + 1
        adopts = json.dumps({BUNDLES_RELEASE: next_api})
        found = f"Asset bundles came with Packhouse {BUNDLES_RELEASE}, which this profile has not adopted"
        yield bad_profile(
            path, found, f'Once the app supports it, set "api": {next_api} and "adopts": {adopts}.'
        )
    elif max(source["adopts"][BUNDLES_RELEASE], source.get("unitySince", 1)) == 1:
        found = "Packs with bundles would need only api 1, so every app would be offered them"
        yield bad_profile(path, found, 'Set "unitySince": 2, and give the profile an "api" of at least 2.')
    if source.get("unitySince", 1) > source["api"]:
        found = f"unitySince is {source['unitySince']}, and the profile's api is {source['api']}"
        yield bad_profile("/unitySince", found, f'Raise the profile\'s "api" to {source["unitySince"]}.')
    yield from _check_build_targets(source, path)


def _check_build_targets(source: Json, path_if_missing: str) -> Iterator[Finding]:
    targets = source.get("buildTargets", {})
    for platform in source["platforms"]:
        if platform not in targets:
            hint = f'Give "{platform}" its target in "buildTargets", such as {{"android": "Android", "ios": "iOS"}}.'
            yield bad_profile(path_if_missing, f"{platform} has no build target", hint, listed(BUILD_TARGETS))
    for platform, target in targets.items():
        path = pointer("buildTargets", platform)
        if platform not in source["platforms"]:
            yield bad_profile(
                path, f"Unknown platform {quoted(platform)}", choose(platform, source["platforms"])
            )
        elif target not in BUILD_TARGETS:
            found = f"Unknown build target {quoted(target)}"
            yield bad_profile(path, found, choose(target, BUILD_TARGETS), listed(BUILD_TARGETS))


def compare_bundle_settings(old: Profile, new: Profile) -> Iterator[Finding]:
    """Report a change that could offer an app a bundle that it cannot load, or could change a pack's hash."""
    before = old.bundles
    after = new.bundles
    if after is None:
        if before is not None:
            found = "Packs may hold asset bundles, and this profile turns them off"
            yield Finding(rule="profile-removal", found=found, hint='Keep "unityVersion" and "buildTargets".')
        return
    if before is not None:
        yield from _compare_build_targets(before, after)
    if before is not None and before.unity_version == after.unity_version:
        if after.api != before.api:
            found = f"The api of packs with bundles changes from {before.api} to {after.api}"
            yield Finding(rule="profile-removal", found=found, hint=f'Set "unitySince": {before.api}.')
        return
    next_api = old.api + 1
    if after.api < next_api:
        yield Finding(
            rule="profile-addition",
            found=f"Bundles of Unity {after.unity_version} are new, but apps of api {old.api} would get them",
            hint=f'Set "unitySince": {next_api}, and give the profile an "api" of at least {next_api}.',
        )


def _compare_build_targets(before: BundleSettings, after: BundleSettings) -> Iterator[Finding]:
    """Report a platform whose target changes. Its new apps would still be offered the packs of the old target."""
    for platform, target in before.build_targets.items():
        if after.build_targets.get(platform, target) != target:
            found = f"Packs may hold bundles for {target} on {platform}, and this profile changes that target"
            hint = f'Keep "{platform}": "{target}", and add another platform for the new target.'
            yield Finding(rule="profile-removal", found=found, hint=hint)
