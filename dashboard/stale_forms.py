"""Binds a form to what its page showed.

A form carries its facts, which are sentences from `dashboard.facts`, in the signed field `shown`. They are worked
out again when it arrives. If they differ, nothing is done, and the person is shown the difference.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.signing import BadSignature, Signer
from django.http import HttpRequest

from packs.base.findings import Finding
from registry.errors import Conflict

SHOWN_FIELD = "shown"
# The fields that each drawing of a form gets afresh.
_FIELDS_OF_ONE_DRAWING = ("csrfmiddlewaretoken", "form_id", SHOWN_FIELD)
_SALT = "what a form's page showed"


class StaleForm(Conflict):
    """The facts that a form's page showed are not the facts of this moment."""

    def __init__(self, shown: Sequence[str], facts: Sequence[str]) -> None:
        found = "Something has changed since the page was drawn"
        super().__init__(Finding(rule="stale-form", found=found, hint="Check the difference, then go on."))
        self.facts = list(facts)
        self.added = sorted(set(facts) - set(shown))
        self.removed = sorted(set(shown) - set(facts))


@dataclass(frozen=True, slots=True, kw_only=True)
class Retry:
    """A form that was not carried out, filled in again so that one tap sends it."""

    action: str
    button: str
    values: list[tuple[str, str]]
    facts: list[str]

    @classmethod
    def of(cls, request: HttpRequest, button: str, facts: list[str]) -> "Retry":
        """Return the form that was posted, bound to these facts."""
        values = []
        for name in request.POST:
            if name not in _FIELDS_OF_ONE_DRAWING:
                values.append((name, request.POST.get(name, "")))
        return cls(action=request.path, button=button, values=values, facts=facts)


def sign_facts(facts: Sequence[str]) -> str:
    """Return the value of the `shown` field. It is signed, so that nobody else can put sentences on a page."""
    return Signer(salt=_SALT).sign_object(list(facts), compress=True)


def is_bound(request: HttpRequest) -> bool:
    """Return whether the form says what its page showed. A script's form need not."""
    return SHOWN_FIELD in request.POST


def read_shown(request: HttpRequest) -> list[str]:
    """Return the facts that the form's page showed, or none if the field is missing or damaged."""
    try:
        facts: list[str] = Signer(salt=_SALT).unsign_object(request.POST.get(SHOWN_FIELD, ""))
    except BadSignature:
        return []
    return facts


def require_as_shown(request: HttpRequest, facts: Sequence[str]) -> None:
    """Raise `StaleForm` if the form's page showed other facts than these.

    The caller holds the release lock until it has acted, so that the facts cannot change in between.
    """
    if not is_bound(request):
        return
    shown = read_shown(request)
    if set(shown) != set(facts):
        raise StaleForm(shown, facts)
