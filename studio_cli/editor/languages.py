"""Tells the page which languages a document has, and which fonts its picture lacks."""

from dataclasses import dataclass
from typing import Any

from packs.preview.languages import find_text_warnings
from packs.runtime.languages import languages_of
from studio_cli.editor.calls import Call
from studio_cli.editor.scenes import read_options


@dataclass
class FirstLanguage:
    """The language that `--language` gave, in which each page starts."""

    tag: str | None = None


def get_languages(call: Call) -> dict[str, Any]:
    """Return the languages of the document `file`, and the warnings on its texts in the page's view."""
    document = call.document()
    warnings = find_text_warnings(document.content, read_options(call))
    return {
        "languages": languages_of(document.content),
        "first": call.session.keep(FirstLanguage).tag,
        "warnings": [document.locate(warning).to_json() for warning in warnings],
    }
