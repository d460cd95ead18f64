"""The admins' page for the registry's keys."""

from django.http import HttpResponse
from django.shortcuts import render

from dashboard.decorators import SignedInRequest, page
from registry.models import Channel, Root, Token
from registry.policy import Action, require
from registry.publishing.roots import newest_root

_MAX_TOKENS_SHOWN = 10


@page
def keys_page(request: SignedInRequest) -> HttpResponse:
    """Show the newest root's keys, when each head expires, and the tokens that expire soonest."""
    require(request.principal, Action.ADMINISTER)
    root = None
    if Root.objects.exists():
        root = newest_root()
    valid_tokens = Token.usable().select_related("author")
    context = {
        "installed": Root.objects.order_by("number").values_list("installed", flat=True).last(),
        "root": root,
        "channels": list(reversed(Channel.all())),
        "tokens": valid_tokens.order_by("expires")[:_MAX_TOKENS_SHOWN],
    }
    return render(request, "dashboard/admin/keys.html", context)
