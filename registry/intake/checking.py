"""The job that turns a queued submission into a revision, or refuses it.

Only the gate report from this check counts, never one that the author made.
"""

import logging
from collections.abc import Collection, Sequence
from time import monotonic

from packs.base.findings import Finding, Refusal
from packs.packing.building import COMPILER_VERSION
from packs.packing.hashes import profile_hash
from packs.wire import submission as wire
from registry.access.keys import require_unrevoked
from registry.access.older_profiles import hashes_for_every_reader
from registry.access.profiles import current_profile
from registry.access.tokens import require_sender_access
from registry.audit import record_event
from registry.intake.accepting import accept
from registry.intake.receiving import read_pack
from registry.intake.sandbox import crash_as_refusal, files_needed_by, run_sandboxed, unfinished_refusal
from registry.intake.turns import by_turn, take_turn
from registry.jobs import Job, nudge
from registry.locks import job_lock, release_lock
from registry.models import Revision, Submission
from registry.outages import Outage
from registry.policy import Principal

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
# In production the same workers draw previews. After this long a run ends, so that a flood leaves them time to.
_MAX_RUN_SECONDS = 30


def check_pending() -> None:
    """Check the queued submissions, each author in turn. Several workers may run this, and only one checks each."""
    deadline = monotonic() + _MAX_RUN_SECONDS
    passed_over: set[str] = set()
    while item := _next_item(passed_over):
        if monotonic() > deadline:
            nudge(Job.INTAKE)
            return
        if not _check_oldest_of(item):
            passed_over.add(item)


def _next_item(passed_over: Collection[str]) -> str | None:
    """Return the item of the oldest queued submission of the author whose turn it is, or None if none is left."""
    queued = Submission.objects.filter(state=Submission.State.QUEUED).exclude(item__in=passed_over)
    in_order = queued.order_by(by_turn("check_turn", "key__author"), "id")
    return in_order.values_list("item", flat=True).first()


def _check_oldest_of(item: str) -> bool:
    """Check the item's oldest queued submission. Return False if another worker or an outage is in the way."""
    # Whoever has an item's lock takes its oldest submission, so revisions keep the order of their uploads.
    lock_name = "intake-" + item.replace("/", "-")
    with job_lock(lock_name, wait=False) as acquired:
        if not acquired:
            return False
        submission = (
            Submission.objects.filter(state=Submission.State.QUEUED, item=item).order_by("id").first()
        )
        if submission is None:
            return True
        take_turn("check_turn", submission.key.author_id)
        try:
            _accept_or_refuse(submission)
        except Outage as outage:
            _keep_queued(submission, outage)
            return False
        return True


def _accept_or_refuse(submission: Submission) -> None:
    """Count an attempt and check the submission. If the check refuses it or crashes, save it as refused."""
    submission.attempts += 1
    submission.findings = []
    submission.save(update_fields=["attempts", "findings"])
    try:
        with crash_as_refusal(f"Checking the submission {submission.hash}"):
            _check_and_accept(submission)
    except Refusal as refusal:
        _save_as_refused(submission, refusal.findings)


def _keep_queued(submission: Submission, outage: Outage) -> None:
    """Give back the attempt that an outage cut off, and note the outage where the submission's author sees it."""
    logger.error("The check of %s must wait: %s", submission.item, outage.findings[0].found)
    findings = [finding.to_json() for finding in outage.findings]
    still_queued = Submission.objects.filter(id=submission.id, state=Submission.State.QUEUED)
    still_queued.update(attempts=submission.attempts - 1, findings=findings)


def _check_and_accept(submission: Submission) -> None:
    """Compile and gate the submission's pack, then store it as a revision. Raises `Refusal` if it cannot be."""
    if submission.attempts > MAX_ATTEMPTS:
        raise unfinished_refusal(f"was cut off {MAX_ATTEMPTS} times")
    _require_access(submission)
    claim = wire.Submission.verify(bytes(submission.signed), submission.key.public)
    profile_before = profile_hash(current_profile())
    result = _compile_and_gate(claim)
    with release_lock():
        # Until there is a first revision any profile may be installed, even one that cannot open this pack.
        # The submission then stays queued, and is checked again.
        if profile_hash(current_profile()) != profile_before:
            return
        _require_access(submission)
        submission.revision = accept(claim, submission.key, title=result["title"], report=result["report"])
        submission.state = Submission.State.ACCEPTED
        submission.save()


def _require_access(submission: Submission) -> None:
    """Raise `Refusal` if, as of now, an admin has ended the access of the submission's key or token."""
    submission.refresh_from_db(fields=["key", "token"])
    require_unrevoked(submission.key)
    require_sender_access(submission)


def _compile_and_gate(claim: wire.Submission) -> dict[str, str]:
    """Compile and gate the pack in the sandbox. Return the document's "title" and the gate's "report"."""
    pack = read_pack(claim.pack)
    pinned_files = files_needed_by(Revision.objects.filter(hash__in=pack.deps.values()))
    files = {claim.pack, claim.source, *pack.asset_files(), *pinned_files}
    arguments = {"pack": claim.pack, "source": claim.source}
    try:
        result: dict[str, str] = run_sandboxed("examine", arguments, files=files)
    except Refusal as refusal:
        raise Refusal(*_find_tool_mismatches(claim), *refusal.findings) from None
    return result


def _find_tool_mismatches(claim: wire.Submission) -> list[Finding]:
    """Return a finding if the author's compiler differs from the registry's, and one if the profile does.

    These are the likely cause of a refusal. They are no reason to refuse a source that compiles to the same pack.
    """
    findings = []
    if claim.compiler != COMPILER_VERSION:
        found = f"The pack is from compiler {claim.compiler}, and the registry runs {COMPILER_VERSION}"
        hint = "Install the version of Packhouse that the registry runs (`studio whoami`), and publish again."
        findings.append(Finding(rule="compiler-mismatch", found=found, hint=hint))
    profile = current_profile()
    if claim.profile not in hashes_for_every_reader(profile):
        found = (
            f"The pack was built with another profile than the registry's, {profile.name} (api {profile.api})"
        )
        hint = "Run `studio profile pull` to use the registry's, or ask an admin to install yours."
        findings.append(Finding(rule="profile-mismatch", found=found, hint=hint))
    return findings


def _save_as_refused(submission: Submission, findings: Sequence[Finding]) -> None:
    """Mark the submission as refused for these findings, and write that to the audit log."""
    with release_lock():
        submission.state = Submission.State.REFUSED
        submission.revision = None
        submission.findings = [finding.to_json() for finding in findings]
        submission.save()
        summary = f"sent {submission.item}, which was refused ({findings[0].rule})"
        author = Principal.of_author(submission.key.author)
        record_event(author, "upload-refused", summary, item=submission.item, pack=submission.pack)
