"""Merges a new import into a document, value by value.

| Since the last import | The document gets |
|---|---|
| Only Tiled changed a value, or added or removed a block | Tiled's |
| Only the document changed | Its own |
| Both changed it, differently | Its own, and a conflict |
| Tiled removed a block that was edited, has a comment or is named elsewhere | Its own, and a conflict |
| Tiled changed a block that the document removed | Nothing, and a conflict |

The record keeps the old checksum of a value in conflict, so each update reports it again until a side is preferred.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from packs.engine.profile import Profile
from packs.importers.tiled.blocks import BlockId, Ids, MadeBlock
from packs.importers.tiled.update.document import EditedDocument
from packs.importers.tiled.update.matching import find_renamed, match_imports
from packs.importers.tiled.update.record import (
    TYPE,
    Checksums,
    RecordedBlock,
    checksum,
    checksums_of,
    values_of,
)

Side = Literal["document", "tiled"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Conflict:
    """Something that Tiled and the document disagree on. The document's side was kept."""

    # Such as "block door.x0" or "assets.tiles".
    subject: str
    block_id: str | None
    reason: str
    # The two sides' values or blocks. None stands for one that a side does not have.
    document: Any
    tiled: Any
    # False if taking Tiled's side would leave the document with a mistake.
    can_take_tiled: bool = True


@dataclass(slots=True)
class Outcome:
    """What a merge leaves for the next one, and what it could not settle."""

    blocks: list[RecordedBlock] = field(default_factory=list)
    assets: dict[str, str] = field(default_factory=dict)
    conflicts: list[Conflict] = field(default_factory=list)
    # The ids of the blocks that it added or changed.
    touched: set[str] = field(default_factory=set)


