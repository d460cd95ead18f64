"""Signs and verifies release envelopes."""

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
    """Return the role whose key must sign the envelopes of a channel."""
    if channel == "live":
        return "live"
    return "test"


@dataclass(frozen=True, slots=True, kw_only=True)
class Approval:
    """Records who approved a live release, and when."""

    release: str
    # These are ids that the registry can look up. They are not names, because anyone can read an envelope.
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
    """The registry's signed statement that a pack is a revision of an item, released to a channel."""

    item: str
    revision: int
    pack: str
    channel: Channel
    # The hash of the registry's gate report.
    report: str
    # The engine API that the pack needs.
    api: int
    # The media types of the pack's assets.
    formats: tuple[str, ...]
    # The public key that signed the submission.
    author: str
    approval: Approval | None = None
    # The version of Unity that built the pack's asset bundles, if it has any.
    unity_version: str | None = None

    def __post_init__(self) -> None:
        is_approved = self.approval is not None and len(self.approval.approvers) > 0
        if self.channel == "live" and not is_approved:
            raise Malformed(f"the live envelope of {self.item} has no approval")

    def sign(self, signer: Signer) -> bytes:
        """Return the signed envelope file."""
        fields = asdict(self)
        if self.approval is None:
            del fields["approval"]
        del fields["unity_version"]
        if self.unity_version is not None:
            fields["unityVersion"] = self.unity_version
        return Signed(ENVELOPE_TYPE, encode(fields)).signed_by(signer).to_bytes()

    @classmethod
    def verify(cls, data: bytes, root: Root) -> Self:
        """Parse an envelope file. Raises WireError unless a key of its channel's role has signed it."""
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
            approval=_read_approval(fields),
            unity_version=_read_unity_version(fields),
        )


def _read_unity_version(envelope: Fields) -> str | None:
    """Return the Unity version if it is well formed. Earlier clients ignore it, so it never refuses an envelope."""
    try:
        return envelope.text("unityVersion")
    except Malformed:
        return None


def _read_approval(envelope: Fields) -> Approval | None:
    if "approval" not in envelope:
        return None
    return Approval.from_json(envelope.child("approval"))
