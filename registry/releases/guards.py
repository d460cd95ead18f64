"""Refusals that several rules share."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NoReturn

from django.db.models import Q

from packs.base.findings import Finding, Refusal
from packs.wire.channels import CHANNELS, Channel
from registry.errors import Conflict
from registry.models import Event, Kill, Recovery, Release, Revision

# A season is a few dozen packs. The cap bounds the time for which one request holds the release lock.
MAX_PACKS = 1000
MAX_REASON_LENGTH = 2000

FROZEN = Finding(
    rule="frozen",
    found="Releases are frozen: a backup was restored, or the CDN has a head that the database never recorded",
    allowed="pull-backs, kills and switching formulas off",
    hint="Ask an admin to reconcile on the dashboard, then try again.",
)


def refuse_frozen() -> None:
    if Recovery.pending():
        raise Conflict(FROZEN)


def killed_findings(hashes: Collection[str]) -> list[Finding]:
    """One for each of these packs that has been killed, or for what it pins that has."""
    pinned = Revision.objects.filter(dependents__hash__in=hashes).values("hash")
    kills = Kill.objects.filter(Q(hash__in=hashes) | Q(hash__in=pinned)).select_related("revision__item")
    return [
        Finding(
            rule="pack-killed",
            found=f"{kill.revision or kill.hash} was killed by {kill.by}"
            + (f": {kill.reason}" if kill.reason else ""),
            hint="A kill is for good. Change the document, or move the pin, and publish that as a new revision.",
        )
        for kill in kills
    ]


def gate_finding(revision: Revision) -> Finding:
    return Finding(
        rule="gate-not-passed",
        found=f"{revision} did not pass the registry's gate",
        allowed="the internal channel",
        hint="Run `studio gate` on its document, mend what it reports, and publish again.",
    )


def known_channel(name: str, among: Sequence[Channel] = CHANNELS) -> Channel:
    for channel in among:
        if channel == name:
            return channel
    hint = "Name one of those channels."
    if name == "live":
        hint = "Only a person's approval puts a pack on live. Ask for one with `studio request-live`."
    raise Refusal(
        Finding(
            rule="bad-channel",
            found=f"{name[:40]!r} is not a channel for this",
            allowed=", ".join(among),
            hint=hint,
        )
    )


def distinct_packs(revisions: Iterable[Revision]) -> list[Revision]:
    """The revisions as they now stand, each once and with its item. Refuses a set that makes no release."""
    ids = {revision.id for revision in revisions}
    if not 1 <= len(ids) <= MAX_PACKS:
        hint = "Name at least one pack, and split a larger set into several releases."
        raise Refusal(
            Finding(
                rule="pack-count",
                found=f"The release has {len(ids)} packs",
                allowed=f"1 to {MAX_PACKS}",
                hint=hint,
            )
        )
    packs = list(Revision.objects.filter(id__in=ids).select_related("item").order_by("item__name", "number"))
    counts = Counter((pack.item.name, pack.api) for pack in packs)
    findings = [
        Finding(
            rule="item-twice",
            found=f"The release has {count} revisions of {item} for api {api}",
            allowed="one revision of an item for each api",
            hint="Keep the one that phones should get. Two documents may have the same id.",
        )
        for (item, api), count in counts.items()
        if count > 1
    ]
    if findings:
        raise Refusal(*findings)
    return packs


def plain_text(text: str, what: str, *, limit: int = MAX_REASON_LENGTH, needed: bool = False) -> str:
    """A person's words, without what a database cannot store."""
    text = text.replace("\0", "").encode(errors="replace").decode().strip()
    if needed and not text:
        raise Refusal(
            Finding(
                rule="bad-text", found=f"The {what} is missing", hint="Give one: the author will read it."
            )
        )
    if len(text) > limit:
        found = f"The {what} has {len(text):,} characters"
        raise Refusal(Finding(rule="bad-text", found=found, allowed=f"at most {limit:,}", hint="Shorten it."))
    return text


def reread(release: Release, verb: str, *states: str) -> Release:
    """The release as it now stands, which must be in one of these states for a person to `verb` it."""
    release = Release.objects.select_related("requested_by").get(id=release.id)
    if release.state not in states:
        refuse_state(release, verb)
    return release


_WAYS_ON: dict[str, tuple[str, str]] = {
    Release.State.WAITING: ("is waiting for review", "Approve it or reject it."),
    Release.State.REJECTED: ("was rejected", "Its author can ask again with `studio request-live`."),
    Release.State.CLOSED: ("was closed", "Its author can ask again with `studio request-live`."),
    Release.State.SCHEDULED: ("is approved and has not started", "Pull it back to cancel it."),
    Release.State.ROLLING: ("is rolling out", "It can be held, widened or pulled back."),
    Release.State.HELD: ("is held", "Resume it first, or pull it back."),
    Release.State.FULL: ("has reached everyone", "Pull it back to take it away again."),
    Release.State.SUPERSEDED: ("was superseded by a fix", "Act on the release that superseded it."),
    Release.State.WITHDRAWN: ("was pulled back", "It can be approved again."),
}


def refuse_state(release: Release, verb: str) -> NoReturn:
    raise Conflict(state_finding(release, verb))


def state_finding(release: Release, verb: str) -> Finding:
    """It names the last change, since the usual cause is a second click or a colleague who was quicker."""
    words, hint = _WAYS_ON[release.state]
    last = Event.objects.filter(release=release.id).first()
    found = f"Cannot {verb} “{release}”: it {words}" + (f" ({last})" if last else "")
    return Finding(rule="release-state", found=found, hint=hint)
