"""Kill: a pack, and all that depends on it, is refused for good on every channel and every phone."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from django.db.models import F, Q

from packs.base.findings import Finding, Refusal
from registry.audit import record
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Controls, Kill, Offer, Release, Revision
from registry.policy import Action, Principal, require
from registry.releases.cascade import Loss, losses, with_dependents, withdraw
from registry.releases.guards import killed_findings, plain_text
from registry.releases.publish_requests import change_heads
from registry.releases.requesting import close
from registry.webhooks import notify


@dataclass(frozen=True, slots=True, kw_only=True)
class Killing:
    # The packs that join the kill list, offered or not.
    revisions: Sequence[Revision]
    losses: Sequence[Loss]
    # The requests that hold one of them, and can no longer be approved.
    requests: Sequence[Release]


def kill(principal: Principal, revision: Revision, *, confirm: str, reason: str = "") -> Killing:
    """`confirm` is the item's name, typed out."""
    require(principal, Action.KILL)
    item, reason = revision.item.name, plain_text(reason, "reason")
    if confirm.strip() != item:
        hint = f"A kill cannot be undone. Type {item} to confirm it."
        raise Refusal(
            Finding(
                rule="kill-not-confirmed", found="That is not the name of the item", allowed=item, hint=hint
            )
        )
    with release_lock():
        killing = preview_kill(revision)
        carry_out(principal, killing, reason)
        others = [other for other in killing.revisions if other != revision]
        for other in others:
            summary = f"killed {other}, which depends on {revision}"
            record(principal, "killed", summary, item=other.item.name, pack=other.hash)
        summary = f"killed {revision}" + (f", and {len(others)} that depend on it" if others else "")
        summary += f": {reason}" if reason else ""
        notify(record(principal, "killed", summary, item=item, pack=revision.hash))
    return killing


def preview_kill(revision: Revision) -> Killing:
    earlier = Kill.objects.filter(hash=revision.hash).first()
    if earlier and not earlier.is_provisional:
        found = f"{revision} has already been killed, by {earlier.by}"
        raise Conflict(
            Finding(rule="pack-killed", found=found, hint="A kill is for good: there is no more to do.")
        )
    return killing_of([revision.id])


def refuse_killed(hashes: Iterable[str]) -> None:
    if findings := killed_findings(list(hashes)):
        raise Conflict(*findings)


def killing_of(revision_ids: Collection[int]) -> Killing:
    doomed = with_dependents(revision_ids)
    offers = Offer.objects.filter(revision__in=doomed).exclude(state=Offer.State.WITHDRAWN)
    provisional = Q(kill__recovery__isnull=False, kill__recovery__reconciled=None)
    unkilled = Revision.objects.filter(Q(kill=None) | provisional, id__in=doomed)
    unkilled = unkilled.select_related("item").defer("report", "evidence")
    return Killing(
        revisions=list(unkilled.order_by("item__name", "number")),
        losses=[replace(loss, asked=loss.offer.revision_id in revision_ids) for loss in losses(offers)],
        requests=list(
            Release.objects.filter(state=Release.State.WAITING, members__revision__in=doomed).distinct()
        ),
    )


def carry_out(principal: Principal, killing: Killing, reason: str) -> None:
    """The caller holds the lock. A provisional kill gives way to this one, which outlasts a forgery."""
    Kill.objects.filter(revision__in=killing.revisions).delete()
    add_kills([Kill(hash=r.hash, revision=r, by=principal.name, reason=reason) for r in killing.revisions])
    withdraw(
        principal, killing.losses, action="withdrawn", reason="killed" + (f" ({reason})" if reason else "")
    )
    for request in killing.requests:
        close(
            principal, request, "One of its packs was killed. Ask again without it, or with a new revision."
        )


def add_kills(kills: Sequence[Kill]) -> None:
    Kill.objects.bulk_create(kills)
    Controls.objects.filter(id=Controls.current().id).update(kills_version=F("kills_version") + 1)
    change_heads()
