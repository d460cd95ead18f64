"""Watches a folder, and rebuilds its documents as their files change."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from watchfiles import watch

from packs.base.findings import Finding
from studio_cli.folder.settings import SETTINGS_FILE, find_settings
from studio_cli.folder.workspace import InputFile, LoadedDocument, find_input_files
from studio_cli.framework.context import Context
from studio_cli.framework.result import result_for_error

# An editor's save is several events. They count as one once this many milliseconds pass without another.
_QUIET_MS = 15
# With no events, the watcher still wakes this often.
_WAKE_MS = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class WatchedDocument:
    """The state of one document's file."""

    name: str
    # The last save that had no errors.
    last_valid: LoadedDocument | None
    # The errors of the latest save.
    errors: tuple[Finding, ...]
    # The version of the snapshot in which this document last changed.
    version: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    """The state of the whole folder at one moment. Version 0 is from before the first reading."""

    version: int
    documents: dict[str, WatchedDocument]
    # What keeps the folder as a whole from being read.
    errors: tuple[Finding, ...] = ()


class FolderWatcher:
    """Keeps a snapshot of a folder, or of one document. One thread calls `watch`, and others read the snapshot."""

    def __init__(self, ctx: Context, path: Path) -> None:
        self._ctx = ctx
        self._path = path.absolute()
        self._settings = find_settings(path)
        self.snapshot = Snapshot(version=0, documents={})
        self._snapshot_changed = threading.Condition()
        # A document stays here while its file is absent, since many editors save by deleting and renaming.
        self._ever_seen: dict[str, WatchedDocument] = {}

    def wait_for_change(self, version: int, timeout: float) -> Snapshot:
        """Return the snapshot once its version differs from this one, or after `timeout` seconds."""
        with self._snapshot_changed:
            self._snapshot_changed.wait_for(lambda: self.snapshot.version != version, timeout)
            return self.snapshot

    def watch(self, stop: threading.Event) -> None:
        """Keep the snapshot up to date with the content folder and the profile, until `stop` is set."""
        folders = {self._settings.root}
        profile = self._settings.profile
        if profile and profile.is_dir():
            folders.add(profile)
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
            is_first_reading = True
            for changes in events:
                if changes or is_first_reading:
                    self._refresh({Path(path).resolve() for _, path in changes})
                is_first_reading = False
        except OSError as error:
            self._publish(self.snapshot.documents, result_for_error(error).errors)

    def _refresh(self, changed_paths: set[Path]) -> None:
        """Rebuild the documents that these changed files affect, and publish the result."""
        try:
            input_files = find_input_files(self._ctx, [self._path])
        except Exception as error:
            self._publish(self.snapshot.documents, result_for_error(error).errors)
            return
        files = {self._display_name(file): file for file in input_files}
        documents = {name: watched for name, watched in self.snapshot.documents.items() if name in files}

        saved = {}
        affected = {}
        for name, file in files.items():
            if name not in documents or file.path.resolve() in changed_paths:
                saved[name] = file
            elif _may_be_affected(documents[name], changed_paths):
                affected[name] = file
        # What was saved shows at once. What may depend on it follows.
        self._rebuild_and_publish(documents, saved)
        self._rebuild_and_publish(documents, dict(sorted(affected.items())))

    def _rebuild_and_publish(
        self, documents: dict[str, WatchedDocument], files: dict[str, InputFile]
    ) -> None:
        """Rebuild these files into `documents`, and publish a snapshot if there is anything new to show."""
        for name, file in files.items():
            watched = self._rebuild(name, file)
            if watched:
                documents[name] = watched
        if documents != self.snapshot.documents or self.snapshot.errors or self.snapshot.version == 0:
            self._publish(documents)

    def _display_name(self, file: InputFile) -> str:
        """Return the name by which the page knows a file: its path within the watched folder."""
        if file.from_folder:
            return file.path.relative_to(self._path).as_posix()
        return file.path.name

    def _rebuild(self, name: str, file: InputFile) -> WatchedDocument | None:
        """Build one file and return its new state, or None if it is not a document."""
        previous = self._ever_seen.get(name)
        last_valid = None
        if previous:
            last_valid = previous.last_valid
            # A file that has been a document is still one when a save leaves too little to tell.
            file = file._replace(from_folder=False)
        errors: tuple[Finding, ...] = ()
        try:
            loaded = file.load()
            if loaded is None:
                return None
            if last_valid is None or not _is_same_build(last_valid, loaded):
                last_valid = loaded
        except Exception as error:
            errors = tuple(result_for_error(error).errors)
        watched = WatchedDocument(
            name=name, last_valid=last_valid, errors=errors, version=self.snapshot.version + 1
        )
        if previous and replace(watched, version=previous.version) == previous:
            return previous
        self._ever_seen[name] = watched
        return watched

    def _publish(self, documents: dict[str, WatchedDocument], errors: Sequence[Finding] = ()) -> None:
        """Replace the snapshot with the next version, and wake the threads that wait for a change."""
        with self._snapshot_changed:
            self.snapshot = Snapshot(
                version=self.snapshot.version + 1,
                documents=dict(sorted(documents.items())),
                errors=tuple(errors),
            )
            self._snapshot_changed.notify_all()


def _is_same_build(old: LoadedDocument, new: LoadedDocument) -> bool:
    """Return whether two builds of a document have the same text, the same pack and the same profile."""
    return (
        old.source == new.source
        and old.content.hash == new.content.hash
        and old.content.profile.source == new.content.profile.source
    )


def _may_be_affected(watched: WatchedDocument, changed_paths: set[Path]) -> bool:
    """Return whether a change to other files may change how this document builds."""
    document = watched.last_valid
    if watched.errors or document is None:
        return True
    if document.content.assets or document.content.deps:
        return True
    profile = document.settings.profile
    for path in changed_paths:
        if path.name == SETTINGS_FILE:
            return True
        if profile and path.is_relative_to(profile.resolve()):
            return True
    return False
