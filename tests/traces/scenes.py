"""Every scene is traced twice: going right, and mirrored at negative coordinates."""

from packs.playtest.recording import Run
from packs.runtime.look import Setup
from tests.support.documents import content_of, document
from tests.traces.art_scenes import art_scenes
from tests.traces.block_scenes import LOGIC, MECHANISMS
from tests.traces.fighter_scenes import MOVES
from tests.traces.figure_scenes import figure_scenes
from tests.traces.mirror import mirrored_block, mirrored_script
from tests.traces.rounding_scenes import ROUNDINGS


def scenes():
    """Return the content and the run of each scene's traces, by name."""
    runs = figure_scenes() | art_scenes()
    for name, (blocks, logic, commands, ticks) in (MOVES | MECHANISMS | LOGIC).items():
        source = document("map", blocks, logic=logic)
        runs[f"map-{name}-right"] = (content_of(source), Run(commands, ticks, Setup(seed=7)))
        source["blocks"] = [mirrored_block(each) for each in blocks]
        runs[f"map-{name}-left"] = (content_of(source), Run(mirrored_script(commands), ticks, Setup(seed=-7)))
    for name, (source, commands, ticks) in ROUNDINGS.items():
        runs[name] = (content_of(source), Run(commands, ticks))
    return runs
