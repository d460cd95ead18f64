"""Writing a first draft, which must never take the place of someone's work."""

from pathlib import Path

from packs.base.findings import Finding, Refusal


def write_new(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = path.open("xb")
    except FileExistsError:
        hint = "Choose another --out, or delete the file first."
        raise Refusal(
            Finding(rule="file-exists", file=str(path), found=f"{path} exists", hint=hint)
        ) from None
    try:
        with file:
            file.write(data)
    except OSError:
        # Half a draft would stand in the way of trying again.
        path.unlink()
        raise
