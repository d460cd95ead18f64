"""Puts a compiled document, its assets and its pinned packs together into a pack and its `Content`."""

from collections.abc import Iterator, Mapping, Sequence

from packs.documents.compiler.defaults import bind_block, spec_of
from packs.engine.profile import Profile
from packs.model.content import Asset, Assets, BoundBlock, Content
from packs.model.document import Block, Document, Endpoint
from packs.model.formula import Formula
from packs.model.traversal import Visit, walk
from packs.packing.document_json import document_to_json
from packs.wire.fields import sha256
from packs.wire.pack import BUNDLE_TYPE, AssetFile, InBundle, Pack

_FIRST_API = 1


def pack_document(
    document: Document, profile: Profile, assets: Assets, deps: Mapping[str, Content]
) -> Content:
    """Build the pack of a compiled document, and return it opened."""
    api = max(_required_api(document, profile, deps), _api_of_assets(assets, profile))
    pack = Pack(
        item=document.item,
        api=api,
        document=document_to_json(document),
        deps=document.deps,
        assets=_list_asset_files(assets),
    )
    return make_content(pack.to_bytes(), api, document, profile, assets, deps)


def make_content(
    pack: bytes, api: int, document: Document, profile: Profile, assets: Assets, deps: Mapping[str, Content]
) -> Content:
    """Return the `Content` of a pack, with the document's blocks and nodes bound to the profile."""
    return Content(
        hash=sha256(pack),
        pack=pack,
        api=api,
        profile=profile,
        document=document,
        blocks=_bind_blocks(document.blocks, "/blocks", profile),
        nodes=_bind_blocks(document.nodes, "/logic/nodes", profile),
        assets=assets,
        deps=deps,
    )


def _bind_blocks(blocks: Sequence[Block], list_path: str, profile: Profile) -> tuple[BoundBlock, ...]:
    """Fill in the defaults and bind the behaviours of each block. `list_path` is where the source lists them."""
    return tuple(bind_block(block, f"{list_path}/{index}", profile) for index, block in enumerate(blocks))


def _list_asset_files(assets: Assets) -> dict[str, dict[str, AssetFile]]:
    """Return what a pack says of its assets: each file's hash, size and type, by name and platform."""
    listing: dict[str, dict[str, AssetFile]] = {}
    for name, files in assets.items():
        listing[name] = {}
        for platform, file in files.items():
            listing[name][platform] = _describe_file(file)
    return listing


def _describe_file(file: Asset) -> AssetFile:
    """Return the file that a phone downloads. If that is a bundle, the plain file is named inside its entry."""
    plain = AssetFile(hash=file.hash, size=len(file.data), type=file.type)
    bundled = file.bundled
    if bundled is None:
        return plain
    in_bundle = InBundle(
        address=bundled.address,
        class_name=bundled.class_name,
        unity_version=bundled.unity_version,
        plain=plain,
    )
    return AssetFile(hash=bundled.hash, size=len(bundled.data), type=BUNDLE_TYPE, in_bundle=in_bundle)


def _api_of_assets(assets: Assets, profile: Profile) -> int:
    """Return the lowest engine API that can load these assets. Only a bundle needs more than the first."""
    if profile.bundles is None:
        return _FIRST_API
    for files in assets.values():
        if any(file.bundled is not None for file in files.values()):
            return profile.bundles.api
    return _FIRST_API


def _required_api(document: Document, profile: Profile, deps: Mapping[str, Content]) -> int:
    """Return the lowest engine API that has all that the document and its pinned packs use."""
    api = max(_apis_used(document, profile), default=_FIRST_API)
    for dependency in deps.values():
        api = max(api, dependency.api)
    return api


def _apis_used(document: Document, profile: Profile) -> Iterator[int]:
    """Yield the engine API that introduced each thing that the document uses. A default does not count as a use."""
    wired_ports = set()
    for wire in document.wires:
        wired_ports.add(wire.source)
        wired_ports.add(wire.target)

    for block in document.blocks + document.nodes:
        spec = spec_of(block, profile)
        yield spec.since
        for port in spec.ports.values():
            if Endpoint(block.id, port.name) in wired_ports:
                yield port.since
        for visit in walk(spec.params, block.p, ""):
            yield visit.param.since
            yield _api_of_value(visit, document, profile)


def _api_of_value(visit: Visit, document: Document, profile: Profile) -> int:
    """Return the engine API that introduced an enum value, a variant, a built-in, or a formula's newest input."""
    param, value, _ = visit
    if isinstance(value, Formula):
        declared_inputs = profile.section("inputs")[document.kind]
        apis = [declared_inputs[used.name].get("since", _FIRST_API) for used in value.inputs]
        return max(apis, default=_FIRST_API)
    if param.type == "enum":
        return param.values_since.get(value, _FIRST_API)
    if param.type == "union":
        return param.variants[value[param.tag]].since
    if param.type == "reference" and value.startswith("builtin:"):
        return _api_of_builtin(value.removeprefix("builtin:"), param.to, profile)
    return _FIRST_API


def _api_of_builtin(name: str, targets: Sequence[str], profile: Profile) -> int:
    """Return the engine API that introduced a built-in. It is looked up in each group that `targets` names."""
    api = _FIRST_API
    for target in targets:
        group = target.removeprefix("builtin:")
        since_by_name = profile.builtins_since.get(group, {})
        api = max(api, since_by_name.get(name, _FIRST_API))
    return api
