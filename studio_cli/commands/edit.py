"""Edit, play and publish documents in a browser, on this machine. Ctrl-C stops it."""

from pathlib import Path
from typing import Annotated

from studio_cli.editor.running import LanguageFlag, PortFlag, start
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(
    ctx: Context,
    folder: Annotated[Path, "The folder to edit. By default the current one."] = Path(),
    *,
    port: PortFlag = None,
    language: LanguageFlag = None,
) -> Result:
    """Start the editor, and return its address."""
    return start(ctx, folder, port, language, read_only=False)
