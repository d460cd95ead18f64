"""Making a revision of a pack that the registry has compiled and gated."""

import json

from django.db.models import Max

from packs.wire import submission as wire
from packs.wire.fields import sha256
from packs.wire.pack import Pack
from registry.access.keys import require_unrevoked
from registry.access.profiles import current_profile
from registry.audit import record
from registry.intake.receiving import read_pack
from registry.jobs import Job, nudge
from registry.models import AuthorKey, Blob, Item, Revision
from registry.policy import Action, Principal, require
from registry.releases.kills import refuse_killed


def accept(claim: wire.Submission, key: AuthorKey, *, title: str, report: str) -> Revision:
    """The caller holds the release lock."""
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
    revision = revision or _new_revision(claim, pack, key, title)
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


def _new_revision(claim: wire.Submission, pack: Pack, key: AuthorKey, title: str) -> Revision:
    kind = claim.item.partition("/")[0]
    item, _ = Item.objects.get_or_create(name=claim.item, defaults={"kind": kind, "owner": key.author})
    size = Blob.objects.values_list("size", flat=True).get(hash=claim.pack)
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
