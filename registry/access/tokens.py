"""Issues, revokes and checks bearer tokens.

The registry stores only a token's SHA-256. A plain hash is enough, because a token has 256 random bits.
"""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from packs.base.findings import Finding, Refusal
from registry.access.authors import require_active
from registry.audit import record_event
from registry.errors import Unauthenticated
from registry.locks import release_lock
from registry.models import Author, Submission, Token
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
        require_active(author)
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
        raise _bad_token_error("The registry does not know this token")
    _require_not_ended(token)
    if token.expires <= timezone.now():
        raise _bad_token_error(f"The token expired on {token.expires:%Y-%m-%d}")
    return token


def require_sender_access(submission: Submission) -> None:
    """Raise `Unauthenticated` if an admin has ended the access of the token that sent this queued submission.

    A token that only expired while its submission waited is no reason to refuse it.
    """
    tokens = Token.objects.select_related("author__person").filter(key=submission.key_id)
    if submission.token_id:
        tokens = tokens.filter(id=submission.token_id)
    else:
        # Version 1.0 did not record the token. Any of the key's tokens that was not yet revoked may have sent it.
        tokens = tokens.exclude(revoked__lt=submission.created)
    for token in tokens:
        _require_not_ended(token)


def _require_not_ended(token: Token) -> None:
    """Raise `Unauthenticated` if the token's person is inactive, or if the token is revoked."""
    if not token.author.is_active:
        raise _bad_token_error(f"The token belongs to {token.author.person}, who is no longer active")
    if token.revoked:
        raise _bad_token_error(f"The token was revoked on {token.revoked:%Y-%m-%d}")


def _bad_token_error(found: str) -> Unauthenticated:
    hint = "Ask an admin for a new token, then run `studio login --token TOKEN` or set STUDIO_TOKEN."
    return Unauthenticated(Finding(rule="bad-token", found=found, hint=hint))


def _digest(secret: str) -> str:
    """Return the hash under which a token's secret is stored."""
    return hashlib.sha256(secret.encode()).hexdigest()
