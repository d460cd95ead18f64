"""A release's page: first its review, and after approval its rollout."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from dashboard import facts, formatting, forms
from dashboard.chart import build_chart
from dashboard.decorators import FactReader, SignedInRequest, form_on, page
from dashboard.gate_notes import read_gate_notes
from dashboard.list_rows import release_rows
from dashboard.overlaps import find_overlaps
from dashboard.paging import side_page
from dashboard.release_packs import inspect_release_packs
from dashboard.shared_changes import group_changes
from dashboard.time_zones import chosen_city
from packs.base.findings import Refusal
from packs.wire.offers import BUCKETS
from registry import history
from registry.models import Channel, Recovery, Release
from registry.releases import approving, ending, pull_back, rollouts, widening
from registry.releases.earlier_decisions import find_turned_down_releases
from registry.releases.guards import reload_in_state
from registry.releases.limits import has_passed
from registry.releases.load_reports import release_health
from registry.releases.plans import Plan
from registry.releases.replacement import find_replacements
from registry.releases.review import APPROVABLE, Change, Review, review
from registry.releases.widening import progress

_PACKS_PER_PAGE = 50
# The choices that the Approve form and the Widen form offer.
_SUGGESTED_PLANS = (
    "1% for 6h, 10% for 24h, 100%",
    "10% for 24h, 50% for 24h, 100%",
    "10% for 1h, 100%",
    "100%",
)
_SUGGESTED_EXPERIMENTS = ("50%", "10%")
_SUGGESTED_EXTENSION = timedelta(days=1)
_SUGGESTED_SHARES = (BUCKETS // 2, BUCKETS // 4, BUCKETS // 10)


@page
def release_page(request: SignedInRequest, id: int) -> HttpResponse:
    """Show a release's packs, with the forms and the load reports that suit its state."""
    release = _get_release(id)
    release_review = review(release)
    context = {
        "release": release,
        "review": release_review,
        "history": side_page(request, history.of_release(release), "history"),
        "frozen": Recovery.pending(),
        "unpublished": _is_unpublished(release),
    }
    context |= _packs_context(request, release, release_review.changes)
    context |= _summary_context(release_review.changes)
    if release.state in APPROVABLE:
        context |= _decision_context(request, release_review)
    if release.state in Release.ACTIVE:
        context |= _controls_context(release, release_review.plan)
    if release.state in Release.ACTIVE and release.limited:
        context |= _end_context(request, release)
    if release.state in (*APPROVABLE, *Release.ACTIVE):
        context["overlaps"] = find_overlaps(release, release_review.changes)
    if release.approved:
        health = release_health(release)
        context["health"] = health
        context["chart"] = build_chart(health.hours)
    return render(request, "dashboard/release/release.html", context)


def _is_unpublished(release: Release) -> bool:
    """Return whether the CDN still lacks the release's latest change."""
    live = Channel.named("live")
    if release.state == Release.State.WITHDRAWN:
        # A pull-back leaves no counter on the release, so the whole channel must have caught up.
        return not live.is_published
    return live.published < release.since


def _packs_context(request: SignedInRequest, release: Release, changes: Sequence[Change]) -> dict[str, Any]:
    """Return the template values for one page of the release's packs."""
    changes_page = Paginator(changes, _PACKS_PER_PAGE).get_page(request.GET.get("page"))
    packs = inspect_release_packs(release, list(changes_page))
    killed_ids = release.members.exclude(revision__kill=None).values_list("revision", flat=True)
    diffs = {pack.change.revision: pack.diff for pack in packs}
    return {"page": changes_page, "packs": packs, "grouped": group_changes(diffs), "killed": set(killed_ids)}


