"""The program that runs inside the sandbox. It does not use Django.

It reads a job from stdin, finds the blobs in the current folder, and writes its answer to stdout. Each task
imports what it needs when it runs, so that the other task does not pay for it.
"""

import base64
import json
import os
import sys
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.engine.loading import profile_from_json
from packs.engine.profile import Profile

_BYTES_PER_MEGABYTE = 1024 * 1024
# The sandbox runs at a low priority, so that a kill never waits for a core that a gate is using.
_NICENESS = 5


class _FolderPacks:
    """The current folder as a source of packs and assets. Each file is named by its hash."""

    def pack(self, hash: str) -> bytes | None:
        """Return the bytes of the file with this hash, or None if the sandbox was not given it."""
        file = Path(hash)
        if not file.is_file():
            return None
        return file.read_bytes()

    asset = pack


def examine(profile: Profile, *, pack: str, source: str) -> dict[str, Any]:
    """Compile the source and gate the result. Return the document's title and the gate report.

    `pack` and `source` are hashes. Raises `Refusal` if the source does not compile to the uploaded pack.
    """
    from packs.gate.run import run_gate
    from packs.packing.building import build
    from packs.wire.pack import AssetFile, Pack

    uploaded = Pack.from_bytes(Path(pack).read_bytes())

    def find_file(name: str, platform: str) -> AssetFile:
        file = uploaded.assets.get(name, {}).get(platform)
        if file is None:
            raise _mismatch_refusal(f"The source lists the asset {name!r}, which the pack lacks")
        return file

    def read_asset(name: str, platform: str, path: str) -> bytes:
        """Return the uploaded plain file for an asset. The `path` that the source gives is never opened."""
        return Path(find_file(name, platform).plain.hash).read_bytes()

    def read_bundle(name: str, platform: str, path: str) -> bytes:
        return Path(find_file(name, platform).hash).read_bytes()

    source_bytes = Path(source).read_bytes()
    built = build(
        source_bytes, profile=profile, read_asset=read_asset, packs=_FolderPacks(), read_bundle=read_bundle
    )
    if built.content.hash != pack:
        found = f"The source compiles to {built.content.hash[:12]} here, and not to {pack[:12]}"
        raise _mismatch_refusal(found)
    report = run_gate(built.content, built.scenarios)
    return {"title": built.content.document.title, "report": report.to_bytes().decode()}


def render(profile: Profile, *, pack: str, replay: str = "") -> list[dict[str, str]]:
    """Render the review pictures of the pack with this hash. Return them with their bytes in base64.

    `replay` is the JSON of a row of the gate's check `playthrough`, to be animated too.
    """
    from packs.packing.opening import open_pack
    from packs.preview.review_pictures import review_pictures
    from packs.review.moments.stills import moment_pictures
    from packs.review.replay_picture import replay_picture

    content = open_pack(pack, profile=profile, packs=_FolderPacks())
    drawn = review_pictures(content)
    if replay:
        drawn.append(replay_picture(content, json.loads(replay)))
    if content.kind.has_match:
        drawn += moment_pictures(content)
    pictures = []
    for picture in drawn:
        pictures.append(
            {
                "name": picture.name,
                "caption": picture.caption,
                "media_type": picture.media_type,
                "data": base64.b64encode(picture.data).decode(),
            }
        )
    return pictures


def _mismatch_refusal(found: str) -> Refusal:
    """Return the refusal for a source that does not match the uploaded pack."""
    return Refusal(Finding(rule="pack-mismatch", found=found, hint="Publish it again with `studio publish`."))


def _limit_resources(seconds: int, megabytes: int) -> None:
    """Limit this process's processor time and, on Linux, its memory. On Windows this does nothing."""
    if sys.platform == "win32":
        return
    import resource

    os.nice(_NICENESS)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        max_bytes = megabytes * _BYTES_PER_MEGABYTE
        resource.setrlimit(resource.RLIMIT_AS, (max_bytes, max_bytes))


def main() -> None:
    """Run the job from stdin. Write its "value" to stdout, or its "findings" if it was refused."""
    job = json.load(sys.stdin)
    seconds, megabytes = job["limits"]
    _limit_resources(seconds, megabytes)
    tasks: dict[str, Any] = {"examine": examine, "render": render}
    task = tasks[job["task"]]
    try:
        profile = profile_from_json(job["profile"])
        answer = {"value": task(profile, **job["arguments"])}
    except Refusal as refusal:
        answer = {"findings": [finding.to_json() for finding in refusal.findings]}
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
