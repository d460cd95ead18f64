"""Builds documents on disk with their content folder's settings, profile, assets and other documents.

What only some documents need is imported where it is used, so that `validate` starts quickly.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.reader import read_json
from packs.base.jsonc.source import Source
from packs.base.plain_text import shell_path
from packs.documents.compiler.document import read_document
from packs.engine.loading import builtin_profile
from packs.engine.profile import Profile
from packs.model.content import Content
from packs.packing.building import Built, build_source
from studio_cli.folder.document_paths import (
    find_json_files,
    is_document,
    may_be_broken_document,
    read_bounded,
)
from studio_cli.folder.files import UNFINISHED_FILE
from studio_cli.folder.settings import SETTINGS_FILE, Settings, find_settings
from studio_cli.framework.context import Context

if TYPE_CHECKING:
    from packs.model.scenario import Scenario
    from studio_cli.folder.pinned_packs import PinnedPacks

# Deeper than any chain of pins that would build, and well within Python's stack.
_MAX_PIN_DEPTH = 32

Docs = Annotated[list[Path], "Documents, or folders of them."]


class LoadedDocument(NamedTuple):
    """A document that was read and built with no mistake."""

    path: Path
    source: bytes
    settings: Settings
    built: Built

    @property
    def content(self) -> Content:
        return self.built.content

    @property
    def scenarios(self) -> "tuple[Scenario, ...]":
        return self.built.scenarios

    @property
    def json(self) -> Any:
        """Return the document as it is written, with what is never packed."""
        return read_document(self.source, self.content.profile).root.value

    def locate(self, finding: Finding) -> Finding:
        """Return the finding with its line and column in this document, and with a file if it has none."""
        finding = _name_asset_in_hint(self.built.locate(finding), self.path, self.source)
        return replace(finding, file=finding.file or str(self.path))


class Workspace:
    """One content folder, for the length of one command. It is also the `PackSource` for its documents' pins."""

    def __init__(self, ctx: Context, settings: Settings) -> None:
        self.ctx = ctx
        self.settings = settings
        self._loaded: dict[Path, LoadedDocument] = {}
        # Texts that the caller has parsed already, under this profile.
        self.already_parsed: dict[bytes, Source] = {}
        # The documents whose pins are being built, outermost first.
        self._pin_chain: list[Path] = []

    @cached_property
    def profile(self) -> Profile:
        """Return the profile that the settings name, or else the built-in one."""
        if self.settings.profile is None:
            return builtin_profile()
        from studio_cli.folder.own_profile import load_own_profile

        return load_own_profile(self.settings.profile, self.settings.root)

    @cached_property
    def pinned_packs(self) -> "PinnedPacks":
        """Return the finder of the packs that this folder's documents pin."""
        from studio_cli.folder.pinned_packs import PinnedPacks

        return PinnedPacks(self.ctx, self.settings, lambda path: self.load(path).content)

    def pack(self, hash: str) -> bytes | None:
        """Return the pinned pack with this hash, or None if it cannot be found."""
        return self.pinned_packs.pack(hash)

    def asset(self, hash: str) -> bytes | None:
        """Return a pinned pack's asset with this hash, or None if it cannot be found."""
        return self.pinned_packs.asset(hash)

    def read_bytes(self, path: Path) -> bytes:
        """Read a document's file, up to just past the profile's size limit."""
        return read_bounded(self.ctx.fenced(path), self.profile.limit("sourceBytes"))

    def read(self, path: Path) -> tuple[bytes, Source]:
        """Return a file's bytes and its parsed JSON."""
        data = self.read_bytes(path)
        return data, self.parse(path, data)

    def parse(self, path: Path, data: bytes) -> Source:
        """Parse a document's JSON. If that fails, raise a Refusal that names `path`."""
        if self.already_parsed and data in self.already_parsed:
            return self.already_parsed[data]
        # Outside the `try`, because a mistake in the profile is not this file's.
        profile = self.profile
        try:
            return read_document(data, profile)
        except Refusal as refusal:
            raise blame_file(path, refusal) from None

    def load(self, path: Path, already_read: tuple[bytes, Source] | None = None) -> LoadedDocument:
        """Read and build a document. Each file is built only once."""
        real_path = path.resolve()
        if real_path not in self._loaded:
            data, source = already_read or self.read(path)
            self._loaded[real_path] = self.build(path, data, source)
        return self._loaded[real_path]._replace(path=path)

    def build(
        self,
        path: Path,
        data: bytes,
        source: Source | None = None,
        *,
        unsaved_files: Mapping[str, bytes] = {},
    ) -> LoadedDocument:
        """Build these bytes as if they were the file at `path`. They need not be saved there yet.

        Nor need the assets in `unsaved_files`, which are given by their paths from the document. `source` saves
        parsing the bytes again.
        """
        if source is None:
            source = self.parse(path, data)
        pinned_items = _find_pinned_items(source)
        if pinned_items:
            self._build_pinned_items(path, pinned_items)

        def read_asset(_name: str, _platform: str, file: str) -> bytes:
            from studio_cli.folder.asset_files import read_asset_file

            if file in unsaved_files and not (path.parent / file).exists():
                return unsaved_files[file]
            folder = path.absolute().parent.resolve()
            max_bytes = self.profile.limit("packBytes")
            self.ctx.fenced(folder / file)
            return read_asset_file(file, document_folder=folder, root=self.settings.root, max_bytes=max_bytes)

        try:
            built = build_source(source, profile=self.profile, read_asset=read_asset, packs=self)
        except Refusal as refusal:
            if pinned_items:
                refusal = Refusal(*map(self.pinned_packs.explain_missing_pack, refusal.findings))
            findings = [_name_asset_in_hint(finding, path, data) for finding in refusal.findings]
            raise blame_file(path, Refusal(*findings)) from None
        return LoadedDocument(path, data, self.settings, built)

    def _build_pinned_items(self, path: Path, items: Iterable[str]) -> None:
        """Build the folder's documents for the items that `path` pins. Refuse pins that lead in a circle."""
        real_path = path.resolve()
        if real_path in self._pin_chain or len(self._pin_chain) > _MAX_PIN_DEPTH:
            raise Refusal(
                Finding(
                    rule="dependency-cycle",
                    file=str(path),
                    path="/deps",
                    found="The pins lead in a circle",
                    hint='Remove one of them from "deps".',
                )
            )
        self._pin_chain.append(real_path)
        try:
            for item in items:
                self.pinned_packs.build_item(item)
        finally:
            self._pin_chain.pop()


