"""Copies a pack from one registry to another, which compiles and gates it as it does any upload."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.gate.report import Report
from packs.wire.fields import sha256
from packs.wire.keys import Signer
from packs.wire.pack import Pack
from packs.wire.submission import Submission
from studio_cli.remote.client import Client, NotFound
from studio_cli.remote.upload import wait_for_check

SAME_PROFILE_HINT = (
    "Ask an admin to install the same profile in both registries, on the dashboard's Profiles page."
)
# A registry words these hints for an author who has the document, and who publishes it there.
_HINTS_BY_RULE = {
    "profile-mismatch": SAME_PROFILE_HINT,
    "compiler-mismatch": "Run the same version of Packhouse in both registries.",
    "pack-mismatch": "Both registries need the same profile and the same version of Packhouse.",
    "outside-namespace": "Ask an admin of that registry to add a namespace that covers it.",
    "not-owner": "Ask its owner there to promote it, or to let you with `studio grant`.",
    "dependency-withdrawn": "Promote the pinned item itself to put it back, or move the pin on staging.",
    "bad-token": "Get a token from an admin of that registry, and run `studio login --registry URL --token TOKEN`.",
}


@contextmanager
def naming_registry(client: Client) -> Iterator[None]:
    """Make a Refusal from the `with` block say which of the two registries it is about."""
    try:
        yield
    except Refusal as refusal:
        findings = []
        for finding in refusal.findings:
            found = f"At {client.registry}: {finding.found}"
            hint = _HINTS_BY_RULE.get(finding.rule, finding.hint)
            findings.append(replace(finding, found=found, hint=hint))
        raise Refusal(*findings) from None


def find_pack(client: Client, pack_hash: str) -> Any:
    """Return a registry's record of a pack, or None if it does not have it."""
    try:
        return client.get(f"packs/{pack_hash}/")
    except NotFound:
        return None


def copy_pack(origin: Client, target: Client, key: Signer, pack: Any, *, seconds: float) -> Any:
    """Submit one of the origin's packs to the target, signed with `key`, and return the target's record of it.

    The target must have all that it pins. Raises a Refusal if the target refuses it, or if its gate fails it.
    """
    with naming_registry(origin):
        submission, files = _download(origin, pack)
    with naming_registry(target):
        target.upload_missing(files)
        submitted = target.send("POST", "submissions/", submission.sign(key))
        checked = wait_for_check(target, submitted, seconds)
        findings = [Finding.from_json(finding) for finding in checked["findings"]]
        if not findings:
            copy = target.get(f"packs/{pack['hash']}/")
            if copy["passed"]:
                return copy
            findings = list(Report.from_json(copy["report"]).findings)
        raise Refusal(*(replace(each, found=f"{pack['item']}: {each.found}") for each in findings))


def _download(origin: Client, pack: Any) -> tuple[Submission, dict[str, bytes]]:
    """Return a pack's submission, unsigned, and its files by hash: the pack, its source and its assets."""
    try:
        claim = origin.get(f"packs/{pack['hash']}/source/")
    except NotFound:
        found = f"The registry gives no source for {pack['item']} r{pack['revision']}"
        hint = "If it runs Packhouse 1.0, upgrade it. Otherwise publish the document there again."
        raise Refusal(Finding(rule="missing-pack", found=found, hint=hint)) from None
    source = base64.b64decode(claim["document"])
    pack_bytes = _download_file(origin, pack, pack["hash"])
    files = {pack["hash"]: pack_bytes, sha256(source): source}
    for file_hash in Pack.from_bytes(pack_bytes).asset_files():
        files[file_hash] = _download_file(origin, pack, file_hash)
    submission = Submission(
        item=pack["item"],
        pack=pack["hash"],
        source=sha256(source),
        compiler=claim["compiler"],
        profile=claim["profile"],
        report=claim["report"],
        evidence=claim["evidence"],
    )
    return submission, files


def _download_file(origin: Client, pack: Any, file_hash: str) -> bytes:
    """Return one of a pack's files. Raise a Refusal if the registry has lost it."""
    data = origin.download(file_hash)
    if data is None:
        found = f"The file {file_hash[:12]} of {pack['item']} r{pack['revision']} is missing"
        raise Refusal(Finding(rule="missing-pack", found=found, hint="Publish its document there again."))
    return data
