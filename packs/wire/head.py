"""Signs and verifies a channel's head, which is the only file on the CDN that changes."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Any, Self

from packs.wire.channels import CHANNELS, Channel
from packs.wire.dsse import Signed
from packs.wire.fields import HASH, Fields, decode, encode, sha256
from packs.wire.keys import Signer
from packs.wire.lists import MAX_LIST_BYTES
from packs.wire.patch_refs import ListPatchRef, read_patch_refs

HEAD_TYPE = "application/vnd.packhouse.head+json"
LIFETIME_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True, slots=True, kw_only=True)
class ListRef:
    """Names a content list or a kill list by its hash."""

    hash: str
    size: int
    # A phone uses this only to choose a patch. It compares the order of heads, never of lists.
    version: int
    patches: tuple[ListPatchRef, ...] = ()

    @classmethod
    def of(cls, data: bytes, version: int) -> Self:
        """Return the reference to the list file that has these bytes."""
        return cls(hash=sha256(data), size=len(data), version=version)

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        return cls(
            hash=fields.text("hash", HASH),
            size=fields.integer("size", 0, MAX_LIST_BYTES),
            version=fields.integer("version"),
            patches=read_patch_refs(fields, ListPatchRef.from_json),
        )

    def to_json(self) -> dict[str, Any]:
        fields = asdict(self)
        if not self.patches:
            del fields["patches"]
        return fields


@dataclass(frozen=True, slots=True, kw_only=True)
class Head:
    """Names a channel's current content list and kill list, and says whether formulas are on."""

    channel: Channel
    # The number of the root that lists the key which signs this head.
    root: int
    seq: int
    # Unix seconds.
    issued: int
    expires: int
    content: ListRef
    kills: ListRef
    formulas: bool

    @property
    def order(self) -> tuple[int, int]:
        """Return the pair by which heads are compared. The newer head has the higher pair.

        The root number comes first, so a new root recovers from a stolen key that signed a very high `seq`.
        """
        return self.root, self.seq

    def sign(self, signer: Signer) -> bytes:
        """Return the signed head file."""
        fields = asdict(self) | {"content": self.content.to_json(), "kills": self.kills.to_json()}
        return Signed(HEAD_TYPE, encode(fields)).signed_by(signer).to_bytes()

    @classmethod
    def verify(cls, data: bytes, keys: Collection[str]) -> Self:
        """Parse a head file. Raises WireError unless one of `keys`, a root's head keys, has signed it.

        The caller still has to check the channel, the root number and the order.
        """
        signed = Signed.from_bytes(data)
        signed.verify(HEAD_TYPE, keys)
        return cls.from_json(decode(signed.payload, "the head"))

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        return cls(
            channel=fields.choice("channel", CHANNELS),
            root=fields.integer("root", 1),
            seq=fields.integer("seq"),
            issued=fields.integer("issued"),
            expires=fields.integer("expires"),
            content=ListRef.from_json(fields.child("content")),
            kills=ListRef.from_json(fields.child("kills")),
            formulas=fields.flag("formulas"),
        )
