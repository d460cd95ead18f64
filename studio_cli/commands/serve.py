"""Watch documents, and show their findings and previews on a page on this machine. Ctrl-C stops it.

The page is that of `studio edit`, and changes nothing.
"""

from pathlib import Path
from typing import Annotated

from studio_cli.editor.running import LanguageFlag, PortFlag, start
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(
    ctx: Context,
    path: Annotated[Path, "A folder or one document. By default the current folder."] = Path(),
    *,
    port: PortFlag = None,
    language: LanguageFlag = None,
) -> Result:
    """Start the page read-only, and return its address."""
    return start(ctx, path, port, language, read_only=True)