class InputFile(NamedTuple):
    """A file for a command to work on. One that was found in a folder may prove not to be a document."""

    path: Path
    workspace: Workspace
    from_folder: bool

    def read_bytes(self) -> bytes:
        return self.workspace.read_bytes(self.path)

    def read(self) -> tuple[bytes, Source] | None:
        """Return the file's bytes and parsed JSON, or None if it came from a folder and is not a document.

        Raises a Refusal if the file is not JSON and may be a broken document.
        """
        data = self.read_bytes()
        try:
            source = self.workspace.parse(self.path, data)
        except Refusal:
            if self.from_folder and not may_be_broken_document(data):
                return None
            raise
        if self.from_folder and not is_document(source.root.value):
            return None
        return data, source

    def load(self) -> LoadedDocument | None:
        """Read and build the file. Return None if it came from a folder and is not a document."""
        already_read = self.read()
        if already_read is None:
            return None
        return self.workspace.load(self.path, already_read)


def open_workspace(ctx: Context, path: Path) -> Workspace:
    """Return a workspace for the content folder that holds `path`."""
    return Workspace(ctx, _find_settled_folder(path))


def _find_settled_folder(path: Path) -> Settings:
    """Return the settings for `path`, once no transaction is half-way through its content folder."""
    settings = find_settings(path)
    if (settings.root / UNFINISHED_FILE).exists():
        from studio_cli.editing.edit_groups import EditGroups

        EditGroups(settings.root).settle()
    return settings


def blame_file(path: Path, refusal: Refusal) -> Refusal:
    """Return the same refusal, with `path` as the file of each finding that names none."""
    findings = [replace(finding, file=finding.file or str(path)) for finding in refusal.findings]
    return Refusal(*findings)


def find_input_files(ctx: Context, paths: Sequence[Path]) -> list[InputFile]:
    """Return the files in `paths`, and the JSON files under its folders. Each file is returned once."""
    workspaces: dict[Path, Workspace] = {}
    files: dict[Path, InputFile] = {}

    def add(file: Path, settings: Settings, *, from_folder: bool) -> None:
        workspace = workspaces.setdefault(settings.root, Workspace(ctx, settings))
        files.setdefault(file.resolve(), InputFile(file, workspace, from_folder))

    for path in paths:
        path_settings = _find_settled_folder(path)
        if not path.is_dir():
            add(path, path_settings, from_folder=False)
            continue
        for file in find_json_files(path, profile=path_settings.profile):
            settings = _find_settled_folder(file)
            # With no studio.toml, the folder that was named is the content folder of everything under it.
            if not (settings.root / SETTINGS_FILE).is_file():
                settings = path_settings
            add(file, settings, from_folder=True)
    return list(files.values())


def _name_asset_in_hint(finding: Finding, document: Path, data: bytes) -> Finding:
    """Put an asset's real file into a hint to clean it. The check that wrote the hint saw only its bytes."""
    if finding.line is None or "clean-asset FILE" not in finding.hint:
        return finding
    listing = read_json(data, most_bytes=len(data)).find(finding.path or "")
    if listing is None or not isinstance(listing.value, str):
        return finding
    file = shell_path(document.parent / listing.value.replace("\\", "/"))
    return replace(finding, hint=finding.hint.replace("clean-asset FILE", f"clean-asset {file}"))


def _find_pinned_items(source: Source) -> list[str]:
    """Return the keys of a document's `deps`, or none if that is missing or not an object."""
    deps = source.find("/deps")
    if deps is None or not isinstance(deps.value, dict):
        return []
    return list(deps.value)
