"""Passwords that the registry chooses, so that nobody hands out a weak or shared one."""

import secrets

# Nothing here is mistaken for something else when it is read aloud or typed on a phone.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def random_password() -> str:
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(5)) for _ in range(4))
