"""Validate, gate, sign and upload documents, release them, and wait until the CDN has them.

The documents are released together or not at all. On `internal` the gate's findings are only warnings.
Only a person's approval leads to live: ask for one with `studio request-live`.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from packs.base.findings import Finding
from packs.gate.report import Report
from studio_cli.batch.gating import Gated, gate_documents
from studio_cli.folder.workspace import Docs, load_documents
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.channels import require_authors_channel
from studio_cli.remote.client import Client, KeyFlag, RegistryFlag, TokenFlag, connect
from studio_cli.remote.identity import enrolled_key
from studio_cli.remote.polling import DEFAULT_SECONDS, WaitFlag, wait_until_published
from studio_cli.remote.upload import upload


def run(
    ctx: Context,
    docs: Docs,
    *,
    channel: Annotated[str, "internal or test."],
    on_demand: Annotated[bool, "Phones fetch these when they need them, and not at the splash."] = False,
    wait: WaitFlag = DEFAULT_SECONDS,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
    key: KeyFlag = None,
) -> Result:
    require_authors_channel(
        channel, live="Publish to test, then ask for a person's approval: `studio request-live`."
    )
    loaded, errors = load_documents(ctx, docs)
    gated = gate_documents(ctx, loaded)
    advice = [finding for each in gated for finding in each.errors]
    if errors or (advice and channel == "test"):
        return Result(errors=errors + advice)

    client = connect(ctx, loaded[0].settings, registry=registry, token=token)
    revisions = upload(ctx, client, enrolled_key(ctx, client, key), gated, seconds=wait)
    if channel == "test" and (disagreed := list(_registrys_findings(client, gated, revisions))):
        return Result(errors=disagreed)
    released = client.send(
        "POST", f"channels/{channel}/offers/", {"packs": list(revisions), "onDemand": on_demand}
    )
    wait_until_published(ctx, client, channel, wait)

    files = {each.content.hash: str(each.path) for each in loaded}
    packs = [
        {name: revision[name] for name in ("item", "hash", "bytes", "revision", "url")}
        | {"file": files[hash], "changed": hash in released["changed"]}
        for hash, revision in revisions.items()
    ]
    return Result(
        data={"channel": channel, "packs": packs},
        warnings=[*advice, *map(Finding.from_json, released["warnings"])],
        text="\n".join(
            f"{pack['item']} r{pack['revision']} is {'now' if pack['changed'] else 'still'} on {channel}: {pack['url']}"
            for pack in packs
        ),
    )


def _registrys_findings(
    client: Client, gated: Sequence[Gated], revisions: Mapping[str, Any]
) -> Iterator[Finding]:
    """Its gate can fail what passed here, under another profile or version, and only its report counts."""
    for each in gated:
        hash = each.loaded.content.hash
        if not revisions[hash]["passed"]:
            yield from map(
                each.loaded.locate, Report.from_json(client.get(f"packs/{hash}/")["report"]).findings
            )
