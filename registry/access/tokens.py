"""Issues, revokes and checks bearer tokens.

The registry stores only a token's SHA-256. A plain hash is enough, because a token has 256 random bits.
"""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from packs.base.findings import Finding, Refusal
from registry.audit import record_event
from registry.errors import Unauthenticated
from registry.locks import release_lock
from registry.models import Author, Token
from registry.policy import Action, Principal, require

DEFAULT_DAYS = 90
MAX_DAYS = 730
# Lets a secret scanner, and a person, tell what the string is.
_PREFIX = "ph_"
_RANDOM_BYTES = 32
_LABEL_LENGTH = 9


def issue_token(principal: Principal, author: Author, *, days: int = DEFAULT_DAYS) -> tuple[Token, str]:
    """Create a token for the author. Return its row and its secret, which cannot be read again later."""
    require(principal, Action.ADMINISTER)
    if not 1 <= days <= MAX_DAYS:
        hint = f"Let it last from 1 to {MAX_DAYS} days."
        raise Refusal(Finding(rule="bad-request", found=f"A token cannot last {days} days", hint=hint))
    secret = _PREFIX + secrets.token_urlsafe(_RANDOM_BYTES)
    with release_lock():
        token = Token.objects.create(
            author=author,
            digest=_digest(secret),
            label=secret[:_LABEL_LENGTH],
            expires=timezone.now() + timedelta(days=days),
        )
        record_event(principal, "token-issued", f"issued the token {token} to {author}, for {days} days")
    return token, secret


def revoke_token(principal: Principal, token: Token) -> None:
    """Revoke the token. Nothing happens if it is revoked already."""
    require(principal, Action.ADMINISTER)
    with release_lock():
        revoked_count = Token.objects.filter(pk=token.pk, revoked=None).update(revoked=timezone.now())
        if revoked_count:
            record_event(principal, "token-revoked", f"revoked the token {token} of {token.author}")


def authenticate(secret: str) -> Token:
    """Return the token that has this secret.

    Raises `Unauthenticated` if it is unknown, revoked or expired, or if its person is inactive.
    """
    token = Token.objects.select_related("author__person", "key").filter(digest=_digest(secret)).first()
    if token is None:
        found = "The registry does not know this token"
    elif token.revoked:
        found = f"The token was revoked on {token.revoked:%Y-%m-%d}"
    elif token.expires <= timezone.now():
        found = f"The token expired on {token.expires:%Y-%m-%d}"
    elif token.author.person and not token.author.person.is_active:
        found = f"The token belongs to {token.author.person}, who is no longer active"
    else:
        return token
    hint = "Ask an admin for a new token, then run `studio login --token TOKEN` or set STUDIO_TOKEN."
    raise Unauthenticated(Finding(rule="bad-token", found=found, hint=hint))


def _digest(secret: str) -> str:
    """Return the hash under which a token's secret is stored."""
    return hashlib.sha256(secret.encode()).hexdigest()
