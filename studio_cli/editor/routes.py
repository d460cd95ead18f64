"""Everything that the page can ask of the server."""

from collections.abc import Callable, Mapping

from studio_cli.editor import documents, editing, palette, pasting, profile_json, scenes
from studio_cli.editor.calls import Call, Download, Route

# Asked over the WebSocket, by `call(NAME, ARGS)` or `notify(NAME, ARGS)`.
ROUTES: Mapping[str, Route] = {
    "document": Route(documents.get_document),
    "edit": Route(editing.edit, writes=True),
    "palette": Route(palette.get_palette),
    "paste": Route(pasting.paste_commands),
    "profile": Route(profile_json.get_profile),
    "redo": Route(editing.redo, writes=True),
    "scene": Route(scenes.get_scene),
    "undo": Route(editing.undo, writes=True),
}

# Fetched with a GET from `downloadUrl(NAME, ARGS)`. Every argument arrives as text. None of these may write.
DOWNLOADS: Mapping[str, Callable[[Call], Download]] = {
    "asset": documents.get_asset,
}
