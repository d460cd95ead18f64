"""The runner: a command named in `studio.toml` that tries a pack in the real game, and prints one JSON object."""

import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping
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
# Escaped twice on its way into a signed submission, it must still fit there.
MAX_BYTES = 32 * 1024
_STDERR_SHOWN = 400


def run_runner(ctx: Context, settings: Settings, content: Content) -> dict[str, Any]:
    """It is given the pack's file, in a folder laid out as the CDN is, with the assets and pinned packs."""
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        pack = _lay_out(content, Path(folder))
        env = {**ctx.env, "STUDIO_ITEM": content.item, "STUDIO_PACK": content.hash, "STUDIO_FILES": folder}
        # It needs neither, and a game's logs are shared freely.
        env = {name: value for name, value in env.items() if name not in ("STUDIO_TOKEN", "STUDIO_KEY")}
        code = _run([*settings.runner, str(pack)], settings.root, env, out, err)
        out.seek(0)
        printed = out.read(MAX_BYTES + 1)
        err.seek(max(err.seek(0, os.SEEK_END) - _STDERR_SHOWN, 0))
        complaint = " ".join(err.read().decode(errors="replace").split())
    if code:
        raise _failed(f"ended with exit code {code}: {complaint or quoted(printed.decode(errors='replace'))}")
    return _parse(printed)


def objections(evidence: Mapping[str, Any]) -> list[Finding]:
    """What the runner holds against the pack."""
    failed = [check for check in checks_in(evidence) if check["status"] == "fail"]
    said = [f"failed {check['name']}: {check['summary']}" for check in failed]
    if not said and evidence.get("ok") is False:
        said = [f'answered "ok": false. {evidence.get("summary", "")}'.strip()]
    hint = "Mend what the game reports. All that the runner said is under `evidence`."
    return [Finding(rule="runner-rejected", found=f"The runner {each}", hint=hint) for each in said]


def checks_in(evidence: Mapping[str, Any]) -> list[dict[str, str]]:
    checks = evidence.get("checks")
    return [
        {"name": str(check["name"]), "status": check["status"], "summary": str(check.get("summary", ""))}
        for check in (checks if isinstance(checks, list) else ())
        if isinstance(check, dict) and "name" in check and check.get("status") in ("pass", "fail")
    ]


def _lay_out(content: Content, folder: Path) -> Path:
    for pack in content.closure():
        files = {asset_path(hash): data for hash, data in pack.asset_files.items()}
        for path, data in {**files, pack_path(pack.hash): pack.pack}.items():
            file = folder / path
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(data)
    return folder / pack_path(content.hash)


def _run(command: list[str], folder: Path, env: Mapping[str, str], out: IO[bytes], err: IO[bytes]) -> int:
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise _failed(
            f"{quoted(command[0])} could not be started: {getattr(error, 'strerror', error)}"
        ) from None
    try:
        return process.wait(MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise _failed(f"did not end within {MAX_SECONDS} s") from None
    finally:
        if process.poll() is None:
            # A runner is often a script, whose game would outlive it.
            with suppress(AttributeError, ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()


def _parse(printed: bytes) -> dict[str, Any]:
    if len(printed) > MAX_BYTES:
        raise _failed(f"printed more than {MAX_BYTES:,} bytes")
    try:
        evidence = json.loads(printed)
        json.dumps(evidence, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        evidence = None
    if not isinstance(evidence, dict):
        raise _failed(f"printed {quoted(printed.decode(errors='replace'))}, which is not one JSON object")
    return evidence


def _failed(what: str) -> Refusal:
    return Refusal(
        Finding(
            rule="runner-failed",
            found=f"The runner {what}",
            allowed='exit code 0, and one JSON object on stdout, such as {"ok": true, "summary": "..."}',
            hint="Mend the command that `runner` names in studio.toml, or remove that line. Send its logs to stderr.",
        )
    )
