"""The packs that a document pins: each must exist, be the item that it is pinned as, and not lead back."""

from collections.abc import Mapping
from dataclasses import replace

from packs.base.findings import Finding, Refusal, pointer
from packs.engine.profile import Profile
from packs.model.content import Content, PackSource
from packs.packing.opening import Opener


def open_pins(
    item: str | None, pins: Mapping[str, str], profile: Profile, packs: PackSource
) -> tuple[dict[str, Content], list[Finding]]:
    opener = Opener(profile, packs)
    deps: dict[str, Content] = {}
    findings: list[Finding] = []
    for pinned, hash in sorted(pins.items()):
        try:
            deps[pinned] = _open_pin(opener, item, pinned, hash)
        except Refusal as refusal:
            findings += (replace(each, path=pointer("deps", pinned)) for each in refusal.findings)
    return deps, findings


def cycle(item: str, pinned: str) -> Finding:
    found = f"{item} pins itself" if item == pinned else f"{item} pins {pinned}, which leads back to {item}"
    return Finding(rule="dependency-cycle", found=found, hint='Remove one of the pins from "deps".')


def _open_pin(opener: Opener, item: str | None, pinned: str, hash: str) -> Content:
    if pinned == item:
        raise Refusal(cycle(pinned, pinned))
    repin = f"Run `studio pin DOC {pinned}` to pin its current revision."
    try:
        content = opener.open(hash, depth=1)
    except Refusal as refusal:
        missing = (
            replace(each, hint=repin) if each.rule == "missing-pack" else each for each in refusal.findings
        )
        raise Refusal(*missing) from None
    if content.item != pinned:
        raise Refusal(Finding(rule="wrong-pin", found=f"This hash is a pack of {content.item}", hint=repin))
    if item is not None and any(each.item == item for each in content.closure()):
        raise Refusal(cycle(item, pinned))
    return content
