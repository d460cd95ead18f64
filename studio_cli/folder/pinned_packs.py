"""Finds pinned packs: first among the content folder's documents, then at the registry."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.source import steps_of
from packs.model.content import Content
from studio_cli.folder.document_paths import find_json_files, read_item_name
from studio_cli.folder.settings import Settings
from studio_cli.framework.context import Context

if TYPE_CHECKING:
    from studio_cli.remote.client import Client


class LocalBuild(NamedTuple):
    """A document in the content folder, with its content or the reason why it does not build."""

    path: Path
    outcome: Content | Refusal


class PinnedPacks:
    """The `PackSource` for one content folder.

    A document's hash is not known until it is built, so call `build_item` before asking for that item's pack.
    """

    def __init__(self, ctx: Context, settings: Settings, load: Callable[[Path], Content]) -> None:
        self._ctx = ctx
        self._settings = settings
        self._load = load
        self._files_by_hash: dict[str, bytes] = {}
        self._builds_by_item: dict[str, list[LocalBuild]] = {}

    def pack(self, hash: str) -> bytes | None:
        """Return the pack with this hash, from a built document or else the registry. None if neither has it."""
        return self._find_file(hash)

    def asset(self, hash: str) -> bytes | None:
        """Return the asset with this hash, from a built document or else the registry. None if neither has it."""
        return self._find_file(hash)

    @cached_property
    def registry(self) -> "Client | None":
        """Return a client for the folder's registry, or None if there is no registry or no login for it."""
        from studio_cli.remote.client import connect

        try:
            return connect(self._ctx, self._settings)
        except Refusal:
            return None

    @cached_property
    def paths_by_item(self) -> dict[str, list[Path]]:
        """Return the paths of the folder's documents, by the item that each says it is."""
        paths: dict[str, list[Path]] = {}
        for path in find_json_files(self._settings.root, profile=self._settings.profile):
            with suppress(Refusal, OSError):
                item = read_item_name(self._ctx.fenced(path))
                if item:
                    paths.setdefault(item, []).append(path)
        return paths

    def build_item(self, item: str) -> list[LocalBuild]:
        """Build the folder's documents for this item, and serve their packs and assets from then on."""
        if item not in self._builds_by_item:
            paths = self.paths_by_item.get(item, ())
            self._builds_by_item[item] = [self._build(path) for path in paths]
        return self._builds_by_item[item]

    def keep(self, content: Content) -> None:
        """Serve this pack and its assets from now on, and those of all that it pins."""
        for needed in content.closure():
            self._files_by_hash[needed.hash] = needed.pack
            self._files_by_hash |= needed.asset_files

    def explain_missing_pack(self, finding: Finding) -> Finding:
        """Reword a finding about a missing pin so that it says why. Return any other finding unchanged."""
        if finding.rule != "missing-pack" or not finding.path or not finding.path.startswith("/deps/"):
            return finding
        item = steps_of(finding.path)[1]
        builds = self._builds_by_item.get(item)
        if not builds:
            hint = (
                f"Put the document of {item} in {self._settings.root}, or log in to the registry that has it. "
                f"Then run `studio pin DOC {item}`."
            )
            return replace(finding, hint=hint)
        path, outcome = builds[0]
        if isinstance(outcome, Content):
            found = f"{path.name} has changed since it was pinned, and the old pack is not published"
            return replace(finding, rule="stale-pin", found=found, hint="Run `studio pin --update DOC`.")
        if any(cause.rule == "dependency-cycle" for cause in outcome.findings):
            found = f"The pins of {item} lead in a circle"
            hint = 'Remove one of them from "deps".'
            return replace(finding, rule="dependency-cycle", found=found, hint=hint)
        found = f"{item} does not build: {outcome.findings[0].found}"
        return replace(finding, rule="broken-dependency", found=found, hint=f"Mend {path} first.")

    def _find_file(self, file_hash: str) -> bytes | None:
        """Look for a pack or an asset among the built documents, and then at the registry."""
        data = self._files_by_hash.get(file_hash)
        if data:
            return data
        if self.registry is None:
            return None
        return self.registry.download(file_hash)

    def _build(self, path: Path) -> LocalBuild:
        """Build one document, and keep its pack and assets, and those of all that it pins."""
        try:
            content = self._load(path)
        except Refusal as refusal:
            return LocalBuild(path, refusal)
        self.keep(content)
        return LocalBuild(path, content)
