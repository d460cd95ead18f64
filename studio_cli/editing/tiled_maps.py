"""Writes what `import tiled` makes: a new map, or an update of one, with its assets in a folder beside it."""

import json
from collections import Counter
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.hints import counted
from packs.base.jsonc import source as jsonc
from packs.base.plain_text import join_lines, shell_path
from packs.base.units import format_quantity
from packs.documents.edit.changes import changes_between
from packs.gate.run import run_gate
from packs.importers.tiled.assets import AssetFile
from packs.importers.tiled.blocks import Block
from packs.importers.tiled.drafting import Choices, Draft, draft_map
from packs.importers.tiled.source import Source
from packs.importers.tiled.update.merging import Conflict, Side
from packs.importers.tiled.update.record import RECORD_KEYS, Record, read_record
from packs.importers.tiled.update.updating import Update, draft_again, merge_draft, record_draft
from packs.model.content import Content
from packs.wire.fields import sha256
from studio_cli.editing.edits import changes_to_json, changes_to_text, read_editable
from studio_cli.editing.history import History, source_hash
from studio_cli.editing.imported_drafts import DraftFile, ImportRemarks
from studio_cli.folder.workspace import LoadedDocument, blame_file, open_workspace
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

_HASH_LENGTH = 8
_MAX_VALUE_LENGTH = 120


class TiledImport:
    """One import of a Tiled map into the document at `out`."""

    def __init__(self, ctx: Context, source: Source, out: Path) -> None:
        self._ctx = ctx
        self._source = source
        self._file = DraftFile(ctx, out, "map", source=source.file)
        self._path = self._file.path
        self._workspace = open_workspace(ctx, self._path)

    def create(self, choices: Choices) -> Result:
        """Write a new document. Raises Refusal if one is there."""
        if self._path.exists():
            hint = "Add --update to bring the map's changes into it, or choose another --out."
            raise Refusal(
                Finding(rule="file-exists", file=str(self._path), found=f"{self._path} exists", hint=hint)
            )
        draft = draft_map(self._source, choices, self._file.profile, self._build_draft)
        asset_files = self._use_assets(draft.assets)
        record = record_draft(self._source, choices, draft, asset_files)
        self._file.notes[RECORD_KEYS[1]] = record.to_json()
        return self._file.write(
            draft.blocks,
            guessed=draft.guessed,
            left_out=draft.left_out,
            next_step=self._next_step(),
            data=_describe_draft(draft),
        )

    def update(self, flags: Choices, *, prefer: Side | None, check: bool) -> Result:
        """Merge the map into the document, as one edit that can be undone. `flags` replace those of last time."""
        if not self._path.exists():
            hint = "Give --out the document of the first import, or leave out --update to make one."
            found = f"{self._path} does not exist"
            raise Refusal(Finding(rule="file-not-found", file=str(self._path), found=found, hint=hint))
        history = History(self._path)
        with nullcontext() if check else history.locked():
            before, parsed = read_editable(self._workspace, self._path)
            last = self._read_record(before, parsed)
            choices, draft = self._draft_again(flags, last)
            asset_files = self._use_assets(draft.assets)
            update = merge_draft(
                parsed,
                draft,
                last=last,
                new=record_draft(self._source, choices, draft, asset_files),
                asset_files=asset_files,
                prefer=prefer,
                profile=self._file.profile,
                check=self._build_merged,
            )
            merged = self._build_merged(update.data)
            outputs = []
            if not check:
                outputs += self._file.write_assets({file.file for file in merged.built.asset_files})
                if update.data != before:
                    history.save_edit(before, update.data)
                    outputs.insert(0, self._path)
        return self._report(before, update, merged, draft, outputs, check=check)

    def _read_record(self, data: bytes, parsed: jsonc.Source) -> Record | None:
        """Return the document's record of the last import. Raises Refusal unless it is a map with no mistake."""
        try:
            record = read_record(parsed.root.value)
        except Refusal as refusal:
            raise blame_file(self._path, Refusal(*map(parsed.locate, refusal.findings))) from None
        kind = parsed.root.value.get("kind")
        if kind != "map":
            hint = "Give --out the map's document."
            raise Refusal(
                Finding(rule="usage", file=str(self._path), found=f"{self._path} is no map", hint=hint)
            )
        try:
            self._build_merged(data)
        except Refusal as refusal:
            # The update writes a lost asset again, or says that it cannot.
            mistakes = [finding for finding in refusal.findings if finding.rule != "asset-not-found"]
            if mistakes:
                raise Refusal(*mistakes) from None
        return record

    def _draft_again(self, flags: Choices, last: Record | None) -> tuple[Choices, Draft]:
        """Draft the map with these flags over those of the last import. Return the choices made, and the draft."""
        profile = self._file.profile
        if last is None:
            draft = draft_map(self._source, flags, profile, self._build_draft)
            draft.guessed.append(
                "The document has no record of an import, so every difference is a conflict."
            )
            return flags, draft
        choices = Choices(
            ground=flags.ground or last.choices.ground,
            spawns=flags.spawns or last.choices.spawns,
            tile=flags.tile or last.choices.tile,
            art=flags.art or last.choices.art,
            origin=last.choices.origin,
        )
        return choices, draft_again(self._source, choices, last, profile, self._build_draft)

    def _use_assets(self, assets: Mapping[str, AssetFile]) -> dict[str, str]:
        """Give the draft these assets, and return their paths from the document.

        A file's name has its hash, so an update never writes over a file that `undo` would need.
        """
        paths = {}
        self._file.assets.clear()
        for name, (data, suffix) in assets.items():
            digest = sha256(data)[:_HASH_LENGTH]
            paths[name] = f"{self._file.id}-assets/{name}-{digest}{suffix}"
            self._file.assets[name] = (paths[name], data)
        return paths

    def _build_draft(self, blocks: list[Block], assets: Mapping[str, AssetFile]) -> Content:
        self._use_assets(assets)
        return self._file.build(blocks)

    def _build_merged(self, data: bytes) -> LoadedDocument:
        return self._workspace.build(self._path, data, unsaved_files=dict(self._file.assets.values()))

    def _next_step(self) -> str:
        return f"see what fighters can reach: studio preview {shell_path(self._path)} --nav --failures"

    def _report(
        self,
        before: bytes,
        update: Update,
        merged: LoadedDocument,
        draft: Draft,
        outputs: list[Path],
        *,
        check: bool,
    ) -> Result:
        """Return the result of an update. Its conflicts are warnings."""
        old = self._workspace.parse(self._path, before)
        new = self._workspace.parse(self._path, update.data)
        changes = changes_between(old.root.value, new.root.value)
        changes = [change for change in changes if change.thing[0] != RECORD_KEYS[0]]
        on_disk = old if check else new
        block_ids = [block["id"] for block in on_disk.root.value["blocks"]]
        warnings = []
        for conflict in update.conflicts:
            finding = _to_finding(conflict, block_ids)
            warnings.append(replace(on_disk.locate(finding), file=str(self._path)))

        report = run_gate(merged.content)
        findings = [merged.locate(finding) for finding in report.findings]
        verb = "Would update" if check else "Updated"
        heading = f"{verb} {self._path}, with {counted(len(update.conflicts), 'conflict')}:"
        remarks = ImportRemarks(draft.guessed, draft.left_out, report, findings)
        lines = remarks.lines(self._next_step())
        data = {
            "item": merged.content.item,
            "file": str(self._path),
            **_describe_draft(draft),
            **remarks.to_json(),
            "applied": not check,
            "hash": source_hash(before if check else update.data),
            "changes": changes_to_json(changes),
            "conflicts": [_conflict_to_json(conflict) for conflict in update.conflicts],
        }
        text = "\n".join([join_lines([heading]), changes_to_text(changes), join_lines(lines)])
        return Result(data=data, warnings=warnings, outputs=list(map(str, outputs)), text=text)


