"""The runner: a command named in `studio.toml` that tries a pack in the real game.

It prints one JSON object, which is called the evidence.
"""

import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.model.content import Content
from packs.wire.paths import asset_path, pack_path
from studio_cli.folder.settings import Settings
from studio_cli.framework.context import Context

MAX_SECONDS = 900
# The evidence is escaped twice on its way into a signed submission, and must still fit there.
MAX_EVIDENCE_BYTES = 32 * 1024
_STDERR_TAIL_BYTES = 400
# The runner needs none of these, and a game's logs are shared freely.
_SECRET_VARIABLES = ("STUDIO_TOKEN", "STUDIO_TO_TOKEN", "STUDIO_KEY")


def run_runner(
    ctx: Context, settings: Settings, content: Content, playthroughs: Sequence[str]
) -> dict[str, Any]:
    """Run the runner on a pack, and return its evidence. Raise a Refusal if the runner itself fails.

    Its last argument is the pack's file, in a folder laid out like the CDN, with the assets and pinned packs.
    `playthroughs` are the scripts of the gate's replays.
    """
    with (
        tempfile.TemporaryDirectory() as contract_folder,
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        pack_file = _write_cdn_files(content, Path(folder))
        env = {**ctx.env, "STUDIO_ITEM": content.item, "STUDIO_PACK": content.hash, "STUDIO_FILES": folder}
        env |= _write_contract(content, playthroughs, Path(contract_folder))
        for name in _SECRET_VARIABLES:
            env.pop(name, None)
        exit_code = _run_process([*settings.runner, str(pack_file)], settings.root, env, stdout, stderr)
        stdout.seek(0)
        printed = stdout.read(MAX_EVIDENCE_BYTES + 1)
        error_text = _read_tail(stderr)
    if exit_code:
        detail = error_text or quoted(printed.decode(errors="replace"))
        raise _runner_failed(f"ended with exit code {exit_code}: {detail}")
    return _parse_evidence(printed)


def runner_findings(evidence: Mapping[str, Any]) -> list[Finding]:
    """Return a finding for each check that the runner failed, or one finding if it only answered "not ok"."""
    reasons = []
    for check in runner_checks(evidence):
        if check["status"] == "fail":
            reasons.append(f"failed {check['name']}: {check['summary']}")
    if not reasons and evidence.get("ok") is False:
        reasons.append(f'answered "ok": false. {evidence.get("summary", "")}'.strip())
    hint = "Mend what the game reports. All that the runner said is under `evidence`."
    return [Finding(rule="runner-rejected", found=f"The runner {reason}", hint=hint) for reason in reasons]


def runner_checks(evidence: Mapping[str, Any]) -> list[dict[str, str]]:
    """Return the well-formed checks in the evidence, each with its name, status and summary."""
    reported = evidence.get("checks")
    if not isinstance(reported, list):
        return []
    checks = []
    for check in reported:
        if isinstance(check, dict) and "name" in check and check.get("status") in ("pass", "fail"):
            summary = str(check.get("summary", ""))
            checks.append({"name": str(check["name"]), "status": check["status"], "summary": summary})
    return checks


def _write_cdn_files(content: Content, folder: Path) -> Path:
    """Write a pack, all that it pins and their assets at their CDN paths. Return the pack's own file."""
    files = {}
    for pack in content.closure():
        for asset_hash, data in pack.asset_files.items():
            files[folder / asset_path(asset_hash)] = data
        files[folder / pack_path(pack.hash)] = pack.pack
    for file, data in files.items():
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(data)
    return folder / pack_path(content.hash)


def _write_contract(content: Content, playthroughs: Sequence[str], folder: Path) -> dict[str, str]:
    """Write the exported profile and the runs to replay. Return the variables that name the two files."""
    # Imported here, so that a gate with no runner does not load them.
    from packs.packing.profile_export import export_profile
    from packs.playtest.runner_replays import replays_of

    profile_file = folder / "profile.json"
    profile_file.write_text(json.dumps(export_profile(content.profile)), encoding="utf-8")
    replays_file = folder / "replays.json"
    replays_file.write_text(json.dumps({"replays": replays_of(content, playthroughs)}), encoding="utf-8")
    return {"STUDIO_EXPORTED_PROFILE": str(profile_file), "STUDIO_REPLAYS": str(replays_file)}


def _run_process(
    command: list[str], folder: Path, env: Mapping[str, str], stdout: IO[bytes], stderr: IO[bytes]
) -> int:
    """Run a command in `folder` and return its exit code. Raise a Refusal if it cannot start or takes too long."""
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise _runner_failed(f"{quoted(command[0])} could not be started: {reason}") from None
    try:
        return process.wait(MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise _runner_failed(f"did not end within {MAX_SECONDS} s") from None
    finally:
        if process.poll() is None:
            # A runner is often a script, and the game that it started would outlive it.
            with suppress(AttributeError, ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()


def _read_tail(file: IO[bytes]) -> str:
    """Return the end of a file as one line of text."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(size - _STDERR_TAIL_BYTES, 0))
    return " ".join(file.read().decode(errors="replace").split())


def _parse_evidence(printed: bytes) -> dict[str, Any]:
    """Parse the runner's output. Raise a Refusal unless it is one JSON object that is small enough."""
    if len(printed) > MAX_EVIDENCE_BYTES:
        raise _runner_failed(f"printed more than {MAX_EVIDENCE_BYTES:,} bytes")
    try:
        evidence = json.loads(printed)
        # Python reads NaN and lone surrogates, which strict JSON cannot carry.
        json.dumps(evidence, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        evidence = None
    if not isinstance(evidence, dict):
        text = quoted(printed.decode(errors="replace"))
        raise _runner_failed(f"printed {text}, which is not one JSON object")
    return evidence


def _runner_failed(what_happened: str) -> Refusal:
    """Return the Refusal for a runner that gave no usable evidence."""
    return Refusal(
        Finding(
            rule="runner-failed",
            found=f"The runner {what_happened}",
            allowed='exit code 0, and one JSON object on stdout, such as {"ok": true, "summary": "..."}',
            hint="Mend the command that `runner` names in studio.toml, or remove that line. Send its logs to stderr.",
        )
    )
