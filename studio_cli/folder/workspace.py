"""Documents on disk, built against their content folder: its settings, profile, assets and other documents."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.source import Source
from packs.documents.compiler.document import read_document
from packs.engine.loading import builtin_profile
from packs.engine.profile import Profile
from packs.model.content import Content
from packs.packing.building import Built, build_source
from studio_cli.folder.document_paths import is_document, json_files, may_be_document, read_bounded
from studio_cli.folder.settings import FILE_NAME, Settings, find_settings
from studio_cli.framework.context import Context

if TYPE_CHECKING:
    from packs.model.scenario import Scenario
    from studio_cli.folder.pinned_packs import Pinned

# Deeper than any chain of pins that would build, and well within Python's stack.
_DEEPEST = 32

Docs = Annotated[list[Path], "Documents, or folders of them."]


class Loaded(NamedTuple):
    """A document with no mistake in it."""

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

    def locate(self, finding: Finding) -> Finding:
        return replace(self.built.locate(finding), file=finding.file or str(self.path))


class Workspace:
    """One content folder, for the length of one command."""

    def __init__(self, ctx: Context, settings: Settings) -> None:
        self.ctx = ctx
        self.settings = settings
        self._loaded: dict[Path, Loaded] = {}
        self._building: list[Path] = []

    @cached_property
    def profile(self) -> Profile:
        if self.settings.profile is None:
            return builtin_profile()
        from studio_cli.folder.own_profile import own_profile

        return own_profile(self.settings.profile, self.settings.root)

    @cached_property
    def pinned(self) -> "Pinned":
        from studio_cli.folder.pinned_packs import Pinned

        return Pinned(self.ctx, self.settings, lambda path: self.load(path).content)

    def pack(self, hash: str) -> bytes | None:
        return self.pinned.pack(hash)

    def asset(self, hash: str) -> bytes | None:
        return self.pinned.asset(hash)

    def read(self, path: Path) -> tuple[bytes, Source]:
        data = read_bounded(self.ctx.fenced(path), self.profile.limit("sourceBytes"))
        return data, self.parse(path, data)

    def parse(self, path: Path, data: bytes) -> Source:
        profile = self.profile
        try:
            return read_document(data, profile)
        except Refusal as refusal:
            raise in_file(path, refusal) from None

    def load(self, path: Path, read: tuple[bytes, Source] | None = None) -> Loaded:
        key = path.resolve()
        if key not in self._loaded:
            self._loaded[key] = self.build(path, *(read or self.read(path)))
        return self._loaded[key]._replace(path=path)

    def build(self, path: Path, data: bytes, source: Source) -> Loaded:
        """Build these bytes as if they were the file's, which they need not be yet."""
        has_pins = self._gather_pins(path, source)

        def read_asset(_name: str, _platform: str, file: str) -> bytes:
            from studio_cli.folder.asset_files import read_asset_file

            beside, most = path.absolute().parent.resolve(), self.profile.limit("packBytes")
            self.ctx.fenced(beside / file)
            return read_asset_file(file, beside=beside, root=self.settings.root, most_bytes=most)

        try:
            built = build_source(source, profile=self.profile, read_asset=read_asset, packs=self)
        except Refusal as refusal:
            explained = Refusal(*map(self.pinned.explain, refusal.findings)) if has_pins else refusal
            raise in_file(path, explained) from None
        return Loaded(path, data, self.settings, built)

    def _gather_pins(self, path: Path, source: Source) -> bool:
        deps = source.find("/deps")
        if deps is None or not isinstance(deps.value, dict) or not deps.value:
            return False
        if path.resolve() in self._building or len(self._building) > _DEEPEST:
            found, hint = "The pins lead in a circle", 'Remove one of them from "deps".'
            raise Refusal(
                Finding(rule="dependency-cycle", file=str(path), path="/deps", found=found, hint=hint)
            )
        self._building.append(path.resolve())
        try:
            for item in deps.value:
                self.pinned.gather(item)
        finally:
            self._building.pop()
        return True


class Named(NamedTuple):
    """A file to work on. One that a folder turned up may prove to be something other than a document."""

    path: Path
    workspace: Workspace
    from_folder: bool

    def read_bytes(self) -> bytes:
        return read_bounded(self.workspace.ctx.fenced(self.path), self.workspace.profile.limit("sourceBytes"))

    def read(self) -> tuple[bytes, Source] | None:
        """None if it came from a folder and is not a document. A file that may be a broken one is refused."""
        data = self.read_bytes()
        try:
            source = self.workspace.parse(self.path, data)
        except Refusal:
            if self.from_folder and not may_be_document(data):
                return None
            raise
        return None if self.from_folder and not is_document(source.root.value) else (data, source)

    def load(self) -> Loaded | None:
        read = self.read()
        return read and self.workspace.load(self.path, read)


def workspace_of(ctx: Context, path: Path) -> Workspace:
    return Workspace(ctx, find_settings(path))


def in_file(path: Path, refusal: Refusal) -> Refusal:
    return Refusal(*(replace(finding, file=finding.file or str(path)) for finding in refusal.findings))


def name_files(ctx: Context, paths: Sequence[Path]) -> list[Named]:
    """The files among the paths and under those that are folders, each once."""
    workspaces: dict[Path, Workspace] = {}
    named: dict[Path, Named] = {}
    for path in paths:
        given, is_folder = find_settings(path), path.is_dir()
        for file in json_files(path, profile=given.profile) if is_folder else (path,):
            settings = find_settings(file) if is_folder else given
            # With no studio.toml, a folder that was named is the content folder of everything under it.
            settings = settings if (settings.root / FILE_NAME).is_file() else given
            workspace = workspaces.setdefault(settings.root, Workspace(ctx, settings))
            named.setdefault(file.resolve(), Named(file, workspace, is_folder))
    return list(named.values())


def load_documents(ctx: Context, paths: Sequence[Path]) -> tuple[list[Loaded], list[Finding]]:
    """The documents that build, dependencies first, and the mistakes of those that do not."""
    from studio_cli.batch.run import each_document

    loaded, findings = each_document(ctx, paths, "Reading", Named.load, here=True)
    # A pack's closure is larger than that of anything which it pins.
    loaded.sort(key=lambda each: len(each.content.closure()) if each.built.document.deps else 1)
    return loaded, findings + duplicates(
        paths, [(each.built.document.item, str(each.path)) for each in loaded]
    )


def duplicates(paths: Sequence[Path], files: Sequence[tuple[str, str]]) -> list[Finding]:
    """Of (item, file) pairs, those that a folder holds a second time. Files named one by one may be drafts."""
    first: dict[str, str] = {}
    return [
        Finding(
            rule="duplicate-item",
            file=file,
            path="/id",
            found=f"{first[item]} is {item} too",
            hint="Give one of the two another id, or move it out of the folder.",
        )
        for item, file in files
        if Path(file) not in paths and first.setdefault(item, file) != file
    ]
