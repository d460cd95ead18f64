"""Publishes to test and asks for live, by running the commands that an agent would."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal
from studio_cli.commands import publish, request_live
from studio_cli.editor.calls import Call, bad_call
from studio_cli.framework.result import Result
from studio_cli.remote.client import connect
from studio_cli.remote.status_text import describe_limits, describe_status

_RECENT_REVISIONS = 5
_APPROVED_STATUSES = ("scheduled", "rolling", "held", "live")


def get_registry(call: Call) -> dict[str, Any]:
    """Return the registry's address, and where the latest revisions of the document `file` stand there."""
    document = call.document()
    client = connect(call.folder.ctx, document.settings)
    # This tells a wrong token from an item that the registry has never seen.
    client.get("whoami/")
    try:
        page = client.get(f"items/{document.content.item}/revisions/")
    except Refusal:
        page = {"results": []}
    revisions = []
    for revision in page["results"][:_RECENT_REVISIONS]:
        row = {key: revision[key] for key in ("revision", "hash", "url")}
        revisions.append(row | {"status": describe_status(revision), "limited": _is_limited(revision)})
    return {"address": client.registry, "revisions": revisions}


def publish_to_test(call: Call) -> dict[str, Any]:
    """Publish the `documents` to the test channel, as `studio publish` does."""
    on_demand = call.get("onDemand", bool, False)
    return _answer(publish.run(call.folder.ctx, _read_paths(call), channel="test", on_demand=on_demand))


def ask_for_live(call: Call) -> dict[str, Any]:
    """Ask for the `documents` to be approved for live, as `studio request-live` does."""
    result = request_live.run(
        call.folder.ctx,
        _read_paths(call),
        name=call.get("name", str, "") or None,
        at=call.get("at", str, "") or None,
        until=call.get("until", str, "") or None,
        platform=_read_words(call, "platforms"),
        region=_read_words(call, "regions"),
        app_version=call.get("appVersion", str, "") or None,
        tag=_read_words(call, "tags"),
        preload=call.get("preload", bool, False),
    )
    return _answer(result)


def _is_limited(revision: dict[str, Any]) -> bool:
    """Return whether a revision is live, or will be, with an end or an audience."""
    return revision["status"] in _APPROVED_STATUSES and bool(describe_limits(revision["channels"]["live"]))


def _read_paths(call: Call) -> list[Path]:
    """Return the files of `documents`, which gives each one's version. Refuse any that was saved since."""
    call.folder.refresh()
    paths = []
    for name, version in call.get("documents", dict).items():
        entry = call.folder.entry(name)
        if entry.version != version:
            found = f"{name} was saved after this window opened"
            raise Refusal(
                Finding(rule="conflict", found=found, hint="Look at it, and open this window again.")
            )
        paths.append(entry.path)
    if not paths:
        raise Refusal(Finding(rule="no-documents", found="Nothing is chosen", hint="Tick a document."))
    return paths


def _read_words(call: Call, name: str) -> list[str]:
    words = call.get(name, list, [])
    if not all(isinstance(word, str) for word in words):
        raise bad_call(f"{name} is not a list of texts")
    return words


def _reword_for_editor(error: Finding) -> Finding:
    """Return an error that names the editor's button, where the registry's names a command."""
    if error.rule != "not-uploaded":
        return error
    name = Path(error.file).name if error.file else "A document"
    found = f"{name} is not on test as it now stands"
    return replace(error, found=found, hint="Choose Publish to test first.")


def _answer(result: Result) -> dict[str, Any]:
    """Return a command's result for the page, or raise its errors."""
    if result.errors:
        raise Refusal(*map(_reword_for_editor, result.errors))
    return {"text": result.text, "warnings": [warning.to_json() for warning in result.warnings]}
