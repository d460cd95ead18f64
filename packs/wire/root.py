"""Signs and verifies roots."""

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
    """Lists the public keys of every role. Each root is signed by the keys of the root before it."""

    number: int
    # How many distinct root keys must sign. One signature is enough in each other role.
    threshold: int
    keys: Mapping[Role, tuple[str, ...]]

    def sign(self, *signers: Signer) -> bytes:
        """Return the signed root file.

        To add a signature later, use `Signed.from_bytes(data).signed_by(key).to_bytes()`.
        """
        payload = encode({"number": self.number, "threshold": self.threshold, "keys": dict(self.keys)})
        return Signed(ROOT_TYPE, payload).signed_by(*signers).to_bytes()

    @classmethod
    def unverified(cls, data: bytes) -> Self:
        """Parse a root file without checking its signatures, to show it to someone who is about to sign it."""
        fields = decode(Signed.from_bytes(data).payload, "the root")
        keys = fields.child("keys")
        return cls(
            number=fields.integer("number", 1),
            threshold=fields.integer("threshold", 1),
            keys={role: keys.texts(role, PUBLIC_KEY) for role in ROLES},
        )

    @classmethod
    def trusted(cls, data: bytes) -> Self:
        """Parse a root file from a trusted place, such as the app. Raises WireError unless it signed itself."""
        root = cls.unverified(data)
        root._check_signatures(data)
        return root

    def successor(self, data: bytes) -> Self:
        """Parse the root file that follows this root.

        Raises WireError unless it has the next number, and is signed both by a threshold of this root's
        root keys and by a threshold of its own.
        """
        self._check_signatures(data)
        root = self.trusted(data)
        if root.number != self.number + 1:
            raise Mismatch(f"expected root {self.number + 1}, and found root {root.number}")
        return root

    def _check_signatures(self, data: bytes) -> None:
        """Raise WireError unless a threshold of this root's root keys have signed the file."""
        Signed.from_bytes(data).verify(ROOT_TYPE, self.keys["root"], self.threshold)
