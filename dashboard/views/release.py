"""A release's page: its review, then its rollout."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from dashboard import formatting, forms
from dashboard.chart import chart
from dashboard.decorators import Visit, form_on, page
from dashboard.inspection import inspect
from dashboard.lists import release_rows
from packs.base.findings import Refusal
from packs.wire.offers import BUCKETS
from registry.models import Channel, Event, Offer, Recovery, Release, Revision
from registry.releases import approving, pull_back, rollouts, widening
from registry.releases.load_reports import health
from registry.releases.plans import Plan
from registry.releases.review import APPROVABLE, Change, Review, review, turned_down
from registry.releases.widening import progress

_PACKS_A_PAGE = 50
_USUAL_PLANS = ("1% for 6h, 10% for 24h, 100%", "10% for 24h, 50% for 24h, 100%", "10% for 1h, 100%", "100%")
_USUAL_SHARES = (BUCKETS // 2, BUCKETS // 4, BUCKETS // 10)


@page
def release(request: Visit, id: int) -> HttpResponse:
    shown = _release(id)
    current = review(shown)
    changes = Paginator(current.changes, _PACKS_A_PAGE).get_page(request.GET.get("page"))
    inspections = inspect([(change.revision, _before(shown, change)) for change in changes])
    offers = {offer.revision_id: offer for offer in shown.offers.order_by("id")}
    context = {
        "release": shown,
        "review": current,
        "page": changes,
        "packs": [
            (change, inspection, offers.get(change.revision.id))
            for change, inspection in zip(changes, inspections, strict=True)
        ],
        "killed": set(shown.members.exclude(revision__kill=None).values_list("revision", flat=True)),
        "events": Event.objects.filter(release=id).exclude(action="withdrawn")[:10],
        "frozen": Recovery.pending(),
        "unpublished": _is_unpublished(shown),
        **_summary(current.changes),
    }
    if shown.state in APPROVABLE:
        context |= _decision(request, current)
    if shown.state in Release.ACTIVE:
        context |= _controls(shown)
    if shown.approved:
        context["health"] = reported = health(shown)
        context["chart"] = chart(reported.hours)
    return render(request, "dashboard/release/release.html", context)


def _before(release: Release, change: Change) -> Revision | None:
    """What it replaces. Once it is approved, that is what the phones outside its rollout have."""
    if release.state in APPROVABLE:
        return change.replaces.revision if change.replaces else None
    standing = (offer for offer in change.offers if offer.state in Offer.STANDING)
    earlier = (offer.revision for offer in standing if offer.revision.number < change.revision.number)
    return next((revision for revision in earlier if revision.api <= change.revision.api), None)


def _is_unpublished(release: Release) -> bool:
    live = Channel.named("live")
    # A pull-back leaves no counter on the release, so there the whole channel must have caught up.
    return (
        not live.is_published if release.state == Release.State.WITHDRAWN else live.published < release.since
    )


def _summary(changes: Sequence[Change]) -> dict[str, Any]:
    return {
        "kinds": sorted(Counter(change.revision.item.kind for change in changes).items()),
        "download": formatting.most_bytes(change.revision for change in changes),
        "at_splash": formatting.most_bytes(change.revision for change in changes if change.member.required),
        "authors": sorted({change.revision.author.name for change in changes}),
        "gate_failures": sum(not change.revision.passed for change in changes),
        "oldest_api": min(change.revision.api for change in changes),
        "newest_api": max(change.revision.api for change in changes),
        "surprises": [change for change in changes if change.goes_back or change.supersedes],
    }


def _decision(request: Visit, current: Review) -> dict[str, Any]:
    refusal = None
    try:
        approving.refuse_approver(request.principal, current.release)
    except Refusal as error:
        refusal = error
    plans = [plan for plan in map(Plan.parse, _USUAL_PLANS) if plan != current.plan]
    starts = current.release.starts
    return {
        "approvable": True,
        "not_yours": refusal,
        "has_approved": any(approval.person == request.person for approval in current.approvals),
        "other_plans": plans,
        "turned_down": turned_down(current.release),
        "starts_later": starts is not None and starts > timezone.now(),
    }


def _controls(release: Release) -> dict[str, Any]:
    return {
        "active": True,
        "losses": pull_back.preview_release_pull_back(release),
        "progress": progress(release) if release.state in Release.ROLLOUT else None,
        "shares": [share for share in _USUAL_SHARES if share > release.share],
    }


@form_on(release)
def approve(request: Visit, id: int) -> str:
    values = forms.read(forms.Approve, request)
    plan = values["own_plan"] or values["plan"]
    done = approving.approve(
        request.principal, _release(id), seen=values["seen"], plan=Plan.parse(plan) if plan else None
    )
    if done.state in APPROVABLE:
        return "Your approval is recorded. The release starts when it has enough of them."
    if done.state == Release.State.SCHEDULED:
        return "Approved. It starts by itself at its start time."
    return f"Approved. It is on its way to {formatting.reach(done.share)}."


@form_on(release)
def reject(request: Visit, id: int) -> str:
    approving.reject(request.principal, _release(id), **forms.read(forms.Reason, request))
    return "Rejected. Its author will see your reason."


@form_on(release)
def widen(request: Visit, id: int) -> str:
    percent = forms.read(forms.Widen, request)["percent"]
    share = BUCKETS if percent is None else int(percent * BUCKETS / 100)
    widening.widen(request.principal, _release(id), share)
    return f"Widened to {formatting.reach(share)}."


@form_on(release)
def hold(request: Visit, id: int) -> str:
    rollouts.hold(request.principal, _release(id), **forms.read(forms.Reason, request))
    return "Held. It reaches no more phones until someone resumes it."


@form_on(release)
def resume(request: Visit, id: int) -> str:
    rollouts.resume(request.principal, _release(id))
    return "Resumed. The stage's clock is running again."


@form_on(release)
def pull(request: Visit, id: int) -> str:
    pull_back.pull_back_release(request.principal, _release(id), **forms.read(forms.Reason, request))
    return f"Pulled back from live. {formatting.when_phones_follow()}"


def _release(id: int) -> Release:
    return get_object_or_404(release_rows(), pk=id)
