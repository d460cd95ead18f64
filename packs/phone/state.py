"""Defines everything that a phone remembers, and reads and writes it as one file.

The names of the dataclasses' fields are the keys in that file, so they must not change.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self, TypeVar

from packs.phone.trust import Kills, Trust
from packs.wire.channels import Channel
from packs.wire.fields import Fields, sha256
from packs.wire.head import Head
from packs.wire.lists import PageRef
from packs.wire.offers import Entry
from packs.wire.paths import asset_path, envelope_path, pack_path
from packs.wire.report import Outcome as LoadOutcome
from packs.wire.root import ROLES, Root

# The file's first line is this label and the checksum of the rest.
_FILE_LABEL = "packhouse-store-1"
# One unconfirmed load may mean that the player closed the app. Three in a row mean that the pack crashes it.
_UNCONFIRMED_LOADS_TO_FAIL = 3

T = TypeVar("T")


@dataclass(frozen=True, slots=True, kw_only=True)
class AdoptedList:
    """Names the content list that the phone uses."""

    channel: Channel
    # The `Head.order` of the head that named this list.
    order: tuple[int, int]
    hash: str
    pages: tuple[PageRef, ...]
    # A copy of the entries that every launch needs, as JSON by item: those of required and stored items.
    excerpt: Mapping[str, Mapping[str, Any]] = field(compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Registration:
    """Records that an offered pack, its envelope, its pins and their assets were all stored and verified."""

    item: str
    # The hash of the pack, followed by the hashes of its pins.
    closure: tuple[str, ...]
    assets: tuple[str, ...]
    envelope: str
    # The channel that the envelope names.
    channel: Channel
    # The root, channel, platform and api that it was verified for. If one changes, it is verified again.
    basis: str
    # A pack that was used more recently has a higher number. It is not a time, because the clock may be wrong.
    used: int = 0

    @property
    def pack(self) -> str:
        """Return the hash of the offered pack."""
        return self.closure[0]

    @property
    def paths(self) -> list[str]:
        """Return the paths of the envelope, the packs and the assets."""
        paths = [envelope_path(self.envelope)]
        paths.extend(map(pack_path, self.closure))
        paths.extend(map(asset_path, self.assets))
        return paths


@dataclass(frozen=True, slots=True, kw_only=True)
class LoadRecord:
    """Records how a pack has loaded. It holds for one envelope and one api, so no failure lasts for ever."""

    item: str
    pack: str
    api: int
    report_id: str
    # How many loads in a row have begun, and were neither confirmed nor failed.
    unconfirmed: int = 0
    # What the game last said about the pack.
    outcome: LoadOutcome | None = None
    # What the registry was last told about it.
    reported: LoadOutcome | None = None

    def current_outcome(self, *, is_loading: bool) -> LoadOutcome | None:
        """Return what the game last said, or "failed" after too many unconfirmed loads that have all ended."""
        if self.unconfirmed >= _UNCONFIRMED_LOADS_TO_FAIL and not is_loading:
            return "failed"
        return self.outcome


@dataclass(frozen=True, slots=True, kw_only=True)
class Lease:
    """Keeps packs from being removed while they are loaded, in a room's table, or being fetched.

    A lease ends at the latest when its process ends.
    """

    process: str
    packs: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class State:
    """Everything that a phone remembers. It is immutable: `with_…` and `without_…` return a changed copy."""

    trust: Trust
    adopted: AdoptedList | None = None
    # The stored packs, by pack hash.
    registered: Mapping[str, Registration] = field(default_factory=dict)
    # The load records, by envelope hash.
    loads: Mapping[str, LoadRecord] = field(default_factory=dict)
    # The leases, by a random id.
    leases: Mapping[str, Lease] = field(default_factory=dict)

    def page_hashes(self) -> set[str]:
        """Return the hashes of the adopted list's pages."""
        if self.adopted is None:
            return set()
        return {page.hash for page in self.adopted.pages}

    def stored_items(self) -> set[str]:
        """Return the items that have a registered pack."""
        return {registration.item for registration in self.registered.values()}

    def stored_packs(self) -> set[str]:
        """Return the hashes of the registered packs and of their pins."""
        pack_hashes: set[str] = set()
        for registration in self.registered.values():
            pack_hashes.update(registration.closure)
        return pack_hashes

    def with_root(self, root: Root) -> Self:
        return replace(self, trust=self.trust.with_root(root))

    def with_head(self, head: Head) -> Self:
        return replace(self, trust=self.trust.with_head(head))

    def with_kills(self, kills: Kills) -> Self:
        return replace(self, trust=self.trust.with_kills(kills))

    def with_list(self, adopted: AdoptedList) -> Self:
        """Adopt a list, unless a newer list of the same channel is already adopted."""
        current = self.adopted
        if current is not None and current.channel == adopted.channel and adopted.order < current.order:
            return self
        return replace(self, adopted=adopted)

    def with_excerpt_entry(self, source: AdoptedList | None, entry: Entry) -> Self:
        """Add an entry to the excerpt, if `source`, the list that it was read from, is still the adopted one."""
        if self.adopted is None or self.adopted != source or entry.item in self.adopted.excerpt:
            return self
        excerpt = _copy_with(self.adopted.excerpt, entry.item, entry.to_json())
        return replace(self, adopted=replace(self.adopted, excerpt=excerpt))

    def with_registration(self, registration: Registration) -> Self:
        return replace(self, registered=_copy_with(self.registered, registration.pack, registration))

    def without_packs(self, pack_hashes: Collection[str]) -> Self:
        return replace(self, registered=_copy_without(self.registered, pack_hashes))

    def with_load(self, envelope_hash: str, record: LoadRecord) -> Self:
        return replace(self, loads=_copy_with(self.loads, envelope_hash, record))

    def with_load_outcome(self, envelope_hash: str, outcome: LoadOutcome) -> Self:
        """Record what the game said about a load, if its record still exists."""
        record = self.loads.get(envelope_hash)
        if record is None:
            return self
        return self.with_load(envelope_hash, replace(record, outcome=outcome, unconfirmed=0))

    def with_load_reported(self, envelope_hash: str, outcome: LoadOutcome) -> Self:
        """Record what the registry was told about a load, if its record still exists."""
        record = self.loads.get(envelope_hash)
        if record is None:
            return self
        return self.with_load(envelope_hash, replace(record, reported=outcome))

    def without_loads(self, envelope_hashes: Collection[str]) -> Self:
        return replace(self, loads=_copy_without(self.loads, envelope_hashes))

    def with_lease(self, lease_id: str, lease: Lease) -> Self:
        return replace(self, leases=_copy_with(self.leases, lease_id, lease))

    def without_leases(self, lease_ids: Collection[str]) -> Self:
        return replace(self, leases=_copy_without(self.leases, lease_ids))


