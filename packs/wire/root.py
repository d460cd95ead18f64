"""A root: the public keys of every role, vouched for by the root before it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

from packs.wire.dsse import Signed
from packs.wire.errors import Mismatch
from packs.wire.fields import decode, encode
from packs.wire.keys import PUBLIC_KEY, Signer

ROOT_TYPE = "application/vnd.packhouse.root+json"

Role = Literal["root", "head", "live", "test"]
ROLES: tuple[Role, ...] = ("root", "head", "live", "test")


@dataclass(frozen=True, slots=True, kw_only=True)
class Root:
    number: int
    # How many distinct root keys must sign. One signature is enough in each other role.
    threshold: int
    keys: Mapping[Role, tuple[str, ...]]

    def sign(self, *signers: Signer) -> bytes:
        """More signatures can follow: `Signed.from_bytes(data).signed_by(key).to_bytes()`."""
        payload = encode({"number": self.number, "threshold": self.threshold, "keys": dict(self.keys)})
        return Signed(ROOT_TYPE, payload).signed_by(*signers).to_bytes()

    @classmethod
    def unverified(cls, data: bytes) -> Self:
        """What a root file claims, for showing to someone who is about to sign it."""
        fields = decode(Signed.from_bytes(data).payload, "the root")
        keys = fields.child("keys")
        return cls(
            number=fields.integer("number", 1),
            threshold=fields.integer("threshold", 1),
            keys={role: keys.texts(role, PUBLIC_KEY) for role in ROLES},
        )

    @classmethod
    def trusted(cls, data: bytes) -> Self:
        """A root that is believed for where it came from, such as the app. It must have signed itself."""
        root = cls.unverified(data)
        root._vouches_for(data)
        return root

    def successor(self, data: bytes) -> Self:
        """Root N+1, if a threshold of N's root keys and a threshold of its own have signed it."""
        self._vouches_for(data)
        root = self.trusted(data)
        if root.number != self.number + 1:
            raise Mismatch(f"expected root {self.number + 1}, and found root {root.number}")
        return root

    def _vouches_for(self, data: bytes) -> None:
        Signed.from_bytes(data).verify(ROOT_TYPE, self.keys["root"], self.threshold)
