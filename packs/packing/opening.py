"""Opens a pack by its hash, with its assets and all the packs that it pins."""

from collections.abc import Callable

from packs.base.findings import Finding, Refusal
from packs.documents.compiler.defaults import spec_of
from packs.engine.profile import Profile
from packs.model.content import Asset, Assets, Bundled, Content, PackSource
from packs.model.document import Document
from packs.model.traversal import walk
from packs.packing.assemble import make_content
from packs.packing.document_json import document_from_json
from packs.wire.errors import WireError
from packs.wire.fields import sha256
from packs.wire.pack import AssetFile, Pack

# A chain of pins is followed by recursion, so its length is limited.
MAX_PIN_DEPTH = 16
# Every pinned pack, at any depth, is held in memory.
MAX_PINNED_PACKS = 128


def open_pack(pack_hash: str, *, profile: Profile, packs: PackSource) -> Content:
    """Return the content of the pack with this hash.

    Raises a Refusal if a file is missing or does not match its hash, or if the profile cannot read the pack.
    """
    return PackOpener(profile, packs).open(pack_hash)


class PackOpener:
    """Opens packs and remembers them, so that each is opened once however many others pin it."""

    def __init__(self, profile: Profile, packs: PackSource) -> None:
        self._profile = profile
        self._packs = packs
        self._content_by_hash: dict[str, Content] = {}
        self._asset_bytes_by_hash: dict[str, bytes] = {}

    def open(self, pack_hash: str, depth: int = 0) -> Content:
        """Return the content of a pack. `depth` is the number of pins that were followed to reach it."""
        if pack_hash in self._content_by_hash:
            return self._content_by_hash[pack_hash]
        if depth > MAX_PIN_DEPTH or len(self._content_by_hash) > MAX_PINNED_PACKS:
            raise Refusal(_too_many_pins())
        content = self._load(pack_hash, depth)
        self._content_by_hash[pack_hash] = content
        return content

    def _load(self, pack_hash: str, depth: int) -> Content:
        """Fetch a pack, the packs that it pins and its assets, and bind its document to the profile."""
        data = _fetch_verified(self._packs.pack, pack_hash, "pack")
        try:
            pack = Pack.from_bytes(data)
        except WireError as error:
            found = f"{pack_hash} is not a pack: {error}"
            hint = "Name a pack that `studio pack` or `studio publish` made."
            raise Refusal(Finding(rule="damaged-pack", found=found, hint=hint)) from None

        deps = {item: self.open(pinned_hash, depth + 1) for item, pinned_hash in pack.deps.items()}
        assets = self._fetch_assets(pack)
        try:
            document = document_from_json(pack.document, pack.item, pack.deps)
            _check_all_declared(document, self._profile)
            return make_content(data, pack.api, document, self._profile, assets, deps)
        except (KeyError, TypeError) as error:
            found = f"{pack.item} uses {error}, which the profile {self._profile.name} does not declare"
            hint = "Use the profile that the pack was built with, or a later one: `studio profile pull`."
            raise Refusal(Finding(rule="unreadable-pack", found=found, hint=hint)) from None

    def _fetch_assets(self, pack: Pack) -> Assets:
        """Fetch the files of all of a pack's assets, for every platform."""
        assets: dict[str, dict[str, Asset]] = {}
        for name, files in pack.assets.items():
            assets[name] = {}
            for platform, file in files.items():
                plain = file.plain
                data = self._fetch_asset_once(plain.hash)
                bundled = self._fetch_bundle(file)
                assets[name][platform] = Asset(hash=plain.hash, type=plain.type, data=data, bundled=bundled)
        return assets

    def _fetch_bundle(self, file: AssetFile) -> Bundled | None:
        """Fetch a file that is a bundle. Return None for a plain file."""
        if file.in_bundle is None:
            return None
        return Bundled(
            hash=file.hash,
            data=self._fetch_asset_once(file.hash),
            address=file.in_bundle.address,
            class_name=file.in_bundle.class_name,
            unity_version=file.in_bundle.unity_version,
        )

    def _fetch_asset_once(self, file_hash: str) -> bytes:
        """Return an asset's bytes. They are held once, however many names, platforms and packs have the file."""
        if file_hash not in self._asset_bytes_by_hash:
            self._asset_bytes_by_hash[file_hash] = _fetch_verified(self._packs.asset, file_hash, "asset")
        return self._asset_bytes_by_hash[file_hash]


def _check_all_declared(document: Document, profile: Profile) -> None:
    """Raise KeyError if the document uses a type or parameter that the profile lacks, rather than silently drop it."""
    for block in document.blocks + document.nodes:
        spec = spec_of(block, profile)
        # Walking to the end looks up every parameter's name.
        list(walk(spec.params, block.p, ""))


def _too_many_pins() -> Finding:
    return Finding(
        rule="too-many",
        found="Too many packs are pinned, counting those that they pin in turn",
        allowed=f"{MAX_PINNED_PACKS} packs, in chains of at most {MAX_PIN_DEPTH}",
        hint="Pin fewer packs.",
    )


def _fetch_verified(fetch: Callable[[str], bytes | None], file_hash: str, noun: str) -> bytes:
    """Fetch a file, and raise a Refusal if it is missing or does not match its hash. `noun` is "pack" or "asset"."""
    data = fetch(file_hash)
    if data is None:
        hint = "Check the hash, and that its document is in the content folder or has been published."
        raise Refusal(Finding(rule=f"missing-{noun}", found=f"No {noun} has the hash {file_hash}", hint=hint))
    if sha256(data) != file_hash:
        found = f"The {noun} {file_hash} does not match its hash"
        hint = "Publish it again, or restore the file from a backup."
        raise Refusal(Finding(rule="damaged-pack", found=found, hint=hint))
    return data
