"""Files to put in a content folder."""

import json
from pathlib import Path

from tests.support.documents import document
from tests.support.examples import EXAMPLES

TINY = (EXAMPLES / "maps/tiny-arena.json").read_text(encoding="utf-8")
CLOCK = {"id": "clock", "type": "film.clock", "p": {"length": "3s"}}


def write(name, content):
    """`content` is bytes, text or a JSON value."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def film(id="film", **keys):
    return document("film", [CLOCK], id=id) | keys


def skin(film_item):
    blocks = [
        {"id": "item", "type": "cos.item"},
        {"id": "extras", "type": "cos.premium", "p": {"film": film_item}},
    ]
    return document("skin", blocks, id="skin")
