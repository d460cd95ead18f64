"""Takes a document through an update: drafts the map where the last import put it, merges, and checks the result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.source import Source as JsonSource
from packs.engine.profile import Profile
from packs.importers.tiled.drafting import Choices, Draft, MapBuilder, draft_map
from packs.importers.tiled.source import Source
from packs.importers.tiled.update.document import EditedDocument
from packs.importers.tiled.update.matching import find_renamed, find_shift
from packs.importers.tiled.update.merging import Conflict, Merger, Side
from packs.importers.tiled.update.record import UNKNOWN, Record, RecordedBlock, checksums_of
from packs.runtime.maps.geometry import Box


@dataclass(frozen=True, slots=True)
class Update:
    """A document's bytes after an update, and the conflicts that are left in it."""

    data: bytes
    conflicts: list[Conflict]


def record_draft(source: Source, choices: Choices, draft: Draft, asset_files: Mapping[str, str]) -> Record:
    """Return the record of a draft. `asset_files` has the path that the document gives to each asset."""
    projection = draft.projection
    origin = (projection.origin_column, projection.origin_row)
    return Record(
        file_name=source.file.name,
        choices=replace(choices, tile=projection.tile_mm, origin=origin),
        map_size=source.size,
        blocks=[RecordedBlock.of(block) for block in draft.made_blocks],
        assets=checksums_of(asset_files),
    )


def draft_again(source: Source, choices: Choices, last: Record, profile: Profile, build: MapBuilder) -> Draft:
    """Return the draft of a changed map, placed so that what did not move in Tiled does not move in the document.

    Resizing a map in Tiled can give every tile a new column or row. The origin then moves with them.
    """
    draft = draft_map(source, choices, profile, build)
    projection = draft.projection
    if source.size != last.map_size:
        new_blocks = [RecordedBlock.of(block) for block in draft.made_blocks]
        right, up = find_shift(_scale_boxes(last, projection.tile_mm), new_blocks)
        cell_width, cell_height = projection.size_of(source.tile_size)
        columns = round(right / cell_width)
        rows = round(-up / max(cell_height, 1))
        if columns or rows:
            origin = (projection.origin_column + columns, projection.origin_row + rows)
            draft = draft_map(source, replace(choices, origin=origin), profile, build)
            draft.guessed.append(
                f"Resizing the map moved its tiles by {columns} across and {rows} down. They stay where they were."
            )
    if source.file.name != last.file_name:
        draft.guessed.append(f'"{source.file.name}" is the map that was imported as "{last.file_name}".')
    if projection.tile_mm != last.choices.tile:
        draft.left_out.append("The new scale, for blocks and values that were written by hand.")
    return draft


def merge_draft(
    document: JsonSource,
    draft: Draft,
    *,
    last: Record | None,
    new: Record,
    asset_files: Mapping[str, str],
    prefer: Side | None,
    profile: Profile,
    check: Callable[[bytes], object],
) -> Update:
    """Merge a draft into a valid document. `check` raises Refusal for a document's bytes that have a mistake.

    Two changes that are each right may be wrong together, such as a left edge moved past the right one. Such a
    block is held as it was, and the merge is done again. Raises Refusal if that does not help.
    """
    held: dict[str, str] = {}
    while True:
        edited = EditedDocument(document, profile)
        blocks_before = edited.blocks
        merger = Merger(edited, profile, prefer, held)
        if last is None:
            merger.merge_blocks(_assume_blocks(new.blocks, blocks_before), draft.made_blocks)
        else:
            merger.merge_blocks(_scale_boxes(last, draft.projection.tile_mm), draft.made_blocks)
        merger.merge_assets(last.assets if last else {}, asset_files)
        outcome = merger.outcome
        edited.set_record(replace(new, blocks=outcome.blocks, assets=outcome.assets).to_json())
        data = edited.to_bytes()
        try:
            check(data)
        except Refusal as refusal:
            at_fault = _find_blocks_at_fault(refusal.findings, blocks_before, edited.blocks, outcome.touched)
            if not at_fault:
                raise _unmergeable_error(refusal.findings) from None
            held |= at_fault
        else:
            return Update(data, outcome.conflicts)


def _scale_boxes(record: Record, tile_mm: int) -> list[RecordedBlock]:
    """Return the recorded blocks, with their boxes as they would be at another scale."""
    assert record.choices.tile is not None
    ratio = tile_mm / record.choices.tile
    blocks = []
    for block in record.blocks:
        box = block.box
        if box is not None:
            box = Box(*(round(edge * ratio) for edge in box))
        blocks.append(replace(block, box=box))
    return blocks


def _assume_blocks(
    new: Sequence[RecordedBlock], blocks: Mapping[str, Mapping[str, Any]]
) -> list[RecordedBlock]:
    """Stand in for the record that a document lacks, so that every difference from Tiled is a conflict."""
    renamed = find_renamed(new, blocks)
    assumed = []
    for block in new:
        unknown = dict.fromkeys(block.checksums, UNKNOWN)
        assumed.append(replace(block, id=renamed.get(block.id, block.id), checksums=unknown))
    return assumed


def _find_blocks_at_fault(
    findings: Sequence[Finding],
    before: Mapping[str, Mapping[str, Any]],
    after: Mapping[str, Mapping[str, Any]],
    touched: set[str],
) -> dict[str, str]:
    """Return the ids of the blocks whose change may have caused the mistakes, each with a mistake."""
    ids = list(after)
    at_fault: dict[str, str] = {}
    for finding in findings:
        match (finding.path or "").split("/"):
            case ["", "blocks", index, *_] if ids[int(index)] in touched:
                at_fault.setdefault(ids[int(index)], str(finding.found))
    if at_fault:
        return at_fault
    # The mistake is elsewhere, as in a wire to a port that a block has lost with its type or its kind.
    for block_id in touched & before.keys():
        if _type_and_kind(before[block_id]) != _type_and_kind(after[block_id]):
            at_fault[block_id] = str(findings[0].found)
    return at_fault


def _type_and_kind(block: Mapping[str, Any]) -> tuple[Any, Any]:
    return block["type"], block.get("p", {}).get("kind")


def _unmergeable_error(findings: Sequence[Finding]) -> Refusal:
    """Return the mistakes of a merged document that was never saved, so without its lines."""
    return Refusal(
        *(
            replace(finding, found=f"After the update: {finding.found}", line=None, column=None)
            for finding in findings
        )
    )
