"""What a profile says about Unity asset bundles."""

from collections.abc import Mapping
from dataclasses import dataclass

from packs.engine.parse import Json

# The release of Packhouse that a profile must adopt to have bundles.
BUNDLES_RELEASE = "1.1"
# The keys of a profile that are about bundles.
BUNDLE_KEYS = ("unityVersion", "buildTargets", "unitySince")
# Values of Unity's `BuildTarget`, each with the number that a bundle stores for it.
BUILD_TARGETS = {
    "StandaloneOSX": 2,
    "StandaloneWindows": 5,
    "iOS": 9,
    "Android": 13,
    "StandaloneWindows64": 19,
    "WebGL": 20,
    "StandaloneLinux64": 24,
    "tvOS": 37,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class BundleSettings:
    """The bundles that a game's app can load."""

    unity_version: str
    # A name in `BUILD_TARGETS` for each platform.
    build_targets: Mapping[str, str]
    # The api that a pack with a bundle needs.
    api: int


def read_bundle_settings(profile: Json) -> BundleSettings | None:
    """Return the settings in a checked profile's JSON, or None if it leaves bundles off."""
    if "unityVersion" not in profile:
        return None
    api = max(profile["adopts"][BUNDLES_RELEASE], profile.get("unitySince", 1))
    return BundleSettings(
        unity_version=profile["unityVersion"], build_targets=profile["buildTargets"], api=api
    )
