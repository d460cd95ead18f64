"""Validate, gate, sign and upload documents, release them, and wait until the CDN has them.

The documents are released together or not at all. On `internal` the gate's findings are only warnings.
Only a person's approval leads to live: ask for one with `studio request-live`.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Any

from packs.base.findings import Finding, Refusal
from packs.base.plain_text import join_lines
from packs.gate.report import Report
from packs.wire.audience import Audience
from packs.wire.errors import BadAudience
from studio_cli.batch.gating import gate_documents
from studio_cli.batch.run import load_documents
from studio_cli.folder.workspace import Docs, LoadedDocument
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.channels import require_author_channel
from studio_cli.remote.client import Client, KeyFlag, RegistryFlag, TokenFlag, connect
from studio_cli.remote.identity import enrol_key
from studio_cli.remote.older_registries import require_limited_releases
from studio_cli.remote.polling import DEFAULT_WAIT_SECONDS, WaitFlag, wait_until_published
from studio_cli.remote.upload import upload_documents


def run(
    ctx: Context,
    docs: Docs,
    *,
    channel: Annotated[str, "internal or test."],
    on_demand: Annotated[bool, "Phones fetch these when they need them, and not at the splash."] = False,
    tag: Annotated[list[str] | None, "Only for testers with this tag, until `studio pull --tag`."] = None,
    wait: WaitFlag = DEFAULT_WAIT_SECONDS,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
    key: KeyFlag = None,
) -> Result:
    """Gate and upload the documents, offer them on the channel, and wait for the CDN."""
    require_author_channel(
        channel, hint_for_live="Publish to test, then ask for a person's approval: `studio request-live`."
    )
    must_pass_gate = channel == "test"
    tags = _read_tags(tag or [])
    documents, errors = load_documents(ctx, docs)
    gate_results = gate_documents(ctx, documents)
    gate_findings: list[Finding] = []
    for gated in gate_results:
        gate_findings += gated.errors
    if errors or (must_pass_gate and gate_findings):
        return Result(errors=errors + gate_findings)

    client = connect(ctx, documents[0].settings, registry=registry, token=token)
    if tags:
        require_limited_releases(client)
    author_key = enrol_key(ctx, client, key)
    revisions = upload_documents(ctx, client, author_key, gate_results, seconds=wait)
    if must_pass_gate:
        errors = _fetch_registry_gate_findings(client, documents, revisions)
        if errors:
            return Result(errors=errors)
    request = {"packs": list(revisions), "onDemand": on_demand}
    where = channel
    if tags:
        request["tags"] = list(tags)
        where += f" for {Audience(tags=tags).describe()}"
    released = client.send("POST", f"channels/{channel}/offers/", request)
    wait_until_published(ctx, client, channel, wait)

    packs = _pack_rows(documents, revisions, released["changed"])
    lines = []
    for pack in packs:
        state = "now" if pack["changed"] else "still"
        lines.append(f"{pack['item']} r{pack['revision']} is {state} on {where}: {pack['url']}")
    for gated in gate_results:
        gate_findings += gated.warnings
    return Result(
        data={"channel": channel, "packs": packs},
        warnings=[*gate_findings, *map(Finding.from_json, released["warnings"])],
        text=join_lines(lines),
    )


def _read_tags(values: Sequence[str]) -> tuple[str, ...]:
    """Return the tags that `--tag` names. Raise a Refusal for a bad one, before anything is gated or uploaded."""
    try:
        return Audience.parse(known_platforms=(), tags=values).tags
    except BadAudience as error:
        raise Refusal(Finding(rule="bad-audience", found=error.found, hint=error.hint)) from None


def _fetch_registry_gate_findings(
    client: Client, documents: Sequence[LoadedDocument], revisions: Mapping[str, Any]
) -> list[Finding]:
    """Return the findings for each pack that failed the registry's own gate.

    Under another profile or version, that gate can fail what passed here, and only its report counts.
    """
    findings: list[Finding] = []
    for document in documents:
        pack_hash = document.content.hash
        if not revisions[pack_hash]["passed"]:
            report = Report.from_json(client.get(f"packs/{pack_hash}/")["report"])
            findings += map(document.locate, report.findings)
    return findings


def _pack_rows(
    documents: Sequence[LoadedDocument], revisions: Mapping[str, Any], changed_hashes: Collection[str]
) -> list[dict[str, Any]]:
    """Return each published pack's entry in the result: its revision, its file, and whether its offer changed."""
    files_by_hash = {document.content.hash: str(document.path) for document in documents}
    rows = []
    for pack_hash, revision in revisions.items():
        row = {name: revision[name] for name in ("item", "hash", "bytes", "revision", "url")}
        row["file"] = files_by_hash[pack_hash]
        row["changed"] = pack_hash in changed_hashes
        rows.append(row)
    return rows
