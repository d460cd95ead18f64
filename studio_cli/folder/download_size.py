"""How much a player downloads for a pack: all of it at first, and later only the files that they lack."""

from collections.abc import Callable, Iterable, Mapping

from packs.wire.pack import Pack

# For each platform that gets an offer, the size of every file by its hash.
FileSizes = Mapping[str, Mapping[str, int]]


def find_file_sizes(
    pack_hash: str, platforms: tuple[str, ...], read_pack: Callable[[str], bytes | None]
) -> FileSizes:
    """Return the sizes of a pack, of all the packs that it pins, and of their assets. No asset is read.

    A platform is left out if some asset has no file for it.
    """
    packs = []
    pack_sizes: dict[str, int] = {}
    unread = [pack_hash]
    while unread:
        next_hash = unread.pop()
        if next_hash in pack_sizes:
            continue
        data = read_pack(next_hash)
        if data is None:
            continue
        pack = Pack.from_bytes(data)
        packs.append(pack)
        pack_sizes[next_hash] = len(data)
        unread += pack.deps.values()

    sizes_by_platform = {}
    for platform in platforms:
        asset_sizes = _find_asset_sizes(packs, platform)
        if asset_sizes is not None:
            sizes_by_platform[platform] = asset_sizes | pack_sizes
    return sizes_by_platform


def _find_asset_sizes(packs: Iterable[Pack], platform: str) -> dict[str, int] | None:
    """Return the size of each asset file by its hash, or None if an asset has no file for this platform."""
    sizes = {}
    for pack in packs:
        files = pack.files_on(platform)
        if files is None:
            return None
        for file in files.values():
            sizes[file.hash] = file.size
    return sizes


def download_bytes(needed: FileSizes, already_held: FileSizes | None = None) -> dict[str, int]:
    """Return, for each platform, the total size of the needed files that a player does not hold yet."""
    already_held = already_held or {}
    totals = {}
    for platform, sizes in needed.items():
        missing = sizes.keys() - already_held.get(platform, {}).keys()
        totals[platform] = sum(sizes[file_hash] for file_hash in missing)
    return totals
