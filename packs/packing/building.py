"""Builds a pack from a document's bytes. The CLI and the registry both build with this, so their hashes agree.

The modules for packing, assets and pins are imported only when needed. They are slow to import, and
`studio validate` often needs none of them.
"""

import json
from collections.abc import Iterable, Mapping
from functools import cached_property

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.source import Source
from packs.documents.compiler.document import Compiled, compile_document, read_document
from packs.engine.kinds import KINDS
from packs.engine.profile import Profile
from packs.model.content import Assets, Content, PackSource, ReadAsset
from packs.model.document import Document

# Increase this whenever the same source and profile could give a different pack.
COMPILER_VERSION = 1
# A pack is at most this many times as large as its source, unless values are copied in from shared blocks.
_MAX_GROWTH = 8
# More than the bytes of a pack's own keys, its format and its api.
_PACK_KEYS_BYTES = 200


class Built:
    """A document that has compiled with no mistakes. It is packed when `content` is first read."""

    def __init__(
        self,
        source: Source,
        compiled: Compiled,
        profile: Profile,
        assets: Assets,
        deps: Mapping[str, Content],
    ) -> None:
        assert compiled.document is not None
        self.document = compiled.document
        self.scenarios = compiled.scenarios
        self.asset_files = compiled.asset_files
        self.locate = source.locate
        self._profile = profile
        self._assets = assets
        self._deps = deps

    @cached_property
    def content(self) -> Content:
        """Return the document's pack, opened."""
        from packs.packing.assemble import pack_document

        return pack_document(self.document, self._profile, self._assets, self._deps)


def build(
    source: bytes,
    *,
    profile: Profile,
    read_asset: ReadAsset,
    packs: PackSource,
    read_bundle: ReadAsset | None = None,
) -> Built:
    """Read and compile a document, and check its assets, its pins and its size.

    `read_asset` also reads the asset bundles, unless there is a `read_bundle`.
    Raises a Refusal with every independent mistake, each with its line, in the order of the source.
    """
    parsed = read_document(source, profile)
    return build_source(parsed, profile=profile, read_asset=read_asset, packs=packs, read_bundle=read_bundle)


def build_source(
    source: Source,
    *,
    profile: Profile,
    read_asset: ReadAsset,
    packs: PackSource,
    read_bundle: ReadAsset | None = None,
) -> Built:
    """Do the same as `build`, for a document whose JSON has already been read."""
    try:
        compiled = compile_document(source, profile)
    except Refusal as refusal:
        raise _refusal_with_lines(source, refusal.findings) from None
    findings = list(compiled.findings)

    assets: Assets = {}
    if compiled.asset_files:
        from packs.packing.assets import read_assets

        assets, asset_findings = read_assets(compiled, profile, read_asset, read_bundle or read_asset)
        findings += asset_findings

    deps: Mapping[str, Content] = {}
    if compiled.deps:
        from packs.packing.pins import open_pins

        deps, pin_findings = open_pins(compiled.item, compiled.deps, profile, packs)
        findings += pin_findings

    if findings:
        raise _refusal_with_lines(source, findings)
    built = Built(source, compiled, profile, assets, deps)

    # Measuring a pack means building it, so that is skipped for a document that cannot be over the limit.
    is_long = _most_pack_bytes(source, built.document) > profile.limit("packBytes")
    if assets or compiled.has_copies or is_long:
        from packs.packing.assets import check_pack_size

        size_findings = check_pack_size(len(built.content.pack), assets, profile)
        if size_findings:
            raise _refusal_with_lines(source, size_findings)
    return built


def _most_pack_bytes(source: Source, document: Document) -> int:
    """Return a size that the pack cannot exceed, if it has no assets and no copied values."""
    if not KINDS[document.kind].has_tables:
        return len(source.text) * _MAX_GROWTH
    # Tables are often long, and their values are plain JSON already. Its spaces and escapes only add to the size.
    tables = [{"id": table.id, "type": table.type, "p": table.p} for table in document.blocks]
    contents = [document.item, document.title, document.tags, document.deps, tables]
    return _PACK_KEYS_BYTES + len(json.dumps(contents))


def _refusal_with_lines(source: Source, findings: Iterable[Finding]) -> Refusal:
    """Return a Refusal whose findings have their lines and columns, and are in the order of the source."""
    located = [source.locate(finding) for finding in findings]
    located.sort(key=lambda finding: (finding.line or 0, finding.column or 0))
    return Refusal(*located)
