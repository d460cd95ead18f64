"""The phone's folder: its files, and a state that processes change in turn and a full disk cannot block."""

import secrets
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from packs.phone import disk
from packs.phone.catalogue import Catalogue
from packs.phone.files import Files
from packs.phone.state import Lease, State, read_state, write_state
from packs.phone.trust import Trust
from packs.wire.channels import Channel
from packs.wire.root import Root

Change = Callable[[State], State]

# The second is a copy, so that one damaged file does not make the phone forget its kills.
_STATE_FILES = ("state", "state.spare")
# The lock is held for one write. A process that is frozen while holding it must not hold up a splash.
_LOCK_SECONDS = 0.5


class Store:
    """A change applies in this process at once. It stays queued until a write has put it on disk."""

    def __init__(self, folder: Path, root: Root, channel: Channel, shipped: Path | None = None) -> None:
        self.files = Files(folder, shipped)
        self.process = secrets.token_hex(8)
        # The packs that this process has begun to load and not yet confirmed.
        self.loading: set[str] = set()
        # Why changes are still queued.
        self.failure: OSError | None = None
        self._folder, self._root, self._channel = folder, root, channel
        self._mutex = threading.RLock()
        self._lock = FileLock(folder / "lock", timeout=_LOCK_SECONDS, thread_local=False)
        self._alive = self._sign_of_life(self.process)
        self._queued: list[Change] = []
        self._read: bytes | None = None
        self._state = State(trust=Trust(roots=(root,)))
        self._catalogue = Catalogue(None, self.files)
        if shipped and (filled := _first_state(shipped)) and not filled.trust.contradicts(root):
            self.stage(lambda state: _with_shipped(state, filled, channel))

    @property
    def state(self) -> State:
        """The state on disk, which another process may just have written, with the queued changes."""
        with self._mutex:
            data = disk.read(self._folder / _STATE_FILES[0])
            if data != self._read or data is None:
                state = _first_state(self._folder)
                if state is None or state.trust.contradicts(self._root):
                    state = State(trust=Trust(roots=(self._root,)))
                state = state.with_root(self._root)
                for change in self._queued:
                    state = change(state)
                self._read, self._state = data, state
            return self._state

    @property
    def state_bytes(self) -> int:
        return len(_STATE_FILES) * len(self._read or b"")

    def snapshot(self) -> tuple[State, Catalogue]:
        """The state with its adopted list. A list of another channel counts as none."""
        with self._mutex:
            while True:
                state = self.state
                adopted = state.adopted if state.adopted and state.adopted.channel == self._channel else None
                if self._catalogue.adopted != adopted or not self._catalogue.whole:
                    self._catalogue = Catalogue(adopted, self.files)
                # Pages are also missing when another process has just moved on to a newer list.
                if self._catalogue.whole or self.state.adopted == state.adopted:
                    return state, self._catalogue

    def doubt(self) -> None:
        """Take nothing on disk for granted: each file is hashed again when it is next needed."""
        with self._mutex:
            self.files.doubt()
            if len({disk.read(self._folder / name) for name in _STATE_FILES}) > 1:
                # A change of nothing, so that both copies are written again.
                self._queued.append(lambda state: state)
            self._catalogue = Catalogue(None, self.files)

    def stage(self, change: Change) -> None:
        """Apply a change, and leave writing it to the next `save`."""
        with self._mutex:
            before = self.state
            self._state = change(before)
            if self._state != before:
                self._queued.append(change)

    def update(self, change: Change) -> bool:
        self.stage(change)
        return self.save()

    def save(self) -> bool:
        """Whether all changes are now on disk."""
        with self._mutex:
            try:
                if self._queued:
                    with self._lock:
                        self._write()
                self.failure = None
            except OSError as error:
                self.failure = error
            return self.failure is None

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """While inside, no thread or process takes a lease. Without the lock, `save` fails in its turn."""
        with self._mutex, ExitStack() as held:
            with suppress(OSError):
                held.enter_context(self._lock)
            yield

    @contextmanager
    def lease(self, packs: Collection[str]) -> Iterator[None]:
        """Keep these packs, with their closures, from being removed by any process."""
        name, lease = secrets.token_hex(8), Lease(process=self.process, packs=tuple(packs))
        with self._mutex, suppress(OSError):
            if not self._alive.is_locked:
                self._alive.acquire()
        self._drop_ended_leases()
        self.update(lambda state: state.with_lease(name, lease))
        try:
            yield
        finally:
            self.update(lambda state: state.without(leases=[name]))

    def leased(self) -> set[str]:
        self._drop_ended_leases()
        return {pack for lease in self.state.leases.values() for pack in lease.packs}

    def close(self) -> None:
        with self._mutex:
            self.save()
            if self._alive.is_locked:
                self._alive.release()
                disk.remove(Path(self._alive.lock_file))

    def _write(self) -> None:
        data = write_state(self.state)
        self.files.flush()
        disk.replace_file(self._folder / _STATE_FILES[0], data, draft=self._folder / "state.draft")
        self._read, self._queued = data, []
        with suppress(OSError):
            disk.flush_folder(self._folder)
            disk.overwrite(self._folder / _STATE_FILES[1], data)

    def _drop_ended_leases(self) -> None:
        if ended := {name for name, lease in self.state.leases.items() if self._has_ended(lease.process)}:
            self.stage(lambda state: state.without(leases=ended))

    def _sign_of_life(self, process: str) -> FileLock:
        """A lock that a process holds while it lives, and that the system releases however it ends."""
        return FileLock(self._folder / "running" / process, timeout=0, thread_local=False)

    def _has_ended(self, process: str) -> bool:
        if process == self.process:
            return False
        try:
            with self._sign_of_life(process) as lock:
                disk.remove(Path(lock.lock_file))
        except OSError:
            return False
        return True


def _first_state(folder: Path) -> State | None:
    copies = (read_state(disk.read(folder / name) or b"") for name in _STATE_FILES)
    return next(filter(None, copies), None)


def _with_shipped(state: State, filled: State, channel: Channel) -> State:
    """Take over the store inside the app, by the rules for anything else: only what is newer counts."""
    shipped, own, seen = filled.adopted, state.adopted, state.trust.heads.get(channel)
    if not shipped or shipped.channel != channel:
        return state
    if own and own.channel == channel and seen and seen.order >= shipped.order:
        return state
    for root in filled.trust.roots:
        state = state.with_root(root)
    state = state.with_head(filled.trust.heads[channel]).with_kills(filled.trust.kills).with_list(shipped)
    return replace(state, registered={**filled.registered, **state.registered})
