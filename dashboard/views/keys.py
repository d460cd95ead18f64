"""For admins: the registry's keys, and what is about to expire."""

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from dashboard.decorators import Visit, page
from registry.models import Root, Token
from registry.policy import Action, require
from registry.publishing.roots import newest_root
from registry.queries import channels

_SOONEST = 10


@page
def keys(request: Visit) -> HttpResponse:
    require(request.principal, Action.ADMINISTER)
    working = Token.objects.filter(revoked=None, expires__gt=timezone.now()).select_related("author")
    context = {
        "installed": Root.objects.order_by("number").values_list("installed", flat=True).last(),
        "root": newest_root() if Root.objects.exists() else None,
        "channels": channels()[::-1],
        "tokens": working.order_by("expires")[:_SOONEST],
    }
    return render(request, "dashboard/admin/keys.html", context)
