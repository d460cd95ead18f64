"""What a player downloads for a pack: all of it at first, and later only the files that they lack."""

from collections.abc import Callable, Mapping

from packs.wire.pack import Pack

# For each platform that gets an offer, the size of every file by its hash.
Files = Mapping[str, Mapping[str, int]]


def files_of(hash: str, platforms: tuple[str, ...], read_pack: Callable[[str], bytes | None]) -> Files:
    """The pack, its assets, and the same of all that it pins. No asset is read."""
    packs: dict[str, tuple[Pack, int]] = {}
    waiting = [hash]
    while waiting:
        if (each := waiting.pop()) not in packs and (data := read_pack(each)) is not None:
            packs[each] = Pack.from_bytes(data), len(data)
            waiting += packs[each][0].deps.values()
    files = {}
    for platform in platforms:
        assets = [pack.files_on(platform) for pack, _ in packs.values()]
        if None not in assets:
            sizes = {file.hash: file.size for by_name in assets for file in (by_name or {}).values()}
            files[platform] = sizes | {each: size for each, (_, size) in packs.items()}
    return files


def download_bytes(files: Files, held: Files | None = None) -> dict[str, int]:
    """By platform, for a player who has the files in `held`."""
    return {
        platform: sum(size for hash, size in sizes.items() if hash not in (held or {}).get(platform, ()))
        for platform, sizes in files.items()
    }
