"""Carries out a transaction's commands on a document in memory, and checks the outcome. Nothing here saves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from packs.base.findings import Finding, Refusal, pointer
from packs.base.hints import listed, quoted
from packs.base.jsonc.source import Source, steps_of
from packs.documents.edit.apply import apply_commands, things_named
from packs.documents.edit.changes import Change, Thing, changes_between, describe_thing, overlapping
from packs.documents.edit.transaction import Transaction
from studio_cli.editing.edits import read_editable
from studio_cli.editing.history import History, source_hash
from studio_cli.folder.document_paths import item_of
from studio_cli.folder.scenario_mistakes import require_valid_scenarios
from studio_cli.folder.workspace import InputFile, LoadedDocument, Workspace

_OBSERVE_AGAIN = "Run `studio observe`, check that your edit still makes sense, and use the new hash."
_MAX_LISTED = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class PendingEdit:
    """A document as it is saved, and as a transaction would leave it."""

    file: InputFile
    before: bytes
    after: bytes
    saved: Source
    edited: Source
    changes: Sequence[Change]
    # Whether the file has changed since the transaction's base hash.
    is_merged: bool

    @property
    def item(self) -> str:
        """Return the edited document's `KIND/ID`."""
        return item_of(self.edited.root.value)

    def build(self) -> LoadedDocument:
        """Build the edited text. If it has mistakes, raise a Refusal whose lines are those of the saved file."""
        path = self.file.path
        try:
            document = self.file.workspace.build(path, self.after, self.edited)
            require_valid_scenarios(document)
        except Refusal as refusal:
            findings = [
                _locate_in_saved_file(each, path, self.saved, self.edited) for each in refusal.findings
            ]
            raise Refusal(*findings) from None
        return document


class TargetFinder:
    """Finds, among some files, the document that a base hash came from."""

    def __init__(self, files: Sequence[InputFile]) -> None:
        self._files_by_hash: dict[str, list[InputFile]] = {}
        for file in files:
            hashes = {source_hash(file.read_bytes()), *History(file.path).list_versions()}
            for version_hash in hashes:
                self._files_by_hash.setdefault(version_hash, []).append(file)

    def find(self, transaction: Transaction) -> InputFile:
        """Return the file that has or had the transaction's base hash. Raise a Refusal unless there is just one."""
        matches = self._files_by_hash.get(transaction.base_hash, [])
        if not matches:
            found = "None of these documents is at this hash, or was observed at it"
            raise _conflict(transaction, found, _OBSERVE_AGAIN)
        if len(matches) > 1:
            paths = [str(file.path) for file in matches]
            found = f"The hash fits more than one file: {listed(paths, most=_MAX_LISTED)}"
            raise Refusal(Finding(rule="usage", found=found, hint="Name only the one to edit."))
        return matches[0]


def edit_in_memory(file: InputFile, transaction: Transaction, *, merge: bool) -> PendingEdit:
    """Carry out the commands on the file's text. Raise a Refusal if one fails, or if another edit is in the way."""
    workspace = file.workspace
    before, saved = read_editable(workspace, file.path)
    is_stale = source_hash(before) != transaction.base_hash
    changed_by_others: list[Thing] = []
    if is_stale:
        changed_by_others = _find_changes_since(workspace, History(file.path), transaction, saved)
        if not merge:
            raise _stale_hash_conflict(transaction, changed_by_others)
    _require_no_overlap(transaction, _things_named_by(transaction), changed_by_others)

    after = apply_commands(saved, transaction.commands, workspace.profile)
    edited = workspace.parse(file.path, after)
    changes = changes_between(saved.root.value, edited.root.value)
    # A command can change more than it names, as a rename does.
    _require_no_overlap(transaction, [change.thing for change in changes], changed_by_others)
    return PendingEdit(
        file=file, before=before, after=after, saved=saved, edited=edited, changes=changes, is_merged=is_stale
    )


def _find_changes_since(
    workspace: Workspace, history: History, transaction: Transaction, current: Source
) -> list[Thing]:
    """Return what has changed since the version with this hash. Raise a Refusal if that version is not kept."""
    base_bytes = history.find_version(transaction.base_hash)
    if base_bytes is None:
        found = "The document is not at this hash, and no version with it was observed here"
        raise _conflict(transaction, found, _OBSERVE_AGAIN)
    base = workspace.parse(history.path, base_bytes)
    return [change.thing for change in changes_between(base.root.value, current.root.value)]


def _things_named_by(transaction: Transaction) -> list[Thing]:
    """Return the parts of the document that the transaction's commands mention."""
    things: list[Thing] = []
    for command in transaction.commands:
        things += things_named(command)
    return things


def _require_no_overlap(transaction: Transaction, ours: Sequence[Thing], theirs: Sequence[Thing]) -> None:
    """Raise a Refusal if this transaction and the edits since its base hash touch the same thing."""
    shared = overlapping(ours, theirs)
    if shared:
        names = listed(map(describe_thing, shared), most=_MAX_LISTED)
        raise _conflict(transaction, f"Another edit since this hash also touched: {names}", _OBSERVE_AGAIN)


def _stale_hash_conflict(transaction: Transaction, changed: Sequence[Thing]) -> Refusal:
    """Return the Refusal for a stale base hash without `--merge`. It lists what has changed."""
    names = "comments or layout"
    if changed:
        names = listed(map(describe_thing, changed), most=_MAX_LISTED)
    return _conflict(
        transaction, f"The document has changed since this hash: {names}", f"{_OBSERVE_AGAIN} Or add --merge."
    )


def _conflict(transaction: Transaction, found: str, hint: str) -> Refusal:
    """Return a Refusal that points at the transaction's base hash."""
    return Refusal(Finding(rule="conflict", path=f"{transaction.path}/baseHash", found=found, hint=hint))


def _locate_in_saved_file(finding: Finding, path: Path, saved: Source, edited: Source) -> Finding:
    """Move a finding about the edited text, which is never written, to the saved file.

    It gets a line only if the saved file has the same thing in the same place. A block is the same thing if it has
    the same id, and anything else if it has the same value.
    """
    if finding.file != str(path) or not finding.path:
        return finding
    finding_steps = steps_of(finding.path)
    # The entry that holds the mistake is at a pointer such as /blocks/3 or /logic/nodes/3.
    entry_depth = 3 if finding_steps[0] == "logic" else 2
    entry_pointer = pointer(*finding_steps[:entry_depth])
    finding = replace(finding, line=None, column=None)

    pointer_to_compare = entry_pointer
    block_id = edited.find(f"{entry_pointer}/id")
    if block_id:
        pointer_to_compare = f"{entry_pointer}/id"
        finding = replace(finding, found=f"In {quoted(block_id.value)} after the edit: {finding.found}")
    in_saved = saved.find(pointer_to_compare)
    in_edited = edited.find(pointer_to_compare)
    if in_saved and in_edited and in_saved.value == in_edited.value:
        return saved.locate(finding)
    return finding
