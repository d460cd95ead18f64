"""Keeps a snapshot of the documents in a folder, and rebuilds those whose files have changed."""

import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from packs.base.findings import Finding, Refusal
from packs.engine.loading import profile_files
from packs.engine.profile import Profile
from studio_cli.editor.entries import Entry, is_same_state, read_entry
from studio_cli.editor.stamps import Stamp, Stamps, have_changed, stamp_of, stamps_of
from studio_cli.folder.settings import Settings
from studio_cli.folder.workspace import InputFile, Workspace, find_input_files, open_workspace
from studio_cli.framework.context import Context
from studio_cli.framework.result import result_for_error


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    """The state of the whole folder at one moment. Version 0 is from before the first reading."""

    version: int
    entries: Mapping[str, Entry]
    # What keeps the folder as a whole from being read.
    errors: tuple[Finding, ...] = ()


class Folder:
    """The documents of a folder, or one document. Any thread may call any method."""

    def __init__(self, ctx: Context, path: Path) -> None:
        self.ctx = ctx
        # Not resolved, so that a link that is pointed elsewhere is followed.
        self.path = path.absolute()
        self.snapshot = Snapshot(version=0, entries={})
        # When an edit was last published, on the monotonic clock.
        self.last_edit = 0.0
        self._changed = threading.Condition()
        self._refreshing = threading.Lock()
        # An entry stays here while its file is absent, since many editors save by deleting and renaming.
        self._ever_seen: dict[str, Entry] = {}
        self._not_documents: dict[str, Stamp | None] = {}
        self._settings_by_name: dict[str, Settings] = {}
        # The items and their versions, when the documents that pin them were last brought up to date.
        self._pinned_versions: set[tuple[str | None, int]] = set()
        self._profiles: dict[Settings, tuple[Stamps, Profile]] = {}

    def wait_for_change(self, version: int, timeout: float) -> Snapshot:
        """Return the snapshot once its version differs from this one, or after `timeout` seconds."""
        with self._changed:
            self._changed.wait_for(lambda: self.snapshot.version != version, timeout)
            return self.snapshot

    def entry(self, name: str) -> Entry:
        """Return the entry of a file in the folder. Raise a Refusal for any other name."""
        entry = self.snapshot.entries.get(name)
        if entry is None:
            found = f"{name} is not a document in this folder"
            hint = "It may have been moved or deleted. Choose one from the library."
            raise Refusal(Finding(rule="file-not-found", found=found, hint=hint))
        return entry

    def holds(self, path: Path) -> bool:
        """Return whether a path is in the folder, once every link on it is followed."""
        return path.resolve().is_relative_to(self.path.resolve())

    def workspace(self, name: str | None = None) -> Workspace:
        """Return a new workspace for one of the documents, or for the folder itself."""
        settings = self._settings_by_name.get(name or "")
        if settings is None:
            settings = open_workspace(self.ctx, self.path).settings
        workspace = Workspace(self.ctx, settings)
        self._share_profile(workspace)
        return workspace

    def put(self, entry: Entry) -> Entry:
        """Publish the state that an edit has just given a file, and return it with its version."""
        self.last_edit = time.monotonic()
        with self._changed:
            self._publish({**self.snapshot.entries, entry.name: entry}, self.snapshot.errors)
            return self.snapshot.entries[entry.name]

    def refresh(self) -> None:
        """Look at the files again, and publish a snapshot if there is anything new to show."""
        with self._refreshing:
            try:
                self.path.stat()
                self._refresh_files(self._list_files())
            except Exception as error:
                self.report(result_for_error(error).errors)

    def report(self, errors: Sequence[Finding]) -> None:
        """Publish what keeps the folder from being read. The documents stay as they were."""
        with self._changed:
            if tuple(errors) != self.snapshot.errors:
                self._publish(self.snapshot.entries, errors)

    def _list_files(self) -> dict[str, InputFile]:
        """Return the JSON files by the names that the page knows them by: their paths within the folder."""
        files = {}
        for file in find_input_files(self.ctx, [self.path]):
            name = file.path.name
            if file.from_folder:
                name = file.path.relative_to(self.path).as_posix()
            files[name] = file
        return files

    def _refresh_files(self, files: Mapping[str, InputFile]) -> None:
        """Rebuild what was saved and publish it. Then do the same for what pins it."""
        renewed = set()
        for workspace in {file.workspace for file in files.values()}:
            if self._share_profile(workspace):
                renewed.add(workspace)
        known = self.snapshot.entries
        stale = []
        for name, file in files.items():
            has_new_settings = self._settings_by_name.get(name) != file.workspace.settings
            self._settings_by_name[name] = file.workspace.settings
            if has_new_settings or file.workspace in renewed or self._has_changed(name, file, known):
                stale.append(name)
        self._rebuild(stale, files)
        self._rebuild_pinning(files, fresh=set(stale))

    def _rebuild_pinning(self, files: Mapping[str, InputFile], fresh: set[str]) -> None:
        """Rebuild the documents that pin an item which has changed, directly or not. `fresh` ones were just built."""
        while True:
            entries = self.snapshot.entries
            versions = {(entry.item, entry.version) for entry in entries.values()}
            changed_items = {item for item, _version in versions ^ self._pinned_versions}
            self._pinned_versions = versions
            pinning = {name for name, entry in entries.items() if entry.pins & changed_items} - fresh
            if not pinning:
                return
            fresh |= pinning
            self._rebuild(sorted(pinning & files.keys()), files)

    def _has_changed(self, name: str, file: InputFile, known: Mapping[str, Entry]) -> bool:
        """Return whether a file, or one of its assets, is not as it was when it was last read."""
        stamp = stamp_of(file.path)
        entry = known.get(name)
        if entry is None:
            return name not in self._not_documents or self._not_documents[name] != stamp
        if stamp is None and not file.path.is_symlink():
            # It went after the folder was listed. The next refresh needs its last stamp, to follow a rename.
            return False
        # After an edit, the file nearly always holds what the edit wrote, and need not be built again.
        if entry.stamps[entry.path] is None and stamp and file.read_bytes() == entry.data:
            entry.stamps[entry.path] = stamp
        return have_changed(entry.stamps)

    def _rebuild(self, names: Sequence[str], files: Mapping[str, InputFile]) -> None:
        """Read the named files again, drop the entries whose files are gone, and publish the result."""
        before = self.snapshot.entries
        read = {}
        for name in names:
            stamp = stamp_of(files[name].path)
            entry = read_entry(name, files[name], self._find_previous(name, stamp, files))
            if entry:
                read[name] = entry
            else:
                self._not_documents[name] = stamp
        with self._changed:
            entries = {name: entry for name, entry in self.snapshot.entries.items() if name in files}
            for name, entry in read.items():
                # Otherwise an edit was published during the reading, and is the newer of the two.
                if entries.get(name) is before.get(name):
                    entries[name] = entry
            self._publish(entries, errors=())

    def _find_previous(self, name: str, stamp: Stamp | None, files: Mapping[str, InputFile]) -> Entry | None:
        """Return the last entry of this file, under this name or under the one that it had before a rename."""
        if name in self._ever_seen or stamp is None:
            return self._ever_seen.get(name)
        for entry in self.snapshot.entries.values():
            old_stamp = entry.stamps[entry.path]
            if entry.name not in files and old_stamp and old_stamp.is_same_file(stamp):
                return entry
        return None

    def _share_profile(self, workspace: Workspace) -> bool:
        """Give a workspace the profile that is already loaded. Return True if it had to be loaded anew."""
        folder = workspace.settings.profile
        paths = []
        if folder:
            paths = list(profile_files(folder)) if folder.is_dir() else [folder]
        stamps = stamps_of(paths)
        kept = self._profiles.get(workspace.settings)
        if kept and kept[0] == stamps:
            workspace.profile = kept[1]
            return False
        self._profiles[workspace.settings] = stamps, workspace.profile
        return True

    def _publish(self, entries: Mapping[str, Entry], errors: Sequence[Finding]) -> None:
        """Replace the snapshot, and wake those who wait if anything differs. The caller holds the lock."""
        old = self.snapshot
        is_new = old.version == 0 or old.errors != tuple(errors) or old.entries.keys() != entries.keys()
        numbered = {}
        for name, entry in sorted(entries.items()):
            previous = old.entries.get(name)
            if previous is entry:
                numbered[name] = entry
            elif previous and is_same_state(previous, entry):
                numbered[name] = replace(previous, stamps=entry.stamps)
            else:
                numbered[name] = replace(entry, version=old.version + 1)
                is_new = True
        self._ever_seen |= numbered
        self.snapshot = Snapshot(version=old.version + is_new, entries=numbered, errors=tuple(errors))
        if is_new:
            self._changed.notify_all()
