"""Random maps that are fair by construction: a row of obstacles, each of which a person can pass both ways.

Every obstacle starts and ends on ground at height 0, and is built from x, in metres, to the right.
"""

import random
from dataclasses import dataclass, field

from tests.support.maps import arena, block, ladder, ledge, node, solid, spawns

TOP = 22


@dataclass
class Course:
    """A map that is being built. `x` is its right end so far."""

    rng: random.Random
    x: float = 0
    blocks: list = field(default_factory=list)
    nodes: list = field(default_factory=list)
    wires: list = field(default_factory=list)
    names: int = 0

    def between(self, low, high):
        return round(self.rng.uniform(low, high), 1)

    def seconds(self, low, high):
        return f"{self.between(low, high)}s"

    def name(self, stem):
        self.names += 1
        return f"{stem}-{self.names}"

    def add(self, type, *edges, **p):
        """Add a block, and return its id."""
        self.blocks.append(block(self.name(type), type, *edges, **p))
        return self.blocks[-1]["id"]

    def add_node(self, type, **p):
        self.nodes.append(node(self.name(type), type, **p))
        return self.nodes[-1]["id"]

    def floor(self, length, **p):
        """Lay ground from the right end on, and return the x at which it starts."""
        start = self.x
        self.x = round(start + length, 1)
        self.blocks.append(solid(self.name("floor"), start, -6, self.x, 0, **p))
        return start

    def skip(self, length):
        start = self.x
        self.x = round(start + length, 1)
        return start

    def door(self, x):
        """Add a door with a wall over it."""
        self.add("solid", x, 2.5, x + 0.5, TOP)
        return self.add("door", x, 0, x + 0.5, 2.5)


def gap(course):
    course.skip(course.between(1, 4.8))


def wall(course):
    x = course.floor(5)
    course.add("solid", x + 2, 0, x + 2 + course.between(0.1, 1.5), course.between(0.2, 2.8))


def hill(course):
    run = course.between(2, 5)
    height = round(run * course.between(0.3, 1.1), 1)
    x = course.floor(2 * run + 2)
    points = [(x, 0), (x + run, height), (x + run + 2, height), (x + 2 * run + 2, 0)]
    course.add("terrain", kind="polygon", points=points)


def tower(course):
    height = course.between(4, 12)
    x = course.floor(6)
    course.add("solid", x + 2, 0, x + 4, height)
    kind = course.rng.choice(["ladder", "rope"])
    for side in (1.6, 4.4):
        course.add("traverse", kind=kind, x=x + side, y0=0, y1=height + 0.5)


def stairs(course):
    rise = course.between(1.5, 2.7)
    steps = course.rng.randint(2, 4)
    x = course.floor(13)
    one_way = course.rng.random() < 0.5
    course.add("solid", x + 6, 0, x + 7, rise * (steps + 1))
    for step in range(1, steps + 1):
        away = 3 * (step % 2 != steps % 2)
        for left in (4 - away, 7 + away):
            course.blocks.append(
                ledge(course.name("step"), x + left, x + left + 2, rise * step, oneWay=one_way)
            )


def hatches(course):
    x = course.floor(9)
    course.add("solid", x, 4, x + 9, 4 + course.between(0.3, 0.9))
    course.add("solid", x + 4, 0, x + 5, 4)
    for side in (2, 7):
        course.blocks.append(ladder(course.name("ladder"), x + side, 0, 5))
    for side in (0, 8.7):
        course.add("solid", x + side, 4, x + side + 0.3, 12)


def lifts(course):
    height = course.between(5, 10)
    x = course.floor(11)
    course.add("solid", x + 4, 0, x + 7, height)
    for side in (2.5, 8.5):
        speed = f"{course.between(1, 4)}m/s"
        course.add("mover", at=(x + side, 0.3), width=2.4, path=[(0, height - 0.5)], speed=speed, pause="1s")


def ferry(course):
    width = course.between(13, 22)
    x = course.skip(width)
    speed = f"{course.between(1.5, 5)}m/s"
    course.add(
        "mover", at=(x + 1.7, -0.3), path=[(width - 3.4, 0)], speed=speed, oneWay=course.rng.random() < 0.5
    )


