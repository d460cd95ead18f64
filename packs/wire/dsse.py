"""DSSE, the wrapping of every signed file. Readers verify the bytes, then the type, and only then parse."""

import base64
import json
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

from packs.wire.errors import BadSignature, Malformed, Mismatch
from packs.wire.fields import Fields, parse
from packs.wire.keys import Signer, verifies

# AWS KMS signs at most this many bytes, so whatever a registry key signs names larger things by hash.
MAX_MESSAGE_BYTES = 4096
# Bounds the work that an unverified file can cause.
MAX_SIGNATURES = 32
# The download cap of heads, roots and envelopes: the largest message with the most signatures fits.
MAX_SIGNED_FILE_BYTES = 16_384
_PAYLOAD_TYPE = re.compile(r"[ -~]{1,200}")


@dataclass(frozen=True, slots=True)
class Signature:
    # The signer's public key. Nothing signs this field, so it is only a hint at which key to try first.
    keyid: str
    value: bytes


@dataclass(frozen=True, slots=True)
class Signed:
    payload_type: str
    payload: bytes
    signatures: tuple[Signature, ...] = ()

    @property
    def message(self) -> bytes:
        """What the keys sign: DSSE's pre-authentication encoding."""
        kind = self.payload_type.encode()
        return b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(self.payload), self.payload)

    def signed_by(self, *signers: Signer, limit: int = MAX_MESSAGE_BYTES) -> Self:
        """With these signatures added to those that it has, so a root can travel between key holders."""
        message = self.message
        if len(message) >= limit:
            raise Malformed(f"{self.payload_type} is {len(message)} bytes, and must stay under {limit}")
        signatures = {signature.keyid: signature for signature in self.signatures}
        for signer in signers:
            signatures[signer.public_key] = Signature(signer.public_key, signer.sign(message))
        return replace(self, signatures=tuple(signatures.values()))

    def signers(self, keys: Collection[str]) -> set[str]:
        """Those of `keys` that have signed. A key counts once, however often it is listed or has signed."""
        message = self.message
        return {
            key for signature in self.signatures if (key := _signer(signature, message, keys)) is not None
        }

    def verify(self, payload_type: str, keys: Collection[str], threshold: int = 1) -> set[str]:
        """The keys that vouch for the payload. Raises unless they are enough and the type is right."""
        signers = self.signers(keys)
        if len(signers) < threshold:
            raise BadSignature(
                f"{payload_type} has valid signatures by {len(signers)} trusted keys, and needs {threshold}"
            )
        if self.payload_type != payload_type:
            raise Mismatch(f"expected {payload_type}, and found {self.payload_type}")
        return signers

    def to_json(self) -> dict[str, Any]:
        return {
            "payload": base64.b64encode(self.payload).decode(),
            "payloadType": self.payload_type,
            "signatures": [
                {"keyid": signature.keyid, "sig": base64.b64encode(signature.value).decode()}
                for signature in self.signatures
            ],
        }

    def to_bytes(self) -> bytes:
        return json.dumps(self.to_json(), separators=(",", ":")).encode()

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        signatures = fields.children("signatures")
        if len(signatures) > MAX_SIGNATURES:
            fields.refuse("signatures", f"a list of at most {MAX_SIGNATURES}")
        return cls(
            fields.text("payloadType", _PAYLOAD_TYPE),
            _base64(fields, "payload"),
            tuple(Signature(s.text("keyid") if "keyid" in s else "", _base64(s, "sig")) for s in signatures),
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls.from_json(parse(data, "the signed file"))


def _signer(signature: Signature, message: bytes, keys: Collection[str]) -> str | None:
    hinted_first = sorted(keys, key=lambda key: key != signature.keyid)
    return next((key for key in hinted_first if verifies(key, signature.value, message)), None)


def _base64(fields: Fields, key: str) -> bytes:
    """DSSE allows the standard and the URL-safe alphabet, and writers differ on padding."""
    text = fields.text(key).replace("-", "+").replace("_", "/").rstrip("=")
    try:
        data = base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
    except ValueError:
        fields.refuse(key, "base64")
    # The last character has spare bits. With them ignored, a changed file could still verify.
    if base64.b64encode(data).decode().rstrip("=") != text:
        fields.refuse(key, "base64")
    return data
