"""From a document's bytes to its pack. The CLI and the registry both build with this, so their hashes agree.

Packing, decoding and pins are imported where they are needed: `studio validate` often needs none of them.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.source import Source
from packs.documents.compiler.document import Compiled, compile_document, read_document
from packs.engine.profile import Profile
from packs.model.content import Asset, Content, PackSource

# Raised whenever the same source and profile could give another pack.
COMPILER_VERSION = 1
# Copies from shared blocks aside, no source grows by more than this when it is packed.
_MAX_GROWTH = 8

# Takes the asset's name, its platform and its path from the document. Raises Refusal if it cannot be read.
ReadAsset = Callable[[str, str, str], bytes]


class Built:
    """A document with no mistake in it. It is packed when `content` is first read."""

    def __init__(
        self,
        source: Source,
        compiled: Compiled,
        profile: Profile,
        assets: Mapping[str, Mapping[str, Asset]],
        deps: Mapping[str, Content],
    ) -> None:
        assert compiled.document is not None
        self.document = compiled.document
        self.scenarios = compiled.scenarios
        self.asset_files = compiled.asset_files
        self.locate = source.locate
        self._profile, self._assets, self._deps = profile, assets, deps

    @cached_property
    def content(self) -> Content:
        from packs.packing.assemble import pack_document

        return pack_document(self.document, self._profile, self._assets, self._deps)


def build(source: bytes, *, profile: Profile, read_asset: ReadAsset, packs: PackSource) -> Built:
    """Raises Refusal with every independent mistake, each with its line, in the order of the source."""
    return build_source(read_document(source, profile), profile=profile, read_asset=read_asset, packs=packs)


def build_source(source: Source, *, profile: Profile, read_asset: ReadAsset, packs: PackSource) -> Built:
    try:
        compiled = compile_document(source, profile)
    except Refusal as refusal:
        raise _refusal(source, refusal.findings) from None
    findings = list(compiled.findings)
    assets: Mapping[str, Mapping[str, Asset]] = {}
    deps: Mapping[str, Content] = {}
    if compiled.asset_files:
        from packs.packing.assets import read_assets

        assets, mistakes = read_assets(compiled, profile, read_asset)
        findings += mistakes
    if compiled.deps:
        from packs.packing.pins import open_pins

        deps, mistakes = open_pins(compiled.item, compiled.deps, profile, packs)
        findings += mistakes
    if findings:
        raise _refusal(source, findings)
    built = Built(source, compiled, profile, assets, deps)
    if assets or compiled.has_copies or len(source.text) * _MAX_GROWTH > profile.limit("packBytes"):
        from packs.packing.assets import check_size

        if oversize := check_size(len(built.content.pack), assets, profile):
            raise _refusal(source, oversize)
    return built


def _refusal(source: Source, findings: Iterable[Finding]) -> Refusal:
    return Refusal(*sorted(map(source.locate, findings), key=lambda each: (each.line or 0, each.column or 0)))
