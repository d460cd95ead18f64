"""Ask people to approve these documents' packs for live, as one release.

Each must be on test as it now stands. `studio status ITEM` shows the answer, and the reason for a rejection.
With no document at hand, name ITEM@test: the pack that test offers, with those of its pins that are not yet live.
With an end or an audience, the release lies over its items' ordinary revisions, and phones return to those at its end.
A phone must meet each kind of audience flag that is given. Repeat --platform, --region or --tag to allow several
values.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

from packs.base.findings import Finding, Refusal
from packs.base.plain_text import join_lines
from studio_cli.batch.run import load_documents
from studio_cli.folder.workspace import LoadedDocument
from studio_cli.framework.command_table import OnlyOnce
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import Client, RegistryFlag, TokenFlag, connect
from studio_cli.remote.offered_packs import ITEM_AT_CHANNEL, fetch_offered_pack, fetch_pins, is_fully_on
from studio_cli.remote.older_registries import require_limited_releases
from studio_cli.remote.status_text import describe_limits


def run(
    ctx: Context,
    docs: Annotated[list[Path], "Documents, folders of them, or ITEM@test."],
    *,
    name: Annotated[str | None, "What reviewers see the release as, such as 'Winter season'."] = None,
    at: Annotated[str | None, "When it starts, with a zone: 2031-03-01T09:00Z. Default: on approval."] = None,
    until: Annotated[
        str | None, "When it ends by itself, with a zone. Default: never.", OnlyOnce("A release has one end.")
    ] = None,
    platform: Annotated[list[str] | None, "Only for this platform, such as ios."] = None,
    region: Annotated[list[str] | None, "Only for this ISO 3166-1 alpha-2 code, such as DE."] = None,
    app_version: Annotated[
        str | None,
        "Only for these versions of the app, such as '>=2.3,<3'.",
        OnlyOnce("Write one range, such as '>=2.3,<3'. For a second range, ask for a second release."),
    ] = None,
    tag: Annotated[list[str] | None, "Only for phones that the app gives this tag."] = None,
    preload: Annotated[
        bool, "Phones fetch it before --at, and play it only then. This makes it public."
    ] = False,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    """Create a release of the documents' packs at the registry, to wait there for approval."""
    start = None
    if at:
        start = _parse_time(at, "bad-start")
    given_limits = {"platforms": platform, "regions": region, "appVersion": app_version, "tags": tag}
    limits: dict[str, Any] = {key: value for key, value in given_limits.items() if value not in (None, [])}
    if until is not None:
        limits["until"] = _parse_time(until, "bad-end").isoformat()
    if preload:
        limits["preload"] = True
    offered = [path for path in docs if _names_offered_pack(path)]
    paths = [path for path in docs if path not in offered]
    documents: list[LoadedDocument] = []
    settings = None
    if paths:
        documents, errors = load_documents(ctx, paths)
        if errors:
            return Result(errors=errors)
        settings = documents[0].settings
    client = connect(ctx, settings, registry=registry, token=token)
    if limits:
        require_limited_releases(client)
    documents_by_hash = {document.content.hash: document for document in documents}
    request = {
        "packs": [*documents_by_hash, *_fetch_offered_hashes(client, offered)],
        "name": name or "",
        "starts": start.isoformat() if start else None,
        **limits,
    }
    try:
        release = client.send("POST", "releases/", request)
    except Refusal as refusal:
        requested = list(documents_by_hash.values())
        return Result(errors=[_add_file(finding, requested) for finding in refusal.findings])
    warnings = []
    if start and start <= datetime.now(UTC):
        warnings.append(_start_has_passed(start))
    return Result(data=release, warnings=warnings, text=_describe_release(release))


def _names_offered_pack(path: Path) -> bool:
    """Return whether an argument is ITEM@CHANNEL. A file of that name wins."""
    return bool(ITEM_AT_CHANNEL.fullmatch(path.as_posix())) and not os.path.lexists(path)


def _fetch_offered_hashes(client: Client, arguments: Sequence[Path]) -> list[str]:
    """Return the hash of the pack that each ITEM@CHANNEL names, and of its pins that are not live for everyone."""
    hashes = set()
    for argument in arguments:
        pack = fetch_offered_pack(client, argument.as_posix())
        hashes.add(pack["hash"])
        for pin in fetch_pins(client, pack):
            if not is_fully_on(pin, "live"):
                hashes.add(pin["hash"])
    return sorted(hashes)


def _parse_time(text: str, rule: str) -> datetime:
    """Parse `--at` or `--until`. Raise a Refusal with this rule unless it is an ISO 8601 time with a zone."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        found = f"{text!r} is not a time"
    else:
        if moment.tzinfo is not None:
            return moment
        found = f"{text!r} has no time zone"
    hint = "Write it as 2031-03-01T09:00Z for UTC, or with an offset: 2031-03-01T18:00+09:00."
    raise Refusal(Finding(rule=rule, found=found, allowed="ISO 8601, with a zone", hint=hint))


def _add_file(finding: Finding, requested: Sequence[LoadedDocument]) -> Finding:
    """Make one of the registry's findings name the document that it is about, and not a place in the request.

    The registry names a pack by its index in the request, or begins the finding with its item.
    """
    found = finding.found or ""
    for index, document in enumerate(requested):
        if finding.path == f"/packs/{index}" or found.startswith(f"{document.content.item} "):
            return replace(finding, file=str(document.path), path=None)
    return replace(finding, path=None)


def _describe_release(release: dict[str, Any]) -> str:
    """Return the release's state for people, with the waiting and refused releases that overlap it."""
    lines = [f"“{release['name']}” is {release['state']}: {release['review_url']}"]
    limits = describe_limits(release)
    if release.get("audience"):
        lines.append(f"It is {limits}.")
    elif limits:
        lines.append(f"It is for everyone {limits}.")
    if release.get("preload"):
        lines.append(
            "Once it is approved, its packs are on the public CDN, where anyone can read them early."
        )
    for pack in release["packs"]:
        # A 1.0 registry does not send this key.
        if pack.get("picturesError"):
            lines.append(f"Reviewers have no pictures of {pack['item']}: {pack['picturesError']}")
    for other in release["alsoWaiting"]:
        lines.append(f"“{other['name']}” also waits, with one of the same items: {other['review_url']}")
    for earlier in release["turnedDown"]:
        verdict = "rejected" if earlier["state"] == "rejected" else "pulled back"
        line = f"One of these very packs was in “{earlier['name']}”, which was {verdict}"
        if earlier["reason"]:
            lines.append(f"{line}: {earlier['reason']}")
        else:
            lines.append(f"{line}.")
    return join_lines(lines)


def _start_has_passed(start: datetime) -> Finding:
    """Return the warning for a start time that is in the past."""
    return Finding(
        rule="start-passed",
        found=f"{start.isoformat()} has passed, so the release starts as soon as it is approved",
        hint="If you meant a later time, run this again with it: the new request replaces this one.",
    )
