"""The sandbox's inside: a job on stdin, blobs in the current folder, the answer on stdout. No Django."""

import base64
import json
import os
import sys
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.engine.loading import profile_from_json
from packs.engine.profile import Profile


class _Blobs:
    def pack(self, hash: str) -> bytes | None:
        return Path(hash).read_bytes() if Path(hash).is_file() else None

    asset = pack


def examine(profile: Profile, *, pack: str, source: str) -> dict[str, Any]:
    """Compile the source to the pack that was sent, and gate it."""
    from packs.gate.run import run_gate
    from packs.packing.building import build
    from packs.wire.pack import Pack

    sent = Pack.from_bytes(Path(pack).read_bytes())

    def read_asset(name: str, platform: str, path: str) -> bytes:
        file = sent.assets.get(name, {}).get(platform)
        if file is None:
            raise _mismatch(f"The source lists the asset {name!r}, which the pack lacks")
        return Path(file.hash).read_bytes()

    built = build(Path(source).read_bytes(), profile=profile, read_asset=read_asset, packs=_Blobs())
    if built.content.hash != pack:
        raise _mismatch(f"The source compiles to {built.content.hash[:12]} here, and not to {pack[:12]}")
    report = run_gate(built.content, built.scenarios)
    return {"title": built.content.document.title, "report": report.to_bytes().decode()}


def render(profile: Profile, *, pack: str) -> list[dict[str, str]]:
    from packs.packing.opening import open_pack
    from packs.preview.review_pictures import review_pictures

    return [
        {
            "name": picture.name,
            "caption": picture.caption,
            "media_type": picture.media_type,
            "data": base64.b64encode(picture.data).decode(),
        }
        for picture in review_pictures(open_pack(pack, profile=profile, packs=_Blobs()))
    ]


def _mismatch(found: str) -> Refusal:
    return Refusal(Finding(rule="pack-mismatch", found=found, hint="Publish it again with `studio publish`."))


def _limit(seconds: int, megabytes: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    # A kill must not wait for a core that a gate is using.
    os.nice(5)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))


def main() -> None:
    job = json.load(sys.stdin)
    _limit(*job["limits"])
    task: Any = {"examine": examine, "render": render}[job["task"]]
    try:
        answer = {"value": task(profile_from_json(job["profile"]), **job["arguments"])}
    except Refusal as refusal:
        answer = {"findings": [finding.to_json() for finding in refusal.findings]}
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
