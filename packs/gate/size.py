"""What a player downloads for a pack, on each platform."""

from collections.abc import Mapping

from packs.base.findings import Finding, pointer
from packs.gate.report import Check, Row
from packs.model.content import ANY_PLATFORM, Asset, Content

_NAMED = 3


def assets_on(content: Content, platform: str) -> Mapping[str, Asset] | None:
    """The pack's own assets by name, or None where the platform lacks one and so gets no offer."""
    chosen = {name: files.get(platform) or files.get(ANY_PLATFORM) for name, files in content.assets.items()}
    held = {name: asset for name, asset in chosen.items() if asset}
    return held if len(held) == len(chosen) else None


def bytes_by_platform(content: Content) -> dict[str, int]:
    """The pack and its own assets, on each platform that has them all. A file used twice counts once."""
    sizes = {}
    for platform in content.profile.platforms:
        assets = assets_on(content, platform)
        if assets is not None:
            sizes[platform] = len(content.pack) + sum({a.hash: len(a.data) for a in assets.values()}.values())
    return sizes


def check_size(content: Content) -> Check:
    limit = content.profile.limit("packBytes")
    sizes = bytes_by_platform(content)
    offered = {
        platform: all(assets_on(pack, platform) is not None for pack in content.closure())
        for platform in content.profile.platforms
    }
    rows: list[Row] = [
        {"platform": name, "bytes": sizes.get(name, 0), "offered": offered[name]} for name in offered
    ]
    if not any(offered.values()):
        return Check.of("size", "No platform has every file.", [_no_platform(content)], rows)
    summary = f"At most {max(sizes.values()):,} bytes on a platform, of {limit:,} allowed."
    if lacking := [platform for platform, has_all in offered.items() if not has_all]:
        summary += f" No offer on {', '.join(lacking)}: a file is missing there."
    largest = max(sizes, key=sizes.__getitem__)
    too_big = [_too_big(content, largest, sizes[largest], limit)] if sizes[largest] > limit else []
    return Check.of("size", summary, too_big, rows)


def _no_platform(content: Content) -> Finding:
    return Finding(
        rule="no-platform",
        path=pointer("assets" if content.assets else "deps"),
        found="Every platform lacks a file of this pack or of one that it pins",
        allowed=f"a file for every asset on at least one of {', '.join(content.profile.platforms)}",
        hint="Give each asset one path for all platforms, or a path for each platform that you ship to.",
    )


def _too_big(content: Content, platform: str, size: int, limit: int) -> Finding:
    assets = assets_on(content, platform) or {}
    largest = sorted(assets, key=lambda name: (-len(assets[name].data), name))[:_NAMED]
    named = ", ".join(f"{name} ({len(assets[name].data):,})" for name in largest)
    return Finding(
        rule="pack-too-large",
        path=pointer("assets", largest[0]) if largest else pointer("blocks"),
        found=f"{size:,} bytes on {platform}",
        allowed=f"at most {limit:,} bytes",
        hint=f"Save {size - limit:,} bytes. "
        + (
            f"The largest assets are {named}: use Ogg for sounds, and smaller images."
            if named
            else "Remove blocks."
        ),
    )
