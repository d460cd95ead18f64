"""Finds and reads the documents and the PO files that `strings export` and `strings import` work on."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from packs.base.findings import Finding, Refusal
from packs.translation.exporting import DocumentTexts
from packs.translation.po_files import Catalogue, read_catalogue
from studio_cli.batch.run import load_documents
from studio_cli.editing.edit_groups import find_common_root
from studio_cli.folder.workspace import LoadedDocument
from studio_cli.framework.context import Context

PO_FOLDER = "translations"


def find_po_files(folder: Path) -> list[Path]:
    """Return the PO files directly in a folder, without hidden ones. A folder that does not exist has none."""
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() == ".po" and path.is_file())


def read_catalogues(ctx: Context, files: Iterable[Path]) -> list[Catalogue]:
    """Read PO files. Raise a Refusal with the first mistake of each that has one."""
    catalogues = []
    findings: list[Finding] = []
    for file in files:
        ctx.fenced(file)
        try:
            catalogues.append(read_catalogue(file))
        except Refusal as refusal:
            findings += refusal.findings
    if findings:
        raise Refusal(*findings)
    return catalogues


def load_for_translation(ctx: Context, paths: Sequence[Path]) -> list[LoadedDocument]:
    """Build the documents of one content folder, each after those that it pins. Raise a Refusal at any mistake."""
    documents, errors = load_documents(ctx, paths)
    if errors:
        raise Refusal(*errors)
    if len({document.settings.root for document in documents}) > 1:
        # This refuses documents whose real files are in different content folders.
        find_common_root([document.path for document in documents])
    return documents


def texts_of(document: LoadedDocument) -> DocumentTexts:
    """Return a document's messages."""
    file = document.path.absolute().parent.resolve() / document.path.name
    if file.is_relative_to(document.settings.root):
        file = file.relative_to(document.settings.root)
    return DocumentTexts.of(document.content, document.json, file.as_posix())
