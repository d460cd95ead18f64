"""Everything that the page can ask of the server."""

from collections.abc import Callable, Mapping

from studio_cli.editor import (
    asset_files,
    documents,
    editing,
    formula_values,
    gating,
    graph_cards,
    histories,
    key_values,
    languages,
    library,
    live_runs,
    palette,
    pasting,
    pictures,
    plain_routes,
    profile_json,
    publishing,
    scenario_drafts,
    scenes,
    stage,
    tracks,
)
from studio_cli.editor.calls import Call, Download, Route

# Asked over the WebSocket, by `call(NAME, ARGS)`.
ROUTES: Mapping[str, Route] = {
    "add-asset-file": Route(asset_files.add_asset_file, writes=True),
    "ask-for-live": Route(publishing.ask_for_live, writes=True),
    "asset-files": Route(asset_files.list_asset_files),
    "document": Route(documents.get_document),
    "duplicate": Route(library.duplicate, writes=True),
    "edit": Route(editing.edit, writes=True),
    "formula-values": Route(formula_values.get_formula_values),
    "gate": Route(gating.get_gate),
    "graph-cards": Route(graph_cards.get_cards),
    "history": Route(histories.get_history),
    "key-value": Route(key_values.get_key_value),
    "languages": Route(languages.get_languages),
    "new": Route(library.new_document, writes=True),
    "palette": Route(palette.get_palette),
    "paste": Route(pasting.paste_commands),
    "pose": Route(stage.get_pose),
    "pose-key": Route(key_values.get_pose_key),
    "profile": Route(profile_json.get_profile),
    "publish": Route(publishing.publish_to_test, writes=True),
    "redo": Route(editing.redo, writes=True),
    "registry": Route(publishing.get_registry, writes=True),
    "rename": Route(library.rename, writes=True),
    "run-advance": Route(live_runs.advance_run),
    "run-end": Route(live_runs.end_run),
    "run-start": Route(live_runs.start_run),
    "scenario-draft": Route(scenario_drafts.draft_scenario),
    "scene": Route(scenes.get_scene),
    "stage": Route(stage.get_stage),
    "tracks": Route(tracks.get_tracks),
    "undo": Route(editing.undo, writes=True),
    "update-pins": Route(library.update_pins, writes=True),
}

# Fetched with a GET from `downloadUrl(NAME, ARGS)`. Every argument arrives as text. None of these may write.
DOWNLOADS: Mapping[str, Callable[[Call], Download]] = {
    "asset": documents.get_asset,
    "picture": pictures.get_picture,
    "template-picture": pictures.get_template_picture,
    "documents": plain_routes.get_documents,
    "frame": plain_routes.get_frame,
    "gate": plain_routes.get_gate,
    "logic": plain_routes.get_logic,
}
