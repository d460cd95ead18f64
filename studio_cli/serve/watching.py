"""The documents of a folder, kept up to date as files change."""

import threading
from dataclasses import dataclass, replace
from pathlib import Path

from watchfiles import watch

from packs.base.findings import Finding
from studio_cli.folder.settings import FILE_NAME, find_settings
from studio_cli.folder.workspace import Loaded, Named, name_files
from studio_cli.framework.command_table import failed
from studio_cli.framework.context import Context

# An editor's save is several events. They count as one once this many milliseconds pass without another.
_QUIET_MS = 15
_WAKE_MS = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """`good` is the last save that had no errors. `errors` are those of the file as it is now."""

    name: str
    good: Loaded | None
    errors: tuple[Finding, ...]
    version: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    version: int
    entries: dict[str, Entry]
    # What keeps the folder as a whole from being read.
    errors: tuple[Finding, ...] = ()


class Folder:
    def __init__(self, ctx: Context, path: Path) -> None:
        self._ctx, self._path = ctx, path.absolute()
        self.settings = find_settings(path)
        self.snapshot = Snapshot(version=0, entries={})
        self._changed = threading.Condition()
        # Outlives a file's absence, since many editors save by deleting and renaming.
        self._known: dict[str, Entry] = {}

    def after(self, version: int, timeout: float) -> Snapshot:
        """Waits for a snapshot other than this version."""
        with self._changed:
            self._changed.wait_for(lambda: self.snapshot.version != version, timeout)
            return self.snapshot

    def follow(self, stop: threading.Event) -> None:
        folders = {self.settings.root, *filter(Path.is_dir, filter(None, [self.settings.profile]))}
        events = watch(
            *folders,
            step=_QUIET_MS,
            stop_event=stop,
            rust_timeout=_WAKE_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        try:
            # The first reading waits until the watcher is running, so that no save falls between the two.
            for turn, changes in enumerate(events):
                if changes or not turn:
                    self._refresh({Path(path).resolve() for _, path in changes})
        except OSError as error:
            self._publish(self.snapshot.entries, tuple(failed(error).errors))

    def _refresh(self, changed: set[Path]) -> None:
        try:
            files = name_files(self._ctx, [self._path])
        except Exception as error:
            self._publish(self.snapshot.entries, tuple(failed(error).errors))
            return
        names = {self._name(file): file for file in files}
        entries = {name: entry for name, entry in self.snapshot.entries.items() if name in names}
        saved = [
            name for name, file in names.items() if file.path.resolve() in changed or name not in entries
        ]
        # What was saved shows at once. What may depend on it follows.
        for batch in (
            saved,
            [name for name in entries if name not in saved and _stale(entries[name], changed)],
        ):
            entries |= {name: entry for name in batch if (entry := self._read(name, names[name]))}
            if entries != self.snapshot.entries or self.snapshot.errors or not self.snapshot.version:
                self._publish(entries)

    def _name(self, file: Named) -> str:
        return file.path.relative_to(self._path).as_posix() if file.from_folder else file.path.name

    def _read(self, name: str, file: Named) -> Entry | None:
        before = self._known.get(name)
        good, errors = before.good if before else None, tuple[Finding, ...]()
        try:
            # A file that has been a document is still one when a save leaves too little to tell.
            loaded = file._replace(from_folder=file.from_folder and before is None).load()
            if loaded is None:
                return None
            if not (good and good.source == loaded.source and _same_pack(good, loaded)):
                good = loaded
        except Exception as error:
            errors = tuple(failed(error).errors)
        entry = Entry(name=name, good=good, errors=errors, version=before.version if before else 0)
        self._known[name] = entry if entry == before else replace(entry, version=self.snapshot.version + 1)
        return self._known[name]

    def _publish(self, entries: dict[str, Entry], errors: tuple[Finding, ...] = ()) -> None:
        with self._changed:
            ordered = dict(sorted(entries.items()))
            self.snapshot = Snapshot(version=self.snapshot.version + 1, entries=ordered, errors=errors)
            self._changed.notify_all()


def _same_pack(one: Loaded, other: Loaded) -> bool:
    return (
        one.content.hash == other.content.hash and one.content.profile.source == other.content.profile.source
    )


def _stale(entry: Entry, changed: set[Path]) -> bool:
    if entry.errors or entry.good is None or entry.good.content.assets or entry.good.content.deps:
        return True
    profile = entry.good.settings.profile
    return any(
        path.name == FILE_NAME or (profile and path.is_relative_to(profile.resolve())) for path in changed
    )
