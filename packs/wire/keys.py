"""Makes and checks Ed25519 signatures. A public key is always written as its 32 bytes in lower-case hex."""

import re
from typing import Protocol, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

PUBLIC_KEY = re.compile(r"[0-9a-f]{64}")


class Signer(Protocol):
    """Signs messages with a private key, wherever that key is kept."""

    @property
    def public_key(self) -> str: ...

    def sign(self, message: bytes) -> bytes: ...


class PrivateKey:
    """A signer whose secret is in this process."""

    def __init__(self, seed: bytes) -> None:
        """Make the key from `seed`, the 32-byte secret key of RFC 8032."""
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.public_key = self._key.public_key().public_bytes_raw().hex()

    @classmethod
    def generate(cls) -> Self:
        return cls(Ed25519PrivateKey.generate().private_bytes_raw())

    @classmethod
    def from_pem(cls, data: bytes) -> Self:
        """Read a key in PEM form. Raises ValueError unless `data` is an unencrypted Ed25519 key."""
        from cryptography.exceptions import UnsupportedAlgorithm
        from cryptography.hazmat.primitives.serialization import load_pem_private_key

        try:
            key = load_pem_private_key(data, password=None)
        except (TypeError, ValueError, UnsupportedAlgorithm):
            key = None
        if not isinstance(key, Ed25519PrivateKey):
            raise ValueError("not an unencrypted Ed25519 private key in PEM form")
        return cls(key.private_bytes_raw())

    def to_pem(self) -> bytes:
        """Return the key as PKCS #8 PEM, the way that `openssl genpkey -algorithm ed25519` writes it."""
        from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

        return self._key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())

    def sign(self, message: bytes) -> bytes:
        return self._key.sign(message)


def is_valid_signature(public_key: str, signature: bytes, message: bytes) -> bool:
    """Return whether `signature` is this key's valid signature of `message`."""
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
        key.verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True