def _summary_context(changes: Sequence[Change]) -> dict[str, Any]:
    """Return the template values that sum up all the release's packs."""
    revisions = [change.revision for change in changes]
    required_revisions = [change.revision for change in changes if change.member.required]
    failed_revisions = [revision for revision in revisions if not revision.passed]
    count_by_kind = Counter(revision.item.kind for revision in revisions)
    apis = [revision.api for revision in revisions]
    return {
        "kinds": sorted(count_by_kind.items()),
        "download": formatting.largest_download(revisions),
        "at_splash": formatting.largest_download(required_revisions),
        "authors": sorted({revision.author.name for revision in revisions}),
        "gate_failures": len(failed_revisions),
        "gate_notes": read_gate_notes(revisions),
        "oldest_api": min(apis),
        "newest_api": max(apis),
        "surprises": [change for change in changes if change.is_downgrade or change.supersedes],
    }


def _decision_context(request: SignedInRequest, release_review: Review) -> dict[str, Any]:
    """Return the template values for the Approve and Reject forms."""
    release = release_review.release
    suggested_plans = [Plan.parse(text) for text in _SUGGESTED_PLANS]
    if release.until:
        suggested_plans += [Plan.parse(text) for text in _SUGGESTED_EXPERIMENTS]
    changes = release_review.changes
    return {
        "approvable": True,
        "approver_refusal": _find_approver_refusal(request, release),
        "new_items": sorted({change.revision.item.name for change in changes if not change.offers}),
        "made_permanent": [change.revision for change in changes if change.lifts_limits],
        "ends_during_plan": _ends_during_plan(release, release_review.plan),
        "has_approved": any(approval.person == request.person for approval in release_review.approvals),
        "other_plans": [plan for plan in suggested_plans if plan != release_review.plan],
        "turned_down": find_turned_down_releases(release),
        "starts_later": release.starts is not None and release.starts > timezone.now(),
    }


def _find_approver_refusal(request: SignedInRequest, release: Release) -> Refusal | None:
    """Return why this person may not approve or extend the release, or None if they may."""
    try:
        approving.require_independent_approver(request.principal, release)
    except Refusal as refusal:
        return refusal
    return None


def _ends_during_plan(release: Release, plan: Plan) -> bool:
    """Return whether the release would end before its plan reached the last stage."""
    if release.until is None:
        return False
    now = timezone.now()
    start = max(release.starts or now, now)
    time_to_last_stage = sum((stage.duration for stage in plan.stages), timedelta(0))
    return start < release.until <= start + time_to_last_stage


def _end_context(request: SignedInRequest, release: Release) -> dict[str, Any]:
    """Return the template values for the End now and Extend forms."""
    approvals = ending.valid_extension_approvals(release)
    context = {
        "returns": ending.preview_returns(release),
        "obstacles_to_ending": ending.find_obstacles_to_ending(release),
        "is_overdue": has_passed(release.until),
        "extension_approvals": approvals,
        "city": chosen_city(),
        "approver_refusal": _find_approver_refusal(request, release),
    }
    if approvals:
        # A second approver must send the very same time.
        context["suggested_end"] = f"{timezone.localtime(approvals[-1].until):%Y-%m-%dT%H:%M:%S}"
    elif release.until:
        context["suggested_end"] = (
            f"{timezone.localtime(release.until + _SUGGESTED_EXTENSION):%Y-%m-%dT%H:%M}"
        )
    return context


def _controls_context(release: Release, plan: Plan) -> dict[str, Any]:
    """Return the template values for the forms that widen, hold, resume and pull back."""
    rollout_progress = None
    if release.state in Release.ROLLOUT:
        rollout_progress = progress(release)
    return {
        "active": True,
        "replacements": find_replacements(release),
        "losses": pull_back.preview_release_pull_back(release),
        "progress": rollout_progress,
        "shares": [share for share in _SUGGESTED_SHARES if release.share < share < plan.final_share],
    }


def _decision_facts(verb: str, *states: str) -> FactReader:
    """Return the reader of facts for a decision that needs the release to be in one of these states."""

    def read(request: HttpRequest, id: int) -> list[str]:
        return facts.of_decision(reload_in_state(_get_release(id), verb, *states))

    return read


def _rollout_facts(verb: str, state: str) -> FactReader:
    """Return the reader of facts for an action that needs the rollout to be in this state."""

    def read(request: HttpRequest, id: int) -> list[str]:
        return facts.of_rollout(reload_in_state(_get_release(id), verb, state))

    return read


