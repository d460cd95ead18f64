"""Kills packs. A killed pack, and all that depends on it, is refused for good on every channel and phone."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from django.db.models import F

from packs.base.findings import Finding, Refusal
from registry.audit import record_event, with_reason
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Controls, Kill, Offer, PackPatch, Release, Revision
from registry.policy import Action, Principal, require
from registry.releases.cascade import Loss, apply_withdrawals, find_losses, with_dependents
from registry.releases.guards import clean_text, killed_findings
from registry.releases.publish_requests import request_list_updates, request_new_heads
from registry.releases.requesting import apply_close
from registry.webhooks import notify


@dataclass(frozen=True, slots=True, kw_only=True)
class KillEffects:
    """Everything that one kill affects."""

    # The packs that join the kill list, whether they are offered or not.
    revisions: Sequence[Revision]
    losses: Sequence[Loss]
    # The requests that hold one of those packs, and so can no longer be approved.
    requests: Sequence[Release]


def kill(principal: Principal, revision: Revision, *, confirm: str, reason: str = "") -> KillEffects:
    """Kill the pack and every pack that pins it, and return what was affected.

    `confirm` must be the item's name, which the approver types because a kill cannot be undone.
    """
    require(principal, Action.KILL)
    item = revision.item.name
    reason = clean_text(reason, "reason")
    if confirm.strip() != item:
        found = "That is not the name of the item"
        hint = f"A kill cannot be undone. Type {item} to confirm it."
        raise Refusal(Finding(rule="kill-not-confirmed", found=found, allowed=item, hint=hint))
    with release_lock():
        killing = preview_kill(revision)
        apply_kill(principal, killing, reason)
        _record_kill(principal, revision, killing, reason)
    return killing


def preview_kill(revision: Revision) -> KillEffects:
    """Return what killing the pack would affect. Raises `Conflict` if it is already killed for good."""
    earlier_kill = Kill.objects.filter(hash=revision.hash).first()
    if earlier_kill and not earlier_kill.is_provisional:
        found = f"{revision} has already been killed, by {earlier_kill.by}"
        hint = "A kill is for good: there is no more to do."
        raise Conflict(Finding(rule="pack-killed", found=found, hint=hint))
    return find_kill_effects([revision.id])


def refuse_killed(hashes: Iterable[str]) -> None:
    """Raise `Conflict` if one of these packs, or a pack that they pin, has been killed."""
    findings = killed_findings(list(hashes))
    if findings:
        raise Conflict(*findings)


def find_kill_effects(revision_ids: Collection[int]) -> KillEffects:
    """Return the packs, offers and requests that killing these revisions would affect."""
    affected_ids = with_dependents(revision_ids)

    final_kills = Kill.objects.filter(revision__in=affected_ids).exclude(id__in=Kill.provisional())
    ids_to_kill = affected_ids - set(final_kills.values_list("revision", flat=True))
    revisions = Revision.objects.filter(id__in=ids_to_kill).select_related("item")
    revisions = revisions.defer("report", "evidence").order_by("item__name", "number")

    offers = Offer.objects.filter(revision__in=affected_ids).exclude(state=Offer.State.WITHDRAWN)
    losses = []
    for loss in find_losses(offers):
        was_asked_for = loss.offer.revision_id in revision_ids
        losses.append(replace(loss, asked=was_asked_for))

    requests = Release.objects.filter(state=Release.State.WAITING, members__revision__in=affected_ids)
    return KillEffects(revisions=list(revisions), losses=losses, requests=list(requests.distinct()))


def apply_kill(principal: Principal, killing: KillEffects, reason: str) -> None:
    """Add the packs to the kill list, withdraw their offers and close their requests.

    The caller holds the release lock.
    """
    # A provisional kill is replaced by this one, which stays even if the CDN's head is declared a forgery.
    Kill.objects.filter(revision__in=killing.revisions).delete()
    kills = []
    for revision in killing.revisions:
        kills.append(Kill(hash=revision.hash, revision=revision, by=principal.name, reason=reason))
    add_kills(kills)

    withdrawal_reason = "killed"
    if reason:
        withdrawal_reason += f" ({reason})"
    apply_withdrawals(principal, killing.losses, reason=withdrawal_reason)
    closing_reason = "One of its packs was killed. Ask again without it, or with a new revision."
    for request in killing.requests:
        apply_close(principal, request, closing_reason)


def add_kills(kills: Sequence[Kill]) -> None:
    """Save these kills, raise the kill list's version, and ask the publisher for new heads."""
    Kill.objects.bulk_create(kills)
    Controls.objects.filter(id=Controls.current().id).update(kills_version=F("kills_version") + 1)
    request_new_heads()
    _stop_naming_patches_from_killed_packs()


def _stop_naming_patches_from_killed_packs() -> None:
    """Ask for new entries of the items whose offers name a patch that the publisher is about to delete."""
    patches = PackPatch.objects.filter(base__kill__cleared=False, offer__state__in=Offer.STANDING)
    request_list_updates(patches.values_list("offer__channel", "offer__item"))


def _record_kill(principal: Principal, revision: Revision, killing: KillEffects, reason: str) -> None:
    """Write an audit event for each killed pack. Only the event of `revision` goes to the webhook."""
    dependents = [other for other in killing.revisions if other != revision]
    for dependent in dependents:
        summary = f"killed {dependent}, which depends on {revision}"
        record_event(principal, "killed", summary, item=dependent.item.name, pack=dependent.hash)
    summary = f"killed {revision}"
    if dependents:
        summary += f", and {len(dependents)} that depend on it"
    summary = with_reason(summary, reason)
    event = record_event(principal, "killed", summary, item=revision.item.name, pack=revision.hash)
    notify(event)
