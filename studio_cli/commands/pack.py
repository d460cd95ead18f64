"""Build documents into packs, and say what a player downloads.

`bytes` is the size of the pack's own file. `download` adds its assets and all that it pins, for each platform
that gets an offer. If you are logged in to a registry, `live.download` is what a player who has the live
revision downloads, with the patches that the registry will make.
"""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from packs.base.findings import Problem
from packs.base.plain_text import join_lines
from packs.model.content import Content
from studio_cli.batch.run import run_on_files
from studio_cli.folder.download_size import FileSizes, download_bytes, find_file_sizes, find_patch_saving
from studio_cli.folder.files import write_user_file
from studio_cli.folder.settings import Settings
from studio_cli.folder.workspace import Docs, InputFile, find_input_files
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import Client, connect


class _Packed(NamedTuple):
    """The outcome of packing one document."""

    # Its entry in the command's result.
    row: dict[str, Any]
    file_sizes: FileSizes
    # The pack itself and all that it pins, directly or not.
    pack_count: int
    outputs: list[str]
    settings: Settings


def run(
    ctx: Context,
    docs: Docs,
    *,
    out: Annotated[
        Path | None, "A folder to write HASH.sbp to for each pack, and HASH.bin for each asset."
    ] = None,
    offline: Annotated[bool, "Do not compare with the live revision."] = False,
) -> Result:
    """Pack the documents, and list their sizes with dependencies first."""
    results, errors = run_on_files(ctx, docs, "Packing", partial(_pack_file, out))
    results.sort(key=lambda packed: packed.pack_count)
    why_not_compared = None
    if offline:
        why_not_compared = "--offline was given"
    else:
        # Packing needs no registry, so trouble with one is not an error.
        try:
            _add_live_comparisons(ctx, docs, results)
        except Problem as problem:
            why_not_compared = problem.findings[0].found

    rows = []
    outputs = []
    lines = []
    for packed in results:
        rows.append(packed.row)
        outputs += packed.outputs
        lines += _describe_row(packed.row)
    return Result(
        data={"packs": rows, "notCompared": why_not_compared},
        errors=errors,
        # Packs can share an asset.
        outputs=list(dict.fromkeys(outputs)),
        text=join_lines(lines),
    )


def _pack_file(out: Path | None, file: InputFile) -> _Packed | None:
    """Build and measure one document, and write its files if `out` is given. Return None if it is not a document."""
    document = file.load()
    if document is None:
        return None
    content = document.content
    platforms = content.profile.platforms
    packs_by_hash = {needed.hash: needed.pack for needed in content.closure()}
    file_sizes = find_file_sizes(content.hash, platforms, packs_by_hash.get)
    row = {
        "item": content.item,
        "hash": content.hash,
        "bytes": len(content.pack),
        "file": str(file.path),
        "api": content.api,
        "download": download_bytes(file_sizes),
        "noOffer": [platform for platform in platforms if platform not in file_sizes],
        "live": None,
    }
    outputs = []
    if out:
        outputs = _write_pack_and_assets(file.workspace.ctx, content, out)
    return _Packed(row, file_sizes, len(packs_by_hash), outputs, document.settings)


def _write_pack_and_assets(ctx: Context, content: Content, folder: Path) -> list[str]:
    """Write a pack and its assets into a folder, named by their hashes. Return their paths."""
    files = {folder / f"{content.hash}.sbp": content.pack}
    for asset_hash, data in content.asset_files.items():
        files[folder / f"{asset_hash}.bin"] = data
    for path, data in files.items():
        write_user_file(ctx.fenced(path), data)
    return list(map(str, files))


def _add_live_comparisons(ctx: Context, docs: Docs, results: Sequence[_Packed]) -> None:
    """Set each row's `live` to the item's live pack, and to what a player who has that pack would download."""
    clients: dict[Settings, Client] = {}
    file_by_path = {str(file.path): file for file in find_input_files(ctx, docs)}
    for done, packed in enumerate(results):
        if packed.settings not in clients:
            clients[packed.settings] = connect(ctx, packed.settings)
        client = clients[packed.settings]
        ctx.progress("Comparing with live", done, len(results))
        live_hash = client.find_offered_pack(packed.row["item"], "live")
        if live_hash:
            file = file_by_path[packed.row["file"]]
            packed.row["live"] = {
                "hash": live_hash,
                "download": _find_update_bytes(packed, file, live_hash, client),
            }


def _find_update_bytes(packed: _Packed, file: InputFile, live_hash: str, client: Client) -> dict[str, int]:
    """Return, for each platform, what a player who has the live pack downloads."""
    if live_hash == packed.row["hash"]:
        return dict.fromkeys(packed.file_sizes, 0)
    # The document is built again, because a worker process sends back only its sizes.
    document = file.load()
    assert document is not None
    own_files = {}
    for content in document.content.closure():
        own_files[content.hash] = content.pack
        own_files.update(content.asset_files)

    @cache
    def read_file(file_hash: str) -> bytes | None:
        return own_files.get(file_hash) or client.download(file_hash)

    live_sizes = find_file_sizes(live_hash, tuple(packed.file_sizes), read_file)
    totals = download_bytes(packed.file_sizes, live_sizes)
    for platform in totals.keys() & live_sizes.keys():
        totals[platform] -= find_patch_saving(
            live_hash, packed.row["hash"], platform, live_sizes[platform], read_file
        )
    return totals


def _describe_row(row: Mapping[str, Any]) -> list[str]:
    """Return a pack's hash and its download size on each platform, as lines for people."""
    lines = [f"{row['item']}  {row['hash']}  api {row['api']}"]
    for platform, size in row["download"].items():
        line = f"  {platform}: {size:,} bytes"
        if row["live"]:
            line += f"; {row['live']['download'][platform]:,} for those who have the live revision"
        lines.append(line)
    for platform in row["noOffer"]:
        lines.append(f"  {platform}: no offer, since an asset has no file for it")
    return lines
