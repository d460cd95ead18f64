"""A game's own rig and figure blocks need no C#, even if they join behaviours in ways that no built-in block does."""

import json

from packs.documents.profiles import load_profile
from packs.engine.loading import BUILTIN_FOLDER, builtin_profile
from tests.csharp.replays import differences, running_drivers
from tests.support.profiles import own_block
from tests.support.random_documents import random_case

BORROWED = (
    *("film.trackedit", "film.posefix", "film.cut", "film.soul", "fx.burst", "fx.trail", "fx.shockwave"),
    *("fx.text", "fx.flash", "film.prop", "perf.layer", "perf.aim"),
)
# A skin has no cast and no marks for these to name.
LEFT_OUT = ("actor", "after", "on")
EVENT = {"name": "event", "type": "enum", "values": ["jump", "attack"], "optional": True, "help": "Ours."}


def for_skins(declared):
    """Return a film's or a taunt's block as a skin's, which may wait for one of the wearer's events."""
    behaviours = []
    for binding in declared["behaviours"]:
        slots = {slot: value for slot, value in binding["slots"].items() if value not in LEFT_OUT}
        if binding["use"] == "window":
            slots["event"] = "event"
        behaviours.append(binding | {"slots": slots})
    return own_block(
        "own." + declared["type"].partition(".")[2],
        kinds=["skin"],
        effect="look",
        status="drawn",
        example={name: value for name, value in declared["example"].items() if name not in LEFT_OUT},
        params=[*(param for param in declared["params"] if param["name"] not in LEFT_OUT), EVENT],
        behaviours=behaviours,
    )


def own_profile(folder):
    declared = []
    for file in sorted(BUILTIN_FOLDER.glob("*.json")):
        declared += json.loads(file.read_bytes()).get("blocks", [])
    blocks = [for_skins(block) for block in declared if block["type"] in BORROWED]
    # The tail has the same opposite as a hand, and things attach behind its start.
    tail = {"name": "tail", "parent": "hips", "fromStart": True, "length": 333, "direction": "187deg"}
    tail |= {"mount": -71, "radius": 21, "opposite": "handL"}
    rig = {"joints": [*builtin_profile().section("rig")["joints"], tail]}
    own = {"extends": "builtin", "name": "tailed", "blocks": blocks, "rig": rig}
    (folder / "profile.json").write_text(json.dumps(own))
    return load_profile(folder)


def test_a_games_own_rig_and_blocks_play_as_in_python(tmp_path):
    profile = own_profile(tmp_path)
    cases = [random_case(number, profile) for number in range(3, 200, 5)]
    assert all(content.kind.has_wearer for content, _ in cases)
    used = {block.spec.type for content, _ in cases for block in content.blocks}
    assert used >= profile.blocks.keys() - builtin_profile().blocks.keys()
    with running_drivers(profile) as drivers:
        for content, run in cases:
            assert differences(drivers, content, run) == []
