"""Checks that a document's scenarios are rightly written, without running them."""

from packs.base.findings import Refusal
from studio_cli.folder.workspace import LoadedDocument


def require_valid_scenarios(loaded: LoadedDocument) -> None:
    """Raise a Refusal if any scenario names or compares something wrongly, whether or not it would pass."""
    if not loaded.scenarios:
        return
    # Imported here, so that `validate` starts quickly on a document with no scenarios.
    from packs.playtest.kinds import scenario_host_for
    from packs.playtest.scenarios import mistakes_in

    host = scenario_host_for(loaded.content)
    findings = []
    for number, scenario in enumerate(loaded.scenarios):
        for finding in mistakes_in(host, scenario, f"/tests/{number}"):
            findings.append(loaded.locate(finding))
    if findings:
        raise Refusal(*findings)
