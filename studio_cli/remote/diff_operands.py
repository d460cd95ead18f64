"""Loads one side of `studio diff`, which may be on disk or in the registry."""

import os
from pathlib import Path

from packs.model.content import Content
from packs.packing.opening import open_pack
from packs.wire.fields import HASH
from studio_cli.folder.settings import SETTINGS_FILE
from studio_cli.folder.workspace import open_workspace
from studio_cli.framework.context import Context
from studio_cli.remote.client import connect
from studio_cli.remote.offered_packs import ITEM_AT_CHANNEL, not_offered


def load_operand(ctx: Context, operand: str) -> Content:
    """Return the content of a file, a pack hash or ITEM@CHANNEL. A file of that name wins over the other two."""
    if not os.path.lexists(operand):
        if HASH.fullmatch(operand):
            return _load_by_hash(ctx, operand)
        if ITEM_AT_CHANNEL.fullmatch(operand):
            item, channel = operand.split("@")
            return _load_from_channel(ctx, item, channel)
    path = ctx.fenced(Path(operand))
    return open_workspace(ctx, path).load(path).content


def _load_by_hash(ctx: Context, pack_hash: str) -> Content:
    """Open a pack that one of the current content folder's documents builds to, or that the registry has."""
    workspace = open_workspace(ctx, Path.cwd())
    if (workspace.settings.root / SETTINGS_FILE).is_file():
        for item in workspace.pinned_packs.paths_by_item:
            workspace.pinned_packs.build_item(item)
    return open_pack(pack_hash, profile=workspace.profile, packs=workspace)


def _load_from_channel(ctx: Context, item: str, channel: str) -> Content:
    """Open the newest pack of an item that a channel offers. Raise a Refusal if it offers none."""
    workspace = open_workspace(ctx, Path.cwd())
    pack_hash = connect(ctx, workspace.settings).find_offered_pack(item, channel)
    if pack_hash is None:
        raise not_offered(item, channel)
    return open_pack(pack_hash, profile=workspace.profile, packs=workspace)
