"""Keeps the phone's folder: its files, and the state that says what they are."""

import secrets
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from packs.phone import disk
from packs.phone.content_list import ContentList
from packs.phone.files import Files
from packs.phone.state import Lease, State, read_state, write_state
from packs.phone.trust import Trust
from packs.wire.channels import Channel
from packs.wire.root import Root

# Takes a state and returns the changed state. It is run again if another process writes the state first.
Change = Callable[[State], State]

_STATE_FILE = "state"
# This copy means that one damaged file does not make the phone forget its kills.
_SPARE_STATE_FILE = "state.spare"
_TEMPORARY_STATE_FILE = "state.draft"
# The lock is held for one write. A process that is frozen while holding it must not hold up a splash.
_LOCK_TIMEOUT_SECONDS = 0.5
_RANDOM_ID_BYTES = 8


class Store:
    """The phone's folder, which several threads and processes may share.

    A change to the state applies in this process at once, and stays queued until it has been written to disk.
    So a full disk cannot block a change, such as a kill. Processes take turns to write.
    """

    def __init__(self, folder: Path, root: Root, channel: Channel, shipped: Path | None = None) -> None:
        self.files = Files(folder, shipped)
        # The hashes of the packs that this process has begun to load and has not yet confirmed.
        self.packs_loading: set[str] = set()
        # The error that stopped the last save, if changes are still queued because of it.
        self.save_error: OSError | None = None
        self._folder = folder
        self._state_file = folder / _STATE_FILE
        self._app_root = root
        self._channel = channel
        self._process_id = secrets.token_hex(_RANDOM_ID_BYTES)
        # The mutex is for this process's threads, and the write lock is for other processes.
        self._mutex = threading.RLock()
        self._write_lock = FileLock(folder / "lock", timeout=_LOCK_TIMEOUT_SECONDS, thread_local=False)
        self._running_lock = self._make_running_lock(self._process_id)
        self._queued_changes: list[Change] = []
        # The bytes of the state file when this process last read or wrote it.
        self._state_file_data: bytes | None = None
        self._state = State(trust=Trust(roots=(root,)))
        self._content_list = ContentList(None, self.files)
        if shipped is not None:
            self._stage_shipped_store(shipped)

    @property
    def state(self) -> State:
        """Return the state on disk, which another process may just have written, plus the queued changes."""
        with self._mutex:
            data = disk.read(self._state_file)
            if data is None or data != self._state_file_data:
                self._state = self._reload_state()
                self._state_file_data = data
            return self._state

    @property
    def state_bytes(self) -> int:
        """Return how many bytes the state file and its spare copy take together."""
        return 2 * len(self._state_file_data or b"")

    def snapshot(self) -> tuple[State, ContentList]:
        """Return the state with its adopted list. A list of another channel counts as no list."""
        with self._mutex:
            while True:
                state = self.state
                adopted = state.adopted
                if adopted is not None and adopted.channel != self._channel:
                    adopted = None
                if self._content_list.adopted != adopted or self._content_list.has_missing_pages:
                    self._content_list = ContentList(adopted, self.files)
                # Pages are also missing when another process has just moved to a newer list. Then read again.
                if not self._content_list.has_missing_pages or self.state.adopted == state.adopted:
                    return state, self._content_list

    def schedule_verification(self) -> None:
        """Have each file hashed again when it is next needed, and both state files rewritten if they differ."""
        with self._mutex:
            self.files.forget_hashes()
            if disk.read(self._state_file) != disk.read(self._folder / _SPARE_STATE_FILE):
                # This changes nothing, but it makes the next save write both copies.
                self._queued_changes.append(lambda state: state)
            self._content_list = ContentList(None, self.files)

    def stage(self, change: Change) -> None:
        """Apply a change in this process, and leave writing it to the next `save`."""
        with self._mutex:
            before = self.state
            self._state = change(before)
            if self._state != before:
                self._queued_changes.append(change)

    def update(self, change: Change) -> bool:
        """Apply a change and save it. Return whether all changes are on disk."""
        self.stage(change)
        return self.save()

    def save(self) -> bool:
        """Write the queued changes. Return whether all are on disk. If they are not, `save_error` says why."""
        with self._mutex:
            try:
                if self._queued_changes:
                    with self._write_lock:
                        self._write_state_files()
            except OSError as error:
                self.save_error = error
                return False
            self.save_error = None
            return True

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Lock the store, so that no other thread or process takes a lease during the `with` block.

        If the write lock cannot be taken, the block still runs, but a `save` inside it fails in the same way.
        """
        with self._mutex, ExitStack() as locks:
            with suppress(OSError):
                locks.enter_context(self._write_lock)
            yield

    @contextmanager
    def lease(self, pack_hashes: Collection[str]) -> Iterator[None]:
        """Keep these packs and their dependencies from being removed, by any process, during the `with` block."""
        lease_id = secrets.token_hex(_RANDOM_ID_BYTES)
        lease = Lease(process=self._process_id, packs=tuple(pack_hashes))
        with self._mutex, suppress(OSError):
            if not self._running_lock.is_locked:
                self._running_lock.acquire()
        self._drop_leases_of_ended_processes()
        self.update(lambda state: state.with_lease(lease_id, lease))
        try:
            yield
        finally:
            self.update(lambda state: state.without_leases([lease_id]))

    def leased_packs(self) -> set[str]:
        """Return the hashes of the packs that any running process has leased."""
        self._drop_leases_of_ended_processes()
        pack_hashes: set[str] = set()
        for lease in self.state.leases.values():
            pack_hashes.update(lease.packs)
        return pack_hashes

    def close(self) -> None:
        """Save the queued changes, and let other processes see that this one's leases have ended."""
        with self._mutex:
            self.save()
            if self._running_lock.is_locked:
                self._running_lock.release()
                disk.remove(self._running_lock.lock_file)

    def _stage_shipped_store(self, shipped: Path) -> None:
        """Take over the state of the store inside the app, unless it is damaged or from another registry."""
        shipped_state = _read_state_in(shipped)
        if shipped_state is None or shipped_state.trust.contradicts(self._app_root):
            return
        self.stage(lambda state: _merge_shipped_state(state, shipped_state, self._channel))

    def _reload_state(self) -> State:
        """Read the state from disk, and apply the queued changes to it.

        A state that is damaged, or is from another registry, is replaced by an empty one.
        """
        state = _read_state_in(self._folder)
        if state is None or state.trust.contradicts(self._app_root):
            state = State(trust=Trust(roots=(self._app_root,)))
        state = state.with_root(self._app_root)
        for change in self._queued_changes:
            state = change(state)
        return state

    def _write_state_files(self) -> None:
        """Write the state and its spare copy, and empty the queue. The caller holds both locks."""
        data = write_state(self.state)
        self.files.flush()
        disk.replace_file(self._state_file, data, temporary=self._folder / _TEMPORARY_STATE_FILE)
        self._state_file_data = data
        self._queued_changes = []
        with suppress(OSError):
            disk.flush_folder(self._folder)
            disk.overwrite(self._folder / _SPARE_STATE_FILE, data)

    def _drop_leases_of_ended_processes(self) -> None:
        lease_ids = set()
        for lease_id, lease in self.state.leases.items():
            if self._has_process_ended(lease.process):
                lease_ids.add(lease_id)
        if lease_ids:
            self.stage(lambda state: state.without_leases(lease_ids))

    def _make_running_lock(self, process_id: str) -> FileLock:
        """Return the lock that a process holds while it runs. The system releases it however the process ends."""
        return FileLock(self._folder / "running" / process_id, timeout=0, thread_local=False)

    def _has_process_ended(self, process_id: str) -> bool:
        """Return whether another process's running lock is free. If it is, remove the lock's file."""
        if process_id == self._process_id:
            return False
        try:
            with self._make_running_lock(process_id) as lock:
                disk.remove(lock.lock_file)
        except OSError:
            return False
        return True


def _read_state_in(folder: Path) -> State | None:
    """Read a folder's state file, or else its spare copy. Return None if both are absent or damaged."""
    for name in (_STATE_FILE, _SPARE_STATE_FILE):
        state = read_state(disk.read(folder / name) or b"")
        if state is not None:
            return state
    return None


def _merge_shipped_state(state: State, shipped: State, channel: Channel) -> State:
    """Return the state with the shipped store's roots, head, kills, list and packs added.

    The rule is the same as for anything from the CDN: only what is newer counts.
    """
    if shipped.adopted is None or shipped.adopted.channel != channel:
        return state
    has_own_list = state.adopted is not None and state.adopted.channel == channel
    own_head = state.trust.heads.get(channel)
    if has_own_list and own_head is not None and own_head.order >= shipped.adopted.order:
        return state
    for root in shipped.trust.roots:
        state = state.with_root(root)
    state = state.with_head(shipped.trust.heads[channel])
    state = state.with_kills(shipped.trust.kills)
    state = state.with_list(shipped.adopted)
    # Where both stores have a pack, the phone's own registration is kept.
    registered = dict(shipped.registered)
    registered.update(state.registered)
    return replace(state, registered=registered)
