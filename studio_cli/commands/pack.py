"""Build documents into packs, and say what a player downloads.

`bytes` is the size of the pack's own file. `download` adds its assets and all that it pins, for each platform
that gets an offer. If you are logged in to a registry, `live.download` is what a player who has the live
revision downloads.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from packs.base.findings import Problem
from packs.model.content import Content
from studio_cli.batch.run import each_document
from studio_cli.folder.download_size import Files, download_bytes, files_of
from studio_cli.folder.files import write_whole
from studio_cli.folder.settings import Settings
from studio_cli.folder.workspace import Docs, Named
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import Client, connect


class _Packed(NamedTuple):
    row: dict[str, Any]
    files: Files
    closure: int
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
    packed, errors = each_document(ctx, docs, "Packing", partial(_pack, out))
    packed.sort(key=lambda each: each.closure)
    not_compared = "--offline was given" if offline else _compare_with_live(ctx, packed)
    return Result(
        data={"packs": [each.row for each in packed], "notCompared": not_compared},
        errors=errors,
        outputs=list(dict.fromkeys(file for each in packed for file in each.outputs)),
        text="\n".join(line for each in packed for line in _lines(each.row)),
    )


def _pack(out: Path | None, file: Named) -> _Packed | None:
    loaded = file.load()
    if loaded is None:
        return None
    content = loaded.content
    packs = {each.hash: each.pack for each in content.closure()}
    files = files_of(content.hash, content.profile.platforms, packs.get)
    row = {
        "item": content.item,
        "hash": content.hash,
        "bytes": len(content.pack),
        "file": str(file.path),
        "api": content.api,
        "download": download_bytes(files),
        "noOffer": [platform for platform in content.profile.platforms if platform not in files],
        "live": None,
    }
    outputs = list(_write(file.workspace.ctx, content, out)) if out else []
    return _Packed(row, files, len(packs), outputs, loaded.settings)


def _write(ctx: Context, content: Content, out: Path) -> Iterator[str]:
    assets = {f"{hash}.bin": data for hash, data in content.asset_files.items()}
    for name, data in {f"{content.hash}.sbp": content.pack, **assets}.items():
        write_whole(ctx.fenced(out / name), data)
        yield str(out / name)


def _compare_with_live(ctx: Context, packed: Sequence[_Packed]) -> str | None:
    """Fills in each row's `live`. Packing needs no registry, so trouble with one is only returned as a reason."""
    clients: dict[Settings, Client] = {}
    try:
        for done, each in enumerate(packed):
            client = clients[each.settings] = clients.get(each.settings) or connect(ctx, each.settings)
            ctx.progress("Comparing with live", done, len(packed))
            if live := client.offered(each.row["item"], "live"):
                held = files_of(live, tuple(each.files), client.pack)
                each.row["live"] = {"hash": live, "download": download_bytes(each.files, held)}
    except Problem as problem:
        return problem.findings[0].found
    return None


def _lines(row: Mapping[str, Any]) -> Iterator[str]:
    yield f"{row['item']}  {row['hash']}  api {row['api']}"
    for platform, size in row["download"].items():
        update = (
            f"; {row['live']['download'][platform]:,} for those who have the live revision"
            if row["live"]
            else ""
        )
        yield f"  {platform}: {size:,} bytes{update}"
    yield from (f"  {platform}: no offer, since an asset has no file for it" for platform in row["noOffer"])
