"""For admins: who can sign in, and as what."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from dashboard import forms, lockout, second_factor
from dashboard.decorators import Visit, form_on, page
from dashboard.passwords import random_password
from registry.access import people as rules
from registry.models import Person
from registry.policy import Action, require


@page
def people(request: Visit) -> HttpResponse:
    require(request.principal, Action.ADMINISTER)
    context = {
        "people": Person.objects.order_by("-is_active", "username"),
        "with_second_factor": second_factor.people_with_one(),
        "locked_out": lockout.locked_out(),
    }
    return render(request, "dashboard/admin/people.html", context)


@form_on(people)
def add(request: Visit) -> HttpResponse:
    values, password = forms.read(forms.NewPerson, request), random_password()
    added = rules.add_person(
        request.principal, values["name"], password, approver=values["approver"], admin=values["admin"]
    )
    return _show_password(request, added, password)


@page
def person(request: Visit, id: int) -> HttpResponse:
    shown = _person(request, id)
    context = {
        "person": shown,
        "has_second_factor": second_factor.is_set_up(shown),
        "is_locked_out": shown.username in lockout.locked_out(),
    }
    return render(request, "dashboard/admin/person.html", context)


@form_on(person)
def set_roles(request: Visit, id: int) -> str:
    changed = _person(request, id)
    rules.set_roles(request.principal, changed, **forms.read(forms.Roles, request))
    return f"{changed} is now {rules.roles_in_words(changed)}."


@form_on(person)
def reset_password(request: Visit, id: int) -> HttpResponse:
    changed, password = _person(request, id), random_password()
    rules.set_password(request.principal, changed, password)
    return _show_password(request, changed, password)


@form_on(person)
def remove_second_factor(request: Visit, id: int) -> str:
    changed = _person(request, id)
    second_factor.remove(request.principal, changed)
    return f"{changed} has no second factor now, and can set up a new one."


@form_on(person)
def unlock(request: Visit, id: int) -> str:
    changed = _person(request, id)
    lockout.unlock(request.principal, changed)
    return f"{changed} can try to sign in again."


def _person(request: Visit, id: int) -> Person:
    require(request.principal, Action.ADMINISTER)
    return get_object_or_404(Person, pk=id)


def _show_password(request: Visit, owner: Person, password: str) -> HttpResponse:
    context = {
        "title": f"The password of {owner}",
        "secret": password,
        "advice": "Pass it on in private. They can change it on their account's page.",
        "back": reverse("dashboard:people"),
    }
    return render(request, "dashboard/admin/secret.html", context)
