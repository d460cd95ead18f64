"""Passwords that the registry chooses, so that nobody hands out a weak or shared one."""

import secrets

# None of these is mistaken for another character when it is read aloud or typed on a phone.
_CHARACTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_GROUP_COUNT = 4
_GROUP_LENGTH = 5


def random_password() -> str:
    """Return groups of random letters and digits, joined by hyphens."""
    groups = []
    for _ in range(_GROUP_COUNT):
        groups.append("".join(secrets.choice(_CHARACTERS) for _ in range(_GROUP_LENGTH)))
    return "-".join(groups)
