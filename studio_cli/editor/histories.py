"""Tells the page when a match's signals changed, and what state its logic is in."""

from typing import Any

from studio_cli.editor.calls import Call
from studio_cli.editor.scenes import Reels, read_options
from studio_cli.pictures.flags import MAX_TICK


def get_history(call: Call) -> dict[str, Any]:
    """Return the states at `tick`, and the changes from tick `first` to tick `last`, of the match that `scene` shows.

    This plays the match as far as `last`. After that, a scene of any tick up to there is quick.
    """
    content = call.document().content
    options = read_options(call)
    reels = call.page.keep(Reels)
    with reels.lock:
        reel = reels.on_canvas(content, options)
        changes = reel.changes(call.tick("first", MAX_TICK), call.tick("last", MAX_TICK))
        return {"changes": changes, "states": reel.states(call.tick("tick", MAX_TICK))}
