"""Watch documents, and show their findings and previews on a page on this machine. Ctrl-C stops it.

The page is that of `studio edit`, and changes nothing. With --pack, it shows and plays a pack from the registry.
"""

from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from studio_cli.editor.registry_packs import fetch_entries, read_hash
from studio_cli.editor.running import LanguageFlag, PortFlag, start, start_with_packs
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import RegistryFlag, TokenFlag, connect


def run(
    ctx: Context,
    path: Annotated[Path, "A folder or one document. By default the current folder."] = Path(),
    *,
    port: PortFlag = None,
    language: LanguageFlag = None,
    pack: Annotated[str | None, "Show the registry's pack with this hash, and no folder."] = None,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    """Start the page read-only, and return its address."""
    if pack is None:
        if registry or token:
            hint = "Add --pack HASH, or leave out --registry and --token."
            raise Refusal(Finding(rule="usage", found="Only --pack uses a registry", hint=hint))
        return start(ctx, path, port, language, read_only=True)
    if path != Path():
        raise Refusal(
            Finding(rule="usage", found=f"Both {path} and --pack were given", hint="Give one of them.")
        )
    pack_hash = read_hash(pack)
    entries = fetch_entries(connect(ctx, registry=registry, token=token), pack_hash)
    return start_with_packs(ctx, entries, port, language)
