"""All that a phone remembers, as one value that is written whole."""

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
from packs.wire.report import Outcome
from packs.wire.root import ROLES, Root

# The first line of the file, before its checksum.
_LABEL = "packhouse-store-1"
# One unconfirmed load may be a player who closed the app. Three in a row are a pack that crashes it.
UNCONFIRMED_LOADS = 3

T = TypeVar("T")


@dataclass(frozen=True, slots=True, kw_only=True)
class AdoptedList:
    channel: Channel
    # That of the head which named it.
    order: tuple[int, int]
    hash: str
    pages: tuple[PageRef, ...]
    # A copy of the entries that every launch needs, as JSON by item: all required items, and held ones.
    excerpt: Mapping[str, Mapping[str, Any]] = field(compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Registration:
    """The record that an offered pack, its envelope, its pins and their assets were whole and verified."""

    item: str
    # The pack, then its pins.
    closure: tuple[str, ...]
    assets: tuple[str, ...]
    envelope: str
    # The envelope's.
    channel: Channel
    # The root, channel, platform and api that it was verified for. Under any other it is verified again.
    basis: str
    # Higher is more recent. A count, because the clock may be wrong.
    used: int = 0

    @property
    def content_paths(self) -> list[str]:
        return [*map(pack_path, self.closure), *map(asset_path, self.assets)]

    @property
    def paths(self) -> list[str]:
        return [envelope_path(self.envelope), *self.content_paths]


@dataclass(frozen=True, slots=True, kw_only=True)
class LoadRecord:
    """How a pack has loaded. It lapses with a new envelope or a new app, so no failure is for ever."""

    item: str
    pack: str
    api: int
    report_id: str
    unconfirmed: int = 0
    outcome: Outcome | None = None
    reported: Outcome | None = None

    def verdict(self, *, loading: bool) -> Outcome | None:
        return "failed" if self.unconfirmed >= UNCONFIRMED_LOADS and not loading else self.outcome


@dataclass(frozen=True, slots=True, kw_only=True)
class Lease:
    """Packs in use, in a room's table or being fetched. It ends at the latest with its process."""

    process: str
    packs: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class State:
    trust: Trust
    adopted: AdoptedList | None = None
    # By pack hash.
    registered: Mapping[str, Registration] = field(default_factory=dict)
    # By envelope hash.
    loads: Mapping[str, LoadRecord] = field(default_factory=dict)
    leases: Mapping[str, Lease] = field(default_factory=dict)

    def with_root(self, root: Root) -> Self:
        return replace(self, trust=self.trust.with_root(root))

    def with_head(self, head: Head) -> Self:
        return replace(self, trust=self.trust.with_head(head))

    def with_kills(self, kills: Kills) -> Self:
        return replace(self, trust=self.trust.with_kills(kills))

    def with_list(self, adopted: AdoptedList) -> Self:
        own = self.adopted
        older = own and own.channel == adopted.channel and adopted.order < own.order
        return self if older else replace(self, adopted=adopted)

    def with_excerpt(self, source: AdoptedList | None, entry: Entry) -> Self:
        if self.adopted is None or self.adopted != source or entry.item in self.adopted.excerpt:
            return self
        excerpt = {**self.adopted.excerpt, entry.item: entry.to_json()}
        return replace(self, adopted=replace(self.adopted, excerpt=excerpt))

    def with_registration(self, registration: Registration) -> Self:
        pack = registration.closure[0]
        used = self.registered[pack].used if pack in self.registered else self._next_use()
        return replace(self, registered={**self.registered, pack: replace(registration, used=used)})

    def with_use(self, packs: Collection[str]) -> Self:
        now = self._next_use()
        used = {pack: replace(self.registered[pack], used=now) for pack in packs if pack in self.registered}
        return replace(self, registered={**self.registered, **used})

    def with_load(self, envelope: str, record: LoadRecord) -> Self:
        return replace(self, loads={**self.loads, envelope: record})

    def with_lease(self, name: str, lease: Lease) -> Self:
        return replace(self, leases={**self.leases, name: lease})

    def without(
        self, *, packs: Collection[str] = (), loads: Collection[str] = (), leases: Collection[str] = ()
    ) -> Self:
        return replace(
            self,
            registered={pack: value for pack, value in self.registered.items() if pack not in packs},
            loads={envelope: value for envelope, value in self.loads.items() if envelope not in loads},
            leases={name: value for name, value in self.leases.items() if name not in leases},
        )

    def _next_use(self) -> int:
        return 1 + max((registration.used for registration in self.registered.values()), default=0)


def write_state(state: State) -> bytes:
    body = json.dumps(state, default=_plain, separators=(",", ":")).encode()
    return _checksum(body) + b"\n" + body


def read_state(data: bytes) -> State | None:
    """None for a damaged file. One that has its checksum is as this or a later `write_state` left it."""
    checksum, _, body = data.partition(b"\n")
    if checksum != _checksum(body):
        return None
    state = json.loads(body)
    adopted = state["adopted"]
    if adopted:
        adopted["pages"] = [_record(PageRef, page) for page in adopted["pages"]]
    return State(
        trust=_read_trust(state["trust"]),
        adopted=adopted and _record(AdoptedList, adopted),
        registered={pack: _record(Registration, value) for pack, value in state["registered"].items()},
        loads={envelope: _record(LoadRecord, value) for envelope, value in state["loads"].items()},
        leases={name: _record(Lease, value) for name, value in state["leases"].items()},
    )


def _read_trust(trust: dict[str, Any]) -> Trust:
    return Trust(
        roots=tuple(
            _record(Root, root | {"keys": {role: tuple(root["keys"][role]) for role in ROLES}})
            for root in trust["roots"]
        ),
        heads={channel: Head.from_json(Fields(head, "head")) for channel, head in trust["heads"].items()},
        kills=_record(Kills, trust["kills"] | {"packs": frozenset(trust["kills"]["packs"])}),
    )


def _checksum(body: bytes) -> bytes:
    return f"{_LABEL} {sha256(body)}".encode()


def _plain(value: Any) -> object:
    if isinstance(value, frozenset):
        return sorted(value)
    return {member.name: getattr(value, member.name) for member in fields(value)}


def _record(kind: type[T], members: dict[str, Any]) -> T:
    """Unknown members are left out: after a downgrade of the app, the store is a later version's."""
    known = ((key, value) for key, value in members.items() if key in vars(kind)["__slots__"])
    return kind(**{key: tuple(value) if isinstance(value, list) else value for key, value in known})
