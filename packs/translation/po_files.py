"""Reads and writes gettext PO files, with polib."""

import re
import zlib
from dataclasses import dataclass
from pathlib import Path

import polib

from packs.base.encoding import split_lines
from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.base.language_registry import TAG_IN_WORDS, is_valid_tag, tag_hint
from packs.base.language_tags import parse_tag
from packs.documents.compiler.scalars import stored_text

MAX_PO_BYTES = 20_000_000
_STAMP_PREFIX = "Exported as "
# gettext writes a script after an @.
_SCRIPT_BY_MODIFIER = {"latin": "Latn", "cyrillic": "Cyrl"}
# A line that is not a comment: perhaps a keyword, and then one whole string. polib would take a line that is cut off.
_WHOLE_LINE = re.compile(r'(msg[a-z_]+(\[\d+\])?\s+)?"([^"\\]|\\["\\ntrvbf])*"')
_SAVE_AS_UTF8 = "Save it as UTF-8, with charset=UTF-8 in its header."


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One entry of a PO file."""

    # The document's item and the message's name: "taunt/tea-break:@title".
    context: str
    source: str
    text: str = ""
    is_fuzzy: bool = False
    is_obsolete: bool = False
    previous_source: str | None = None
    # A checksum of the translation that was exported, which tells whether a translator has changed it.
    stamp: str | None = None
    # What we tell the translator, and what the translator has noted.
    notes: str = ""
    translator_comment: str = ""
    references: tuple[tuple[str, str], ...] = ()
    line: int = 1

    @property
    def item(self) -> str:
        return self.context.partition(":")[0]


@dataclass(frozen=True, slots=True, kw_only=True)
class Catalogue:
    """A PO file. The template has no language."""

    path: Path
    language: str
    entries: tuple[Entry, ...] = ()
    headers: tuple[tuple[str, str], ...] = ()
    heading: str = ""


def stamp_of(text: str) -> str:
    """Return the checksum that an entry carries for the translation that it was exported with."""
    return f"{zlib.crc32(text.encode()):08x}"


def po_finding(path: Path, line: int, found: str, hint: str, rule: str = "broken-po") -> Finding:
    """Return a finding at a line of a PO file."""
    return Finding(rule=rule, file=str(path), line=line, column=1, found=found, hint=hint)


def read_catalogue(path: Path) -> Catalogue:
    """Read a PO file in the encoding that its header names. Raise a Refusal that gives the line of a mistake."""
    if path.stat().st_size > MAX_PO_BYTES:
        found = f"The file is over {MAX_PO_BYTES:,} bytes"
        raise Refusal(po_finding(path, 1, found, "Export each folder to its own files.", "file-too-large"))
    encoding = polib.detect_encoding(str(path))
    lines = _decode(path, encoding)
    _check_lines(path, lines)
    try:
        file = polib.pofile(str(path), encoding=encoding)
    except OSError as error:
        number = re.search(r"\(line (\d+)\)", str(error))
        hint = (
            "Each entry has msgctxt, msgid and msgstr, in that order. Mend it, or save it from a PO editor."
        )
        line = int(number[1]) if number else 1
        raise Refusal(po_finding(path, line, "This line is out of place in a PO file", hint)) from None
    return Catalogue(
        path=path,
        language=_read_language(path, file.metadata.get("Language", ""), lines),
        entries=tuple(_read_entry(path, entry, lines) for entry in file),
        headers=tuple(file.metadata.items()),
        heading=file.header,
    )


def _decode(path: Path, encoding: str) -> list[str]:
    """Return a file's lines."""
    data = path.read_bytes()
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        found = "This line has a NUL byte, as a UTF-16 file or a compiled MO file does"
        raise Refusal(po_finding(path, line, found, _SAVE_AS_UTF8))
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Refusal(po_finding(path, line, f"This line is not {encoding} text", _SAVE_AS_UTF8)) from None
    return [line.strip() for line in split_lines(text.removeprefix("\ufeff"))]


def _check_lines(path: Path, lines: list[str]) -> None:
    """Refuse a file that is empty or cut off, or that has a line which is neither a comment nor a whole string."""
    for number, line in enumerate(lines, start=1):
        if line and not line.startswith("#") and not _WHOLE_LINE.fullmatch(line):
            hint = 'Put the text between straight quotes. Inside them, write \\" for a quote and \\\\ for a backslash.'
            if re.search(r"\\[0-7xu]", line):
                hint = "Write each character itself, and not its code. `msgcat --no-escape` does that."
            raise Refusal(po_finding(path, number, f"{quoted(line)} is not a line of a PO file", hint))
    keyword_lines = [number for number, line in enumerate(lines, start=1) if line.startswith("msg")]
    if not keyword_lines:
        raise Refusal(
            po_finding(path, 1, "The file has no entries", "Start one with `studio strings export`.")
        )
    if not lines[keyword_lines[-1] - 1].startswith("msgstr"):
        found = "The file ends in the middle of an entry"
        raise Refusal(po_finding(path, keyword_lines[-1], found, "It was cut off. Get the whole file again."))


