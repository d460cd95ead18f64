"""Signing with a key that never leaves AWS KMS."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import boto3
from botocore.exceptions import BotoCoreError, ClientError
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_der_public_key

from packs.base.findings import Failure, Finding, Refusal
from packs.wire.keys import is_valid_signature
from registry.aws import SHORT_TIMEOUTS

# arn:aws:kms:REGION:ACCOUNT:key/ID. An alias is not accepted, because it could later be pointed at another key
# than the one that the root lists.
_KEY_ARN = re.compile(r"[^:]*:[^:]*:kms:(?P<region>[^:]*):[^:]*:key/[^:]*")
_MAX_QUOTED_LENGTH = 80


class KmsKey:
    """A `Signer` for an Ed25519 key in AWS KMS. Creating one fetches its public key."""

    def __init__(self, arn: str) -> None:
        arn_match = _KEY_ARN.fullmatch(arn)
        if arn_match is None:
            raise _bad_key(f"{arn[:_MAX_QUOTED_LENGTH]!r} is not a KMS key's ARN")
        self.arn = arn
        with self._as_failure():
            self._client = boto3.Session().client(
                "kms", region_name=arn_match["region"], config=SHORT_TIMEOUTS
            )
            response = self._client.get_public_key(KeyId=arn)
        key = load_der_public_key(response["PublicKey"])
        # The process may be about to fork, and its children must not share the connection. Signing opens another.
        self._client.close()
        if not isinstance(key, Ed25519PublicKey):
            raise _bad_key(f"{arn} is not an Ed25519 key")
        self.public_key = key.public_bytes_raw().hex()

    def sign(self, message: bytes) -> bytes:
        """Ask KMS to sign the message, and check the signature before returning it."""
        with self._as_failure():
            response = self._client.sign(
                KeyId=self.arn, Message=message, MessageType="RAW", SigningAlgorithm="ED25519_SHA_512"
            )
        signature = response["Signature"]
        # A published head that does not verify would stop every phone's updates.
        if not is_valid_signature(self.public_key, signature, message):
            raise self._key_failure("gave a signature that does not verify")
        return signature

    @contextmanager
    def _as_failure(self) -> Iterator[None]:
        """Raise boto3's errors as a `Failure` that names this key."""
        try:
            yield
        except (BotoCoreError, ClientError) as error:
            raise self._key_failure(f"failed: {error}") from error

    def _key_failure(self, what_happened: str) -> Failure:
        """Return the failure that says why this key could not be used, and what to check."""
        found = f"The KMS key {self.arn} {what_happened}"
        hint = "Check that the key is enabled, and that this server may call kms:GetPublicKey and kms:Sign on it."
        return Failure(Finding(rule="key-missing", found=found, hint=hint))


@cache
def kms_key(arn: str) -> KmsKey:
    """Return the key with this ARN. Its public key is fetched only once in each process."""
    return KmsKey(arn)


def _bad_key(found: str) -> Refusal:
    """Return a refusal under the rule `bad-key`, which says what kind of KMS key is needed."""
    hint = "Make a key of spec ECC_NIST_EDWARDS25519, and put its ARN (arn:aws:kms:REGION:ACCOUNT:key/ID) in the file."
    return Refusal(Finding(rule="bad-key", found=found, hint=hint))
