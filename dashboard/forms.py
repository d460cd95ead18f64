"""The fields of each form. A form checks only the shape of its values. The registry decides what is allowed."""

from typing import Any

from django import forms
from django.http import HttpRequest

from dashboard.time_zones import zone_names
from packs.base.findings import Finding, Refusal
from registry.models import Author, Person

# This is enough for any passphrase, and little enough to hash quickly.
_MAX_PASSWORD_LENGTH = 1024
_MAX_DATABASE_ID = 2**63 - 1


def read(form_class: type[forms.Form], request: HttpRequest) -> dict[str, Any]:
    """Return the form's values from a POST's body or a GET's query. Raise `Refusal`, naming each wrong field."""
    if request.method == "POST":
        form = form_class(request.POST, request.FILES)
    else:
        form = form_class(request.GET)
    if form.is_valid():
        return form.cleaned_data
    findings = []
    for name, errors in form.errors.items():
        found = f"Check the field “{form[name].label}”"
        findings.append(Finding(rule="bad-request", found=found, hint=str(errors[0])))
    raise Refusal(*findings)


def _password_field() -> forms.CharField:
    return forms.CharField(strip=False, max_length=_MAX_PASSWORD_LENGTH)


def _database_id_field(*, required: bool = True) -> forms.IntegerField:
    return forms.IntegerField(required=required, min_value=0, max_value=_MAX_DATABASE_ID)


class Approve(forms.Form):
    """An approval. `seen` is the fingerprint of the review that the approver was shown."""

    seen = forms.CharField(required=False)
    plan = forms.CharField(required=False, max_length=500)
    own_plan = forms.CharField(required=False, max_length=500)
    without_pictures = forms.BooleanField(required=False)


class Widen(forms.Form):
    """The percentage of phones to widen a rollout to."""

    percent = forms.DecimalField(required=False, min_value=0, max_value=100, decimal_places=2)


class Extend(forms.Form):
    """A later end for a limited release. A time with no zone is in the person's own."""

    until = forms.DateTimeField(label="A later end")


class Reason(forms.Form):
    """Why a person rejects, holds, pulls back or rolls back."""

    reason = forms.CharField(required=False)


class PullBack(Reason):
    """The channel to pull a pack back from, and the reason."""

    channel = forms.CharField(required=False)


class Kill(Reason):
    """A kill. `confirm` is the item's name, which the person must type."""

    confirm = forms.CharField(required=False)


class Formulas(forms.Form):
    """The new position of the formulas switch."""

    to = forms.ChoiceField(choices=[("on", "on"), ("off", "off")])


class Code(forms.Form):
    """A code from an authenticator app, or a recovery code."""

    code = forms.CharField(max_length=32)


class Password(forms.Form):
    """The person's current password."""

    password = _password_field()


class NewPassword(Password):
    """The current password, and the new one typed twice."""

    new_password = _password_field()
    again = _password_field()


class TimeZone(forms.Form):
    """The zone that a person wants to see beside UTC. Empty means none."""

    time_zone = forms.CharField(label="Time zone", required=False)

    def clean_time_zone(self) -> str:
        """Refuse a name that is not among the page's choices."""
        name: str = self.cleaned_data["time_zone"]
        if name and name not in zone_names():
            raise forms.ValidationError("Choose a zone from the list, such as Europe/Berlin.")
        return name


class Roles(forms.Form):
    """A person's roles, and whether they may sign in."""

    approver = forms.BooleanField(required=False)
    admin = forms.BooleanField(required=False)
    active = forms.BooleanField(required=False)


class NewPerson(forms.Form):
    """The username and roles of a person to add."""

    name = forms.CharField()
    approver = forms.BooleanField(required=False)
    admin = forms.BooleanField(required=False)


class Namespaces(forms.Form):
    """An author's namespaces, separated by spaces or commas."""

    namespaces = forms.CharField(required=False, max_length=2000)

    def clean_namespaces(self) -> list[str]:
        """Split the field's text into namespaces."""
        text: str = self.cleaned_data["namespaces"]
        return text.replace(",", " ").split()


class NewAuthor(Namespaces):
    """An author to add. An author with no person is an agent."""

    name = forms.CharField()
    person = forms.ModelChoiceField(Person.objects.all(), to_field_name="username", required=False)


class NewToken(forms.Form):
    """How many days a new token lasts."""

    days = forms.IntegerField()


class ChosenRow(forms.Form):
    """The id of one token or key that a page lists."""

    id = _database_id_field()


class ChosenAuthor(forms.Form):
    """The author that an item is shared with or handed to."""

    author = forms.ModelChoiceField(Author.objects.all(), to_field_name="name")


class EventFilter(forms.Form):
    """The filters of the audit log. `before` and `after` are event ids."""

    actor = forms.CharField(required=False, max_length=150)
    action = forms.CharField(required=False, max_length=40)
    item = forms.CharField(required=False, max_length=80)
    pack = forms.CharField(required=False, max_length=64)
    channel = forms.CharField(required=False, max_length=10)
    release = _database_id_field(required=False)
    since = forms.DateTimeField(required=False)
    before = _database_id_field(required=False)
    after = _database_id_field(required=False)
    limit = forms.IntegerField(required=False, min_value=1, max_value=1000)


class Search(forms.Form):
    """The library's search words, kind and filter."""

    q = forms.CharField(label="Search", required=False, max_length=200)
    kind = forms.CharField(required=False)
    show = forms.CharField(required=False)


class Reconcile(forms.Form):
    """Whether the admin judges the CDN's unknown head to be a forgery."""

    forged = forms.BooleanField(required=False)
