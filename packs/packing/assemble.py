"""From a compiled document, its assets and its dependencies to the pack."""

from collections.abc import Iterator, Mapping

from packs.documents.compiler.defaults import part_of, spec_of
from packs.engine.profile import Profile
from packs.model.content import Asset, Content
from packs.model.document import Document
from packs.model.formula import Formula
from packs.model.traversal import Visit, walk
from packs.packing.document_json import document_to_json
from packs.wire.fields import sha256
from packs.wire.pack import AssetFile, Pack

Assets = Mapping[str, Mapping[str, Asset]]


def pack_document(
    document: Document, profile: Profile, assets: Assets, deps: Mapping[str, Content]
) -> Content:
    api = max((1, *_sinces(document, profile), *(dep.api for dep in deps.values())))
    files = {
        name: {
            platform: AssetFile(hash=a.hash, size=len(a.data), type=a.type)
            for platform, a in by_platform.items()
        }
        for name, by_platform in assets.items()
    }
    pack = Pack(
        item=document.item, api=api, document=document_to_json(document), deps=document.deps, assets=files
    )
    return assemble(pack.to_bytes(), api, document, profile, assets, deps)


def assemble(
    pack: bytes, api: int, document: Document, profile: Profile, assets: Assets, deps: Mapping[str, Content]
) -> Content:
    return Content(
        hash=sha256(pack),
        pack=pack,
        api=api,
        profile=profile,
        document=document,
        blocks=tuple(part_of(block, f"/blocks/{n}", profile) for n, block in enumerate(document.blocks)),
        nodes=tuple(part_of(node, f"/logic/nodes/{n}", profile) for n, node in enumerate(document.nodes)),
        assets=assets,
        deps=deps,
    )


def _sinces(document: Document, profile: Profile) -> Iterator[int]:
    """The engine API that introduced each thing that the document uses. A default is not a use."""
    wired = {(end.owner, end.port) for wire in document.wires for end in (wire.source, wire.target)}
    for block in (*document.blocks, *document.nodes):
        spec = spec_of(block, profile)
        yield spec.since
        yield from (port.since for port in spec.ports.values() if (block.id, port.name) in wired)
        for visit in walk(spec.params, block.p, ""):
            yield visit.param.since
            yield _since_of_value(visit, document, profile)


def _since_of_value(visit: Visit, document: Document, profile: Profile) -> int:
    param, value, _ = visit
    if isinstance(value, Formula):
        inputs = profile.section("inputs")[document.kind]
        return max((inputs[each.name].get("since", 1) for each in value.inputs), default=1)
    match param.type:
        case "enum":
            return param.values_since.get(value, 1)
        case "union":
            return param.variants[value[param.tag]].since
        case "reference" if value.startswith("builtin:"):
            name = value.removeprefix("builtin:")
            groups = (target.removeprefix("builtin:") for target in param.to)
            return max(profile.builtins_since.get(group, {}).get(name, 1) for group in groups)
        case _:
            return 1
