"""The tags that every form and every page's frame use. Templates have them without `{% load %}`."""

import secrets
from collections.abc import Sequence

from django import template
from django.http import HttpRequest

from dashboard import facts, unsent_forms
from dashboard.stale_forms import sign_facts

_FORM_ID_BYTES = 24

register = template.Library()
register.filter("facts_of_decision", facts.of_decision)
register.filter("facts_of_end", facts.of_end)
register.filter("facts_of_extension", facts.of_extension)
register.filter("facts_of_formulas", facts.of_formulas)
register.filter("facts_of_freeze", facts.of_freeze)
register.filter("facts_of_key", facts.of_key)
register.filter("facts_of_kill", facts.of_kill)
register.filter("facts_of_losses", facts.of_losses)
register.filter("facts_of_namespaces", facts.of_namespaces)
register.filter("facts_of_profile", facts.of_profile)
register.filter("facts_of_reconciliation", facts.of_reconciliation)
register.filter("facts_of_roles", facts.of_roles)
register.filter("facts_of_rollback", facts.of_rollback)
register.filter("facts_of_rollout", facts.of_rollout)
register.filter("facts_of_second_factor", facts.of_second_factor)


@register.inclusion_tag("dashboard/parts/form_fields.html")
def form_fields(shown: Sequence[str] | None = None) -> dict[str, str]:
    """Draw a POST form's hidden fields: the CSRF token, a new id, and the facts that the form is bound to."""
    fields = {"form_id": secrets.token_urlsafe(_FORM_ID_BYTES)}
    if shown is not None:
        fields["shown"] = sign_facts(shown)
    return fields


@register.inclusion_tag("dashboard/parts/unsent_form.html")
def unsent_form(request: HttpRequest | str) -> dict[str, object]:
    """Draw the note about a form that arrived without a sign-in. The page for a server error has no request."""
    if not isinstance(request, HttpRequest) or not hasattr(request, "session"):
        return {}
    if not unsent_forms.has_unsent_form(request):
        return {}
    if not getattr(request, "may_send_forms", False):
        return {"is_unsent": True, "must_sign_in": True}
    return {"is_unsent": True, "retry": unsent_forms.take_unsent_form(request)}
