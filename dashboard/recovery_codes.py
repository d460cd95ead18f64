"""How recovery codes are stored: as hashes, so that reading the database does not give them away."""

import hashlib
from base64 import b64encode

from django_otp.plugins.otp_static.models import StaticDevice

# A code has only 40 random bits, so each guess at a hash must be slow. Stored hashes depend on this number.
_ITERATIONS = 20_000
# In base64 this fills django-otp's column of 16 characters.
_HASH_BYTES = 12
_CODE_LENGTH = 8


def hash_code(device: StaticDevice, code: str) -> str:
    """Return what is stored for one of this device's codes."""
    salt = f"recovery code of person {device.user_id}, device {device.id}".encode()
    digest = hashlib.pbkdf2_hmac("sha256", code.encode(), salt, _ITERATIONS, _HASH_BYTES)
    return b64encode(digest).decode()


def stored_form(device: StaticDevice, code: str) -> str:
    """Return what the device holds if this typed code is right. Packhouse 1.0 stored codes as they are."""
    if len(code) == _CODE_LENGTH and device.token_set.filter(token=code).exists():
        return code
    return hash_code(device, code)
