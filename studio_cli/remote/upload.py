"""From gated documents to revisions in the registry: upload what is missing, sign, and await its own check."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.model.content import Content
from packs.packing.building import COMPILER_VERSION
from packs.packing.hashes import profile_hash
from packs.wire.fields import sha256
from packs.wire.keys import Signer
from packs.wire.submission import Submission
from studio_cli.batch.gating import Gated
from studio_cli.framework.context import Context
from studio_cli.remote.client import Client
from studio_cli.remote.polling import polls, too_slow


def upload(
    ctx: Context, client: Client, key: Signer, gated: Sequence[Gated], *, seconds: float
) -> dict[str, Any]:
    """Each pack's revision, by hash. A pack is sent only once the registry has accepted all that it pins."""
    revisions: dict[str, Any] = {}
    for wave in _waves(gated):
        sent: list[tuple[Gated, Any]] = []
        findings: list[Finding] = []
        for each in wave:
            ctx.progress(f"Uploading {each.loaded.content.item}", len(revisions) + len(sent), len(gated))
            try:
                sent.append((each, _send(client, key, each)))
            except Refusal as refusal:
                findings += [_in_file(each, finding) for finding in refusal.findings]
        for each, submission in sent:
            ctx.progress(f"The registry is checking {each.loaded.content.item}", len(revisions), len(gated))
            checked = _checked(client, submission, seconds)
            findings += [_in_file(each, Finding.from_json(finding)) for finding in checked["findings"]]
            revisions[each.loaded.content.hash] = checked["revision"]
        if findings:
            raise Refusal(*findings)
    return revisions


def _waves(gated: Sequence[Gated]) -> Iterator[list[Gated]]:
    depths: dict[str, int] = {}

    def depth(content: Content) -> int:
        if content.hash not in depths:
            depths[content.hash] = 1 + max(map(depth, content.deps.values()), default=0)
        return depths[content.hash]

    ordered = sorted(gated, key=lambda each: depth(each.loaded.content))
    return (list(wave) for _, wave in groupby(ordered, key=lambda each: depth(each.loaded.content)))


def _send(client: Client, key: Signer, gated: Gated) -> Any:
    content, source = gated.loaded.content, gated.loaded.source
    files = content.asset_files | {content.hash: content.pack, sha256(source): source}
    for hash in client.send("POST", "blobs/missing/", {"hashes": list(files)})["missing"]:
        client.upload(hash, files[hash])
    submission = Submission(
        item=content.item,
        pack=content.hash,
        source=sha256(source),
        compiler=COMPILER_VERSION,
        profile=profile_hash(content.profile),
        report=sha256(gated.report.to_bytes()),
        evidence=None if gated.evidence is None else json.dumps(gated.evidence),
    )
    return client.send("POST", "submissions/", submission.sign(key))


def _checked(client: Client, submission: Any, seconds: float) -> Any:
    for _ in polls(seconds):
        submission = client.get(f"submissions/{submission['id']}/")
        if submission["state"] != "queued":
            return submission
    raise too_slow(
        f"{submission['item']} is uploaded, and still waits for the registry's check: publish it again after"
    )


def _in_file(gated: Gated, finding: Finding) -> Finding:
    return gated.loaded.locate(finding) if finding.path else replace(finding, file=str(gated.loaded.path))
