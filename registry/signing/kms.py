"""A key that never leaves AWS KMS."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import boto3
from botocore.exceptions import BotoCoreError, ClientError
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_der_public_key

from packs.base.findings import Failure, Finding, Refusal
from packs.wire.keys import verifies
from registry.aws import QUICK


class KmsKey:
    def __init__(self, arn: str) -> None:
        parts = arn.split(":")
        if len(parts) != 6 or parts[2] != "kms" or not parts[5].startswith("key/"):
            # An alias could be pointed at another key than the one that the root lists.
            raise _unusable(f"{arn[:80]!r} is not a KMS key's ARN")
        self.arn = arn
        with self._as_failure():
            self._client = boto3.Session().client("kms", region_name=parts[3], config=QUICK)
            key = load_der_public_key(self._client.get_public_key(KeyId=arn)["PublicKey"])
        # The process may be about to fork, and its children must not share the connection. Signing opens another.
        self._client.close()
        if not isinstance(key, Ed25519PublicKey):
            raise _unusable(f"{arn} is not an Ed25519 key")
        self.public_key = key.public_bytes_raw().hex()

    def sign(self, message: bytes) -> bytes:
        with self._as_failure():
            signature = self._client.sign(
                KeyId=self.arn, Message=message, MessageType="RAW", SigningAlgorithm="ED25519_SHA_512"
            )["Signature"]
        # Publishing a head that does not verify would stop every phone's updates.
        if not verifies(self.public_key, signature, message):
            raise self._failure("gave a signature that does not verify")
        return signature

    @contextmanager
    def _as_failure(self) -> Iterator[None]:
        try:
            yield
        except (BotoCoreError, ClientError) as error:
            raise self._failure(f"failed: {error}") from error

    def _failure(self, how: str) -> Failure:
        hint = "Check that the key is enabled, and that this server may call kms:GetPublicKey and kms:Sign on it."
        return Failure(Finding(rule="key-missing", found=f"The KMS key {self.arn} {how}", hint=hint))


@cache
def kms_key(arn: str) -> KmsKey:
    return KmsKey(arn)


def _unusable(found: str) -> Refusal:
    hint = "Make a key of spec ECC_NIST_EDWARDS25519, and put its ARN (arn:aws:kms:REGION:ACCOUNT:key/ID) in the file."
    return Refusal(Finding(rule="bad-key", found=found, hint=hint))
