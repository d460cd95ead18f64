"""Bearer tokens. The registry keeps only their SHA-256, which is enough for 256 random bits."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from packs.base.findings import Finding, Refusal
from registry.audit import record
from registry.errors import Unauthenticated
from registry.locks import release_lock
from registry.models import Author, Token
from registry.policy import Action, Principal, require

DEFAULT_DAYS = 90
MAX_DAYS = 730
# Lets a secret scanner, and a person, tell what the string is.
_PREFIX = "ph_"


def issue_token(principal: Principal, author: Author, *, days: int = DEFAULT_DAYS) -> tuple[Token, str]:
    """The token's row, and its secret, which cannot be had again."""
    require(principal, Action.ADMINISTER)
    if not 1 <= days <= MAX_DAYS:
        hint = f"Let it last from 1 to {MAX_DAYS} days."
        raise Refusal(Finding(rule="bad-request", found=f"A token cannot last {days} days", hint=hint))
    secret = _PREFIX + secrets.token_urlsafe(32)
    with release_lock():
        token = Token.objects.create(
            author=author,
            digest=_digest(secret),
            label=secret[:9],
            expires=timezone.now() + timedelta(days=days),
        )
        record(principal, "token-issued", f"issued the token {token} to {author}, for {days} days")
    return token, secret


def revoke_token(principal: Principal, token: Token) -> None:
    require(principal, Action.ADMINISTER)
    with release_lock():
        if Token.objects.filter(pk=token.pk, revoked=None).update(revoked=timezone.now()):
            record(principal, "token-revoked", f"revoked the token {token} of {token.author}")


def authenticate(secret: str) -> Token:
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
    return hashlib.sha256(secret.encode()).hexdigest()
