"""Stores a pack as a revision, after the registry has compiled and gated it."""

import json

from django.db.models import Max

from packs.wire import submission as wire
from packs.wire.fields import sha256
from packs.wire.pack import Pack
from registry.access.profiles import current_profile
from registry.audit import record_event
from registry.intake.receiving import read_pack
from registry.jobs import Job, nudge
from registry.models import AuthorKey, Blob, Item, Revision
from registry.policy import Action, Principal, require
from registry.releases.kills import refuse_killed


def accept(claim: wire.Submission, key: AuthorKey, *, title: str, report: str) -> Revision:
    """Create or update the revision for a checked submission, and return it.

    `report` is the gate report, as JSON text. The caller holds the release lock, and has checked the key.
    """
    # The author's rights and the kill list may have changed while the gate ran.
    principal = Principal.of_author(key.author)
    require(principal, Action.UPLOAD, claim.item)
    pack = read_pack(claim.pack)
    refuse_killed([claim.pack, *pack.deps.values()])

    revision = Revision.objects.filter(hash=claim.pack).first()
    if revision is None:
        revision = _new_revision(claim, pack, key, title)
    else:
        if revision.key.revoked:
            _replace_key(principal, revision, key)
        # Scenarios are not in the pack, so fixing one can turn a failed revision into a passed one.
        if revision.passed or revision.report == report:
            return revision

    revision.passed = json.loads(report)["passed"]
    revision.report = report
    revision.report_hash = sha256(report.encode())
    revision.evidence = claim.evidence or ""
    revision.save()
    _link_assets_and_dependencies(revision, pack)

    verdict = "passed" if revision.passed else "failed"
    summary = f"uploaded {revision}, which {verdict} the gate"
    record_event(principal, "uploaded", summary, item=claim.item, pack=claim.pack)
    nudge(Job.PREVIEW)
    return revision


def _new_revision(claim: wire.Submission, pack: Pack, key: AuthorKey, title: str) -> Revision:
    """Return an unsaved revision with the item's next number. A new item is created, owned by the uploader."""
    kind, _, _ = claim.item.partition("/")
    item, _ = Item.objects.get_or_create(name=claim.item, defaults={"kind": kind, "owner": key.author})
    size = Blob.objects.values_list("size", flat=True).get(hash=claim.pack)
    last_number = item.revisions.aggregate(last=Max("number", default=0))["last"]
    media_types = {file.type for file in pack.asset_files().values()}
    return Revision(
        item=item,
        number=last_number + 1,
        hash=claim.pack,
        size=size,
        title=title,
        api=pack.api,
        sim_version=current_profile().sim_version,
        formats=sorted(media_types),
        platform_bytes=pack.bytes_by_platform(size),
        author=key.author,
        key=key,
    )


def _replace_key(principal: Principal, revision: Revision, key: AuthorKey) -> None:
    """Record that `key` has signed a revision whose earlier key was revoked."""
    revision.author = key.author
    revision.key = key
    revision.save(update_fields=["author", "key"])
    record_event(
        principal, "uploaded", f"signed {revision} again", item=revision.item.name, pack=revision.hash
    )


def _link_assets_and_dependencies(revision: Revision, pack: Pack) -> None:
    """Save which assets the revision uses, and which revisions it pins, directly and at any depth."""
    direct_pins = list(Revision.objects.filter(hash__in=pack.deps.values()))
    indirect_pins = Revision.objects.filter(dependents__in=direct_pins)
    revision.assets.set(Blob.objects.filter(hash__in=pack.asset_files()).only("hash"))
    revision.deps.set(direct_pins)
    revision.closure.set({*direct_pins, *indirect_pins})
