"""The job that turns a queued submission into a revision, or refuses it. Only this check's report counts."""

import json
from collections.abc import Sequence

from django.db.models import F, Max

from packs.base.findings import Finding, Refusal
from packs.build.building import COMPILER_VERSION
from packs.build.identity import profile_hash
from packs.wire import submission as wire
from packs.wire.fields import sha256
from registry.access.keys import require_unrevoked
from registry.access.profiles import current_profile
from registry.audit import record
from registry.intake.receiving import read_pack
from registry.intake.sandbox import did_not_finish, files_of, run_sandboxed
from registry.jobs import Job, nudge
from registry.locks import exclusive, release_lock
from registry.models import AuthorKey, Blob, Item, Revision, Submission
from registry.policy import Action, Principal, require
from registry.releases.kills import refuse_killed

MOST_ATTEMPTS = 3


def check_pending() -> None:
    """Several workers may run this at once. Each submission is checked by one of them."""
    queued = Submission.objects.filter(state=Submission.State.QUEUED)
    for id, item in list(queued.order_by("id").values_list("id", "item")):
        # A lock on the item rather than the row keeps its revisions in the order of their uploads.
        with exclusive("intake-" + item.replace("/", "-"), wait=False) as mine:
            if mine and queued.filter(id=id).update(attempts=F("attempts") + 1):
                _check(Submission.objects.select_related("key__author").get(id=id))


def _check(submission: Submission) -> None:
    claim = wire.Submission.verify(bytes(submission.signed), submission.key.public)
    try:
        if submission.attempts > MOST_ATTEMPTS:
            raise did_not_finish(f"was cut off {MOST_ATTEMPTS} times")
        title, report = _examine(claim)
        with release_lock():
            submission.revision = _accept(claim, submission.key, title=title, report=report)
            submission.state = Submission.State.ACCEPTED
            submission.save()
    except Refusal as refusal:
        _refuse(submission, refusal.findings)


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


def _accept(claim: wire.Submission, key: AuthorKey, *, title: str, report: str) -> Revision:
    # Any of these may have changed while the gate ran.
    key.refresh_from_db()
    principal = Principal.of_author(key.author)
    require_unrevoked(key)
    require(principal, Action.UPLOAD, claim.item)
    pack = read_pack(claim.pack)
    refuse_killed([claim.pack, *pack.deps.values()])

    revision = Revision.objects.filter(hash=claim.pack).first()
    if revision and revision.key.revoked:
        revision.author, revision.key = key.author, key
        revision.save(update_fields=["author", "key"])
        record(principal, "uploaded", f"signed {revision} again", item=claim.item, pack=claim.pack)
    if revision and (revision.passed or revision.report == report):
        return revision
    # Scenarios are not in the pack, so mending one can turn a failed revision into a passed one.
    revision = revision or _new_revision(claim, key, title)
    revision.passed = json.loads(report)["passed"]
    revision.report, revision.report_hash = report, sha256(report.encode())
    revision.evidence = claim.evidence or ""
    revision.save()
    deps = list(Revision.objects.filter(hash__in=pack.deps.values()))
    revision.assets.set(Blob.objects.filter(hash__in=pack.asset_files()).only("hash"))
    revision.deps.set(deps)
    revision.closure.set({*deps, *Revision.objects.filter(dependents__in=deps)})
    verdict = "passed" if revision.passed else "failed"
    record(
        principal,
        "uploaded",
        f"uploaded {revision}, which {verdict} the gate",
        item=claim.item,
        pack=claim.pack,
    )
    nudge(Job.PREVIEW)
    return revision


def _new_revision(claim: wire.Submission, key: AuthorKey, title: str) -> Revision:
    kind = claim.item.partition("/")[0]
    item, _ = Item.objects.get_or_create(name=claim.item, defaults={"kind": kind, "owner": key.author})
    pack, size = read_pack(claim.pack), Blob.objects.values_list("size", flat=True).get(hash=claim.pack)
    return Revision(
        item=item,
        number=item.revisions.aggregate(last=Max("number", default=0))["last"] + 1,
        hash=claim.pack,
        size=size,
        title=title,
        api=pack.api,
        sim_version=current_profile().sim_version,
        formats=sorted({file.type for file in pack.asset_files().values()}),
        platform_bytes=pack.bytes_by_platform(size),
        author=key.author,
        key=key,
    )


def _refuse(submission: Submission, findings: Sequence[Finding]) -> None:
    with release_lock():
        submission.state, submission.revision = Submission.State.REFUSED, None
        submission.findings = [finding.to_json() for finding in findings]
        submission.save()
        summary = f"sent {submission.item}, which was refused ({findings[0].rule})"
        author = Principal.of_author(submission.key.author)
        record(author, "upload-refused", summary, item=submission.item, pack=submission.pack)
