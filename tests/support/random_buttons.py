"""Presses random buttons on random maps, and checks what must hold on every tick."""

import random

from packs.playtest.match import Match
from packs.runtime.fighters.state import Mode
from tests.support.maps import FLOOR, block, ladder, ledge, solid, spawns
from tests.support.maps import arena as map_of

WALLS = [solid("west", -10.05, 0, -10, 14), solid("east", 10, 0, 10.05, 14)]


def jumble(seed):
    """Return a closed room with a dozen blocks of any sort thrown into it, however they overlap."""
    rng = random.Random(seed)

    def number(low, high):
        return round(rng.uniform(low, high), 2)

    def one(id):
        x, y = number(-9, 7), number(0, 7)
        box = (x, y, x + number(0.05, 4), y + number(0.05, 3))
        way = [(number(-6, 6), number(-5, 5))]
        speed = f"{rng.choice([1, 3, 12, 30])}m/s"
        one_way = rng.random() < 0.3
        return rng.choice(
            [
                solid(id, *box),
                solid(id, x, 0, x + 0.05, 9),
                solid(id, *box, slope=rng.choice(["rising", "falling"]), oneWay=one_way, material="ice"),
                block(
                    id, "terrain", kind="polygon", points=[(x, y), (x + number(1, 4), y - 1), (x + 1, y + 3)]
                ),
                ledge(id, x, x + 3, y),
                ladder(id, x, 0, y + 2),
                block(id, "piece", *box, kind="path", path=way, speed=speed, oneWay=one_way),
                block(id, "mover", at=(x, y), path=way, speed=speed, oneWay=one_way),
                block(
                    id,
                    "rotor",
                    *box,
                    speed=f"{rng.choice([-720, -90, 25, 200])}deg/s",
                    beams=rng.randint(1, 3),
                ),
                block(id, "piece", *box, kind="seesaw"),
                block(id, "phase", *box, solidFor="1s", goneFor="1s"),
                block(id, "belt", *box, speed="-5m/s"),
                block(id, "liquid", *box, kind="water", current="4m/s"),
                block(id, "field", *box, pushY="20m/s", pushX="5m/s", gravity=rng.choice(["20%", "300%"])),
                block(id, "bumper", at=(x, 0), height=30, pushX="5m/s"),
                block(id, "portal", at=(x, 0), to=(number(-9, 9), y)),
                block(id, "traverse", kind="zipline", from_=(x, 2), to=(number(-9, 9), y + 3), speed="30m/s"),
                block(id, "prop", at=(x, 0), health=10, respawn="0.5s"),
            ]
        )

    blocks = [one(f"block-{count}") for count in range(12)]
    return map_of(FLOOR, *WALLS, spawns((-8, 0), (0, 0), (8, 0)), *blocks)


def faults_under_random_buttons(content, seed, ticks):
    """Yield a line for each tick on which a fighter is inside a solid, or has passed through a fixed one."""
    rng = random.Random(seed)
    match = Match(content, bots=0, steered=range(len(Match(content, bots=0).model.spawns)))
    size = match.model.fighter
    solids = [block for block in match.world.blocks if "body" in block.slots and block.static.is_solid]
    for fighter in match.fighters:
        match.arena.steer(fighter, 0)
    for tick in range(ticks):
        before = [(fighter.x, fighter.y, fighter.alive, fighter.hatch) for fighter in match.fighters]
        for fighter in match.fighters:
            if rng.random() < 0.08:
                fighter.buttons = rng.getrandbits(6)
        match.step()
        for fighter, (x, y, was_alive, hatch) in zip(match.fighters, before, strict=True):
            # A ladder's hatch is a way through a floor.
            if not fighter.alive or fighter.hatch:
                continue
            box = size.box(fighter.x, fighter.y)
            for body in solids:
                if body.present and body.shape.overlaps(box):
                    yield f"tick {tick}: ({fighter.x}, {fighter.y}) is inside {body.id}"
            has_teleported = (
                fighter.mode == Mode.AIR and fighter.support and "teleport" in fighter.support.slots
            )
            if was_alive and not hatch and not has_teleported:
                yield from _walls_crossed(solids, size, (x, y), fighter, tick)


def _walls_crossed(solids, size, start, fighter, tick):
    x, y = start
    for body in solids:
        bounds = body.static.shape.bounds
        if body.static.changes or body.static.shape.outlines != (bounds.outline,):
            continue
        is_beside = all(
            bounds.y0 < feet + size.height and feet + size.step < bounds.y1 for feet in (y, fighter.y)
        )
        left, right = sorted((x, fighter.x))
        if is_beside and left < bounds.x0 and bounds.x1 < right:
            yield f"tick {tick}: it went from x {x} to {fighter.x}, through {body.id}"
        is_over = all(bounds.x0 < middle < bounds.x1 for middle in (x, fighter.x))
        low, high = sorted((y, fighter.y))
        if is_over and low < bounds.y0 and bounds.y1 <= high:
            yield f"tick {tick}: it went from y {y} to {fighter.y}, through {body.id}"
