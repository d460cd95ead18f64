"""Receives uploads, and checks their hashes and the author's signature. The slow checks are left to a job."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from packs.base.findings import Finding, Refusal
from packs.engine.loading import builtin_profile
from packs.wire import submission as wire
from packs.wire.dsse import Signed
from packs.wire.errors import BadSignature, WireError
from packs.wire.fields import sha256
from packs.wire.pack import Pack
from registry.access.keys import require_unrevoked
from registry.errors import Conflict, Forbidden
from registry.intake.quotas import count_submission, count_upload
from registry.jobs import Job, nudge
from registry.models import AuthorKey, Blob, Revision, Submission, Token
from registry.pack_source import blob_bytes
from registry.policy import Action, Principal, require
from registry.releases.kills import refuse_killed

# No file can be larger than a whole pack with its assets may be, and a document is smaller still.
MAX_BLOB_BYTES = builtin_profile().limit("packBytes")


def missing_blobs(principal: Principal, hashes: Collection[str]) -> list[str]:
    """Return those of the hashes whose files the author still has to upload, sorted."""
    require(principal, Action.UPLOAD)
    return sorted(set(hashes) - _touch_stored_blobs(hashes))


def store_blob(principal: Principal, claimed_hash: str, data: bytes) -> None:
    """Store an uploaded file under its SHA-256.

    Raises `Forbidden` if the author has no namespace, `TooMany` if they are over their quota, and `Refusal` if
    the bytes have another hash.
    """
    require(principal, Action.UPLOAD)
    if principal.author and not principal.author.namespaces.exists():
        found = f"{principal.name} has no namespace, and may only read"
        hint = "Ask an admin to add a namespace."
        raise Forbidden(Finding(rule="outside-namespace", found=found, hint=hint))
    actual_hash = sha256(data)
    if actual_hash != claimed_hash:
        found = f"The bytes sent as {claimed_hash} hash to {actual_hash}"
        hint = "They changed on the way. Publish again."
        raise Refusal(Finding(rule="hash-mismatch", found=found, hint=hint))
    if _touch_stored_blobs([actual_hash]):
        return
    assert principal.author
    blob = Blob(hash=actual_hash, size=len(data), data=data)
    with transaction.atomic():
        count_upload(principal.author, len(data))
        Blob.objects.bulk_create([blob], ignore_conflicts=True)


def submit(token: Token, signed: bytes) -> Submission:
    """Queue a signed submission for the registry's check, and return its row.

    Sending the same bytes again changes nothing, except that a refused submission is queued again, and that a
    queued one then depends on this token.
    """
    if token.key is None:
        hint = "Run `studio login`, which enrols one."
        raise Forbidden(Finding(rule="wrong-key", found="This token has enrolled no key", hint=hint))
    require_unrevoked(token.key)
    claim = _verify_submission(signed, token.key)
    require(Principal.of_token(token), Action.UPLOAD, claim.item)
    _check_upload(claim)
    with transaction.atomic():
        submission, is_new = Submission.objects.get_or_create(
            hash=sha256(signed),
            defaults={
                "signed": signed,
                "item": claim.item,
                "pack": claim.pack,
                "source": claim.source,
                "key": token.key,
            },
        )
        was_refused = submission.state == Submission.State.REFUSED
        if was_refused:
            submission.state = Submission.State.QUEUED
            submission.findings = []
            submission.attempts = 0
            submission.created = timezone.now()
            submission.save()
        if is_new or was_refused:
            count_submission(token.author)
        # An outage that held the submission up may be over, so its findings go too.
        still_queued = Submission.objects.filter(id=submission.id, state=Submission.State.QUEUED)
        still_queued.update(token=token, findings=[])
        submission.refresh_from_db()
        nudge(Job.INTAKE)
    return submission


def read_pack(pack_hash: str) -> Pack:
    """Parse the uploaded file with this hash as a pack. Raises `Refusal` if it is missing or is not a pack."""
    data = blob_bytes(pack_hash)
    if data is None:
        raise _not_uploaded_error(pack_hash)
    try:
        return Pack.from_bytes(data)
    except WireError as error:
        found = f"{pack_hash[:12]} is not a pack: {error}"
        hint = "Publish it with `studio publish`."
        raise Refusal(Finding(rule="pack-mismatch", found=found, hint=hint)) from None


def _touch_stored_blobs(hashes: Collection[str]) -> set[str]:
    """Return those of the hashes that the registry has, and keep them from garbage collection for a day."""
    blobs = Blob.objects.filter(hash__in=hashes)
    now = timezone.now()
    # Rows that were touched in the last hour are skipped. Otherwise agents who share assets would all write
    # the same rows, in any order.
    blobs.filter(touched__lt=now - timedelta(hours=1)).update(touched=now)
    return set(blobs.values_list("hash", flat=True))


def _verify_submission(signed: bytes, key: AuthorKey) -> wire.Submission:
    """Return the content of a signed submission. Raises `Refusal` if its signature or its content is bad."""
    has_good_signature = False
    try:
        has_good_signature = bool(Signed.from_bytes(signed).signers([key.public]))
        return wire.Submission.verify(signed, key.public)
    except WireError as error:
        if has_good_signature and not isinstance(error, BadSignature):
            rule = "bad-request"
            hint = "Its signature is good. Mend what it says, and sign it again."
        else:
            rule = "bad-signature"
            hint = f"Sign it with the key that this token enrolled ({key}), and send it unchanged."
        raise Refusal(Finding(rule=rule, found=f"The submission is refused: {error}", hint=hint)) from None


def _check_upload(claim: wire.Submission) -> None:
    """Refuse a submission whose pack is of another item, is killed, or lacks a file or a dependency."""
    pack = read_pack(claim.pack)
    if pack.item != claim.item:
        found = f"The submission names {claim.item}, and its pack is {pack.item}"
        raise Refusal(Finding(rule="pack-mismatch", found=found, hint="Publish it with `studio publish`."))
    refuse_killed([claim.pack, *pack.deps.values()])
    needed_files = {claim.pack, claim.source, *pack.asset_files()}
    missing_files = needed_files - _touch_stored_blobs(needed_files)
    if missing_files:
        raise _not_uploaded_error(min(missing_files))
    _require_published_dependencies(pack)


def _require_published_dependencies(pack: Pack) -> None:
    """Raise `Conflict` if the pack pins a revision that the registry does not have."""
    revisions = Revision.objects.filter(hash__in=pack.deps.values())
    known_pins = set(revisions.values_list("item__name", "hash"))
    unknown_pins = set(pack.deps.items()) - known_pins
    findings = []
    for item, pinned_hash in sorted(unknown_pins):
        found = f"{pack.item} pins {item} at {pinned_hash[:12]}, which the registry does not have"
        hint = f"Publish {item} first, or both in one command."
        findings.append(Finding(rule="dependency-unpublished", found=found, hint=hint))
    if findings:
        raise Conflict(*findings)


def _not_uploaded_error(file_hash: str) -> Conflict:
    """Return the refusal for a submission that needs a file which was not uploaded."""
    found = f"The registry does not have the file {file_hash}"
    hint = "Upload the pack, its source and its assets before the submission, as `studio publish` does."
    return Conflict(Finding(rule="not-uploaded", found=found, hint=hint))