def _describe_draft(draft: Draft) -> dict[str, Any]:
    block_counts = Counter(block.type for block in draft.made_blocks)
    return {"scale": format_quantity(draft.projection.tile_mm, "length"), "blockCounts": dict(block_counts)}


def _conflict_to_json(conflict: Conflict) -> dict[str, Any]:
    return {
        "subject": conflict.subject,
        "reason": conflict.reason,
        "document": conflict.document,
        "tiled": conflict.tiled,
    }


def _to_finding(conflict: Conflict, block_ids: list[str]) -> Finding:
    found = f"{conflict.subject}: {conflict.reason}"
    if not isinstance(conflict.document, dict) and not isinstance(conflict.tiled, dict):
        found += f". The document has {_shorten(conflict.document)}, and Tiled {_shorten(conflict.tiled)}"
    hint = "The document's side was kept. Make the two agree, or update again with --prefer document"
    if conflict.can_take_tiled:
        hint += " or --prefer tiled"
    path = None
    if conflict.block_id in block_ids:
        path = f"/blocks/{block_ids.index(conflict.block_id)}"
    return Finding(rule="tiled-conflict", path=path, found=found, hint=f"{hint}.")


def _shorten(value: Any) -> str:
    if value is None:
        return "none"
    text = json.dumps(value, ensure_ascii=False)
    if len(text) > _MAX_VALUE_LENGTH:
        return f"{text[:_MAX_VALUE_LENGTH]}…"
    return text
