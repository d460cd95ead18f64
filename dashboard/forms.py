"""What each form may hold. These check only the shape: what is allowed is for the registry's rules to say."""

from typing import Any

from django import forms
from django.http import HttpRequest

from packs.base.findings import Finding, Refusal
from registry.models import Author, Person

# Enough for any passphrase, and little enough to hash quickly.
_PASSWORD_LENGTH = 1024


def read(form_class: type[forms.Form], request: HttpRequest) -> dict[str, Any]:
    """The request's values, or a refusal that names each wrong field."""
    form = form_class(request.POST, request.FILES) if request.method == "POST" else form_class(request.GET)
    if form.is_valid():
        return form.cleaned_data
    raise Refusal(
        *(
            Finding(rule="bad-request", found=f"Check the field “{form[name].label}”", hint=str(errors[0]))
            for name, errors in form.errors.items()
        )
    )


def _password() -> forms.CharField:
    return forms.CharField(strip=False, max_length=_PASSWORD_LENGTH)


def _id(*, required: bool = True) -> forms.IntegerField:
    return forms.IntegerField(required=required, min_value=0, max_value=2**63 - 1)


class Approve(forms.Form):
    seen = forms.CharField(required=False)
    plan = forms.CharField(required=False, max_length=500)
    own_plan = forms.CharField(required=False, max_length=500)


class Widen(forms.Form):
    percent = forms.DecimalField(required=False, min_value=0, max_value=100, decimal_places=2)


class Reason(forms.Form):
    reason = forms.CharField(required=False)


class PullBack(Reason):
    channel = forms.CharField(required=False)


class Kill(Reason):
    confirm = forms.CharField(required=False)


class Formulas(forms.Form):
    to = forms.ChoiceField(choices=[("on", "on"), ("off", "off")])


class Code(forms.Form):
    code = forms.CharField(max_length=32)


class Password(forms.Form):
    password = _password()


class NewPassword(Password):
    new_password = _password()
    again = _password()


class Roles(forms.Form):
    approver = forms.BooleanField(required=False)
    admin = forms.BooleanField(required=False)
    active = forms.BooleanField(required=False)


class NewPerson(forms.Form):
    name = forms.CharField()
    approver = forms.BooleanField(required=False)
    admin = forms.BooleanField(required=False)


class Namespaces(forms.Form):
    namespaces = forms.CharField(required=False, max_length=2000)

    def clean_namespaces(self) -> list[str]:
        text: str = self.cleaned_data["namespaces"]
        return text.replace(",", " ").split()


class NewAuthor(Namespaces):
    name = forms.CharField()
    person = forms.ModelChoiceField(Person.objects.all(), to_field_name="username", required=False)


class NewToken(forms.Form):
    days = forms.IntegerField()


class Row(forms.Form):
    """Names one of the things that a page lists."""

    id = _id()


class ChosenAuthor(forms.Form):
    author = forms.ModelChoiceField(Author.objects.all(), to_field_name="name")


class EventFilter(forms.Form):
    actor = forms.CharField(required=False, max_length=150)
    action = forms.CharField(required=False, max_length=40)
    item = forms.CharField(required=False, max_length=80)
    pack = forms.CharField(required=False, max_length=64)
    channel = forms.CharField(required=False, max_length=10)
    release = _id(required=False)
    since = forms.DateTimeField(required=False)
    before = _id(required=False)
    after = _id(required=False)
    limit = forms.IntegerField(required=False, min_value=1, max_value=1000)


class Search(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=200)
    kind = forms.CharField(required=False)
    show = forms.CharField(required=False)


class Reconcile(forms.Form):
    forged = forms.BooleanField(required=False)
