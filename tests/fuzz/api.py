"""Has schemathesis try the API of a throw-away registry: `python -m tests.fuzz.api FOLDER SECONDS`."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from registry.demo.demo_registry import DemoRegistry, running_registry

_CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
_ID, _FILE = "arena", "arena.json"


def main(folder: Path, seconds: int) -> int:
    if not seconds:
        return 0
    with tempfile.TemporaryDirectory() as scratch, running_registry(Path(scratch)) as stage:
        settings = folder / "schemathesis.toml"
        settings.write_text(_settings(_publish(stage)), encoding="utf-8")
        command = [
            *(sys.executable, "-m", "schemathesis.cli", "--config-file", str(settings)),
            *("run", f"{stage.registry}/api/v1/schema/", f"--header=Authorization: Bearer {stage.token}"),
            *(f"--checks={_CHECKS}", f"--max-time={seconds}", "--max-redirects=0", "--continue-on-failure"),
        ]
        done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8")
    print(done.stdout, file=sys.stderr)
    print("api:", *re.findall(r"\d+ generated.*", done.stdout))
    return done.returncode


def _publish(stage: DemoRegistry) -> str:
    stage.studio("new", "map", _ID, "--out", _FILE)
    [pack] = stage.studio("publish", _FILE, "--channel", "test")["packs"]
    stage.studio("request-live", _FILE)
    return str(pack["hash"])


def _settings(hash: str) -> str:
    """Most requests name what exists: with random names alone, nearly every answer would be a 404."""
    known = {
        "path.kind": ["map"],
        "path.id": [_ID, "1"],
        "path.channel": ["internal", "test", "live"],
        "path.hash": [hash],
        "body.packs[*]": [hash],
        "body.hashes[*]": [hash],
        "body.item": [f"map/{_ID}"],
    }
    lists = [f"[dictionaries.d{n}]\nvalues = {values}" for n, values in enumerate(known.values())]
    uses = [f'"{name}" = {{dictionary = "d{n}", probability = 0.8}}' for n, name in enumerate(known)]
    return "\n".join([*lists, "[parameters]", *uses, ""])


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2])))
