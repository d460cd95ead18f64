"""Makes random valid documents of every kind from the profile alone, each with a random script."""

import json
import random
import re
from functools import cache
from pathlib import Path

from packs.base.findings import Refusal
from packs.engine.loading import builtin_profile
from packs.engine.specs import GORE_LEVELS, TIERS
from packs.model.graph import is_state_node, ports_of
from packs.playtest.recording import Run
from packs.playtest.steering import format_buttons
from packs.runtime.fighters import buttons
from packs.runtime.look import Setup
from tests.support import figures, maps
from tests.support.documents import content_of, document
from tests.support.random_values import RandomValues

_SEEDS = Path(__file__).parents[1] / "fuzz" / "seeds" / "assets"
# Two in five are maps.
_KINDS = ("map", "film", "map", "skin", "taunt")
# What the other blocks of each kind refer to.
_USUAL_TYPES = {
    "map": ("logic.counter", "logic.timer", "logic.tick"),
    "film": ("film.clock", "film.cast", "film.cast", "film.mark", "film.prop"),
    "skin": ("cos.item", "cos.art"),
    "taunt": ("perf.kind", "perf.prop"),
}
_SHARED_TYPES = ("curve", "rng.stream", "cond", "variance")
_MAP_TICKS = 120
_FIGURE_TICKS = 30
_SIZES = ("small", "medium", "large")
_SPAWNS = (-4000, 0, 4000)
_BLAMED = re.compile(r"/(?:logic/)?(blocks|nodes|wires)/(\d+)(?:/p/(\w+))?")


