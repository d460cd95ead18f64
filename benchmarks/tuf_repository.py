"""The peer of the phone and publishing benchmarks: a python-tuf repository as a large catalogue would run it."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from securesystemslib.signer import CryptoSigner
from tuf.api.metadata import (
    Delegations,
    Metadata,
    MetaFile,
    Root,
    Signed,
    Snapshot,
    SuccinctRoles,
    TargetFile,
    Targets,
    Timestamp,
)
from tuf.api.serialization.json import JSONSerializer

from packs.wire.fields import sha256

# The targets are spread over 2^8 = 256 bins, by the hash of their names.
_BIN_BITS = 8


class TufRepository:
    """Keeps its metadata in memory, writes compact JSON and consistent snapshots, and signs only what changed."""

    def __init__(self) -> None:
        # Every file that has been published, by path.
        self.files: dict[str, bytes] = {}
        self._signer = CryptoSigner.generate_ed25519()
        expires = datetime.now(UTC) + timedelta(days=30)
        key = self._signer.public_key
        root = Root(expires=expires)
        for role in root.roles:
            root.add_key(key, role)
        self.root = self._sign(root)
        self.files["meta/1.root.json"] = self.root

        self._roles = SuccinctRoles([key.keyid], threshold=1, bit_length=_BIN_BITS, name_prefix="bin")
        delegations = Delegations({key.keyid: key}, succinct_roles=self._roles)
        self.files["meta/1.targets.json"] = self._sign(Targets(expires=expires, delegations=delegations))
        self._snapshot = Snapshot(expires=expires)
        self._timestamp = Timestamp(expires=expires)
        self._bins = {}
        for name in self._roles.get_roles():
            self._bins[name] = Targets(expires=expires)
            self._snapshot.meta[f"{name}.json"] = MetaFile(1)
            self.files[f"meta/1.{name}.json"] = self._sign(self._bins[name])

    def publish(self, packs: Mapping[str, bytes]) -> dict[str, bytes]:
        """Add or replace these targets. Return the files that this wrote, in the order of their upload."""
        written = {}
        changed_bins = set()
        for item, data in packs.items():
            name = self._roles.get_role_for_target(item)
            self._bins[name].targets[item] = TargetFile.from_data(item, data)
            changed_bins.add(name)
            written["targets/" + item.replace("/", f"/{sha256(data)}.")] = data
        for name in changed_bins:
            targets = self._bins[name]
            targets.version += 1
            self._snapshot.meta[f"{name}.json"] = MetaFile(targets.version)
            written[f"meta/{targets.version}.{name}.json"] = self._sign(targets)
        self._snapshot.version += 1
        written[f"meta/{self._snapshot.version}.snapshot.json"] = self._sign(self._snapshot)
        self._timestamp.version += 1
        self._timestamp.snapshot_meta = MetaFile(self._snapshot.version)
        written["meta/timestamp.json"] = self._sign(self._timestamp)
        self.files.update(written)
        return written

    def _sign(self, role: Signed) -> bytes:
        metadata = Metadata(role)
        metadata.sign(self._signer)
        return metadata.to_bytes(JSONSerializer(compact=True))
