"""The files that a document lists: read, recognised by decoding, and held to the pack's size."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from packs.assets.decoding import identify
from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.documents.compiler.document import Compiled
from packs.engine.profile import Profile
from packs.model.content import ANY_PLATFORM, Asset
from packs.wire.fields import sha256


def read_assets(
    compiled: Compiled, profile: Profile, read_asset: Callable[[str, str, str], bytes]
) -> tuple[dict[str, dict[str, Asset]], list[Finding]]:
    assets: dict[str, dict[str, Asset]] = {}
    decoded: dict[str, tuple[str, Asset]] = {}
    kinds: dict[str, set[str]] = {}
    findings: list[Finding] = []
    for name, platform, file, path in compiled.asset_files:
        try:
            data = read_asset(name, platform, file)
            hash = sha256(data)
            if hash not in decoded:
                kind, media_type = identify(data)
                decoded[hash] = kind, Asset(hash=hash, type=media_type, data=data)
        except Refusal as refusal:
            findings += (_about(file, each, path) for each in refusal.findings)
            continue
        kinds.setdefault(name, set()).add(decoded[hash][0])
        assets.setdefault(name, {})[platform] = decoded[hash][1]
        # Stopping here bounds the memory and the decoding, however many files are listed.
        if oversize := check_size(0, assets, profile):
            return assets, findings + oversize
    return assets, [*findings, *_check_uses(compiled, kinds)]


def check_size(pack_bytes: int, assets: Mapping[str, Mapping[str, Asset]], profile: Profile) -> list[Finding]:
    most = profile.limit("packBytes")
    for platform in profile.platforms:
        files = {
            name: file for name, by in assets.items() if (file := by.get(platform, by.get(ANY_PLATFORM)))
        }
        size = pack_bytes + _total(files.values())
        if size > most:
            largest = max(files, key=lambda name: len(files[name].data), default=None)
            return [
                Finding(
                    rule="pack-too-large",
                    path="/assets" if files else "/blocks",
                    found=f"The pack and its assets come to at least {size:,} bytes on {platform}",
                    allowed=f"at most {most:,} bytes on each platform",
                    hint=f"Shrink or remove assets, starting with {quoted(largest)}."
                    if files
                    else "Remove blocks.",
                )
            ]
    return []


def _total(files: Iterable[Asset]) -> int:
    return sum({file.hash: len(file.data) for file in files}.values())


def _about(file: str, finding: Finding, path: str) -> Finding:
    named = finding.found if finding.found and file in finding.found else f"{file}: {finding.found}"
    return replace(finding, path=path, found=named, line=None, column=None)


def _check_uses(compiled: Compiled, kinds: Mapping[str, set[str]]) -> Iterator[Finding]:
    for name, param, path in compiled.asset_uses:
        if wrong := kinds.get(name, set()) - set(param.to):
            allowed = " or ".join(param.to)
            found = f"The asset {quoted(name)} is of the kind {min(wrong)}"
            hint = f"Name an asset of the kind {allowed} here, or change the file of {quoted(name)}."
            yield Finding(rule="wrong-asset-kind", path=path, found=found, allowed=allowed, hint=hint)
