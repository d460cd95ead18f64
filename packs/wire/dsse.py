"""Reads and writes DSSE, the format that wraps every signed file.

A reader verifies the signatures first, then checks the payload type, and only then parses the payload.
"""

import base64
import json
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

from packs.wire.errors import BadSignature, Malformed, Mismatch
from packs.wire.fields import Fields, parse
from packs.wire.keys import Signer, is_valid_signature

# AWS KMS signs at most this many bytes, so a file that a registry key signs names larger things by hash.
MAX_MESSAGE_BYTES = 4096
# This limits the work that an unverified file can cause.
MAX_SIGNATURES = 32
# The download limit for heads, roots and envelopes. The largest message with the most signatures fits.
MAX_SIGNED_FILE_BYTES = 16_384
_PAYLOAD_TYPE = re.compile(r"[ -~]{1,200}")


@dataclass(frozen=True, slots=True)
class Signature:
    # The signer's public key. Nothing signs this field, so it is only a hint at which key to try first.
    keyid: str
    value: bytes


@dataclass(frozen=True, slots=True)
class Signed:
    """A payload with its type and its signatures. Nothing is verified until `verify` is called."""

    payload_type: str
    payload: bytes
    signatures: tuple[Signature, ...] = ()

    @property
    def message(self) -> bytes:
        """Return the bytes that the keys sign, which DSSE calls the pre-authentication encoding."""
        type_bytes = self.payload_type.encode()
        return b"DSSEv1 %d %b %d %b" % (len(type_bytes), type_bytes, len(self.payload), self.payload)

    def signed_by(self, *signers: Signer, limit: int = MAX_MESSAGE_BYTES) -> Self:
        """Return a copy with a signature added for each signer.

        Earlier signatures are kept, so that a root can travel from one key holder to the next.
        Raises Malformed if the message has `limit` bytes or more.
        """
        message = self.message
        if len(message) >= limit:
            raise Malformed(f"{self.payload_type} is {len(message)} bytes, and must stay under {limit}")
        signatures = {signature.keyid: signature for signature in self.signatures}
        for signer in signers:
            signatures[signer.public_key] = Signature(signer.public_key, signer.sign(message))
        return replace(self, signatures=tuple(signatures.values()))

    def signers(self, keys: Collection[str]) -> set[str]:
        """Return those of `keys` that have signed. A key counts once, however often it is listed or signs."""
        message = self.message
        signers = set()
        for signature in self.signatures:
            key = _find_signer(signature, message, keys)
            if key is not None:
                signers.add(key)
        return signers

    def verify(self, payload_type: str, keys: Collection[str], threshold: int = 1) -> set[str]:
        """Check the signatures and the payload type, and return those of `keys` that have signed.

        Raises BadSignature if fewer than `threshold` have signed, and Mismatch if the type is wrong.
        """
        signers = self.signers(keys)
        if len(signers) < threshold:
            raise BadSignature(
                f"{payload_type} has valid signatures by {len(signers)} trusted keys, and needs {threshold}"
            )
        if self.payload_type != payload_type:
            raise Mismatch(f"expected {payload_type}, and found {self.payload_type}")
        return signers

    def to_json(self) -> dict[str, Any]:
        signatures = []
        for signature in self.signatures:
            signatures.append({"keyid": signature.keyid, "sig": _to_base64(signature.value)})
        return {
            "payload": _to_base64(self.payload),
            "payloadType": self.payload_type,
            "signatures": signatures,
        }

    def to_bytes(self) -> bytes:
        return json.dumps(self.to_json(), separators=(",", ":")).encode()

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        signature_fields = fields.children("signatures")
        if len(signature_fields) > MAX_SIGNATURES:
            fields.refuse("signatures", f"a list of at most {MAX_SIGNATURES}")
        payload_type = fields.text("payloadType", _PAYLOAD_TYPE)
        payload = _read_base64(fields, "payload")
        signatures = tuple(map(_read_signature, signature_fields))
        return cls(payload_type, payload, signatures)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls.from_json(parse(data, "the signed file"))


def _find_signer(signature: Signature, message: bytes, keys: Collection[str]) -> str | None:
    """Return the key that made the signature, or None if it is none of `keys`."""
    hinted_key_first = sorted(keys, key=lambda key: key != signature.keyid)
    for key in hinted_key_first:
        if is_valid_signature(key, signature.value, message):
            return key
    return None


def _read_signature(fields: Fields) -> Signature:
    keyid = fields.optional_text("keyid") or ""
    return Signature(keyid, _read_base64(fields, "sig"))


def _to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _read_base64(fields: Fields, key: str) -> bytes:
    """Decode a field in the standard or the URL-safe base64 alphabet, with or without padding.

    DSSE allows both alphabets, and writers differ on padding.
    """
    unpadded = fields.text(key).replace("-", "+").replace("_", "/").rstrip("=")
    padded = unpadded
    while len(padded) % 4 != 0:
        padded += "="
    try:
        data = base64.b64decode(padded, validate=True)
    except ValueError:
        fields.refuse(key, "base64")
    # The last character has spare bits. If they were ignored, a changed file could still verify.
    if _to_base64(data).rstrip("=") != unpadded:
        fields.refuse(key, "base64")
    return data
