"""One side of a comparison, which may be on disk or in the registry."""

import os
import re
from pathlib import Path

from packs.base.findings import Finding, Refusal
from packs.model.content import Content
from packs.packing.opening import open_pack
from studio_cli.folder.settings import FILE_NAME
from studio_cli.folder.workspace import workspace_of
from studio_cli.framework.context import Context
from studio_cli.remote.client import connect


def load_side(ctx: Context, text: str) -> Content:
    """A file, a pack hash or ITEM@CHANNEL."""
    if os.path.lexists(text) or not re.fullmatch(r"[0-9a-f]{64}|[a-z]+/[^@/]+@[a-z]+", text):
        return workspace_of(ctx, ctx.fenced(Path(text))).load(Path(text)).content
    workspace = workspace_of(ctx, Path.cwd())
    item, _, channel = text.partition("@")
    hash = connect(ctx, workspace.settings).offered(item, channel) if channel else text
    if hash is None:
        hint = f"`studio status {item}` shows where its revisions are."
        raise Refusal(
            Finding(rule="missing-pack", found=f"{channel} offers no revision of {item}", hint=hint)
        )
    if not channel and (workspace.settings.root / FILE_NAME).is_file():
        for each in workspace.pinned.documents:
            workspace.pinned.gather(each)
    return open_pack(hash, profile=workspace.profile, packs=workspace)
