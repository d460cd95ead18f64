"""For admins: authors and agents, with their namespaces, tokens and keys."""

from django.conf import settings
from django.contrib import messages
from django.db.models import Count, Min, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from dashboard import forms
from dashboard.decorators import Visit, form_on, page
from registry.access import authors as rules
from registry.access import keys, tokens
from registry.models import Author, Person
from registry.policy import Action, require


@page
def authors(request: Visit) -> HttpResponse:
    require(request.principal, Action.ADMINISTER)
    working = Q(tokens__revoked=None, tokens__expires__gt=timezone.now())
    counted = Author.objects.annotate(
        working=Count("tokens", filter=working), next_expiry=Min("tokens__expires", filter=working)
    )
    context = {
        "authors": counted.select_related("person").prefetch_related("namespaces").order_by("name"),
        "people": Person.objects.filter(is_active=True).order_by("username"),
    }
    return render(request, "dashboard/admin/authors.html", context)


@form_on(authors)
def add(request: Visit) -> HttpResponse:
    values = forms.read(forms.NewAuthor, request)
    added = rules.add_author(
        request.principal, values["name"], prefixes=values["namespaces"], person=values["person"]
    )
    messages.success(request, f"Added {added}. Issue it a token to let it publish.")
    return redirect("dashboard:author", added.pk)


@page
def author(request: Visit, id: int) -> HttpResponse:
    shown = _author(request, id)
    context = {
        "author": shown,
        "namespaces": " ".join(map(str, shown.namespaces.all())),
        "tokens": shown.tokens.select_related("key").order_by("-id"),
        "keys": shown.keys.annotate(signed=Count("revisions")).order_by("-id"),
        "now": timezone.now(),
        "default_days": tokens.DEFAULT_DAYS,
        "most_days": tokens.MAX_DAYS,
    }
    return render(request, "dashboard/admin/author.html", context)


@form_on(author)
def set_namespaces(request: Visit, id: int) -> str:
    changed = _author(request, id)
    rules.set_namespaces(request.principal, changed, forms.read(forms.Namespaces, request)["namespaces"])
    return f"The namespaces of {changed} are saved."


@form_on(author)
def issue_token(request: Visit, id: int) -> HttpResponse:
    owner = _author(request, id)
    _, secret = tokens.issue_token(request.principal, owner, **forms.read(forms.NewToken, request))
    context = {
        "title": f"A token for {owner}",
        "secret": secret,
        "advice": "It binds itself to the first author key that uses it. To use it:",
        "command": f"studio login --registry {settings.PACKHOUSE_URL} --token TOKEN",
        "back": reverse("dashboard:author", args=[id]),
    }
    return render(request, "dashboard/admin/secret.html", context)


@form_on(author)
def revoke_token(request: Visit, id: int) -> str:
    token = get_object_or_404(_author(request, id).tokens, pk=forms.read(forms.Row, request)["id"])
    tokens.revoke_token(request.principal, token)
    return f"The token {token} is revoked."


@form_on(author)
def revoke_key(request: Visit, id: int) -> str:
    key = get_object_or_404(_author(request, id).keys, pk=forms.read(forms.Row, request)["id"])
    keys.revoke_key(request.principal, key)
    return (
        f"The key {key} and its tokens are revoked. What it signed stays on offer until an approver stops it."
    )


def _author(request: Visit, id: int) -> Author:
    require(request.principal, Action.ADMINISTER)
    return get_object_or_404(Author.objects.select_related("person"), pk=id)
