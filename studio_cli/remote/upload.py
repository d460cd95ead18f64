"""Turns gated documents into revisions: uploads what the registry lacks, signs, and waits for its own check."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from packs.base.findings import Failure, Finding, Refusal
from packs.model.content import Content
from packs.packing.building import COMPILER_VERSION
from packs.packing.hashes import profile_hash
from packs.wire.fields import sha256
from packs.wire.keys import Signer
from packs.wire.submission import Submission
from studio_cli.batch.gating import GatedDocument
from studio_cli.folder.workspace import LoadedDocument
from studio_cli.framework.context import Context
from studio_cli.remote.client import Client
from studio_cli.remote.polling import poll_for


def upload_documents(
    ctx: Context, client: Client, key: Signer, documents: Sequence[GatedDocument], *, seconds: float
) -> dict[str, Any]:
    """Submit the documents' packs, and return each pack's revision by its hash.

    A pack is sent only after the registry has accepted all that it pins. Raises a Refusal if it refuses any, and
    a Failure if a check takes longer than `seconds`.
    """
    revisions: dict[str, Any] = {}
    for group in _group_by_pin_depth(documents):
        submitted: list[tuple[LoadedDocument, Any]] = []
        findings: list[Finding] = []
        for gated in group:
            document = gated.loaded
            ctx.progress(
                f"Uploading {document.content.item}", len(revisions) + len(submitted), len(documents)
            )
            try:
                submitted.append((document, _submit(client, key, gated)))
            except Refusal as refusal:
                findings += [_locate(document, finding) for finding in refusal.findings]
        for document, submission in submitted:
            ctx.progress(f"The registry is checking {document.content.item}", len(revisions), len(documents))
            checked = wait_for_check(client, submission, seconds)
            for finding in checked["findings"]:
                findings.append(_locate(document, Finding.from_json(finding)))
            revisions[document.content.hash] = checked["revision"]
        if findings:
            raise Refusal(*findings)
    return revisions


def _group_by_pin_depth(documents: Sequence[GatedDocument]) -> list[list[GatedDocument]]:
    """Split documents into groups, in such an order that each comes in a later group than all that it pins."""
    depths: dict[str, int] = {}

    def pin_depth(content: Content) -> int:
        if content.hash not in depths:
            depths[content.hash] = 1 + max(map(pin_depth, content.deps.values()), default=0)
        return depths[content.hash]

    groups: dict[int, list[GatedDocument]] = {}
    for gated in documents:
        groups.setdefault(pin_depth(gated.loaded.content), []).append(gated)
    return [groups[depth] for depth in sorted(groups)]


def _submit(client: Client, key: Signer, gated: GatedDocument) -> Any:
    """Upload the files that the registry lacks, send a signed submission, and return the registry's record of it."""
    content = gated.loaded.content
    source = gated.loaded.source
    client.upload_missing(content.asset_files | {content.hash: content.pack, sha256(source): source})
    evidence = None
    if gated.evidence is not None:
        evidence = json.dumps(gated.evidence)
    submission = Submission(
        item=content.item,
        pack=content.hash,
        source=sha256(source),
        compiler=COMPILER_VERSION,
        profile=profile_hash(content.profile),
        report=sha256(gated.report.to_bytes()),
        evidence=evidence,
    )
    return client.send("POST", "submissions/", submission.sign(key))


def wait_for_check(client: Client, submission: Any, seconds: float) -> Any:
    """Return the submission's record once the registry has checked it.

    Raise a Failure after `seconds`, or as soon as the registry says that its disk is full. That takes a person
    to mend, while other outages soon pass.
    """
    for _ in poll_for(seconds):
        submission = client.get(f"submissions/{submission['id']}/")
        if submission["state"] != "queued":
            return submission
        for finding in submission["findings"]:
            if finding["rule"] == "registry-disk-full":
                raise Failure(Finding.from_json(finding))
    found = (
        f"Nothing was released: {submission['item']} is uploaded, and still waits for the registry's check"
    )
    hint = (
        "Run the same command again, perhaps with a longer `--wait`. What is uploaded keeps its place in the "
        "queue. If that lasts, tell the registry's operator."
    )
    raise Failure(Finding(rule="registry-slow", found=found, hint=hint))


def _locate(document: LoadedDocument, finding: Finding) -> Finding:
    """Give one of the registry's findings the document's file, and a line too if it points into the document."""
    if finding.path:
        return document.locate(finding)
    return replace(finding, file=str(document.path))