def _pull_back_facts(request: HttpRequest, id: int) -> list[str]:
    return facts.of_losses(pull_back.preview_release_pull_back(_get_release(id)))


@form_on(release_page, shows=_decision_facts("approve", *APPROVABLE))
def approve(request: SignedInRequest, id: int) -> str:
    """Record the person's approval. A plan that they typed wins over a plan that they chose from the list."""
    values = forms.read(forms.Approve, request)
    release = _get_release(id)
    plan_text = values["own_plan"] or values["plan"]
    plan = None
    if plan_text:
        plan = Plan.parse(plan_text)
    release = approving.approve(
        request.principal,
        release,
        seen=values["seen"],
        plan=plan,
        without_pictures=values["without_pictures"],
    )
    if release.state in APPROVABLE:
        return f"Your approval of “{release}” is recorded. It starts when it has enough of them."
    if release.state == Release.State.SCHEDULED:
        return f"Approved: “{release}”. It starts by itself at its start time."
    return f"Approved: “{release}”. It is on its way to {formatting.format_reach(release.share, release.for_whom)}."


@form_on(release_page, shows=_decision_facts("reject", Release.State.WAITING), again="Reject")
def reject(request: SignedInRequest, id: int) -> str:
    """Reject the release, with a reason for its author."""
    release = _get_release(id)
    reason = forms.read(forms.Reason, request)["reason"]
    approving.reject(request.principal, release, reason=reason)
    return f"Rejected: “{release}”. Its author will see your reason."


@form_on(release_page, shows=_rollout_facts("widen", Release.State.ROLLING), again="Widen to {percent}%")
def widen(request: SignedInRequest, id: int) -> str:
    """Widen the rollout to the form's percentage, or to its plan's last stage if the form has none."""
    percent = forms.read(forms.Widen, request)["percent"]
    release = _get_release(id)
    share = Plan.from_json(release.plan).final_share
    if percent is not None:
        share = int(percent * BUCKETS / 100)
    widening.widen(request.principal, release, share)
    return f"Widened to {formatting.format_reach(share, release.for_whom)}: “{release}”."


@form_on(release_page, shows=_rollout_facts("hold", Release.State.ROLLING), again="Hold it now")
def hold(request: SignedInRequest, id: int) -> str:
    """Hold the rollout at its current share."""
    release = _get_release(id)
    reason = forms.read(forms.Reason, request)["reason"]
    rollouts.hold(request.principal, release, reason=reason)
    return (
        f"Held: “{release}”. Until someone resumes it, no more phones take it, except 1.0 apps in its share."
    )


@form_on(release_page, shows=_rollout_facts("resume", Release.State.HELD), again="Resume it now")
def resume(request: SignedInRequest, id: int) -> str:
    """Let a held rollout continue."""
    release = _get_release(id)
    rollouts.resume(request.principal, release)
    return f"Resumed: “{release}”. The stage's clock is running again."


@form_on(
    release_page,
    shows=_rollout_facts("overrule the reports on", Release.State.HELD),
    again="Overrule them now",
)
def overrule(request: SignedInRequest, id: int) -> str:
    """Let a held rollout continue, whatever phones report."""
    reason = forms.read(forms.Reason, request)["reason"]
    release = _get_release(id)
    rollouts.overrule_reports(request.principal, release, reason)
    return f"Overruled and resumed: “{release}”. Reports will not hold it again."


@form_on(release_page, shows=_pull_back_facts, again="Pull it back now")
def pull_back_release(request: SignedInRequest, id: int) -> str:
    """Pull all the release's packs back from live."""
    release = _get_release(id)
    reason = forms.read(forms.Reason, request)["reason"]
    pull_back.pull_back_release(request.principal, release, reason=reason)
    return f"Pulled back from live: “{release}”. {formatting.when_phones_follow()}"


def _get_release(release_id: int) -> Release:
    """Return the release with the extra attributes of `release_rows`, or raise `Http404`."""
    return get_object_or_404(release_rows(), pk=release_id)
