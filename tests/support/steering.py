"""Runs a script on a map, as `studio play` does, and looks at its fighters."""

from packs.playtest.map_commands import ACTIONS, Director, steered_spawns
from packs.playtest.match import Match
from packs.playtest.script import parse_script


def ticks_of(content, script, **rules):
    """Yield the match after each tick of a script, up to its last command."""
    commands = parse_script(script, ACTIONS)
    director = Director(Match(content, bots=0, steered=steered_spawns(commands), **rules))
    for command in commands:
        while director.world.tick < command.tick:
            director.run_to(director.world.tick + 1)
            yield director.match
        if command.acts:
            director.act(command)


def played(content, script, **rules):
    """Return the match at the end of a script."""
    *_, match = ticks_of(content, script, **rules)
    return match


def arrives(content, row):
    """Return whether one of the playthrough's rows takes its fighter to its spawn, with nobody dying."""
    match = played(content, row["commands"])
    fighter = match.steered[row["from"]]
    spawn = match.world.definition.spawns[row["to"]]
    is_there = abs(fighter.x - spawn.x) <= 120 and abs(fighter.y - spawn.y) <= 600
    return is_there and not any(other.deaths for other in match.fighters)
