"""A release envelope: the registry's word that a pack is a revision of an item, released to a channel."""

from dataclasses import asdict, dataclass
from typing import Self

from packs.names import ITEM
from packs.wire.channels import CHANNELS, Channel
from packs.wire.dsse import Signed
from packs.wire.errors import BadSignature, Malformed
from packs.wire.fields import HASH, Fields, decode, encode
from packs.wire.keys import PUBLIC_KEY, Signer
from packs.wire.root import Role, Root

ENVELOPE_TYPE = "application/vnd.packhouse.release+json"


def signing_role(channel: Channel) -> Role:
    return "live" if channel == "live" else "test"


@dataclass(frozen=True, slots=True, kw_only=True)
class Approval:
    release: str
    # Ids that the registry can resolve, and no names: anyone can read an envelope.
    approvers: tuple[str, ...]
    # Unix seconds.
    at: int

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        return cls(
            release=fields.text("release"), approvers=fields.texts("approvers"), at=fields.integer("at")
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Envelope:
    item: str
    revision: int
    pack: str
    channel: Channel
    # The hash of the registry's gate report.
    report: str
    # The engine API that the pack needs.
    api: int
    # The media types of its assets.
    formats: tuple[str, ...]
    # The public key that signed the submission.
    author: str
    approval: Approval | None = None

    def __post_init__(self) -> None:
        if self.channel == "live" and not (self.approval and self.approval.approvers):
            raise Malformed(f"the live envelope of {self.item} has no approval")

    def sign(self, signer: Signer) -> bytes:
        fields = {key: value for key, value in asdict(self).items() if value is not None}
        return Signed(ENVELOPE_TYPE, encode(fields)).signed_by(signer).to_bytes()

    @classmethod
    def verify(cls, data: bytes, root: Root) -> Self:
        """An envelope signed by a key of the role that its channel calls for."""
        signed = Signed.from_bytes(data)
        signers = signed.verify(ENVELOPE_TYPE, root.keys["live"] + root.keys["test"])
        envelope = cls._from_json(decode(signed.payload, "the envelope"))
        role = signing_role(envelope.channel)
        if signers.isdisjoint(root.keys[role]):
            raise BadSignature(f"the {envelope.channel} envelope of {envelope.item} needs a {role} key")
        return envelope

    @classmethod
    def _from_json(cls, fields: Fields) -> Self:
        return cls(
            item=fields.text("item", ITEM),
            revision=fields.integer("revision", 1),
            pack=fields.text("pack", HASH),
            channel=fields.choice("channel", CHANNELS),
            report=fields.text("report", HASH),
            api=fields.integer("api"),
            formats=fields.texts("formats"),
            author=fields.text("author", PUBLIC_KEY),
            approval=Approval.from_json(fields.child("approval")) if "approval" in fields else None,
        )
