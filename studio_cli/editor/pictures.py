"""Draws the small pictures of the library and of the templates."""

from functools import partial

from packs.engine.kinds import KINDS
from packs.engine.templates import find_templates
from packs.model.content import Content
from packs.preview.kinds import reel_of
from packs.preview.output import encode, still
from packs.preview.reel import Options
from studio_cli.editor.calls import Call, Download
from studio_cli.editor.documents import hash_of_profile
from studio_cli.editor.parcels import Parcel
from studio_cli.editor.workers import Abandoned, Worker

_WORKER = Worker(remembers=500)
# Twice the size at which the page shows them, for dense screens.
_DOCUMENT_SIZE = 208, 117
_TEMPLATE_SIZE = 352, 198


def get_picture(call: Call) -> Download:
    """Return a picture of the document `file`."""
    return _picture(call, call.document().content, _DOCUMENT_SIZE)


def get_template_picture(call: Call) -> Download:
    """Return a picture of the `template` of a `kind`."""
    workspace = call.folder.workspace()
    templates = find_templates(call.choice("kind", list(KINDS)), workspace.settings.profile)
    file = templates[call.choice("template", list(templates))]
    return _picture(call, workspace.load(file).content, _TEMPLATE_SIZE)


def _picture(call: Call, content: Content, size: tuple[int, int]) -> Download:
    key = content.hash, hash_of_profile(content.profile), size
    try:
        data = _WORKER.run(
            key, partial(_draw, Parcel.of(content), size), lambda: not call.session.stopping.is_set()
        )
    except Abandoned:
        data = b""
    return Download(data, "image/png")


def _draw(parcel: Parcel, size: tuple[int, int]) -> bytes:
    reel = reel_of(parcel.open(), Options(gore="low", tiled=True))
    return encode(still(reel, reel.poster, size))
