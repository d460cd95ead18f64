"""The people who sign in to the dashboard, and their roles."""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from packs.base.findings import Finding, Refusal
from registry.access.authors import require_free_name
from registry.audit import record
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Person
from registry.policy import Action, Principal, require


def add_person(principal: Principal, username: str, password: str, *, approver: bool, admin: bool) -> Person:
    require(principal, Action.ADMINISTER)
    person = Person(username=username, is_approver=approver, is_admin=admin)
    _set_password(person, password)
    with release_lock():
        require_free_name(username)
        person.save()
        record(principal, "person-added", f"added {username} as {roles_in_words(person)}")
    return person


def set_roles(principal: Principal, person: Person, *, approver: bool, admin: bool, active: bool) -> None:
    """A person is never deleted, as approvals name them. Without `active` they and their tokens are shut out."""
    require(principal, Action.ADMINISTER)
    with release_lock():
        person.refresh_from_db()
        if (person.is_approver, person.is_admin, person.is_active) == (approver, admin, active):
            return
        others = Person.objects.filter(is_admin=True, is_active=True).exclude(pk=person.pk)
        if person.is_admin and person.is_active and not (admin and active) and not others.exists():
            found = f"{person} is the only admin"
            raise Conflict(Finding(rule="last-admin", found=found, hint="Make someone else an admin first."))
        person.is_approver, person.is_admin, person.is_active = approver, admin, active
        person.save(update_fields=["is_approver", "is_admin", "is_active"])
        record(principal, "roles-changed", f"made {person} {roles_in_words(person)}")


def set_password(principal: Principal, person: Person, password: str) -> None:
    """Anyone may change their own. It ends the person's other sessions."""
    if principal.person != person:
        require(principal, Action.ADMINISTER)
    _set_password(person, password)
    with release_lock():
        person.save(update_fields=["password"])
        record(principal, "password-changed", f"changed the password of {person}")


def roles_in_words(person: Person) -> str:
    if not person.is_active:
        return "inactive"
    held = {"approver": person.is_approver, "admin": person.is_admin}
    return " and ".join(role for role, has in held.items() if has) or "viewer"


def _set_password(person: Person, password: str) -> None:
    try:
        validate_password(password, person)
    except ValidationError as error:
        found = " ".join(error.messages).rstrip(".")
        raise Refusal(
            Finding(rule="weak-password", found=found, hint="Choose a longer, rarer one.")
        ) from None
    person.set_password(password)
