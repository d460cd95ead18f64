"""What travels with a pack: its assets decode, and its pins resolve."""

from collections.abc import Iterator
from dataclasses import replace

from packs.assets.decoding import identify
from packs.base.findings import Finding, Refusal, pointer
from packs.base.hints import counted, listed
from packs.gate.report import Check
from packs.model.content import Asset, Content


def check_assets(content: Content) -> Check:
    files = {
        file.hash: (name, file) for name in sorted(content.assets) for file in content.assets[name].values()
    }
    findings = [
        replace(finding, path=pointer("assets", name))
        for name, file in files.values()
        for finding in _faults(file)
    ]
    return Check.with_fault(
        "assets",
        f"{counted(len(files), 'file')} {'read' if findings else 'decoded'}."
        if files
        else "There are no assets.",
        findings,
    )


def _faults(file: Asset) -> tuple[Finding, ...]:
    try:
        _, found = identify(file.data)
    except Refusal as refusal:
        return refusal.findings
    wrong = Finding(rule="asset-type", found=f"The file is {found}", allowed=file.type, hint="Pack it again.")
    return () if found == file.type else (wrong,)


def check_dependencies(content: Content) -> Check:
    pinned = sorted(content.closure()[:-1], key=lambda pack: (pack.item, pack.hash))
    summary = f"It pins {listed(pack.item for pack in pinned)}." if pinned else "It pins no other pack."
    rows = [{"item": pack.item, "hash": pack.hash} for pack in pinned]
    return Check.with_fault("dependencies", summary, _bad_pins(content), rows)


def _bad_pins(content: Content) -> Iterator[Finding]:
    for item, hash in sorted(content.document.deps.items()):
        path, dep = pointer("deps", item), content.deps.get(item)
        if dep is None or (dep.item, dep.hash) != (item, hash):
            hint = f"Run `studio pin DOC {item}` to pin its current revision."
            yield Finding(rule="wrong-pin", path=path, found=f"{hash} is no pack of {item}", hint=hint)
        elif any(pack.item == content.item for pack in dep.closure()):
            found = f"{item} leads back to {content.item}"
            yield Finding(
                rule="dependency-cycle", path=path, found=found, hint='Remove one of the pins from "deps".'
            )
