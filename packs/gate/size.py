"""How much a player downloads for a pack, on each platform."""

from collections.abc import Mapping

from packs.base.findings import Finding, pointer
from packs.gate.report import Check, Row
from packs.model.content import ANY_PLATFORM, Asset, Bundled, Content

_MAX_ASSETS_NAMED = 3


def bytes_by_platform(content: Content) -> dict[str, int]:
    """Return the size of a pack and its own assets, on each platform that has them all.

    A file that is used twice counts once.
    """
    sizes = {}
    for platform in content.profile.platforms:
        assets = _assets_on(content, platform)
        if assets is None:
            continue
        size_by_hash = {asset.hash: len(asset.data) for asset in assets.values()}
        sizes[platform] = len(content.pack) + sum(size_by_hash.values())
    return sizes


def check_size(content: Content) -> Check:
    """Check that a pack is within the size limit on every platform, and that some platform has all its files."""
    sizes = bytes_by_platform(content)
    platforms = content.profile.platforms
    not_offered = [platform for platform in platforms if not _has_every_file(content, platform)]
    rows: list[Row] = []
    for platform in platforms:
        is_offered = platform not in not_offered
        rows.append({"platform": platform, "bytes": sizes.get(platform, 0), "offered": is_offered})
    if len(not_offered) == len(platforms):
        return Check.of("size", "No platform has every file.", [_no_platform_finding(content)], rows)

    limit = content.profile.limit("packBytes")
    largest_platform = max(sizes, key=lambda platform: sizes[platform])
    largest_size = sizes[largest_platform]
    summary = f"At most {largest_size:,} bytes on a platform, of {limit:,} allowed."
    if not_offered:
        summary += f" No offer on {', '.join(not_offered)}: a file is missing there."
    findings = []
    if largest_size > limit:
        findings.append(_too_large_finding(content, largest_platform, largest_size, limit))
    return Check.of("size", summary, findings, rows)


def _assets_on(content: Content, platform: str) -> Mapping[str, Asset | Bundled] | None:
    """Return the file that a phone downloads for each asset, by name. Return None if the platform lacks one."""
    assets = {}
    for name, files in content.assets.items():
        asset = files.get(platform) or files.get(ANY_PLATFORM)
        if asset is None:
            return None
        assets[name] = asset.download
    return assets


def _has_every_file(content: Content, platform: str) -> bool:
    """Return whether a platform has every asset of a pack and of the packs that it pins. If not, it gets no offer."""
    return all(_assets_on(pack, platform) is not None for pack in content.closure())


def _no_platform_finding(content: Content) -> Finding:
    if content.assets:
        path = pointer("assets")
    else:
        path = pointer("deps")
    return Finding(
        rule="no-platform",
        path=path,
        found="Every platform lacks a file of this pack or of one that it pins",
        allowed=f"a file for every asset on at least one of {', '.join(content.profile.platforms)}",
        hint="Give each asset one path for all platforms, or a path for each platform that you ship to.",
    )


def _too_large_finding(content: Content, platform: str, size: int, limit: int) -> Finding:
    assets = _assets_on(content, platform)
    if assets:
        largest_first = sorted(assets, key=lambda name: (-len(assets[name].data), name))
        largest = largest_first[:_MAX_ASSETS_NAMED]
        named = ", ".join(f"{name} ({len(assets[name].data):,})" for name in largest)
        path = pointer("assets", largest[0])
        advice = f"The largest assets are {named}: use Ogg for sounds, and smaller images."
    else:
        path = pointer("blocks")
        advice = "Remove blocks."
    return Finding(
        rule="pack-too-large",
        path=path,
        found=f"{size:,} bytes on {platform}",
        allowed=f"at most {limit:,} bytes",
        hint=f"Save {size - limit:,} bytes. {advice}",
    )
