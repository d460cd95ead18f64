"""The admins' pages for the people who can sign in, and their roles."""

from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from dashboard import facts, forms, lockout, second_factor
from dashboard.decorators import SignedInRequest, form_on, page
from dashboard.passwords import random_password
from registry.access import people
from registry.models import Person
from registry.policy import Action, require


@page
def person_list(request: SignedInRequest) -> HttpResponse:
    """List all people, and show who has a second factor and who is locked out."""
    require(request.principal, Action.ADMINISTER)
    context = {
        "people": Person.objects.order_by("-is_active", "username"),
        "with_second_factor": second_factor.enrolled_person_ids(),
        "locked_out": lockout.locked_out_usernames(),
    }
    return render(request, "dashboard/admin/people.html", context)


@form_on(person_list)
def add_person(request: SignedInRequest) -> HttpResponse:
    """Add a person with a random password, and show that password this one time."""
    values = forms.read(forms.NewPerson, request)
    password = random_password()
    person = people.add_person(
        request.principal, values["name"], password, approver=values["approver"], admin=values["admin"]
    )
    return _new_password_page(request, person, password)


@page
def person_page(request: SignedInRequest, id: int) -> HttpResponse:
    """Show one person's roles, and the forms that help them to sign in again."""
    person = _get_person_as_admin(request, id)
    context = {
        "person": person,
        "has_second_factor": second_factor.is_set_up(person),
        "is_locked_out": person.username in lockout.locked_out_usernames(),
    }
    return render(request, "dashboard/admin/person.html", context)


def _role_facts(request: HttpRequest, id: int) -> list[str]:
    return facts.of_roles(get_object_or_404(Person, pk=id))


def _second_factor_facts(request: HttpRequest, id: int) -> list[str]:
    return facts.of_second_factor(get_object_or_404(Person, pk=id))


@form_on(person_page, shows=_role_facts)
def set_roles(request: SignedInRequest, id: int) -> str:
    """Set whether the person is an approver, is an admin, and may sign in at all."""
    person = _get_person_as_admin(request, id)
    roles = forms.read(forms.Roles, request)
    people.set_roles(
        request.principal, person, approver=roles["approver"], admin=roles["admin"], active=roles["active"]
    )
    return f"{person} is now {people.roles_in_words(person)}."


@form_on(person_page, shows=_role_facts)
def reset_password(request: SignedInRequest, id: int) -> HttpResponse:
    """Give the person a new random password, and show it this one time."""
    person = _get_person_as_admin(request, id)
    password = random_password()
    people.set_password(request.principal, person, password)
    if person == request.person:
        update_session_auth_hash(request, person)
    return _new_password_page(request, person, password)


@form_on(person_page, shows=_second_factor_facts)
def remove_second_factor(request: SignedInRequest, id: int) -> str:
    """Remove the second factor of a person who has lost it."""
    person = _get_person_as_admin(request, id)
    second_factor.remove(request.principal, person)
    return f"{person} has no second factor now, and can set up a new one."


@form_on(person_page, shows=_role_facts)
def unlock(request: SignedInRequest, id: int) -> str:
    """End the person's lock-out."""
    person = _get_person_as_admin(request, id)
    lockout.unlock(request.principal, person)
    return f"{person} can try to sign in again."


def _get_person_as_admin(request: SignedInRequest, person_id: int) -> Person:
    """Refuse anyone but an admin. Then return the person, or raise `Http404`."""
    require(request.principal, Action.ADMINISTER)
    return get_object_or_404(Person, pk=person_id)


def _new_password_page(request: SignedInRequest, person: Person, password: str) -> HttpResponse:
    """Show a new password to the admin who must pass it on."""
    context = {
        "title": f"The password of {person}",
        "secret": password,
        "advice": "Pass it on in private. They can change it on their account's page.",
        "back": reverse("dashboard:people"),
    }
    return render(request, "dashboard/admin/secret.html", context)
