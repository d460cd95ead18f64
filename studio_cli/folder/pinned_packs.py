"""Where the CLI finds pinned packs: among the content folder's documents, then at the registry."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.source import steps_of
from packs.model.content import Content
from studio_cli.folder.document_paths import item_in, json_files
from studio_cli.folder.settings import Settings
from studio_cli.framework.context import Context

if TYPE_CHECKING:
    from studio_cli.remote.client import Client


class Pinned:
    """A `PackSource`. A folder's document is found by item, so `gather` an item before asking for its pack."""

    def __init__(self, ctx: Context, settings: Settings, load: Callable[[Path], Content]) -> None:
        self._ctx, self._settings, self._load = ctx, settings, load
        self._files: dict[str, bytes] = {}
        self._gathered: dict[str, list[tuple[Path, Content | Refusal]]] = {}

    def pack(self, hash: str) -> bytes | None:
        return self._files.get(hash) or (self.registry.pack(hash) if self.registry else None)

    def asset(self, hash: str) -> bytes | None:
        return self._files.get(hash) or (self.registry.asset(hash) if self.registry else None)

    @cached_property
    def registry(self) -> "Client | None":
        """None when there is no registry to ask, or no login for it."""
        from studio_cli.remote.client import connect

        try:
            return connect(self._ctx, self._settings)
        except Refusal:
            return None

    @cached_property
    def documents(self) -> dict[str, list[Path]]:
        """The folder's files, by item."""
        by_item: dict[str, list[Path]] = {}
        for path in json_files(self._settings.root, profile=self._settings.profile):
            with suppress(Refusal, OSError):
                if item := item_in(self._ctx.fenced(path)):
                    by_item.setdefault(item, []).append(path)
        return by_item

    def gather(self, item: str) -> list[tuple[Path, Content | Refusal]]:
        """Build the folder's documents for this item, and serve their packs from now on."""
        if item not in self._gathered:
            self._gathered[item] = [(path, self._try(path)) for path in self.documents.get(item, ())]
        return self._gathered[item]

    def explain(self, finding: Finding) -> Finding:
        """Why a pin was not found, when the folder holds its item."""
        if finding.rule != "missing-pack" or not (finding.path or "").startswith("/deps/"):
            return finding
        item = steps_of(finding.path or "")[1]
        if not self._gathered.get(item):
            hint = (
                f"Put the document of {item} in {self._settings.root}, or log in to the registry that has it."
            )
            return replace(finding, hint=f"{hint} Then run `studio pin DOC {item}`.")
        path, outcome = self._gathered[item][0]
        if isinstance(outcome, Content):
            found = f"{path.name} has changed since it was pinned, and the old pack is not published"
            return replace(finding, rule="stale-pin", found=found, hint="Run `studio pin --update DOC`.")
        if any(each.rule == "dependency-cycle" for each in outcome.findings):
            found = f"The pins of {item} lead in a circle"
            return replace(
                finding, rule="dependency-cycle", found=found, hint='Remove one of them from "deps".'
            )
        found = f"{item} does not build: {outcome.findings[0].found}"
        return replace(finding, rule="broken-dependency", found=found, hint=f"Mend {path} first.")

    def _try(self, path: Path) -> Content | Refusal:
        try:
            content = self._load(path)
        except Refusal as refusal:
            return refusal
        for each in content.closure():
            self._files[each.hash] = each.pack
            self._files |= each.asset_files
        return content
