"""From a pack hash to the pack's content, with its assets and all that it pins."""

from collections.abc import Callable

from packs.base.findings import Finding, Refusal
from packs.documents.compiler.defaults import spec_of
from packs.engine.profile import Profile
from packs.model.content import Asset, Content, PackSource
from packs.model.traversal import walk
from packs.packing.assemble import assemble
from packs.packing.document_json import document_from_json
from packs.wire.errors import WireError
from packs.wire.fields import sha256
from packs.wire.pack import Pack

# A chain of pins is followed by recursion, and every pack of a closure is held in memory.
DEEPEST_PIN = 16
LARGEST_CLOSURE = 128


def open_pack(hash: str, *, profile: Profile, packs: PackSource) -> Content:
    """Raises Refusal if a file is missing or is not what its hash says, or the profile cannot read it."""
    return Opener(profile, packs).open(hash)


class Opener:
    """Opens each pack once, however many others pin it."""

    def __init__(self, profile: Profile, packs: PackSource) -> None:
        self._profile = profile
        self._packs = packs
        self._opened: dict[str, Content] = {}

    def open(self, hash: str, depth: int = 0) -> Content:
        if hash not in self._opened:
            if depth > DEEPEST_PIN or len(self._opened) > LARGEST_CLOSURE:
                raise Refusal(_too_many_pins())
            self._opened[hash] = self._open(hash, depth)
        return self._opened[hash]

    def _open(self, hash: str, depth: int) -> Content:
        data = _fetch(self._packs.pack, hash, "pack")
        try:
            pack = Pack.from_bytes(data)
        except WireError as error:
            hint = "Name a pack that `studio pack` or `studio publish` made."
            raise Refusal(
                Finding(rule="damaged-pack", found=f"{hash} is not a pack: {error}", hint=hint)
            ) from None
        deps = {item: self.open(pinned, depth + 1) for item, pinned in pack.deps.items()}
        assets = {
            name: {
                platform: Asset(
                    hash=file.hash, type=file.type, data=_fetch(self._packs.asset, file.hash, "asset")
                )
                for platform, file in files.items()
            }
            for name, files in pack.assets.items()
        }
        try:
            document = document_from_json(pack.document, pack.item, pack.deps)
            for block in (*document.blocks, *document.nodes):
                # Walking meets every name, so a parameter that this profile lacks is not silently dropped.
                list(walk(spec_of(block, self._profile).params, block.p, ""))
            return assemble(data, pack.api, document, self._profile, assets, deps)
        except (KeyError, TypeError) as error:
            found = f"{pack.item} uses {error}, which the profile {self._profile.name} does not declare"
            hint = "Use the profile that the pack was built with, or a later one: `studio profile pull`."
            raise Refusal(Finding(rule="unreadable-pack", found=found, hint=hint)) from None


def _too_many_pins() -> Finding:
    return Finding(
        rule="too-many",
        found="Too many packs are pinned, counting those that they pin in turn",
        allowed=f"{LARGEST_CLOSURE} packs, in chains of at most {DEEPEST_PIN}",
        hint="Pin fewer packs.",
    )


def _fetch(source: Callable[[str], bytes | None], hash: str, noun: str) -> bytes:
    data = source(hash)
    if data is None:
        hint = "Check the hash, and that its document is in the content folder or has been published."
        raise Refusal(Finding(rule=f"missing-{noun}", found=f"No {noun} has the hash {hash}", hint=hint))
    if sha256(data) != hash:
        hint = "Publish it again, or restore the file from a backup."
        raise Refusal(
            Finding(rule="damaged-pack", found=f"The {noun} {hash} does not match its hash", hint=hint)
        )
    return data
