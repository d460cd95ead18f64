"""What the `import` commands share: a new document from blocks, and the account of what was guessed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from packs.base.findings import Refusal
from packs.documents.compiler.blocks import slug
from packs.documents.edit.fmt import format_document
from packs.engine.kinds import Kind
from packs.gate.run import run_gate
from packs.model.content import Content
from packs.packing.building import build
from studio_cli.folder.files import names_a_file, write_new
from studio_cli.folder.workspace import in_file, workspace_of
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

Blocks = Sequence[Mapping[str, Any]]


class DraftFile:
    """A document that is not on disk yet. Its file's name gives its id, and in a folder it is named as its source."""

    def __init__(self, ctx: Context, out: Path, kind: Kind, *, source: Path) -> None:
        path = out if names_a_file(out) else ctx.fenced(out / f"{slug(source.stem)}.json")
        self._ctx, self.path, self._kind = ctx, path, kind
        self._workspace = workspace_of(ctx, path)
        self._assets: dict[str, tuple[Path, bytes]] = {}
        self.id = slug(path.stem)
        self.profile = self._workspace.profile

    def add_asset(self, name: str, suffix: str, data: bytes) -> Path:
        """Where it will be written: beside the document."""
        file = self.path.with_name(self.id + suffix)
        self._assets[name] = file, data
        return file

    def build(self, blocks: Blocks) -> Content:
        def read_asset(name: str, _platform: str, _file: str) -> bytes:
            return self._assets[name][1]

        try:
            return build(
                self._source(blocks), profile=self.profile, read_asset=read_asset, packs=self._workspace
            ).content
        except Refusal as refusal:
            raise in_file(self.path, refusal) from None

    def write(
        self,
        blocks: Blocks,
        *,
        guessed: Sequence[str],
        left_out: Sequence[str],
        next_step: str,
        data: Mapping[str, Any],
    ) -> Result:
        """The document and its assets, or none of them. A draft need not pass the gate, so its findings are data."""
        content = self.build(blocks)
        text = format_document(self._workspace.parse(self.path, self._source(blocks)), self.profile)
        source, report = self._workspace.parse(self.path, text.encode()), run_gate(content)
        findings = [replace(source.locate(each), file=str(self.path)) for each in report.findings]
        written: list[Path] = []
        try:
            for file, contents in [(self.path, text.encode()), *self._assets.values()]:
                write_new(self._ctx.fenced(file), contents)
                written.append(file)
        except (Refusal, OSError):
            for file in written:
                file.unlink()
            raise
        lines = [
            f"Wrote {' and '.join(map(str, written))}, with {len(blocks)} blocks.",
            *(f"Guessed: {guess}" for guess in guessed),
            *(f"Left out: {omission}" for omission in left_out),
            *(f"To pass the gate, mend line {each.line or 1}: {each}" for each in findings),
            f"{'It passes the gate. ' * report.passed}Next, {next_step}",
        ]
        return Result(
            data={
                "item": content.item,
                "file": str(self.path),
                **data,
                "guessed": guessed,
                "leftOut": left_out,
                "passed": report.passed,
                "findings": [each.to_json() for each in findings],
            },
            outputs=list(map(str, written)),
            text="\n".join(lines),
        )

    def _source(self, blocks: Blocks) -> bytes:
        head = {"format": 1, "kind": self._kind, "id": self.id, "title": self.id.replace("-", " ").title()}
        assets = {name: file.name for name, (file, _) in self._assets.items()}
        return json.dumps({**head, **({"assets": assets} if assets else {}), "blocks": blocks}).encode()
