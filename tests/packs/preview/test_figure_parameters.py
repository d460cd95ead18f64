"""Each parameter of each film, skin and taunt block, at every depth, changes the state or the picture."""

import copy
import json
from functools import cached_property

import pytest

from packs.animation.performance import Performance
from packs.animation.playback import Conditions
from packs.base.findings import Refusal
from packs.base.units import format_quantity, parse_quantity
from packs.engine.loading import builtin_profile
from packs.playtest.figure_values import readings_of
from packs.preview.kinds import reel_of
from packs.preview.painter import paint
from packs.preview.reel import Options
from tests.support import media
from tests.support.documents import content_of
from tests.support.figures import block, film, key, raising_take, skin, taunt

PROFILE = builtin_profile()
SPECS = [
    spec
    for spec, _ in PROFILE.every_spec()
    if spec.kinds in (("film",), ("skin",), ("taunt",)) and spec.status != "checked-only"
]
TICKS = (66, 37, 75, 100, 62, 20, 50, 115, 3, 85, 33)
ASSETS = {
    "motion": raising_take(),
    "motion-2": raising_take("thighL"),
    "image": media.image(),
    "image-2": media.image(size=(8, 8), mode="L"),
    "font": media.font(),
    "sound": media.sound(),
    "sound-2": media.sound(seconds=0.2),
}
ASSETS_OF = {
    "take": ["motion", "motion-2"],
    "image": ["image", "image-2"],
    "font": ["font"],
    "sound": ["sound", "sound-2"],
}
# Something of every sort for a block to name or to act on.
SETTINGS = {
    "film": lambda subject: film(
        block("actor", "film.cast", role="extra", x="0m"),
        block("other", "film.cast", role="extra", x="0.05m", colour="#ff00ff"),
        *([] if subject["type"] == "film.camera" else [block("camera", "film.camera", width="6m")]),
        block("beat", "film.mark", at="0.2s"),
        block("music", "snd.music", sound="builtin:taiko"),
        block("sway", "film.take", actor="actor", keys=[key("2s", "windup", x="0.2m")]),
        subject,
        *_riding("film.prop", subject),
        without=["blood", "clock"] if subject["type"] == "film.clock" else ["blood"],
    ),
    "skin": lambda subject: skin(
        block("hat", "cos.art", model="builtin:top-hat", joint="head"),
        block("feet", "cos.anchors", points=[{"joint": "shinR"}]),
        *_riding("cos.art", subject),
        {**subject, "id": "item"} if subject["type"] == "cos.item" else subject,
        weapon="rifle" if subject["type"] == "cos.premium" else None,
    ),
    "taunt": lambda subject: taunt(
        block("sway", "perf.pose", keys=[key("0s", "bow"), key("2s", "cheer")]),
        block("coin", "perf.prop", model="builtin:coin"),
        block("rose", "perf.prop", model="builtin:rose", joint="handL"),
        *_riding("perf.prop", subject),
        block("boast", "perf.words", text="Too easy."),
        {**subject, "id": "kind"} if subject["type"] == "perf.kind" else subject,
    ),
}


def _riding(type, subject):
    """A prop on the subject, where that is a place for one, to show where its tip is."""
    carries = subject["type"] in (type, "cos.anchors")
    return [block("rider", type, model="builtin:skull", on="subject")] if carries else []


class Seen:
    def __init__(self, kind, type, p):
        source = SETTINGS[kind](block("subject", type) | {"p": p})
        used = {name: data for name, data in ASSETS.items() if f'"{name}"' in json.dumps(list(_leaves(p)))}
        self.content, self._scenes = content_of(source, assets=used), {}

    @cached_property
    def state(self):
        performance = Performance(self.content, Conditions())
        ids = [part.id for part in self.content.blocks if part.spec.status == "simulated"]
        return [readings_of(performance, id, tick) for id in ids for tick in TICKS[:4]]

    @cached_property
    def reel(self):
        return reel_of(self.content, Options())

    def scene(self, tick):
        if tick not in self._scenes:
            self._scenes[tick] = self.reel.scene(tick)
        return self._scenes[tick]

    def differs_from(self, other):
        changed = (tick for tick in TICKS if self.scene(tick) != other.scene(tick))
        return (
            any(_pixels(self.scene(t)) != _pixels(other.scene(t)) for t in changed)
            or self.state != other.state
        )


def _pixels(scene):
    return paint(scene, (480, 270), oversample=1).tobytes()


def _leaves(value):
    for each in value.values() if isinstance(value, dict) else value:
        yield from _leaves(each) if isinstance(each, dict | list) else [each]


