"""How much a player downloads for a pack: all of it at first, and later only the files that they lack."""

from collections.abc import Collection, Iterable, Mapping

from packs.wire.pack import Pack
from packs.wire.patch import read_patch
from packs.wire.patch_making import ReadFile, make_pack_patch

# For each platform that gets an offer, the size of every file by its hash.
FileSizes = Mapping[str, Mapping[str, int]]


def find_file_sizes(pack_hash: str, platforms: tuple[str, ...], read_pack: ReadFile) -> FileSizes:
    """Return the sizes of a pack, of all the packs that it pins, and of their assets. No asset is read.

    A platform is left out if some asset has no file for it.
    """
    files = _read_with_pins(pack_hash, read_pack)
    packs = list(map(Pack.from_bytes, files.values()))
    pack_sizes = {file_hash: len(data) for file_hash, data in files.items()}
    sizes_by_platform = {}
    for platform in platforms:
        asset_sizes = _find_asset_sizes(packs, platform)
        if asset_sizes is not None:
            sizes_by_platform[platform] = asset_sizes | pack_sizes
    return sizes_by_platform


def find_patch_saving(
    old_hash: str, new_hash: str, platform: str, held: Collection[str], read_file: ReadFile
) -> int:
    """Return how many bytes patches save a player who has the old pack, and so the files in `held`."""
    old_by_item = {}
    for data in _read_with_pins(old_hash, read_file).values():
        old_by_item[Pack.from_bytes(data).item] = data
    built_sizes = {}
    patch_bytes = 0
    for pack_hash, new in _read_with_pins(new_hash, read_file).items():
        old = old_by_item.get(Pack.from_bytes(new).item)
        if old is None or pack_hash in held:
            continue
        made = make_pack_patch(old, new, platform, read_file)
        if made is None:
            continue
        _, patch = made
        patch_bytes += len(patch)
        for delta in read_patch(patch):
            if delta.result not in held:
                built_sizes[delta.result] = delta.size
    return sum(built_sizes.values()) - patch_bytes


def _read_with_pins(pack_hash: str, read_pack: ReadFile) -> dict[str, bytes]:
    """Return the files of a pack and of all that it pins, by hash."""
    files: dict[str, bytes] = {}
    unread = [pack_hash]
    while unread:
        next_hash = unread.pop()
        if next_hash in files:
            continue
        data = read_pack(next_hash)
        if data is not None:
            files[next_hash] = data
            unread += Pack.from_bytes(data).deps.values()
    return files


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