class Merger:
    """Carries out one merge on a document.

    `prefer` settles conflicts. `held` has, by id, the blocks that must stay as they are, each with the reason.
    """

    def __init__(
        self, document: EditedDocument, profile: Profile, prefer: Side | None, held: Mapping[str, str]
    ) -> None:
        self._document = document
        self._profile = profile
        self._prefer = prefer
        self._held = held
        self._blocks = document.blocks
        self.outcome = Outcome()

    def merge_blocks(self, recorded: Sequence[RecordedBlock], made: Sequence[MadeBlock]) -> None:
        """Bring the blocks of the new import into the document."""
        new_ids = find_renamed(recorded, self._blocks)
        old = {}
        for old_block in recorded:
            block_id = new_ids.get(old_block.id, old_block.id)
            old[block_id] = replace(old_block, id=block_id)
        new = self._give_document_ids(made, old)

        last_present = None
        for block in new:
            if block.id in self._blocks:
                self._merge_block(block, old.get(block.id))
            elif not self._add_block(block, old.get(block.id), after=last_present):
                continue
            last_present = block.id
        ids_in_tiled = {block.id for block in new}
        self._merge_order(list(old), new)
        self._remove_blocks([block for block in old.values() if block.id not in ids_in_tiled])

    def merge_assets(self, recorded: Checksums, files: Mapping[str, str]) -> None:
        """Bring in the assets, given as their files by name. One that Tiled has lost stays while a block uses it."""
        ours = self._document.assets
        for name in {**recorded, **files}:
            theirs = files.get(name)
            is_used = self._document.is_asset_used(name)
            if theirs is None and is_used:
                self.outcome.assets[name] = recorded[name]
                continue
            if name not in ours and not is_used:
                continue
            if name not in ours:
                self._document.set_asset(name, theirs)
            elif self._is_disputed(recorded.get(name), ours[name], theirs) and self._prefer is None:
                self._report(f"assets.{name}", None, "Both sides changed it", ours[name], theirs)
                self.outcome.assets[name] = recorded.get(name, "")
                continue
            elif self._takes_theirs(recorded.get(name), ours[name], theirs):
                self._document.set_asset(name, theirs)
            if theirs is not None:
                self.outcome.assets[name] = checksum(theirs)

    def _give_document_ids(
        self, made: Sequence[MadeBlock], old: Mapping[str, RecordedBlock]
    ) -> list[MadeBlock]:
        """Return the new blocks, each with the id that it has in the document, or else with a free one."""
        id_in_document = match_imports(list(old.values()), [RecordedBlock.of(block) for block in made])
        by_hand = {block_id: block for block_id, block in self._blocks.items() if block_id not in old}
        ids = Ids([*self._document.ids, *old])
        for block in made:
            if block.id not in id_in_document:
                id_in_document[block.id] = self._take_twin(block, by_hand) or ids.take(block.id)
        return [
            replace(block, id=id_in_document[block.id], params=_replace_ids(block.params, id_in_document))
            for block in made
        ]

    def _take_twin(self, block: MadeBlock, by_hand: dict[str, dict[str, Any]]) -> str | None:
        """Return the id of a block that was added by hand and stands for this new one, such as the map's look."""
        is_only_one = self._profile.blocks[block.type].max_count == 1
        for block_id, candidate in by_hand.items():
            if candidate["type"] != block.type:
                continue
            if is_only_one or checksum(candidate.get("p", {})) == checksum(block.params):
                del by_hand[block_id]
                return block_id
        return None

    def _merge_block(self, block: MadeBlock, old: RecordedBlock | None) -> None:
        """Merge the values of a block that both sides have."""
        base = old.checksums if old else {}
        ours = values_of(self._blocks[block.id])
        theirs = values_of(block.to_json())
        if block.id in self._held:
            self._report_held(block, self._blocks[block.id], old)
            return
        checksums = checksums_of(theirs)
        # A grid's corner moves when Tiled adds a row or a column, so it fits only Tiled's rows.
        are_rows_disputed = self._is_disputed(base.get("rows"), ours.get("rows"), theirs.get("rows"))
        for name in {**base, **theirs}:
            our_value = ours.get(name)
            their_value = theirs.get(name)
            reason = self._find_dispute(block, name, base.get(name), our_value, their_value)
            if (
                are_rows_disputed
                and name == "at"
                and self._takes_theirs(base.get(name), our_value, their_value)
            ):
                reason = "Tiled changed it together with the rows"
            if reason and self._prefer is None and not block.is_guess:
                subject = f"block {block.id}.{name.replace(TYPE, 'type')}"
                self._report(subject, block.id, reason, our_value, their_value)
                checksums.pop(name, None)
                if name in base:
                    checksums[name] = base[name]
            elif reason and (self._prefer == "document" or block.is_guess):
                continue
            elif self._takes_theirs(base.get(name), our_value, their_value):
                self._document.set_value(block.id, name, their_value)
                self.outcome.touched.add(block.id)
        self.outcome.blocks.append(replace(RecordedBlock.of(block), checksums=checksums))

    def _find_dispute(
        self, block: MadeBlock, name: str, base: str | None, ours: Any, theirs: Any
    ) -> str | None:
        """Return why Tiled's change to a value cannot simply be taken, or None if it can or if there is none."""
        if self._is_disputed(base, ours, theirs):
            return "Both sides changed it"
        if not self._takes_theirs(base, ours, theirs):
            return None
        loses_comment = self._document.has_comment_inside(block.id, name)
        if loses_comment or (theirs is None and self._document.has_comment(block.id, name)):
            return "Tiled changed it, and that would lose a comment"
        return None

    def _is_disputed(self, base: str | None, ours: Any, theirs: Any) -> bool:
        """Return whether the last import and the two sides all have different values."""
        return len({base, _checksum_or_none(ours), _checksum_or_none(theirs)}) == 3

    def _takes_theirs(self, base: str | None, ours: Any, theirs: Any) -> bool:
        """Return whether the document's value should become Tiled's."""
        if self._is_disputed(base, ours, theirs):
            return self._prefer == "tiled"
        return _checksum_or_none(theirs) not in (base, _checksum_or_none(ours))

    def _add_block(self, block: MadeBlock, old: RecordedBlock | None, after: str | None) -> bool:
        """Add a block that the document does not have, unless it was removed by hand. Return whether it was added."""
        new = RecordedBlock.of(block)
        if old is not None:
            is_changed = old.checksums != new.checksums and not block.is_guess
            if is_changed and self._prefer is None:
                reason = "The document does not have it, and Tiled has changed it"
                self._report(f"block {block.id}", block.id, reason, None, block.to_json())
                self.outcome.blocks.append(replace(old, box=new.box))
                return False
            if not is_changed or self._prefer == "document":
                self.outcome.blocks.append(new)
                return False
        if block.id in self._held:
            self._report_held(block, None, old)
            return False
        self._document.add_block(block.to_json(), after)
        self.outcome.blocks.append(new)
        self.outcome.touched.add(block.id)
        return True

    def _merge_order(self, old_ids: Sequence[str], new: Sequence[MadeBlock]) -> None:
        """Give the art the order that it now has in Tiled, since later art covers earlier art."""
        present = self._document.blocks
        theirs = [block.id for block in new if block.type == "map.art" and block.id in present]
        known = set(theirs).intersection(old_ids)
        base = [block_id for block_id in old_ids if block_id in known]
        ours = [block_id for block_id in present if block_id in known]
        theirs_known = [block_id for block_id in theirs if block_id in known]
        if self._takes_theirs(checksum(base), ours, theirs_known):
            self._document.reorder(theirs)
        elif self._is_disputed(checksum(base), ours, theirs_known) and self._prefer is None:
            self._report("the order of the art", None, "Both sides changed it", ours, theirs_known)
            rank = {block_id: index for index, block_id in enumerate(old_ids)}
            self.outcome.blocks.sort(key=lambda block: rank.get(block.id, len(rank)))

    def _remove_blocks(self, gone: Sequence[RecordedBlock]) -> None:
        """Remove the blocks that Tiled no longer has, except those that something would be lost with."""
        removable = {}
        for block in gone:
            if block.id not in self._blocks:
                continue
            if self._prefer != "tiled" and self._was_edited(block):
                self._keep_removed(block, "Tiled no longer has it, and it was edited or has a comment")
            else:
                removable[block.id] = block
        # A block may be named only by another that is removed.
        while unused := removable.keys() - self._document.find_used(list(removable)):
            for block_id in sorted(unused):
                self._document.remove_block(block_id)
                del removable[block_id]
        for block in removable.values():
            reason = "Tiled no longer has it, and a block, a wire or a test names it"
            self._keep_removed(block, reason, can_take_tiled=False)

    def _was_edited(self, block: RecordedBlock) -> bool:
        ours = self._blocks[block.id]
        return checksums_of(values_of(ours)) != block.checksums or self._document.has_comment(block.id)

    def _keep_removed(self, block: RecordedBlock, reason: str, *, can_take_tiled: bool = True) -> None:
        """Keep a block that Tiled has lost. If the document is preferred, it counts from now on as added by hand."""
        if self._prefer != "document":
            self._report(f"block {block.id}", block.id, reason, self._blocks[block.id], None, can_take_tiled)
            self.outcome.blocks.append(block)

    def _report_held(self, block: MadeBlock, ours: Any, old: RecordedBlock | None) -> None:
        """Leave a block as it is, because Tiled's change to it would make a mistake in the document."""
        if self._prefer == "document":
            self.outcome.blocks.append(RecordedBlock.of(block))
            return
        reason = f"With Tiled's change the document would have a mistake: {self._held[block.id]}"
        self._report(f"block {block.id}", block.id, reason, ours, block.to_json(), can_take_tiled=False)
        if old is not None:
            self.outcome.blocks.append(old)

    def _report(
        self,
        subject: str,
        block_id: str | None,
        reason: str,
        ours: Any,
        theirs: Any,
        can_take_tiled: bool = True,
    ) -> None:
        self.outcome.conflicts.append(
            Conflict(
                subject=subject,
                block_id=block_id,
                reason=reason,
                document=ours,
                tiled=theirs,
                can_take_tiled=can_take_tiled,
            )
        )


def _checksum_or_none(value: Any) -> str | None:
    if value is None:
        return None
    return checksum(value)


def _replace_ids(value: Any, new_ids: Mapping[str, str]) -> Any:
    """Return a parameter's value with the ids of the draft's blocks replaced."""
    if isinstance(value, BlockId):
        return new_ids[value]
    if isinstance(value, list):
        return [_replace_ids(item, new_ids) for item in value]
    if isinstance(value, dict):
        return {name: _replace_ids(member, new_ids) for name, member in value.items()}
    return value
