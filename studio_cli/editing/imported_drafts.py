"""Makes a new document from imported blocks, and reports what the importer guessed or left out."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.plain_text import join_lines
from packs.documents.compiler.blocks import slug
from packs.documents.edit.fmt import format_document
from packs.engine.kinds import Kind
from packs.gate.report import Report
from packs.gate.run import run_gate
from packs.model.content import Content
from packs.packing.building import build
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.files import choose_out_file, write_new
from studio_cli.folder.workspace import blame_file, open_workspace
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

Blocks = Sequence[Mapping[str, Any]]


class ImportRemarks(NamedTuple):
    """What an importer guessed or left out, and what the gate says of the outcome."""

    guessed: Sequence[str]
    left_out: Sequence[str]
    report: Report
    # The report's findings, with their lines.
    findings: Sequence[Finding]

    def to_json(self) -> dict[str, Any]:
        return {
            "guessed": self.guessed,
            "leftOut": self.left_out,
            "passed": self.report.passed,
            "findings": [finding.to_json() for finding in self.findings],
        }

    def lines(self, next_step: str) -> list[str]:
        """Return the lines that end an import's text."""
        lines = [f"Guessed: {guess}" for guess in self.guessed]
        lines += [f"Left out: {omission}" for omission in self.left_out]
        lines += [f"To pass the gate, mend line {finding.line or 1}: {finding}" for finding in self.findings]
        lines += [f"The gate warns: {warning}" for warning in self.report.warnings]
        if self.report.passed:
            return [*lines, f"It passes the gate. Next, {next_step}"]
        return [*lines, f"Next, {next_step}"]


class DraftFile:
    """A document that is not on disk yet.

    Its id comes from its file's name. If `out` is a folder, the file is named after the imported `source`.
    """

    def __init__(self, ctx: Context, out: Path, kind: Kind, *, source: Path) -> None:
        self.path = ctx.fenced(choose_out_file(out, f"{slug(source.stem)}.json"))
        self._ctx = ctx
        self._kind = kind
        self._workspace = open_workspace(ctx, self.path)
        # By name, each asset's path from the document, and its bytes.
        self.assets: dict[str, tuple[str, bytes]] = {}
        # What goes under the document's `studio` key.
        self.notes: dict[str, Any] = {}
        self.id = slug(self.path.stem)
        self.profile = self._workspace.profile

    def add_asset(self, name: str, suffix: str, data: bytes) -> Path:
        """Add an asset to the draft, and return the path beside the document where it will be written."""
        path = self.path.with_name(self.id + suffix)
        self.assets[name] = (path.name, data)
        return path

    def build(self, blocks: Blocks) -> Content:
        """Build the draft with these blocks, in memory. Raise a Refusal if it has a mistake."""

        def read_asset(name: str, _platform: str, _file: str) -> bytes:
            _, data = self.assets[name]
            return data

        data = self._to_json_bytes(blocks)
        try:
            return build(data, profile=self.profile, read_asset=read_asset, packs=self._workspace).content
        except Refusal as refusal:
            raise blame_file(self.path, refusal) from None

    def write(
        self,
        blocks: Blocks,
        *,
        guessed: Sequence[str],
        left_out: Sequence[str],
        next_step: str,
        data: Mapping[str, Any],
    ) -> Result:
        """Write the document and its assets, and return the import command's result, with `data` added to it.

        A draft need not pass the gate, so the gate's findings are reported as data and not as errors.
        """
        content = self.build(blocks)
        unformatted = self._workspace.parse(self.path, self._to_json_bytes(blocks))
        formatted = format_document(unformatted, self.profile).encode()
        source = self._workspace.parse(self.path, formatted)
        report = run_gate(content)
        findings = [replace(source.locate(finding), file=str(self.path)) for finding in report.findings]
        outputs = list(map(str, self._write_all_or_nothing(formatted)))

        lines = [f"Wrote {_describe_outputs(outputs)}, with {len(blocks)} blocks."]
        remarks = ImportRemarks(guessed, left_out, report, findings)
        lines += remarks.lines(next_step)
        return Result(
            data={"item": content.item, "file": str(self.path), **data, **remarks.to_json()},
            outputs=outputs,
            text=join_lines(lines),
        )

    def write_assets(self, files: Collection[str]) -> list[Path]:
        """Create those of the assets' `files` that are not there yet, and return their paths."""
        written = []
        for file, data in self.assets.values():
            path = self._ctx.fenced(self.path.parent / file)
            if file in files and not path.exists():
                write_new(path, data)
                written.append(path)
        return written

    def _write_all_or_nothing(self, document: bytes) -> list[Path]:
        """Create the document's file and its assets' files, and return their paths. On failure, leave none."""
        files = [(self.path, document)]
        for file, data in self.assets.values():
            path = self.path.parent / file
            is_there = self._ctx.fenced(path).is_file() and read_bounded(path, len(data)) == data
            if not is_there:
                files.append((path, data))
        written: list[Path] = []
        try:
            for path, data in files:
                write_new(self._ctx.fenced(path), data)
                written.append(path)
        except (Refusal, OSError):
            for path in written:
                path.unlink()
            raise
        return written

    def _to_json_bytes(self, blocks: Blocks) -> bytes:
        """Return the whole document, with these blocks, as unformatted JSON."""
        title = self.id.replace("-", " ").title()
        document: dict[str, Any] = {"format": 1, "kind": self._kind, "id": self.id, "title": title}
        if self.assets:
            document["assets"] = {name: file for name, (file, _) in self.assets.items()}
        document["blocks"] = blocks
        if self.notes:
            document["studio"] = self.notes
        return json.dumps(document).encode()


def _describe_outputs(outputs: Sequence[str]) -> str:
    document, *assets = outputs
    if len(assets) > 1:
        return f"{document} and {len(assets)} assets"
    return " and ".join(outputs)
