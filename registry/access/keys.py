"""Enrols and revokes authors' keys.

A token is bound to the first key that it enrols, so a thief who has only the token can sign nothing.
"""

from django.utils import timezone

from packs.base.findings import Finding
from registry.audit import record_event
from registry.errors import Forbidden
from registry.locks import release_lock
from registry.models import AuthorKey, Token
from registry.policy import Action, Principal, require


def enrol_key(token: Token, public: str) -> AuthorKey:
    """Bind the token to a public key, given in hex, and return the key's row.

    Raises `Forbidden` if the token is bound to another key, or if the key is revoked or another author's.
    """
    principal = Principal.of_token(token)
    with release_lock():
        token.refresh_from_db()
        if token.key and token.key.public != public:
            found = f"This token is bound to the key {token.key}, and you hold {public[:12]}"
            hint = (
                "Set STUDIO_KEY to the file of the key that first used it, or ask an admin for a new token."
            )
            raise Forbidden(Finding(rule="wrong-key", found=found, hint=hint))
        key, _ = AuthorKey.objects.get_or_create(public=public, defaults={"author": token.author})
        if key.author != token.author:
            found = f"The key {key} is that of {key.author}"
            hint = "Use a key of your own: set STUDIO_KEY or STUDIO_HOME to a new place, and one is made."
            raise Forbidden(Finding(rule="wrong-key", found=found, hint=hint))
        require_unrevoked(key)
        if token.key is None:
            token.key = key
            token.save(update_fields=["key"])
            record_event(principal, "key-enrolled", f"bound the token {token} to the key {key}")
    return key


def require_unrevoked(key: AuthorKey) -> None:
    """Raise `Forbidden` if the key has been revoked."""
    if key.revoked:
        found = f"The key {key} was revoked on {key.revoked:%Y-%m-%d}"
        hint = "Delete the key's file (`studio whoami` names it), and log in with a new token from an admin."
        raise Forbidden(Finding(rule="key-revoked", found=found, hint=hint))


def revoke_key(principal: Principal, key: AuthorKey) -> None:
    """Revoke the key and the tokens that are bound to it.

    The packs that it signed stay where they are. An approver can pull them back or kill them.
    """
    require(principal, Action.ADMINISTER)
    with release_lock():
        now = timezone.now()
        revoked_count = AuthorKey.objects.filter(pk=key.pk, revoked=None).update(revoked=now)
        if revoked_count:
            key.tokens.filter(revoked=None).update(revoked=now)
            record_event(principal, "key-revoked", f"revoked the key {key} of {key.author}, and its tokens")