def switch_door(course):
    x = course.floor(12)
    door = course.door(x + 6)
    action = course.rng.choice(["once", "button"])
    for side in (course.between(1, 4.5), course.between(8, 11)):
        switch = course.add("switch", at=(x + side, 0), action=action, hold="3s")
        course.wires.append((f"{switch}.on", f"{door}.open"))


def plate_door(course):
    x = course.floor(12)
    door = course.door(x + 6)
    for side in (2, 10):
        height = course.rng.choice([0, 2.4])
        if height:
            course.blocks.append(ledge(course.name("shelf"), x + side - 1, x + side + 1, height))
        plate = course.add("plate", at=(x + side, height), hold=course.seconds(2.5, 5))
        course.wires.append((f"{plate}.pressed", f"{door}.open"))


def counted_door(course):
    x = course.floor(10)
    door = course.door(x + 5)
    counter = course.add_node("counter", target=course.rng.randint(2, 4))
    course.wires.append((f"{counter}.reached", f"{door}.open"))
    for side in (2, 8):
        switch = course.add("switch", at=(x + side, 0), action="button", hold="0s")
        course.wires.append((f"{switch}.pressed", f"{counter}.up"))


def timed_door(course):
    door = course.door(course.floor(5) + 2)
    period = course.between(5, 12)
    cues = [{"at": "1s", "name": "open", "for": course.seconds(2, 3.5)}]
    course.wires.append((f"{course.add('timeline', cues=cues, repeat=f'{period}s')}.open", f"{door}.open"))


def breakable_wall(course):
    x = course.floor(5)
    course.add("solid", x + 2, 2.5, x + 2.6, TOP)
    course.add("piece", x + 2, 0, x + 2.6, 2.5, kind="breakable", health=course.rng.randint(10, 60))


def cycling_hazard(course):
    width = course.between(0.5, 4)
    x = course.floor(width + 4)
    course.add("solid", x + 1, 2.4, x + 3 + width, TOP)
    timing = {
        "onFor": course.seconds(0.5, 3),
        "offFor": course.seconds(1.6, 3),
        "delay": course.seconds(0, 2),
    }
    if course.rng.random() < 0.5:
        course.add("spikes", x + 2, 0, x + 2 + width, 0.4, **timing)
    else:
        course.add("laser", from_=(x + 2, 0), to=(x + 2, 2.4), **timing)


def crusher(course):
    x = course.floor(6)
    course.add("solid", x + 2, 4.2, x + 4, TOP)
    course.add("crusher", x + 2, 3, x + 4, 4.2, by=(0, -3), delay=course.seconds(0, 2))


def saw(course):
    track = course.between(2, 7)
    x = course.floor(track + 4)
    course.add("saw", at=(x + 2, 0.3), path=[(track, 0)], speed=f"{course.between(1, 4)}m/s")


def pendulum(course):
    x = course.floor(12)
    period = course.seconds(2.5, 4)
    course.add("hazard", kind="pendulum", pivot=(x + 6, 6), at=(x + 6, 1), arc="45deg", period=period)


def rockfall(course):
    x = course.floor(6)
    course.add("dropper", at=(x + 3, 8), radius=course.between(0.4, 0.9), every=course.seconds(1, 3))


def phasing_bridge(course):
    x = course.skip(10)
    timing = {"solidFor": course.seconds(2, 4), "goneFor": course.seconds(1, 3)}
    course.add("phase", x + 3.5, -0.3, x + 6.5, 0, **timing)


def crumbling_bridge(course):
    x = course.skip(13)
    for left in (3, 8):
        course.add("piece", x + left, -0.3, x + left + 2, 0, kind="crumble", after="0.8s", respawn="3s")


def stepping_stones(course):
    stones = course.rng.randint(1, 3)
    start = course.x
    for _ in range(stones):
        course.skip(course.between(2, 3.8))
        x = course.skip(course.between(0.8, 2))
        course.add("solid", x, -6, course.x, course.between(-0.5, 0.8))
    course.skip(course.between(2, 3.8))
    course.add("liquid", start, -6, course.x, -2, kind="lava")


