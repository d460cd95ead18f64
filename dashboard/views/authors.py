"""The admins' pages for authors and agents, with their namespaces, tokens and keys."""

from django.conf import settings
from django.contrib import messages
from django.db.models import Count, Min, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from dashboard import facts, forms
from dashboard.decorators import SignedInRequest, form_on, page
from registry.access import authors, keys, tokens
from registry.models import Author, AuthorKey, Person, Token
from registry.policy import Action, require


@page
def author_list(request: SignedInRequest) -> HttpResponse:
    """List all authors, each with its number of valid tokens and the next expiry."""
    require(request.principal, Action.ADMINISTER)
    token_is_valid = Q(tokens__in=Token.usable())
    rows = Author.objects.annotate(
        valid_tokens=Count("tokens", filter=token_is_valid),
        next_expiry=Min("tokens__expires", filter=token_is_valid),
    )
    context = {
        "authors": rows.select_related("person").prefetch_related("namespaces").order_by("name"),
        "people": Person.objects.order_by("username"),
    }
    return render(request, "dashboard/admin/authors.html", context)


@form_on(author_list)
def add_author(request: SignedInRequest) -> HttpResponse:
    """Add an author, and go to its page."""
    values = forms.read(forms.NewAuthor, request)
    author = authors.add_author(
        request.principal, values["name"], prefixes=values["namespaces"], person=values["person"]
    )
    messages.success(request, f"Added {author}. Issue it a token to let it publish.")
    return redirect("dashboard:author", author.pk)


@page
def author_page(request: SignedInRequest, id: int) -> HttpResponse:
    """Show one author's namespaces, tokens and keys."""
    author = _get_author_as_admin(request, id)
    context = {
        "author": author,
        "namespaces": " ".join(str(namespace) for namespace in author.namespaces.all()),
        "tokens": author.tokens.select_related("key").order_by("-id"),
        "keys": author.keys.annotate(signed=Count("revisions")).prefetch_related("tokens").order_by("-id"),
        "now": timezone.now(),
        "default_days": tokens.DEFAULT_DAYS,
        "max_days": tokens.MAX_DAYS,
    }
    return render(request, "dashboard/admin/author.html", context)


def _namespace_facts(request: HttpRequest, id: int) -> list[str]:
    return facts.of_namespaces(get_object_or_404(Author, pk=id))


@form_on(author_page, shows=_namespace_facts)
def set_namespaces(request: SignedInRequest, id: int) -> str:
    """Replace the author's namespaces with those in the form."""
    author = _get_author_as_admin(request, id)
    namespaces = forms.read(forms.Namespaces, request)["namespaces"]
    authors.set_namespaces(request.principal, author, namespaces)
    return f"The namespaces of {author} are saved."


@form_on(author_page, shows=_namespace_facts)
def issue_token(request: SignedInRequest, id: int) -> HttpResponse:
    """Issue a token to the author, and show its secret this one time."""
    author = _get_author_as_admin(request, id)
    days = forms.read(forms.NewToken, request)["days"]
    _, secret = tokens.issue_token(request.principal, author, days=days)
    context = {
        "title": f"A token for {author}",
        "secret": secret,
        "advice": "It binds itself to the first author key that uses it. To use it:",
        "command": f"studio login --registry {settings.PACKHOUSE_URL} --token TOKEN",
        "back": reverse("dashboard:author", args=[id]),
    }
    return render(request, "dashboard/admin/secret.html", context)


@form_on(author_page)
def revoke_token(request: SignedInRequest, id: int) -> str:
    """Revoke the author's token that the form names."""
    author = _get_author_as_admin(request, id)
    token_id = forms.read(forms.ChosenRow, request)["id"]
    token = get_object_or_404(author.tokens, pk=token_id)
    tokens.revoke_token(request.principal, token)
    return f"The token {token} is revoked."


def _key_facts(request: HttpRequest, id: int) -> list[str]:
    key_id = forms.read(forms.ChosenRow, request)["id"]
    return facts.of_key(get_object_or_404(AuthorKey, author=id, pk=key_id))


@form_on(author_page, shows=_key_facts, again="Revoke the key now")
def revoke_key(request: SignedInRequest, id: int) -> str:
    """Revoke the author's key that the form names, and the tokens that are bound to it."""
    author = _get_author_as_admin(request, id)
    key_id = forms.read(forms.ChosenRow, request)["id"]
    key = get_object_or_404(author.keys, pk=key_id)
    keys.revoke_key(request.principal, key)
    return (
        f"The key {key} and its tokens are revoked. What it signed stays on offer until an approver stops it."
    )


def _get_author_as_admin(request: SignedInRequest, author_id: int) -> Author:
    """Refuse anyone but an admin. Then return the author, or raise `Http404`."""
    require(request.principal, Action.ADMINISTER)
    return get_object_or_404(Author.objects.select_related("person"), pk=author_id)
