"""Ask people to approve these documents' packs for live, as one release.

Each must be on test as it now stands. `studio status ITEM` shows the answer, and the reason for a rejection.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Any

from packs.base.findings import Finding, Refusal
from studio_cli.folder.workspace import Docs, Loaded, load_documents
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import RegistryFlag, TokenFlag, connect


def run(
    ctx: Context,
    docs: Docs,
    *,
    name: Annotated[str | None, "What reviewers see the release as, such as 'Winter season'."] = None,
    at: Annotated[str | None, "When it starts, with a zone: 2031-03-01T09:00Z. Default: on approval."] = None,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    moment = _moment(at) if at else None
    starts = moment.isoformat() if moment else None
    loaded, errors = load_documents(ctx, docs)
    if errors:
        return Result(errors=errors)
    client = connect(ctx, loaded[0].settings, registry=registry, token=token)
    by_hash = {each.content.hash: each for each in loaded}
    try:
        release = client.send(
            "POST", "releases/", {"packs": list(by_hash), "name": name or "", "starts": starts}
        )
    except Refusal as refusal:
        return Result(errors=[_in_its_file(each, list(by_hash.values())) for each in refusal.findings])
    lines = [f"“{release['name']}” is {release['state']}: {release['review_url']}"]
    lines += [
        f"“{other['name']}” also waits, with one of the same items: {other['review_url']}"
        for other in release["alsoWaiting"]
    ]
    lines += map(_turned_down, release["turnedDown"])
    late = [_passed(moment)] if moment and moment <= datetime.now(UTC) else []
    return Result(data=release, warnings=late, text="\n".join(lines))


def _in_its_file(finding: Finding, asked: Sequence[Loaded]) -> Finding:
    """The registry names a pack by its place in the request, or begins with its item."""
    for index, each in enumerate(asked):
        if finding.path == f"/packs/{index}" or (finding.found or "").startswith(f"{each.content.item} "):
            return replace(finding, file=str(each.path), path=None)
    return replace(finding, path=None)


def _turned_down(earlier: dict[str, Any]) -> str:
    answer = "rejected" if earlier["state"] == "rejected" else "pulled back"
    reason = f": {earlier['reason']}" if earlier["reason"] else "."
    return f"One of these very packs was in “{earlier['name']}”, which was {answer}{reason}"


def _passed(moment: datetime) -> Finding:
    return Finding(
        rule="start-passed",
        found=f"{moment.isoformat()} has passed, so the release starts as soon as it is approved",
        hint="If you meant a later time, run this again with it: the new request replaces this one.",
    )


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None:
        found = f"{text!r} has no time zone" if moment else f"{text!r} is not a time"
        hint = "Write it as 2031-03-01T09:00Z for UTC, or with an offset: 2031-03-01T18:00+09:00."
        raise Refusal(Finding(rule="bad-start", found=found, allowed="ISO 8601, with a zone", hint=hint))
    return moment
