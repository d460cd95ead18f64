"""The forms on a limited release's page that end it early, or extend it."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from dashboard import facts, formatting, forms
from dashboard.decorators import SignedInRequest, form_on
from dashboard.time_zones import format_moment
from dashboard.views.release import release_page
from registry.models import Release
from registry.policy import Action, require
from registry.releases import ending
from registry.releases.guards import reload_in_state


def _end_facts(request: HttpRequest, id: int) -> list[str]:
    return facts.of_end(reload_in_state(get_object_or_404(Release, pk=id), "end", *ending.ENDABLE))


def _extension_facts(request: HttpRequest, id: int) -> list[str]:
    return facts.of_extension(reload_in_state(get_object_or_404(Release, pk=id), "extend", *Release.ACTIVE))


@form_on(release_page, shows=_end_facts, again="End it now")
def end(request: SignedInRequest, id: int) -> str:
    """End the release before its time."""
    release = get_object_or_404(Release, pk=id)
    reason = forms.read(forms.Reason, request)["reason"]
    ending.end_now(request.principal, release, reason)
    return f"Ended: “{release}”. {formatting.when_phones_follow()}"


@form_on(release_page, shows=_extension_facts)
def extend(request: SignedInRequest, id: int) -> str:
    """Record the person's approval of a later end."""
    require(request.principal, Action.APPROVE)
    until = forms.read(forms.Extend, request)["until"]
    release = ending.extend(request.principal, get_object_or_404(Release, pk=id), until)
    if release.until != until:
        return (
            f"Your approval of {format_moment(until)} is recorded. The end moves when it has enough of them."
        )
    return f"Extended to {format_moment(until)}: “{release}”. {formatting.when_phones_follow()}"
