"""Checks the files that come with a pack: its assets must decode, and its pins must lead to the right packs."""

from collections.abc import Iterator
from dataclasses import replace

from packs.assets.decoding import identify
from packs.assets.places import names_place
from packs.base.findings import Finding, Refusal, pointer
from packs.base.hints import counted, listed
from packs.gate.report import Check
from packs.model.content import ANY_PLATFORM, Asset, Content


def check_assets(content: Content) -> Check:
    """Check that every asset decodes as the type that it claims. A file that is used twice is checked once."""
    files_by_hash = {}
    for name in sorted(content.assets):
        for file in content.assets[name].values():
            files_by_hash[file.hash] = (name, file)
    if not files_by_hash:
        return Check.of("assets", "There are no assets.")

    findings = []
    for name, file in files_by_hash.values():
        for finding in _decoding_findings(file):
            findings.append(replace(finding, path=pointer("assets", name)))
    files = counted(len(files_by_hash), "file")
    if findings:
        return Check.with_fault("assets", f"{files} read.", findings)
    return Check.of("assets", f"{files} decoded.", warnings=find_places(content))


def find_places(content: Content) -> Iterator[Finding]:
    """Yield a warning for each asset file whose metadata says where it was made."""
    for name in sorted(content.assets):
        for platform, file in sorted(content.assets[name].items()):
            if not names_place(file.data):
                continue
            path = pointer("assets", name)
            if platform != ANY_PLATFORM:
                path += pointer(platform)
            if file.bundled:
                path += "/file"
            yield Finding(
                rule="asset-reveals-location",
                path=path,
                found=f"The metadata of {name} says where it was made, and anyone can read a published asset",
                hint="Before you publish it, run `studio clean-asset FILE`. Its pixels or sound stay the same.",
            )


def _decoding_findings(file: Asset) -> tuple[Finding, ...]:
    """Decode a file, and return what is wrong with it."""
    try:
        _, true_type = identify(file.data)
    except Refusal as refusal:
        return refusal.findings
    if true_type == file.type:
        return ()
    return (
        Finding(
            rule="asset-type", found=f"The file is {true_type}", allowed=file.type, hint="Pack it again."
        ),
    )


def check_dependencies(content: Content) -> Check:
    """Check that each pin names a pack of its item, and that none leads back to this pack's item."""
    # The closure ends with the pack itself.
    pinned = sorted(content.closure()[:-1], key=lambda pack: (pack.item, pack.hash))
    if pinned:
        summary = f"It pins {listed(pack.item for pack in pinned)}."
    else:
        summary = "It pins no other pack."
    rows = [{"item": pack.item, "hash": pack.hash} for pack in pinned]
    return Check.with_fault("dependencies", summary, _bad_pin_findings(content), rows)


def _bad_pin_findings(content: Content) -> Iterator[Finding]:
    for item, pinned_hash in sorted(content.document.deps.items()):
        path = pointer("deps", item)
        dependency = content.deps.get(item)
        if dependency is None or dependency.item != item or dependency.hash != pinned_hash:
            yield Finding(
                rule="wrong-pin",
                path=path,
                found=f"{pinned_hash} is no pack of {item}",
                hint=f"Run `studio pin DOC {item}` to pin its current revision.",
            )
        elif any(pack.item == content.item for pack in dependency.closure()):
            yield Finding(
                rule="dependency-cycle",
                path=path,
                found=f"{item} leads back to {content.item}",
                hint='Remove one of the pins from "deps".',
            )
