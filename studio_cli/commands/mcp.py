"""Offer the commands as MCP tools, over stdio.

Previews come back as images, and no path may leave the content folder.
"""

import os
from pathlib import Path
from typing import Annotated

from studio_cli.folder.settings import find_settings
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(
    ctx: Context,
    folder: Annotated[
        Path | None, "The content folder. Default: the one that holds the current folder."
    ] = None,
) -> Result:
    """Enter the content folder, and arrange for the MCP server to run there after this command returns."""
    from studio_cli.mcp.server import serve

    os.chdir(folder or find_settings(Path.cwd()).root)
    server_ctx = Context(env=ctx.env, fence=Path.cwd().resolve())
    ctx.after_output.append(lambda: serve(server_ctx))
    return Result(silent=True)