def random_case(number, profile=None):
    """Return a document's content and a run of it. The same number always gives the same two."""
    profile = profile or builtin_profile()
    rng = random.Random(number)
    kind = _KINDS[number % len(_KINDS)]
    content = _random_content(rng, profile, kind, number // len(_KINDS))
    setup = Setup(
        seed=rng.choice((0, rng.randrange(1000), -rng.getrandbits(62))),
        tier=rng.choice(TIERS),
        gore=rng.choice(GORE_LEVELS),
        formulas=rng.random() < 0.8,
    )
    if kind == "map":
        return content, Run(random_buttons(rng, len(_SPAWNS), _MAP_TICKS), _MAP_TICKS, setup)
    return content, Run(_figure_script(rng, content), _FIGURE_TICKS, setup)


def random_buttons(rng, fighters, ticks):
    """Return a script in which each fighter changes its buttons a few times a second."""
    commands = []
    for spawn in range(fighters):
        tick = rng.randrange(3)
        while tick < ticks:
            held = rng.choice((buttons.LEFT, buttons.RIGHT, buttons.NONE))
            held |= rng.getrandbits(6) & rng.getrandbits(6)
            commands.append(f"{tick}t:input:{spawn}:{format_buttons(held)}")
            tick += rng.randint(1, 25)
    return ";".join(commands)


def _figure_script(rng, content):
    if content.kind.varies_by_gore:
        return f"{rng.randrange(3 * _FIGURE_TICKS) % _FIGURE_TICKS}t:show:{rng.choice(GORE_LEVELS)}"
    if not content.kind.has_wearer:
        if any(content.having("variant")) and rng.random() < 0.7:
            return "0t:show:gloat"
        return ""
    activities = list(content.profile.section("rig")["wearer"]["activities"])
    commands = [f"0t:show:{rng.choice(activities)}"]
    for tick in sorted(rng.sample(range(_FIGURE_TICKS), rng.choice((0, 4, 8)))):
        place = f"{rng.randint(-3000, 3000)}mm:{rng.randint(-3000, 3000)}mm:{rng.choice(('left', 'right'))}"
        choices = (
            f"move:{place}",
            f"event:{rng.choice(('jump', 'land', 'attack', 'kill'))}",
            f"set:health:{rng.randrange(100)}%",
            f"set:streak:{rng.randrange(9)}",
            f"show:{rng.choice(activities)}",
        )
        commands.append(f"{tick}t:{rng.choice(choices)}")
    return ";".join(commands)


def _random_content(rng, profile, kind, turn):
    """Return a valid document. Each type of block has its `turn` to be in one."""
    every = [spec for spec, _ in profile.every_spec() if kind in spec.kinds and spec.type != "map.frame"]
    types = [*_USUAL_TYPES[kind], *rng.sample(_SHARED_TYPES, 2)]
    chosen = [rng.choice([spec for spec in every if spec.type == type]) for type in types]
    chosen.append(every[turn % len(every)])
    chosen += rng.choices(every, k=rng.randint(12, 20) if kind == "map" else rng.randint(3, 7))
    specs = {f"b{index}": spec for index, spec in enumerate(chosen)}
    values = RandomValues(rng, profile, kind, specs, extreme_share=rng.choice((0, 0, 0.02, 0.15)))

    blocks = []
    nodes = []
    origin = rng.choice(((0, 0), (-30_001, -20_003), (rng.randint(-900_000, 900_000), -700_001)))
    for id, spec in specs.items():
        if kind == "map":
            values.near = (origin[0] + rng.choice(_SPAWNS) + rng.randint(-1500, 1500), origin[1] + 900)
        written = _random_block(values, id, spec)
        (nodes if spec.type in profile.nodes else blocks).append(written)
    if kind == "map":
        blocks = [*_ground(origin, _SIZES[turn % len(_SIZES)]), *blocks]
    source = document(kind, blocks, logic={"nodes": nodes, "wires": []})
    content = _build_valid(source, profile, values)
    if kind != "map":
        return content
    source["logic"]["wires"] = _random_wires(rng, content)
    return _build_valid(source, profile, values)


def _random_block(values, id, spec):
    rng = values.rng
    p = values.fields(spec.params, spec.effect, spec.relations)
    for name in p:
        param = spec.params[name]
        if (param.effect or spec.effect) == "look" and len(param.values) != 1 and rng.random() < 0.04:
            p[name] = values.by_gore(param, name)
    declared = values.profile.blocks.get(spec.type) or values.profile.nodes[spec.type]
    for mode, mode_spec in declared.modes.items():
        if mode_spec is spec:
            p[declared.tag] = mode
    if spec.type == "variance":
        p |= _variance_target(values)
    if spec.type == "logic.machine":
        p["states"] = ["one", "two", "three"]
        for transition in p["transitions"]:
            transition["on"] = rng.choice(("go", "back"))
    if spec.type == "film.cast":
        p["role"] = {"b1": "killer", "b2": "victim"}.get(id, "bystander")
    block = {"id": id, "type": spec.type, "p": p}
    if spec.effect == "look" and not spec.min_count and rng.random() < 0.1:
        block["gore"] = rng.sample(GORE_LEVELS, 2)
    return block


def _variance_target(values):
    targets = []
    for id, spec in values.specs.items():
        for name, param in spec.params.items():
            if (param.effect or spec.effect) == "look" and param.type in ("quantity", "integer", "colour"):
                targets.append({"blocks": [id], "parameter": name})
    return values.rng.choice(targets or [{}])


def _ground(origin, size):
    x, y = (along / 1000 for along in origin)

    def place(*edges):
        return {name: f"{edge:.3f}m" for name, edge in zip(("x0", "y0", "x1", "y1"), edges, strict=True)}

    points = [[f"{x + offset / 1000:.3f}m", f"{y:.3f}m"] for offset in _SPAWNS]
    return [
        maps.block("frame", "frame", size=size, **place(x - 12, y - 4, x + 12, y + 9)),
        maps.block("floor", "solid", **place(x - 7, y - 1, x + 7, y)),
        maps.block("spawns", "spawns", points=points),
    ]


def _random_wires(rng, content):
    """Return wires into about half of the inputs. A loop always passes through a state node."""
    owners = [*content.blocks, *content.nodes]
    wires = []
    for position, owner in enumerate(owners):
        sources = owners
        if owner in content.nodes and not is_state_node(owner):
            sources = owners[:position]
        for port in ports_of(owner).values():
            if port.direction == "out" or rng.random() < 0.5:
                continue
            outputs = []
            for source in sources:
                for output in ports_of(source).values():
                    if output.direction == "out" and output.signal == port.signal:
                        outputs.append(f"{source.id}.{output.name}")
            for output in rng.sample(outputs, min(len(outputs), rng.choice((1, 1, 3)))):
                wires.append([output, f"{owner.id}.{port.name}"])
    return wires


def _build_valid(source, profile, values):
    """Build a document, taking out each parameter, block or wire that the compiler refuses."""
    while True:
        text = json.dumps(source["blocks"])
        assets = {name: data for name, data in _assets().items() if f'": "{name}"' in text}
        deps = [_pinned_film(profile)] if "film/pinned" in text else []
        try:
            return content_of(source, profile, assets, deps)
        except Refusal as refusal:
            _remove_blamed(source, refusal.findings, values)


def _remove_blamed(source, findings, values):
    lists = {"blocks": source["blocks"], **source["logic"]}
    doomed = []
    for finding in findings:
        blamed = _BLAMED.match(finding.path or "")
        if not blamed:
            raise AssertionError(f"The generator cannot mend this: {finding}")
        owner = lists[blamed[1]][int(blamed[2])]
        if blamed[1] != "wires" and blamed[3] in owner["p"]:
            del owner["p"][blamed[3]]
        elif blamed[1] != "wires" and owner["id"] == "b0" and values.specs["b0"].min_count:
            owner["p"] = dict(values.specs["b0"].example)
        else:
            doomed.append(owner)
    for items in lists.values():
        items[:] = [item for item in items if not any(item is each for each in doomed)]


@cache
def _assets():
    files = {"image": "a.png", "sound": "a.wav", "font": "a.ttf", "take": "a.take"}
    return {name: (_SEEDS / file).read_bytes() for name, file in files.items()}


@cache
def _pinned_film(profile):
    return content_of(figures.film(id="pinned"), profile)
