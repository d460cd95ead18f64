"""A film, through its own camera."""

from packs.animation.camera import View
from packs.animation.performance import Performance
from packs.base.trig import TURN
from packs.preview.figures.backdrops import backdrop_at, backdrop_shapes
from packs.preview.figures.screen import grade_at, screen_shapes, sound_captions
from packs.preview.figures.stage import stage_shapes
from packs.preview.geometry import scene_point
from packs.preview.reel import Options, Reel
from packs.preview.scene import Camera, Scene

# The still is this long after the kill: past the flash, with the effects in full flight.
_POSTER_DELAY = 12


def film_reel(performance: Performance, options: Options) -> Reel:
    showing = performance.showing

    def scene(playing: int) -> Scene:
        tick = showing.story_tick(playing)
        view, backdrop = _view(performance, tick, options), backdrop_at(showing, tick)
        centre, aspect = scene_point(view.centre), options.aspect
        return Scene(
            camera=Camera(centre, max(view.height, view.width / aspect) / 1000, view.roll / TURN),
            background=backdrop.sky,
            shapes=(
                *backdrop_shapes(backdrop, centre[0]),
                *stage_shapes(performance, tick, backdrop.silhouette),
            ),
            overlay=(
                *screen_shapes(performance, tick, aspect),
                *sound_captions(performance, tick, aspect / 2 - 0.025, -0.468, 0.026),
            ),
            grade=grade_at(showing, tick),
        )

    kills = (cue.window.start + _POSTER_DELAY for cue in showing.cues("mark") if cue.slots["event"] == "kill")
    poster = showing.on_screen(next(kills, showing.length // 2))
    return Reel(length=showing.playing_length, poster=poster, scene=scene)


def _view(performance: Performance, tick: int, options: Options) -> View:
    camera, cast = performance.camera, performance.cast
    if options.cam == "follow":
        killer = next((actor.id for actor in cast.actors.values() if actor.role == "killer"), cast.lead)
        x, y = cast.body(killer, tick).hips
        return View((x, y + 200), 6000)
    return camera.whole if options.cam == "fit" else camera.view(tick)
