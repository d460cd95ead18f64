"""Write the texts that players read as gettext PO files for translators: one for each language, and a template.

A file that is already there is brought up to date, and keeps what translators wrote. A translation whose text has
changed is marked fuzzy.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from packs.base.findings import Finding, Refusal
from packs.base.hints import counted
from packs.base.language_registry import is_valid_tag
from packs.base.language_tags import Tag, parse_tag
from packs.base.plain_text import join_lines
from packs.runtime.languages import languages_of
from packs.translation.exporting import updated_catalogue
from packs.translation.po_files import Catalogue, write_catalogue
from studio_cli.editing.translations import (
    PO_FOLDER,
    find_po_files,
    load_for_translation,
    read_catalogues,
    texts_of,
)
from studio_cli.folder.files import write_user_file
from studio_cli.folder.workspace import Docs, LoadedDocument
from studio_cli.framework.context import Context
from studio_cli.framework.language_flag import read_language
from studio_cli.framework.result import Result

_TEMPLATE_NAME = "messages.pot"


def run(
    ctx: Context,
    docs: Docs,
    *,
    language: Annotated[
        list[str] | None,
        "A language to write, such as pt-BR. By default, all that the documents or files have.",
    ] = None,
    out: Annotated[
        Path | None, f"The folder to write in. By default {PO_FOLDER}/ in the content folder."
    ] = None,
) -> Result:
    """Write each language's file and the template. Nothing is written if a document or a file has a mistake."""
    asked = [tag for tag in map(read_language, language or ()) if tag]
    if out and (out.is_file() or out.suffix.lower() in (".po", ".pot")):
        hint = "Give --out a folder. It gets LANGUAGE.po for each language."
        raise Refusal(Finding(rule="usage", found=f"--out {out}", hint=hint))
    documents = load_for_translation(ctx, docs)
    root = documents[0].settings.root
    folder = ctx.fenced(out or root / PO_FOLDER)
    existing = read_catalogues(ctx, find_po_files(folder))
    catalogues = _choose_catalogues(folder, existing, asked or _languages_in(existing, documents))

    texts = list(map(texts_of, documents))
    is_everything = any(path.resolve() == root for path in docs)
    empty_template = Catalogue(path=folder / _TEMPLATE_NAME, language="")
    template = updated_catalogue(empty_template, texts, is_everything=True)
    updated = [updated_catalogue(each, texts, is_everything=is_everything) for each in catalogues]
    for catalogue in (template, *updated):
        write_user_file(ctx.fenced(catalogue.path), write_catalogue(catalogue))

    files = list(map(_describe, updated))
    lines = [
        f"{template.path}: {counted(len(template.entries), 'text')} of {counted(len(texts), 'document')}."
    ]
    for file in files:
        counts = (
            f"{file['translated']} translated, {file['fuzzy']} fuzzy, {file['untranslated']} untranslated"
        )
        lines.append(f"{file['file']}: {counts}.")
    return Result(
        data={"template": str(template.path), "texts": len(template.entries), "files": files},
        outputs=[str(catalogue.path) for catalogue in (template, *updated)],
        text=join_lines(lines),
    )


def _languages_in(catalogues: Sequence[Catalogue], documents: Sequence[LoadedDocument]) -> list[str]:
    """Return the languages of the files and of the documents. A tag that is not valid is left to the gate."""
    languages = [catalogue.language for catalogue in catalogues]
    for document in documents:
        languages += filter(is_valid_tag, languages_of(document.content))
    return languages


def _choose_catalogues(
    folder: Path, existing: Sequence[Catalogue], languages: Sequence[str]
) -> list[Catalogue]:
    """Return the files that these languages have, and an empty one for each language that has none."""
    wanted_by_tag: dict[Tag, str] = {}
    for language in languages:
        wanted_by_tag.setdefault(parse_tag(language), language)
    catalogues = [catalogue for catalogue in existing if parse_tag(catalogue.language) in wanted_by_tag]
    tags_with_files = {parse_tag(catalogue.language) for catalogue in catalogues}
    for tag, language in wanted_by_tag.items():
        if tag in tags_with_files:
            continue
        path = folder / f"{language}.po"
        if path.exists():
            found = f"{path} exists, and its header names another language than {language}"
            raise Refusal(Finding(rule="file-exists", file=str(path), found=found, hint="Rename that file."))
        catalogues.append(Catalogue(path=path, language=language))
    return sorted(catalogues, key=lambda catalogue: catalogue.path)


def _describe(catalogue: Catalogue) -> dict[str, Any]:
    """Return a file's entry in the result, with how many of its texts are in each state."""
    counts = {"translated": 0, "fuzzy": 0, "untranslated": 0}
    for entry in catalogue.entries:
        if entry.is_obsolete:
            continue
        if not entry.text:
            counts["untranslated"] += 1
        elif entry.is_fuzzy:
            counts["fuzzy"] += 1
        else:
            counts["translated"] += 1
    return {"language": catalogue.language, "file": str(catalogue.path), **counts}
