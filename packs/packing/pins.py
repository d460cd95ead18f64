"""Opens the packs that a document pins. Each must exist, be the item that it is pinned as, and not form a cycle."""

from collections.abc import Mapping
from dataclasses import replace

from packs.base.findings import Finding, Refusal, pointer
from packs.engine.profile import Profile
from packs.model.content import Content, PackSource
from packs.packing.opening import PackOpener


def open_pins(
    item: str | None, pins: Mapping[str, str], profile: Profile, packs: PackSource
) -> tuple[dict[str, Content], list[Finding]]:
    """Open each pinned pack. Return those that opened, by item, and the findings for the others.

    `item` is the item that has the pins, or None if a mistake in the document leaves that unknown.
    """
    opener = PackOpener(profile, packs)
    deps: dict[str, Content] = {}
    findings: list[Finding] = []
    for pinned_item, pack_hash in sorted(pins.items()):
        try:
            deps[pinned_item] = _open_pin(opener, item, pinned_item, pack_hash)
        except Refusal as refusal:
            for finding in refusal.findings:
                findings.append(replace(finding, path=pointer("deps", pinned_item)))
    return deps, findings


def pin_cycle_finding(item: str, pinned_item: str) -> Finding:
    """Return the finding for a pin that leads back to the item that has it."""
    if item == pinned_item:
        found = f"{item} pins itself"
    else:
        found = f"{item} pins {pinned_item}, which leads back to {item}"
    return Finding(rule="dependency-cycle", found=found, hint='Remove one of the pins from "deps".')


def _open_pin(opener: PackOpener, item: str | None, pinned_item: str, pack_hash: str) -> Content:
    """Open one pinned pack. Raises a Refusal if it is missing, is another item's, or leads back to `item`."""
    if pinned_item == item:
        raise Refusal(pin_cycle_finding(item, pinned_item))

    repin_hint = f"Run `studio pin DOC {pinned_item}` to pin its current revision."
    try:
        content = opener.open(pack_hash, depth=1)
    except Refusal as refusal:
        findings = []
        for finding in refusal.findings:
            if finding.rule == "missing-pack":
                finding = replace(finding, hint=repin_hint)
            findings.append(finding)
        raise Refusal(*findings) from None

    if content.item != pinned_item:
        raise Refusal(
            Finding(rule="wrong-pin", found=f"This hash is a pack of {content.item}", hint=repin_hint)
        )
    for dependency in content.closure():
        if dependency.item == item:
            raise Refusal(pin_cycle_finding(item, pinned_item))
    return content
