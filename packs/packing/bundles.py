"""Reads the bundles that a document lists, and finds the object that each asset names.

The reader of bundles is imported only when a document lists one.
"""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.documents.compiler.assets_and_deps import BundleListing, point_at_listing
from packs.engine.profile import Profile
from packs.model.content import Bundled, ReadAsset
from packs.wire.fields import sha256

if TYPE_CHECKING:
    from packs.assets.bundles.admission import BundleObject

_CLASS_BY_ASSET_TYPE = {"sound": "AudioClip", "image": "Texture2D"}
# The gate's report and the review page list every object, so one platform's bundles may hold only so many.
_MAX_OBJECTS_PER_PLATFORM = 4096


class _Admitted(NamedTuple):
    """A bundle that a pack may hold."""

    hash: str
    data: bytes
    unity_version: str
    objects: "list[BundleObject]"


class BundleReader:
    """Reads one document's bundles. Each is unpacked and held once, however many assets name it."""

    def __init__(self, profile: Profile, read_bundle: ReadAsset) -> None:
        self._profile = profile
        self._read_bundle = read_bundle
        # By hash and platform. A refused bundle is None.
        self._bundles: dict[tuple[str, str], _Admitted | None] = {}
        self._object_counts: Counter[str] = Counter()

    def find(self, name: str, platform: str, asset_type: str, listing: BundleListing) -> Bundled | None:
        """Return the object that stands for an asset's plain file.

        Raises a Refusal that points at the listing. Returns None if the same bundle was refused before.
        """
        from packs.assets.bundles.admission import find_object

        if asset_type not in _CLASS_BY_ASSET_TYPE:
            found = f"A {asset_type} cannot be in a bundle"
            hint = "Write the path of its plain file alone."
            raise Refusal(Finding(rule="bundle-object", path=listing.path, found=found, hint=hint))
        try:
            bundle = self._admit_once(self._read_bundle(name, platform, listing.file), platform)
        except Refusal as refusal:
            raise point_at_listing(refusal, listing.file, f"{listing.path}/bundle") from None
        if bundle is None:
            return None
        try:
            named = find_object(bundle.objects, listing.object, _CLASS_BY_ASSET_TYPE[asset_type])
        except Refusal as refusal:
            raise point_at_listing(refusal, listing.file, f"{listing.path}/object") from None
        return Bundled(
            hash=bundle.hash,
            data=bundle.data,
            address=named.address,
            class_name=named.class_name,
            unity_version=bundle.unity_version,
        )

    def _admit_once(self, data: bytes, platform: str) -> _Admitted | None:
        from packs.assets.bundles.admission import admit_bundle

        settings = self._profile.bundles
        assert settings is not None, "the compiler refuses a bundle under such a profile"
        bundle_hash = sha256(data)
        key = (bundle_hash, platform)
        if key not in self._bundles:
            self._bundles[key] = None
            objects = admit_bundle(data, settings, platform)
            self._check_object_limit(len(objects), platform)
            self._bundles[key] = _Admitted(bundle_hash, data, settings.unity_version, objects)
        return self._bundles[key]

    def _check_object_limit(self, count: int, platform: str) -> None:
        """Add a bundle's objects to its platform's total, and raise a Refusal if that is over the limit."""
        self._object_counts[platform] += count
        total = self._object_counts[platform]
        if total > _MAX_OBJECTS_PER_PLATFORM:
            found = f"The bundles for {platform} hold at least {total:,} objects"
            allowed = f"at most {_MAX_OBJECTS_PER_PLATFORM:,}"
            hint = "Build them with only the sounds and images that this pack uses."
            raise Refusal(Finding(rule="asset-too-large", found=found, allowed=allowed, hint=hint))