def samples(param, kind):
    """A few values for a parameter, as an author would write them."""
    if param.type == "quantity":
        low, high = (parse_quantity(str(bound), param.unit) for bound in (param.min, param.max))
        usual = {"time": (18, 45), "angle": (9000, -5000), "plain": (4000, 9000)}.get(param.unit, (300, 900))
        return [format_quantity(min(max(each, low), high), param.unit) for each in (*usual, high)]
    if param.type == "reference":
        return [name for target in param.to for name in _named(target, kind)]
    if param.type in ("list", "keyframes"):
        items = [*samples(param.of, kind)] * 3
        lists = [items[start : start + max(param.min, 1 + (param.type == "keyframes"))] for start in (0, 1)]
        if param.type == "list":
            return lists
        return [[{"at": f"{n}s", "value": value} for n, value in enumerate(each)] for each in lists]
    if param.type == "record":
        return [_required(param.fields, kind)]
    if param.type == "union":
        return [{**_required(each.params, kind), param.tag: name} for name, each in param.variants.items()]
    return {
        "integer": [min(max(3, param.min), param.max), param.max] if param.type == "integer" else [],
        "bool": [True, False],
        "enum": list(param.values),
        "text": ["Hello", "Well met"],
        "colour": ["#00ff40", "#4000ff"],
        "point": [["0.3m", "0.5m"], ["0.6m", "0.1m"], ["0.1m", "0.05m"], ["0m", "0.6m"]],
        "asset": ASSETS_OF[param.to[0]] if param.to else [],
    }[param.type]


def _required(params, kind):
    return {name: samples(p, kind)[0] for name, p in params.items() if p.default is None and not p.optional}


def _named(target, kind):
    group, _, name = target.partition(":")
    if group == "builtin":
        return [f"builtin:{each}" for each in PROFILE.builtins[name]][:3]
    if group == "block":
        return [
            each["id"] for each in SETTINGS[kind](block("subject", ""))["blocks"] if each["type"] == name
        ][::-1]
    return ["handR", "shinL", "head"]


def changes(params, values, kind):
    """For each leaf: its name, and pairs of `values` that differ only in it."""
    for name, param in params.items():
        if param.modelled:
            for leaf, pairs in _changes(param, values.get(name), kind):
                put = [[{**values, name: v} if v is not None else values for v in pair] for pair in pairs]
                yield name + leaf, put


def _changes(param, value, kind):
    options = samples(param, kind)
    if options != [{}]:
        yield "", [(value, each) for each in options if each != value]
    held = options[0] if value is None else value
    if param.type == "record":
        yield from ((f".{leaf}", pairs) for leaf, pairs in changes(param.fields, held, kind))
    elif param.type == "union":
        for each, variant in zip(options, param.variants.values(), strict=True):
            own = {name: field for name, field in variant.params.items() if name != param.tag}
            yield from ((f".{each[param.tag]}.{leaf}", pairs) for leaf, pairs in changes(own, each, kind))
    elif param.type == "list" and param.of.type in ("record", "union"):
        for leaf, pairs in _changes(param.of, held[0], kind):
            if leaf:
                yield leaf, [[[each, *held[1:]] for each in pair] for pair in pairs]
    elif param.type == "keyframes" and param.of.type == "record":
        for leaf, pairs in _changes(param.of, held[-1]["value"], kind):
            if leaf:
                yield leaf, [[[*held[:-1], {**held[-1], "value": each}] for each in pair] for pair in pairs]


def starting_points(spec, kind):
    """The example, then the example with one more parameter set: a fade needs a duration, a size an image."""
    example = copy.deepcopy(dict(spec.example))
    yield example
    spare = [param for name, param in spec.params.items() if param.modelled and name != spec.tag]
    for param in sorted(spare, key=lambda param: not param.optional):
        yield from ({**example, param.name: value} for value in samples(param, kind)[:2])


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: f"{spec.type}-{spec.example.get('kind', '')}")
def test_each_parameter_changes_the_state_or_the_picture(spec):
    (kind,), cache = spec.kinds, {}
    # An exit moves nothing: it tells the gate that a figure is meant to leave.
    params = {name: param for name, param in spec.params.items() if name not in (spec.tag, "exit")}

    def seen(p):
        if (text := json.dumps(p)) not in cache:
            cache[text] = Seen(kind, spec.type, p)
        return cache[text]

    def shows(pair):
        try:
            return seen(pair[0]).differs_from(seen(pair[1]))
        except Refusal:
            return False

    unseen = {leaf for leaf, _ in changes(params, spec.example, kind)}
    for start in starting_points(spec, kind):
        unseen -= {
            leaf for leaf, pairs in changes(params, start, kind) if leaf in unseen and any(map(shows, pairs))
        }
        if not unseen:
            break
    assert not unseen


def test_only_what_no_picture_can_show_is_declared_as_not_modelled():
    declared = {name for spec in SPECS for name, param in spec.params.items() if not param.modelled}
    assert declared == {"pitch", "pan", "loops", "skinned", "film", "interruptible", "tracks", "within"}
