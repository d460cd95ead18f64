"""Signs and verifies submissions. A submission goes from an author to the registry, and never to a phone."""

from dataclasses import asdict, dataclass
from typing import Self

from packs.names import ITEM
from packs.wire.dsse import Signed
from packs.wire.errors import BadSignature
from packs.wire.fields import HASH, decode, encode
from packs.wire.keys import Signer

SUBMISSION_TYPE = "application/vnd.packhouse.submission+json"
# An author's key is not a KMS key, so a submission can be large enough for a runner's evidence.
MAX_SUBMISSION_BYTES = 256 * 1024


@dataclass(frozen=True, slots=True, kw_only=True)
class Submission:
    """An author's signed statement of where a pack came from.

    `pack`, `source`, `profile` and `report` are hashes.
    """

    item: str
    pack: str
    source: str
    compiler: int
    profile: str
    report: str
    # A runner's result. It is JSON text because it may hold decimals, which signed values never do.
    evidence: str | None = None

    def sign(self, signer: Signer) -> bytes:
        """Return the signed submission file."""
        fields = asdict(self)
        if self.evidence is None:
            del fields["evidence"]
        unsigned = Signed(SUBMISSION_TYPE, encode(fields))
        return unsigned.signed_by(signer, limit=MAX_SUBMISSION_BYTES).to_bytes()

    @classmethod
    def verify(cls, data: bytes, author_key: str) -> Self:
        """Parse a submission file. Raises WireError unless `author_key`, and no other key, has signed it."""
        signed = Signed.from_bytes(data)
        signed.verify(SUBMISSION_TYPE, [author_key])
        # DSSE leaves `keyid` unsigned. The registry keeps these bytes as proof, so they must all be true.
        if len(signed.signatures) != 1 or signed.signatures[0].keyid != author_key:
            raise BadSignature("a submission has one signature, whose keyid is the author's key")
        fields = decode(signed.payload, "the submission")
        return cls(
            item=fields.text("item", ITEM),
            pack=fields.text("pack", HASH),
            source=fields.text("source", HASH),
            compiler=fields.integer("compiler"),
            profile=fields.text("profile", HASH),
            report=fields.text("report", HASH),
            evidence=fields.optional_text("evidence"),
        )
