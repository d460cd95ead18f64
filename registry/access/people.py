"""Manages the people who sign in to the dashboard, and their roles."""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from packs.base.findings import Finding, Refusal
from registry.access.authors import require_free_name
from registry.access.sessions import end_sessions
from registry.access.tokens import revoke_token
from registry.audit import record_event
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Person, Token
from registry.policy import Action, Principal, require
from registry.releases.review import APPROVABLE


def add_person(principal: Principal, username: str, password: str, *, approver: bool, admin: bool) -> Person:
    """Create a dashboard account. Raises `Refusal` if the password is weak, or the name is bad or taken."""
    require(principal, Action.ADMINISTER)
    person = Person(username=username, is_approver=approver, is_admin=admin)
    _require_strong_password(person, password)
    person.set_password(password)
    with release_lock():
        require_free_name(username)
        person.save()
        record_event(principal, "person-added", f"added {username} as {roles_in_words(person)}")
    return person


def set_roles(principal: Principal, person: Person, *, approver: bool, admin: bool, active: bool) -> None:
    """Change a person's roles. Raises `Conflict` if that would leave no active admin.

    A person is never deleted, because approvals name them. `active=False` ends their sessions and revokes their
    tokens. Making them active again brings back neither.
    """
    require(principal, Action.ADMINISTER)
    with release_lock():
        person.refresh_from_db()
        if (person.is_approver, person.is_admin, person.is_active) == (approver, admin, active):
            return
        was_admin = person.is_admin and person.is_active
        stays_admin = admin and active
        other_admins = Person.objects.filter(is_admin=True, is_active=True).exclude(pk=person.pk)
        if was_admin and not stays_admin and not other_admins.exists():
            found = f"{person} is the only admin"
            raise Conflict(Finding(rule="last-admin", found=found, hint="Make someone else an admin first."))
        # Both directions end them, because version 1.0 left an inactive person's sessions and tokens in place.
        if active != person.is_active:
            _end_sessions_and_tokens(principal, person)
        if active != person.is_active or approver != person.is_approver:
            _void_pending_approvals(person)
        person.is_approver = approver
        person.is_admin = admin
        person.is_active = active
        person.save(update_fields=["is_approver", "is_admin", "is_active"])
        record_event(principal, "roles-changed", f"made {person} {roles_in_words(person)}")


def set_password(principal: Principal, person: Person, password: str) -> None:
    """Change a person's password, which ends their other sessions. Anyone may change their own."""
    if principal.person != person:
        require(principal, Action.ADMINISTER)
    _require_strong_password(person, password)
    person.set_password(password)
    with release_lock():
        person.save(update_fields=["password"])
        record_event(principal, "password-changed", f"changed the password of {person}")


def roles_in_words(person: Person) -> str:
    """Return the person's roles as a phrase, such as "approver and admin", "viewer" or "inactive"."""
    if not person.is_active:
        return "inactive"
    roles = []
    if person.is_approver:
        roles.append("approver")
    if person.is_admin:
        roles.append("admin")
    return " and ".join(roles) or "viewer"


def _end_sessions_and_tokens(principal: Principal, person: Person) -> None:
    """Sign the person out everywhere, and revoke the tokens of their authors."""
    end_sessions(person)
    for token in Token.objects.filter(author__person=person, revoked=None):
        revoke_token(principal, token)


def _void_pending_approvals(person: Person) -> None:
    """Make the person's approvals of releases that have not started count for nothing, whatever their later roles."""
    person.approvals.filter(release__state__in=APPROVABLE).update(fingerprint="")


def _require_strong_password(person: Person, password: str) -> None:
    """Raise `Refusal` if Django's password validators reject the password."""
    try:
        validate_password(password, person)
    except ValidationError as error:
        found = " ".join(error.messages).rstrip(".")
        hint = "Choose a longer, rarer one."
        raise Refusal(Finding(rule="weak-password", found=found, hint=hint)) from None
