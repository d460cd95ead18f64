"""A submission: an author's word on where a pack came from. It goes to the registry and no further."""

from dataclasses import asdict, dataclass
from typing import Self

from packs.names import ITEM
from packs.wire.dsse import Signed
from packs.wire.errors import BadSignature
from packs.wire.fields import HASH, decode, encode
from packs.wire.keys import Signer

SUBMISSION_TYPE = "application/vnd.packhouse.submission+json"
# An author's key is no KMS key, so there is room for a runner's evidence.
MAX_SUBMISSION_BYTES = 256 * 1024


@dataclass(frozen=True, slots=True, kw_only=True)
class Submission:
    """`pack`, `source`, `profile` and `report` are hashes."""

    item: str
    pack: str
    source: str
    compiler: int
    profile: str
    report: str
    # A runner's result as JSON text: it may hold decimals, and signed values never do.
    evidence: str | None = None

    def sign(self, signer: Signer) -> bytes:
        fields = {key: value for key, value in asdict(self).items() if value is not None}
        return (
            Signed(SUBMISSION_TYPE, encode(fields)).signed_by(signer, limit=MAX_SUBMISSION_BYTES).to_bytes()
        )

    @classmethod
    def verify(cls, data: bytes, author_key: str) -> Self:
        signed = Signed.from_bytes(data)
        signed.verify(SUBMISSION_TYPE, [author_key])
        # DSSE leaves `keyid` unsigned. The registry keeps these bytes as proof, so they must all be true.
        if [signature.keyid for signature in signed.signatures] != [author_key]:
            raise BadSignature("a submission has one signature, whose keyid is the author's key")
        fields = decode(signed.payload, "the submission")
        return cls(
            item=fields.text("item", ITEM),
            pack=fields.text("pack", HASH),
            source=fields.text("source", HASH),
            compiler=fields.integer("compiler"),
            profile=fields.text("profile", HASH),
            report=fields.text("report", HASH),
            evidence=fields.text("evidence") if "evidence" in fields else None,
        )