def _read_language(path: Path, header: str, lines: list[str]) -> str:
    """Return the tag that the header gives, or else that of the file's name."""
    in_name = _tag_of_locale(path.stem)
    if not header and is_valid_tag(in_name):
        return in_name
    line = next((number for number, text in enumerate(lines, start=1) if text.startswith('"Language:')), 1)
    if not header:
        hint = 'Add "Language: fr\\n" to its header, or name it fr.po.'
        raise Refusal(po_finding(path, line, "The file does not say which language it is in", hint))
    tag = _tag_of_locale(header)
    if not is_valid_tag(tag):
        found = f"The header's language, {quoted(header)}, is not {TAG_IN_WORDS}"
        raise Refusal(po_finding(path, line, found, tag_hint(header), "bad-language"))
    # Many words of three letters, such as "new" and "all", are also languages' codes.
    is_named_as_language = is_valid_tag(in_name) and len(in_name.partition("-")[0]) == 2
    if is_named_as_language and parse_tag(in_name).language != parse_tag(tag).language:
        found = f"The header says {tag}, but the file's name says {in_name}"
        raise Refusal(po_finding(path, line, found, "Correct the header, or rename the file."))
    return tag


def _tag_of_locale(locale: str) -> str:
    """Return the tag for a name as gettext writes it: `pt_BR.UTF-8` is pt-BR, and `sr@latin` is sr-Latn."""
    name, _, modifier = locale.strip().partition("@")
    language, *subtags = name.partition(".")[0].replace("_", "-").split("-")
    if modifier:
        subtags.insert(0, _SCRIPT_BY_MODIFIER.get(modifier.lower(), modifier))
    return "-".join([language.lower(), *subtags])


def _read_entry(path: Path, entry: polib.POEntry, lines: list[str]) -> Entry:
    line = _line_of_translation(entry, lines)
    if entry.msgid_plural and not entry.obsolete:
        hint = "A pack's texts have no plural forms. Import a file that `studio strings export` started."
        raise Refusal(po_finding(path, line, f"{quoted(entry.msgid)} has plural forms", hint))
    stamp = re.search(rf"{_STAMP_PREFIX}([0-9a-f]{{8}})", entry.comment)
    return Entry(
        context=stored_text(entry.msgctxt or ""),
        source=stored_text(entry.msgid),
        text=stored_text(entry.msgstr),
        is_fuzzy="fuzzy" in entry.flags,
        is_obsolete=bool(entry.obsolete),
        previous_source=stored_text(entry.previous_msgid or "") or None,
        stamp=stamp[1] if stamp else None,
        notes="\n".join(note for note in entry.comment.split("\n") if not note.startswith(_STAMP_PREFIX)),
        translator_comment=entry.tcomment,
        references=tuple(entry.occurrences),
        line=line,
    )


def _line_of_translation(entry: polib.POEntry, lines: list[str]) -> int:
    """Return the number of the line that has an entry's msgstr. polib gives the line at which the entry starts."""
    start: int = max(1, entry.linenum or 1)
    for number in range(start, len(lines) + 1):
        if lines[number - 1].removeprefix("#~").lstrip().startswith("msgstr"):
            return number
    return start


def write_catalogue(catalogue: Catalogue) -> bytes:
    """Return a PO file in UTF-8. It has no date, so the same texts give the same bytes."""
    # With no wrapping, a changed text is one changed line in version control.
    file = polib.POFile(wrapwidth=0)
    file.header = catalogue.heading
    file.metadata = {"Project-Id-Version": "Packhouse content", **dict(catalogue.headers)}
    file.metadata["Language"] = catalogue.language.replace("-", "_")
    file.metadata["MIME-Version"] = "1.0"
    file.metadata["Content-Type"] = "text/plain; charset=UTF-8"
    file.metadata["Content-Transfer-Encoding"] = "8bit"
    file.extend(map(_entry_to_write, catalogue.entries))
    return str(file).encode()


def _entry_to_write(entry: Entry) -> polib.POEntry:
    notes = entry.notes
    if entry.stamp:
        notes += f"\n{_STAMP_PREFIX}{entry.stamp}"
    return polib.POEntry(
        msgctxt=entry.context or None,
        msgid=entry.source,
        msgstr=entry.text,
        flags=["fuzzy"] if entry.is_fuzzy else [],
        obsolete=entry.is_obsolete,
        previous_msgid=entry.previous_source,
        comment=notes.strip(),
        tcomment=entry.translator_comment,
        occurrences=list(entry.references),
    )
