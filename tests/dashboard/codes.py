"""An authenticator app."""

import re
from base64 import b32decode

from django_otp.oath import totp


def key_in(text):
    return b32decode(re.search(r"\b[A-Z2-7]{32}\b", text)[0])


def code_of(key, *, later=0):
    """A code counts once, so a second sign-in within 30 s takes the `later` one.

    That needs a clock that stands still. If the first code arrives a step late, the server expects the next to lag too.
    """
    return f"{totp(key, drift=later):06}"


def enrol(visitor):
    """Gives the app's key and the recovery codes."""
    page = visitor.open("/account/enrol/")
    key = key_in(page.text)
    shown = page.submit("enrol/", code=code_of(key))
    return key, re.findall(r"<li>(\w{4}-\w{4})</li>", shown.html)
