"""Chooses one of the gate's replays of a map, and animates it for the review page."""

from packs.base.units import TICKS_PER_SECOND, parse_quantity
from packs.gate.maps import playthrough
from packs.gate.report import Report, Row
from packs.model.content import Content
from packs.playtest.map_commands import ACTIONS
from packs.playtest.script import parse_script, quit_tick
from packs.preview.kinds import ReviewAnimation, reel_of
from packs.preview.reel import Options
from packs.preview.review_pictures import Picture, make_animation
from packs.review.moments.finding import format_time

# An animation has few frames, so a longer replay would be hard to follow.
_EASY_TO_FOLLOW_TICKS = 8 * TICKS_PER_SECOND


def choose_replay(report: Report) -> Row | None:
    """Return the longest replay that is easy to follow, or else the shortest. None if the report has none."""
    replays: list[Row] = []
    for check in report.checks:
        if check.name == playthrough.NAME:
            replays += check.rows
    short_replays = [replay for replay in replays if _length_of(replay) <= _EASY_TO_FOLLOW_TICKS]
    if short_replays:
        return max(short_replays, key=_length_of)
    return min(replays, key=_length_of, default=None)


def replay_picture(content: Content, replay: Row) -> Picture:
    """Return the animation of a row of the check `playthrough`."""
    start = format_time(parse_quantity(str(replay["at"]), "time"))
    caption = f"A replay from spawn {replay['from']} to spawn {replay['to']}, starting at {start}"
    options = Options(commands=str(replay["commands"]), bots=0)
    return make_animation(ReviewAnimation("replay", caption, options), reel_of(content, options))


def _length_of(replay: Row) -> int:
    """Return the ticks from a replay's first command to its `quit`."""
    script = parse_script(str(replay["commands"]), ACTIONS)
    return quit_tick(script) - script[0].tick
