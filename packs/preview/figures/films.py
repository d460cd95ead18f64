"""Builds the reel of a film, as its own camera sees it."""

from packs.animation.camera import View
from packs.animation.cast import Cast
from packs.animation.performance import Performance
from packs.animation.playback import Playback
from packs.base.trig import TURN
from packs.model.content import Content
from packs.preview.figures.backdrops import backdrop_at, backdrop_shapes
from packs.preview.figures.performance import performance_for
from packs.preview.figures.screen import grade_at, screen_shapes, sound_captions
from packs.preview.figures.stage import stage_shapes
from packs.preview.geometry import MM_PER_METRE, scene_point
from packs.preview.reel import Options, Reel
from packs.preview.scene import Camera, Scene

# The still is this many ticks after the kill: past the flash, with the effects in full flight.
_POSTER_DELAY = 12
# In mm: how wide `--cam follow` sees, and how far above the killer's hips it is centred.
_FOLLOW_WIDTH = 6000
_FOLLOW_RISE = 200


def film_reel(content: Content, options: Options) -> Reel:
    """Return a film's reel. Its ticks are time on screen."""
    film = performance_for(content, options)
    playback = film.playback

    def scene(screen_tick: int) -> Scene:
        return film_scene(film, playback.story_tick(screen_tick), options)

    poster = playback.screen_tick(_poster_story_tick(playback))
    return Reel(length=playback.screen_length, poster=poster, scene=scene)


def _poster_story_tick(playback: Playback) -> int:
    """Return the story tick that best stands for a film: just after the kill, or else its middle."""
    for mark in playback.timed_behaviours("mark"):
        if mark.slots["event"] == "kill":
            return mark.window.start + _POSTER_DELAY
    return playback.length // 2


def film_scene(film: Performance, tick: int, options: Options) -> Scene:
    """Return the scene at a tick of story time."""
    aspect = options.aspect
    view = _choose_view(film, tick, options)
    centre = scene_point(view.centre)
    # A picture that is narrower than 16:9 sees more above and below, so that it loses nothing at the sides.
    height = max(view.height, view.width / aspect) / MM_PER_METRE
    backdrop = backdrop_at(film.playback, tick)
    shapes = list(backdrop_shapes(backdrop, centre[0]))
    shapes += stage_shapes(film, tick, backdrop.silhouette)
    overlay = list(screen_shapes(film, tick, aspect))
    overlay += sound_captions(film, tick, right=aspect / 2 - 0.025, bottom=-0.468, size=0.026)
    return Scene(
        camera=Camera(centre, height, view.roll / TURN),
        background=backdrop.sky,
        shapes=tuple(shapes),
        overlay=tuple(overlay),
        grade=grade_at(film.playback, tick),
    )


def _choose_view(film: Performance, tick: int, options: Options) -> View:
    """Return the film's own view, unless the options ask to follow the killer or to fit the whole stage."""
    if options.cam == "follow":
        x, y = film.cast.body(_killer_id(film.cast), tick).hips
        return View((x, y + _FOLLOW_RISE), _FOLLOW_WIDTH)
    if options.cam == "fit":
        return film.camera.whole_stage_view
    return film.camera.view(tick)


def _killer_id(cast: Cast) -> str:
    """Return the id of the killer, or of the first actor if there is no killer."""
    for actor in cast.actors.values():
        if actor.role == "killer":
            return actor.id
    return cast.lead
