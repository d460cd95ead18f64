"""The job that turns a queued submission into a revision, or refuses it. Only this check's report counts."""

from collections.abc import Sequence

from packs.base.findings import Finding, Refusal
from packs.packing.building import COMPILER_VERSION
from packs.packing.hashes import profile_hash
from packs.wire import submission as wire
from registry.access.profiles import current_profile
from registry.audit import record
from registry.intake.accepting import accept
from registry.intake.receiving import read_pack
from registry.intake.sandbox import crash_as_refusal, did_not_finish, files_of, run_sandboxed
from registry.locks import exclusive, release_lock
from registry.models import Revision, Submission
from registry.policy import Principal

MAX_ATTEMPTS = 3


def check_pending() -> None:
    """Several workers may run this at once. Each submission is checked by one of them."""
    queued = Submission.objects.filter(state=Submission.State.QUEUED)
    for item in list(queued.order_by("id").values_list("item", flat=True)):
        # Whoever has an item's lock takes its oldest submission, so revisions keep the order of their uploads.
        with exclusive("intake-" + item.replace("/", "-"), wait=False) as mine:
            if mine and (submission := queued.filter(item=item).order_by("id").first()):
                _attempt(submission)


def _attempt(submission: Submission) -> None:
    submission.attempts += 1
    submission.save(update_fields=["attempts"])
    try:
        with crash_as_refusal(f"Checking the submission {submission.hash}"):
            _check(submission)
    except Refusal as refusal:
        _refuse(submission, refusal.findings)


def _check(submission: Submission) -> None:
    if submission.attempts > MAX_ATTEMPTS:
        raise did_not_finish(f"was cut off {MAX_ATTEMPTS} times")
    claim = wire.Submission.verify(bytes(submission.signed), submission.key.public)
    profile = profile_hash(current_profile())
    title, report = _examine(claim)
    with release_lock():
        # Until there is a first revision any profile may be installed, even one that cannot open this pack.
        # The submission then stays queued, and is checked again.
        if profile_hash(current_profile()) != profile:
            return
        submission.revision = accept(claim, submission.key, title=title, report=report)
        submission.state = Submission.State.ACCEPTED
        submission.save()


def _examine(claim: wire.Submission) -> tuple[str, str]:
    pack = read_pack(claim.pack)
    pinned = files_of(Revision.objects.filter(hash__in=pack.deps.values()))
    files = {claim.pack, claim.source, *pack.asset_files(), *pinned}
    try:
        answer = run_sandboxed("examine", {"pack": claim.pack, "source": claim.source}, files=files)
    except Refusal as refusal:
        raise Refusal(*_differing_tools(claim), *refusal.findings) from None
    return answer["title"], answer["report"]


def _differing_tools(claim: wire.Submission) -> list[Finding]:
    """The likely cause of a refusal. Other tools that arrive at the same pack are no reason for one."""
    findings = []
    if claim.compiler != COMPILER_VERSION:
        found = f"The pack is from compiler {claim.compiler}, and the registry runs {COMPILER_VERSION}"
        hint = "Install the version of Packhouse that the registry runs (`studio whoami`), and publish again."
        findings.append(Finding(rule="compiler-mismatch", found=found, hint=hint))
    profile = current_profile()
    if claim.profile != profile_hash(profile):
        found = (
            f"The pack was built with another profile than the registry's, {profile.name} (api {profile.api})"
        )
        hint = "Run `studio profile pull` to use the registry's, or ask an admin to install yours."
        findings.append(Finding(rule="profile-mismatch", found=found, hint=hint))
    return findings


def _refuse(submission: Submission, findings: Sequence[Finding]) -> None:
    with release_lock():
        submission.state, submission.revision = Submission.State.REFUSED, None
        submission.findings = [finding.to_json() for finding in findings]
        submission.save()
        summary = f"sent {submission.item}, which was refused ({findings[0].rule})"
        author = Principal.of_author(submission.key.author)
        record(author, "upload-refused", summary, item=submission.item, pack=submission.pack)
