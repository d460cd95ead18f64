"""Builds the documents that ship with the project."""

from pathlib import Path

from packs.base.jsonc.reader import read_json_strict
from tests.support.documents import content_of

EXAMPLES = Path(__file__).parents[2] / "examples"


def shipped_content(file):
    """Return an example or a template with its assets. An example may pin a film among the examples."""
    text = file.read_text(encoding="utf-8")
    films = [film for film in EXAMPLES.glob("films/*.json") if f'"film/{film.stem}"' in text]
    paths = read_json_strict(text.encode()).root.value.get("assets", {})
    assets = {name: (file.parent / path).read_bytes() for name, path in paths.items()}
    return content_of(text, assets=assets, deps=[shipped_content(film) for film in films])
