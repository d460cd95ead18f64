"""Reads the asset files that a document lists, and checks their types and the pack's total size."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from packs.assets.decoding import identify
from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.documents.compiler.assets_and_deps import point_at_listing
from packs.documents.compiler.document import Compiled
from packs.engine.profile import Profile
from packs.model.content import ANY_PLATFORM, Asset, Assets, ReadAsset
from packs.packing.bundles import BundleReader
from packs.wire.fields import sha256


def read_assets(
    compiled: Compiled, profile: Profile, read_asset: ReadAsset, read_bundle: ReadAsset
) -> tuple[Assets, list[Finding]]:
    """Read and decode every asset file of a document. Return the assets, and the mistakes that were found."""
    assets: dict[str, dict[str, Asset]] = {}
    decoded_by_hash: dict[str, tuple[str, Asset]] = {}
    types_by_name: dict[str, set[str]] = {}
    findings: list[Finding] = []
    bundles = BundleReader(profile, read_bundle)
    for name, platform, file, path, listing in compiled.asset_files:
        try:
            data = read_asset(name, platform, file)
            asset_type, asset = _decode_once(data, decoded_by_hash)
        except Refusal as refusal:
            findings += point_at_listing(refusal, file, path).findings
            continue
        types_by_name.setdefault(name, set()).add(asset_type)
        if listing is not None:
            try:
                asset = replace(asset, bundled=bundles.find(name, platform, asset_type, listing))
            except Refusal as refusal:
                findings += refusal.findings
        assets.setdefault(name, {})[platform] = asset

        # Stopping here limits the memory and the decoding time, however many files are listed.
        size_findings = check_pack_size(0, assets, profile)
        if size_findings:
            return assets, findings + size_findings

    findings += _check_asset_types(compiled, types_by_name)
    return assets, findings


def check_pack_size(pack_bytes: int, assets: Assets, profile: Profile) -> list[Finding]:
    """Report the first platform on which the pack and its assets are over the profile's `packBytes`."""
    limit = profile.limit("packBytes")
    for platform in profile.platforms:
        files = _files_on_platform(assets, platform)
        # A file that two assets share counts once.
        size_by_hash = {file.download.hash: len(file.download.data) for file in files.values()}
        size = pack_bytes + sum(size_by_hash.values())
        if size <= limit:
            continue

        if files:
            largest = max(files, key=lambda name: len(files[name].download.data))
            path = "/assets"
            hint = f"Shrink or remove assets, starting with {quoted(largest)}."
        else:
            path = "/blocks"
            hint = "Remove blocks."
        found = f"The pack and its assets come to at least {size:,} bytes on {platform}"
        allowed = f"at most {limit:,} bytes on each platform"
        return [Finding(rule="pack-too-large", path=path, found=found, allowed=allowed, hint=hint)]
    return _check_plain_files_size(assets, profile)


def _check_plain_files_size(assets: Assets, profile: Profile) -> list[Finding]:
    """Report plain files that are over `packBytes`. Beside bundles no phone gets them, but the registry does."""
    limit = profile.limit("packBytes")
    for platform in profile.platforms:
        files = _files_on_platform(assets, platform)
        size_by_hash = {file.hash: len(file.data) for file in files.values()}
        size = sum(size_by_hash.values())
        if size > limit:
            found = f"The plain files come to at least {size:,} bytes on {platform}"
            allowed = f"at most {limit:,} bytes on each platform"
            hint = "Use Ogg or JPEG for the plain files that stand beside bundles."
            return [Finding(rule="pack-too-large", path="/assets", found=found, allowed=allowed, hint=hint)]
    return []


def _decode_once(data: bytes, decoded_by_hash: dict[str, tuple[str, Asset]]) -> tuple[str, Asset]:
    """Return a file's asset type and its `Asset`. `decoded_by_hash` remembers them, because decoding is slow."""
    file_hash = sha256(data)
    if file_hash not in decoded_by_hash:
        asset_type, media_type = identify(data)
        decoded_by_hash[file_hash] = (asset_type, Asset(hash=file_hash, type=media_type, data=data))
    return decoded_by_hash[file_hash]


def _files_on_platform(assets: Assets, platform: str) -> dict[str, Asset]:
    """Return the file that each asset has on one platform, by the asset's name."""
    files = {}
    for name, files_by_platform in assets.items():
        if platform in files_by_platform:
            files[name] = files_by_platform[platform]
        elif ANY_PLATFORM in files_by_platform:
            files[name] = files_by_platform[ANY_PLATFORM]
    return files


def _check_asset_types(compiled: Compiled, types_by_name: Mapping[str, set[str]]) -> Iterator[Finding]:
    """Report each parameter that names an asset of the wrong type, such as a sound where an image is needed."""
    for name, param, path in compiled.asset_uses:
        wrong_types = types_by_name.get(name, set()) - set(param.to)
        if not wrong_types:
            continue
        allowed = " or ".join(param.to)
        found = f"The asset {quoted(name)} is of the kind {min(wrong_types)}"
        hint = f"Name an asset of the kind {allowed} here, or change the file of {quoted(name)}."
        yield Finding(rule="wrong-asset-kind", path=path, found=found, allowed=allowed, hint=hint)