def _copy_with(mapping: Mapping[str, T], key: str, value: T) -> dict[str, T]:
    """Return a copy of the mapping in which `key` has this value."""
    copy = dict(mapping)
    copy[key] = value
    return copy


def _copy_without(mapping: Mapping[str, T], keys: Collection[str]) -> dict[str, T]:
    """Return a copy of the mapping that lacks these keys."""
    copy = dict(mapping)
    for key in keys:
        copy.pop(key, None)
    return copy


def write_state(state: State) -> bytes:
    """Return the state file: a checksum line, and then the state as JSON."""
    body = json.dumps(state, default=_to_json_value, separators=(",", ":")).encode()
    return _checksum_line(body) + b"\n" + body


def read_state(data: bytes) -> State | None:
    """Parse a state file, or return None if it is damaged.

    A file with the right checksum needs no other checks: this version or a later one wrote it.
    """
    first_line, _, body = data.partition(b"\n")
    if first_line != _checksum_line(body):
        return None
    state_json = json.loads(body)
    return State(
        trust=_read_trust(state_json["trust"]),
        adopted=_read_adopted_list(state_json["adopted"]),
        registered=_read_dataclasses_by_key(Registration, state_json["registered"]),
        loads=_read_dataclasses_by_key(LoadRecord, state_json["loads"]),
        leases=_read_dataclasses_by_key(Lease, state_json["leases"]),
    )


def _checksum_line(body: bytes) -> bytes:
    return f"{_FILE_LABEL} {sha256(body)}".encode()


def _to_json_value(value: Any) -> object:
    """Turn a frozenset into a sorted list, and a dataclass into a dict, for `json.dumps`."""
    if isinstance(value, frozenset):
        return sorted(value)
    return {member.name: getattr(value, member.name) for member in fields(value)}


def _read_trust(trust_json: dict[str, Any]) -> Trust:
    roots = []
    for root_json in trust_json["roots"]:
        root_json["keys"] = {role: tuple(root_json["keys"][role]) for role in ROLES}
        roots.append(_read_dataclass(Root, root_json))
    heads = {}
    for channel, head_json in trust_json["heads"].items():
        heads[channel] = Head.from_json(Fields(head_json, "head"))
    kills_json = trust_json["kills"]
    kills_json["packs"] = frozenset(kills_json["packs"])
    return Trust(roots=tuple(roots), heads=heads, kills=_read_dataclass(Kills, kills_json))


def _read_adopted_list(list_json: dict[str, Any] | None) -> AdoptedList | None:
    if list_json is None:
        return None
    list_json["pages"] = [_read_dataclass(PageRef, page_json) for page_json in list_json["pages"]]
    return _read_dataclass(AdoptedList, list_json)


def _read_dataclasses_by_key(data_class: type[T], json_by_key: dict[str, Any]) -> dict[str, T]:
    values = {}
    for key, json_object in json_by_key.items():
        values[key] = _read_dataclass(data_class, json_object)
    return values


def _read_dataclass(data_class: type[T], json_object: dict[str, Any]) -> T:
    """Make a dataclass from a JSON object, turning its lists into tuples.

    Unknown keys are ignored, because after a downgrade of the app the store is a later version's.
    """
    field_names = vars(data_class)["__slots__"]
    arguments = {}
    for name, value in json_object.items():
        if name not in field_names:
            continue
        if isinstance(value, list):
            value = tuple(value)
        arguments[name] = value
    return data_class(**arguments)
