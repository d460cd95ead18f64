"""The admins' page for reconciling the database with the CDN after a backup was restored."""

from django.http import HttpResponse
from django.shortcuts import render

from dashboard import facts, forms
from dashboard.decorators import SignedInRequest, form_on, page
from dashboard.stale_forms import require_as_shown
from registry.models import Recovery
from registry.policy import Action, require
from registry.publishing import reconciling


@page
def restore_page(request: SignedInRequest) -> HttpResponse:
    """Show what reconciling would do, if releases are frozen, and when it was last done."""
    require(request.principal, Action.RECONCILE)
    plan = None
    if Recovery.pending():
        plan = reconciling.preview_reconcile()
    last_recovery = Recovery.objects.exclude(reconciled=None).order_by("id").last()
    return render(request, "dashboard/admin/restore.html", {"plan": plan, "last": last_recovery})


@form_on(restore_page)
def reconcile(request: SignedInRequest) -> str:
    """Reconcile the database with the CDN, which ends the freeze."""
    forged = forms.read(forms.Reconcile, request)["forged"]

    def confirm(plan: reconciling.Reconciliation) -> None:
        require_as_shown(request, facts.of_reconciliation(plan))

    reconciling.reconcile(request.principal, forged=forged, confirm=confirm)
    return "Reconciled. Approvals and rollouts go on."
