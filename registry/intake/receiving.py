"""The upload request: sizes, hashes and the author's signature. The slow checks are left to a job."""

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
from registry.jobs import Job, nudge
from registry.models import AuthorKey, Blob, Revision, Submission, Token
from registry.pack_source import blob_bytes
from registry.policy import Action, Principal, require
from registry.releases.kills import refuse_killed

# No file can be larger than a whole pack with its assets may be, and a document is smaller still.
MAX_BLOB_BYTES = builtin_profile().limit("packBytes")


def missing_blobs(principal: Principal, hashes: Collection[str]) -> list[str]:
    require(principal, Action.UPLOAD)
    return sorted(set(hashes) - _keep(hashes))


def _keep(hashes: Collection[str]) -> set[str]:
    """Those that the registry has, which collection now leaves for a day."""
    held, now = Blob.objects.filter(hash__in=hashes), timezone.now()
    # Agents who share assets would otherwise all write the same rows, in any order.
    held.filter(touched__lt=now - timedelta(hours=1)).update(touched=now)
    return set(held.values_list("hash", flat=True))


def store_blob(principal: Principal, hash: str, data: bytes) -> None:
    require(principal, Action.UPLOAD)
    if principal.author and not principal.author.namespaces.exists():
        found, hint = (
            f"{principal.name} has no namespace, and may only read",
            "Ask an admin to add a namespace.",
        )
        raise Forbidden(Finding(rule="outside-namespace", found=found, hint=hint))
    if (actual := sha256(data)) != hash:
        found = f"The bytes sent as {hash} hash to {actual}"
        raise Refusal(
            Finding(rule="hash-mismatch", found=found, hint="They changed on the way. Publish again.")
        )
    Blob.objects.bulk_create([Blob(hash=hash, size=len(data), data=data)], ignore_conflicts=True)


def submit(token: Token, signed: bytes) -> Submission:
    """The same bytes again change nothing, except that a refused submission is checked anew."""
    if token.key is None:
        hint = "Run `studio login`, which enrols one."
        raise Forbidden(Finding(rule="wrong-key", found="This token has enrolled no key", hint=hint))
    require_unrevoked(token.key)
    claim = _verified(signed, token.key)
    require(Principal.of_token(token), Action.UPLOAD, claim.item)
    _require_whole(claim)
    with transaction.atomic():
        submission, _ = Submission.objects.get_or_create(
            hash=sha256(signed),
            defaults={
                "signed": signed,
                "item": claim.item,
                "pack": claim.pack,
                "source": claim.source,
                "key": token.key,
            },
        )
        if submission.state == Submission.State.REFUSED:
            submission.state, submission.findings, submission.attempts = Submission.State.QUEUED, [], 0
            submission.created = timezone.now()
            submission.save()
        nudge(Job.INTAKE)
    return submission


def _verified(signed: bytes, key: AuthorKey) -> wire.Submission:
    well_signed = False
    try:
        well_signed = bool(Signed.from_bytes(signed).signers([key.public]))
        return wire.Submission.verify(signed, key.public)
    except WireError as error:
        if well_signed and not isinstance(error, BadSignature):
            rule, hint = "bad-request", "Its signature is good. Mend what it says, and sign it again."
        else:
            rule = "bad-signature"
            hint = f"Sign it with the key that this token enrolled ({key}), and send it unchanged."
        raise Refusal(Finding(rule=rule, found=f"The submission is refused: {error}", hint=hint)) from None


def _require_whole(claim: wire.Submission) -> None:
    pack = read_pack(claim.pack)
    if pack.item != claim.item:
        found = f"The submission names {claim.item}, and its pack is {pack.item}"
        raise Refusal(Finding(rule="pack-mismatch", found=found, hint="Publish it with `studio publish`."))
    refuse_killed([claim.pack, *pack.deps.values()])
    wanted = {claim.pack, claim.source, *pack.asset_files()}
    if absent := wanted - _keep(wanted):
        raise _not_uploaded(min(absent))
    known = set(Revision.objects.filter(hash__in=pack.deps.values()).values_list("item__name", "hash"))
    if unknown := sorted(set(pack.deps.items()) - known):
        raise Conflict(
            *(
                Finding(
                    rule="dependency-unpublished",
                    found=f"{claim.item} pins {item} at {hash[:12]}, which the registry does not have",
                    hint=f"Publish {item} first, or both in one command.",
                )
                for item, hash in unknown
            )
        )


def read_pack(hash: str) -> Pack:
    data = blob_bytes(hash)
    if data is None:
        raise _not_uploaded(hash)
    try:
        return Pack.from_bytes(data)
    except WireError as error:
        hint = "Publish it with `studio publish`."
        raise Refusal(
            Finding(rule="pack-mismatch", found=f"{hash[:12]} is not a pack: {error}", hint=hint)
        ) from None


def _not_uploaded(hash: str) -> Conflict:
    hint = "Upload the pack, its source and its assets before the submission, as `studio publish` does."
    return Conflict(
        Finding(rule="not-uploaded", found=f"The registry does not have the file {hash}", hint=hint)
    )
