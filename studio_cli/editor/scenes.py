"""Gives the page the scene of a document at any tick, for its own painter."""

import threading
from dataclasses import replace
from functools import lru_cache
from typing import Any, get_args

from packs.engine.specs import GORE_LEVELS, TIERS
from packs.model.content import Content
from packs.preview.kinds import reel_of
from packs.preview.reel import CameraMode, Options, Reel
from packs.preview.scene_json import SceneSender
from studio_cli.editor.calls import Call, bad_call
from studio_cli.pictures.flags import MAX_TICK

_MAX_BOTS = 8
# A backdrop has shapes all along its width, so the shape of a picture is bounded.
_MIN_ASPECT = 0.1
_MAX_ASPECT = 10


class Reels:
    """The reels that were looked at last. A reel keeps its match, so a later tick does not play it all again."""

    def __init__(self) -> None:
        self.reel_of = lru_cache(maxsize=4)(reel_of)
        self.lock = threading.Lock()
        self.last_options = Options()

    def on_canvas(self, content: Content, options: Options) -> Reel:
        """Return the reel with these options and the last scene's camera, so that it shares that scene's match."""
        return self.reel_of(
            content, replace(options, cam=self.last_options.cam, aspect=self.last_options.aspect)
        )


def get_scene(call: Call) -> dict[str, Any]:
    """Return the scene of the document `file` at `tick`, and its logic's signals.

    The scene leaves out what the frame `since` had. With no tick, it is of the document's best moment. `length` is
    null for a document that has no end.
    """
    return describe_scene(call, call.document().content)


def describe_scene(call: Call, content: Content) -> dict[str, Any]:
    """Return what `get_scene` does, for any content."""
    options = read_options(call)
    reels = call.page.keep(Reels)
    with reels.lock:
        reel = reels.reel_of(content, options)
        reels.last_options = options
        tick = call.tick("tick", last_tick_of(reel), reel.poster)
        scene = reel.scene(tick)
        signals = dict(reel.signals(tick))
    sender = call.page.keep(SceneSender)
    sent = sender.send(scene, aspect=options.aspect, since=call.get("since", str, ""))
    return {"scene": sent, "pack": content.hash, "tick": tick, "length": length_of(reel), "signals": signals}


def length_of(reel: Reel) -> int | None:
    """Return a reel's length in ticks, or None if it has no end."""
    return None if reel.endless else reel.length


def last_tick_of(reel: Reel) -> int:
    """Return the latest tick of a reel that may be asked for."""
    return MAX_TICK if reel.endless else reel.length


def read_camera(call: Call) -> CameraMode | None:
    """Return the argument `cam`, or None to leave the choice to the document."""
    if not call.args.get("cam"):
        return None
    modes: tuple[CameraMode, ...] = get_args(CameraMode)
    return call.choice("cam", modes)


def read_options(call: Call) -> Options:
    """Return the switches of the page's view, and the `aspect` and `commands` that go with them."""
    usual = Options()
    bots = call.get("bots", int, usual.bots)
    if not 0 <= bots <= _MAX_BOTS:
        raise bad_call(f"bots is not from 0 to {_MAX_BOTS}")
    return Options(
        gore=call.choice("gore", GORE_LEVELS, usual.gore),
        tier=call.choice("tier", TIERS, usual.tier),
        seed=call.get("seed", int, usual.seed),
        language=call.get("language", str, "") or None,
        cam=read_camera(call),
        aspect=max(_MIN_ASPECT, min(call.get("aspect", float, usual.aspect), _MAX_ASPECT)),
        bots=bots,
        commands=call.get("commands", str, usual.commands),
        # A run has at most one command a tick.
        max_commands=MAX_TICK + 1,
        nav=call.get("nav", bool, usual.nav),
    )
