"""For admins: reconciling the database with the CDN, after a backup was restored."""

from django.http import HttpResponse
from django.shortcuts import render

from dashboard import forms
from dashboard.decorators import Visit, form_on, page
from registry.models import Recovery
from registry.policy import Action, require
from registry.releases import reconciling


@page
def restore(request: Visit) -> HttpResponse:
    require(request.principal, Action.RECONCILE)
    context = {
        "plan": reconciling.preview_reconcile() if Recovery.pending() else None,
        "last": Recovery.objects.exclude(reconciled=None).order_by("id").last(),
    }
    return render(request, "dashboard/admin/restore.html", context)


@form_on(restore)
def reconcile(request: Visit) -> str:
    reconciling.reconcile(request.principal, **forms.read(forms.Reconcile, request))
    return "Reconciled. Approvals and rollouts go on."
