"""Checks and refusals that several release rules share."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from django.db.models import Q, QuerySet

from packs.base.findings import Finding, Refusal
from packs.wire.channels import CHANNELS, Channel
from registry.audit import with_reason
from registry.errors import Conflict
from registry.models import Event, Kill, Recovery, Release, Revision

# A season is a few dozen packs. The limit bounds how long one request holds the release lock.
MAX_PACKS = 1000
MAX_REASON_LENGTH = 2000

FROZEN = Finding(
    rule="frozen",
    found="Releases are frozen: a backup was restored, or the CDN has a head that the database never recorded",
    allowed="pull-backs, kills and switching formulas off",
    hint="Ask an admin to reconcile on the dashboard, then try again.",
)


class _StateText(NamedTuple):
    """How a refusal describes a release's state, and what it suggests doing instead."""

    description: str
    hint: str


_STATE_TEXTS: dict[str, _StateText] = {
    Release.State.WAITING: _StateText("is waiting for review", "Approve it or reject it."),
    Release.State.REJECTED: _StateText(
        "was rejected", "Its author can ask again with `studio request-live`."
    ),
    Release.State.CLOSED: _StateText("was closed", "Its author can ask again with `studio request-live`."),
    Release.State.SCHEDULED: _StateText("is approved and has not started", "Pull it back to cancel it."),
    Release.State.ROLLING: _StateText("is rolling out", "It can be held, widened or pulled back."),
    Release.State.HELD: _StateText("is held", "Resume it first, or pull it back."),
    Release.State.FULL: _StateText("has reached everyone", "Pull it back to take it away again."),
    Release.State.SUPERSEDED: _StateText("was superseded by a fix", "Act on the release that superseded it."),
    Release.State.WITHDRAWN: _StateText("was pulled back", "It can be approved again."),
    Release.State.ENDED: _StateText("has ended", "Its author can ask again with `studio request-live`."),
}


def refuse_frozen() -> None:
    """Raise `Conflict` if releases are frozen until an admin reconciles the database with the CDN."""
    if Recovery.pending():
        raise Conflict(FROZEN)


def killed_findings(hashes: Collection[str]) -> list[Finding]:
    """Return a finding for each killed pack among these packs and the packs that they pin."""
    pinned = Revision.objects.filter(dependents__hash__in=hashes).values("hash")
    kills = Kill.objects.filter(Q(hash__in=hashes) | Q(hash__in=pinned)).select_related("revision__item")
    hint = "A kill is for good. Change the document, or move the pin, and publish that as a new revision."
    findings = []
    for kill in kills:
        found = with_reason(f"{kill.revision or kill.hash} was killed by {kill.by}", kill.reason)
        findings.append(Finding(rule="pack-killed", found=found, hint=hint))
    return findings


def gate_finding(revision: Revision) -> Finding:
    """Return the finding that the revision did not pass the gate."""
    return Finding(
        rule="gate-not-passed",
        found=f"{revision} did not pass the registry's gate",
        allowed="the internal channel",
        hint="Run `studio gate` on its document, mend what it reports, and publish again.",
    )


def known_channel(name: str, among: Sequence[Channel] = CHANNELS) -> Channel:
    """Return `name` with the type of a channel. Raises `Refusal` if it is not one of those in `among`."""
    for channel in among:
        if channel == name:
            return channel
    found = f"{name[:40]!r} is not a channel for this"
    hint = "Name one of those channels."
    if name == "live":
        hint = "Only a person's approval puts a pack on live. Ask for one with `studio request-live`."
    raise Refusal(Finding(rule="bad-channel", found=found, allowed=", ".join(among), hint=hint))


def reload_release_packs(revisions: Iterable[Revision]) -> list[Revision]:
    """Read a release's revisions from the database again, each once, sorted by item.

    Raises `Refusal` if there are none, too many, or two for the same item and api.
    """
    ids = {revision.id for revision in revisions}
    if not 1 <= len(ids) <= MAX_PACKS:
        found = f"The release has {len(ids)} packs"
        hint = "Name at least one pack, and split a larger set into several releases."
        raise Refusal(Finding(rule="pack-count", found=found, allowed=f"1 to {MAX_PACKS}", hint=hint))
    packs = list(Revision.objects.filter(id__in=ids).select_related("item").order_by("item__name", "number"))
    _refuse_repeated_items(packs)
    return packs


def _refuse_repeated_items(packs: Iterable[Revision]) -> None:
    """Raise `Refusal` if two of the packs are for the same item and api."""
    counts = Counter((pack.item.name, pack.api) for pack in packs)
    findings = []
    for (item, api), count in counts.items():
        if count > 1:
            finding = Finding(
                rule="item-twice",
                found=f"The release has {count} revisions of {item} for api {api}",
                allowed="one revision of an item for each api",
                hint="Keep the one that phones should get. Two documents may have the same id.",
            )
            findings.append(finding)
    if findings:
        raise Refusal(*findings)


def clean_text(text: str, label: str, *, limit: int = MAX_REASON_LENGTH, required: bool = False) -> str:
    """Return text that a person typed, trimmed and without the characters that a database cannot store.

    Raises `Refusal` if it is too long, or is required and empty. The message calls it `label`.
    """
    text = text.replace("\0", "")
    # A browser sends each line break as two characters.
    text = text.replace("\r\n", "\n")
    # UTF-8 cannot hold half of a surrogate pair. This turns each into a question mark.
    text = text.encode(errors="replace").decode()
    text = text.strip()
    if required and not text:
        hint = "Give one: the author will read it."
        raise Refusal(Finding(rule="bad-text", found=f"The {label} is missing", hint=hint))
    if len(text) > limit:
        found = f"The {label} has {len(text):,} characters"
        raise Refusal(Finding(rule="bad-text", found=found, allowed=f"at most {limit:,}", hint="Shorten it."))
    return text


def reload_in_state(release: Release, verb: str, *states: str) -> Release:
    """Read the release from the database again. Raises `Conflict` unless it is in one of these states.

    `verb` names the caller's action in the message, as in "Cannot widen …".
    """
    release = Release.objects.select_related("requested_by").get(id=release.id)
    if release.state not in states:
        raise Conflict(state_finding(release, verb))
    return release


def state_finding(release: Release, verb: str) -> Finding:
    """Return the finding that the release's state does not allow the action that `verb` names."""
    text = _STATE_TEXTS[release.state]
    events = Event.objects.filter(release=release.id)
    found = with_last_event(f"Cannot {verb} “{release}”: it {text.description}", events)
    hint = text.hint
    if release.state not in Release.ACTIVE and release.members.exclude(revision__kill=None).exists():
        hint = (
            "One of its packs is killed, so it can never go live. Its author can ask again without that pack."
        )
    return Finding(rule="release-state", found=found, hint=hint)


def with_last_event(message: str, events: QuerySet[Event]) -> str:
    """Return the message, followed in brackets by the newest of the events if there is one.

    That event often explains a refusal: the usual cause is a second click, or a colleague who was quicker.
    """
    last_event = events.first()
    if last_event is None:
        return message
    return f"{message} ({last_event})"