def pool(course):
    width = course.between(7, 12)
    x = course.skip(width)
    course.add("solid", x, -6, course.x, -5)
    course.add("liquid", x, -5, course.x, -0.4, kind="water", current=f"{course.between(-1, 1)}m/s")
    if course.rng.random() < 0.5:
        course.add("solid", x + 3, -2.5, x + 4, TOP)


def bumpers(course):
    height = course.between(4, 8)
    x = course.floor(10)
    course.add("solid", x + 4, 0, x + 6, height)
    for side in (2.5, 7.5):
        course.add("bumper", at=(x + side, 0), height=height + course.between(1, 2))


def portals(course):
    x = course.floor(13)
    course.add("solid", x + 6, 0, x + 7, TOP)
    course.add("portal", at=(x + 4, 0), to=(x + 11.5, course.between(0, 3)))
    course.add("portal", at=(x + 9, 0), to=(x + 1.5, 0))


def ziplines(course):
    left = course.floor(3)
    course.skip(course.between(9, 14))
    right = course.floor(3)
    course.add("traverse", kind="zipline", from_=(left + 2, 4), to=(right + 1, 2.2))
    course.add("traverse", kind="zipline", from_=(right + 2.5, 4), to=(left + 0.5, 2.2))


def updrafts(course):
    height = course.between(5, 10)
    x = course.floor(10)
    course.add("solid", x + 4, 0, x + 6, height)
    for side in (2, 6):
        course.add("field", x + side, 0, x + side + 2, height + 1, pushY=f"{course.between(3, 8)}m/s")


def low_gravity(course):
    x = course.floor(3)
    course.skip(course.between(6, 9))
    course.floor(3)
    course.add("field", x, -6, course.x, TOP, gravity="40%")


def windy_gap(course):
    x = course.floor(2)
    course.skip(course.between(2, 3))
    course.floor(2)
    course.add("hazard", x, 0, course.x, 6, kind="push", pushX=f"{course.between(-2, 2)}m/s")


def belt(course):
    x = course.skip(course.between(4, 8))
    course.add("belt", x, -0.3, course.x, 0, speed=f"{course.between(-3, 3)}m/s")


def icy_gap(course):
    course.floor(4, material="ice")
    course.skip(course.between(1.5, 3.5))
    course.floor(4, material="ice")


def seesaw(course):
    x = course.skip(10)
    course.add("piece", x + 2, -0.3, x + 8, 0, kind="seesaw", limit=f"{course.rng.randint(8, 20)}deg")


def rotor(course):
    x = course.skip(10)
    speed = course.rng.choice([-1, 1]) * course.rng.randint(10, 30)
    course.add("rotor", x + 2, -0.5, x + 8, -0.2, speed=f"{speed}deg/s", beams=course.rng.randint(1, 2))


def tiles(course):
    x = course.skip(10)
    course.add(
        "tiles", at=(x, -1), rows=["....==....", "..........", ".../##\\...", "../####\\..", "##########"]
    )


OBSTACLES = [
    *(gap, wall, hill, tower, stairs, hatches, tiles, stepping_stones, pool),
    *(lifts, ferry, phasing_bridge, crumbling_bridge, seesaw, rotor, belt, icy_gap),
    *(switch_door, plate_door, counted_door, timed_door, breakable_wall),
    *(cycling_hazard, crusher, saw, pendulum, rockfall),
    *(bumpers, portals, ziplines, updrafts, low_gravity, windy_gap),
]


def course_of(obstacles, seed=0):
    """Return a map with these obstacles in a row. It has a spawn at each end, and may have one between two."""
    course = Course(random.Random(seed))
    spawn_xs = [course.floor(5) + 2]
    for number, obstacle in enumerate(obstacles, 1):
        obstacle(course)
        x = course.floor(5)
        if number == len(obstacles) or course.rng.random() < 0.3:
            spawn_xs.append(x + 2.5)
    all_spawns = spawns(*[(x, 0) for x in spawn_xs])
    frame = (-2, -7, course.x + 2, TOP)
    return arena(*course.blocks, all_spawns, frame=frame, nodes=course.nodes, wires=course.wires)


def fair_map(seed):
    """Return a map with two to four obstacles, chosen by a seed."""
    rng = random.Random(seed)
    return course_of(rng.sample(OBSTACLES, rng.randint(2, 4)), seed)
