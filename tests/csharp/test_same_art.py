"""The C# runtime's triangles show the same pixels of the same images, in the same places, as a preview does."""

import cmath
import math
import random

import pytest

from packs.engine.loading import builtin_profile
from packs.engine.specs import GORE_LEVELS, TIERS
from packs.playtest.recording import Run
from packs.preview.geometry import scene_point
from packs.preview.kinds import reel_of
from packs.preview.reel import Options
from packs.preview.scene import Ellipse, Group, Pattern, Polygon, Sprite, TileLayer
from packs.preview.textures import image_size
from packs.runtime.look import Setup
from packs.runtime.maps.definition import MapDefinition
from tests.csharp.art_samples import Piece, points_on_shape, samples_of_shape
from tests.csharp.replays import request_for, running_drivers
from tests.support import arenas, media
from tests.support.examples import EXAMPLES, shipped_content
from tests.support.random_art import dressed_map

IMAGES = (Pattern, Sprite, TileLayer)
PLAIN = (Polygon, Ellipse)
LAYERS = ("back", "middle", "front")
# In metres. This near an edge or a seam, rounding decides what shows.
NEAR = 0.004
POINTS_PER_BLOCK = 8


@pytest.fixture(scope="module")
def drivers():
    with running_drivers(builtin_profile()) as started:
        yield started


def read_art(driver, content, setup, tick, view):
    """Return the pieces that C# gives for a view in millimetres."""
    sizes = {name: image_size(content.asset(name).data) for name in content.assets}
    request = request_for(content, Run("", tick, setup))
    answer = driver.call("readArt", **request, tick=tick, view=view, imageSizes=sizes)
    assert answer["allocated"] == 0
    assert answer["keptState"]
    return answer["pieces"]


def compare(drivers, content, setup, tick, cam):
    """Check the art of one tick, and return at how many painted points it was compared."""
    options = Options(seed=setup.seed, tier=setup.tier, gore=setup.gore, bots=0, cam=cam)
    scene = reel_of(content, options).scene(tick)
    (x, y), height = scene.camera.centre, scene.camera.height
    if cam is None:
        # A preview of the whole map has no parallax, wherever it puts the spare room.
        x, y = scene_point(MapDefinition(content).frame.middle)
    width = height * options.aspect
    view = [round(1000 * side) for side in (x - width / 2, y - height / 2, x + width / 2, y + height / 2)]
    groups = [shape for shape in scene.shapes if isinstance(shape, Group) and shape.block]
    rng = random.Random(tick)
    counts = []
    for driver in drivers:
        pieces = read_art(driver, content, setup, tick, view)
        check_order(content, groups, pieces)
        counts.append(compare_blocks(content, groups, pieces, view, rng))
    return min(counts)


def compare_blocks(content, groups, pieces, view, rng):
    left, bottom, right, top = (side / 1000 for side in view)
    compared = 0
    for block in content.blocks:
        kinds = PLAIN if block.behaviour("circle") else IMAGES
        shape = Group(tuple(group for group in groups if group.block == block.id))
        own_pieces = [Piece(piece, content) for piece in pieces if owner_of(piece) == block.id]
        # Points of the preview find what C# leaves out, and points of C# find what it adds.
        for points in points_on_shape(shape, kinds, rng), [m for p in own_pieces for m in p.middles()]:
            seen = [each for each in points if left < each.real < right and bottom < each.imag < top]
            for point in rng.sample(seen, min(len(seen), POINTS_PER_BLOCK)):
                compared += compare_at(point, shape, kinds, own_pieces, block.id)
    return compared


def owner_of(piece):
    """Return the block that a preview counts a piece under."""
    return piece["part"] if piece["behaviour"] == "texture" else piece["block"]


def check_order(content, groups, pieces):
    decor = {block.id for block in content.blocks if block.behaviour("decor")}
    art = [piece for piece in pieces if piece["behaviour"] != "texture"]
    previewed = [group.block for group in groups if group.block in decor]
    assert {piece["block"] for piece in art} == set(previewed)
    with_a_part = {piece["block"] for piece in art if piece["part"] and piece["layer"] == "middle"}
    ordered = [piece["block"] for layer in LAYERS for piece in art if piece["layer"] == layer]
    assert [id for id in ordered if id not in with_a_part] == [
        id for id in previewed if id not in with_a_part
    ]


def compare_at(point, shape, kinds, pieces, name):
    """Check one point, unless it is at an edge or a seam. Return how many layers of paint were compared."""
    wanted = list(samples_of_shape(shape, point, kinds))
    spread = 0
    for step in NEAR, -NEAR, NEAR * 1j, -NEAR * 1j:
        beside = list(samples_of_shape(shape, point + step, kinds))
        if len(beside) != len(wanted):
            return 0
        spread = max([spread, *(abs(a.pixel - b.pixel) for a, b in zip(wanted, beside, strict=True))])
    if spread > 0.5:
        return 0

    got = [sample for piece in pieces for sample in piece.samples(point)]
    assert len(got) == len(wanted), (name, point)
    for theirs, ours in zip(got, wanted, strict=True):
        assert (theirs.image, theirs.is_pixelated, theirs.rgb) == (ours.image, ours.is_pixelated, ours.rgb), (
            name
        )
        assert theirs.alpha == pytest.approx(ours.alpha, abs=1), name
        # C# keeps half a pixel clear of the edges of a smoothed picture.
        allowed = spread + (0.01 if ours.is_pixelated else 0.51)
        for a, b in (theirs.pixel.real, ours.pixel.real), (theirs.pixel.imag, ours.pixel.imag):
            assert abs(a - b) <= allowed or int(a) == int(b), (name, point)
    return len(wanted)


@pytest.mark.parametrize(("tier", "tick", "cam"), [("high", 0, None), ("low", 217, "follow")])
def test_the_textured_example(drivers, tier, tick, cam):
    content = shipped_content(EXAMPLES / "maps" / "windmill-hills.json")
    assert compare(drivers, content, Setup(tier=tier), tick, cam) > 80


@pytest.mark.parametrize("number", range(24))
def test_random_art(drivers, number):
    rng = random.Random(number)
    setup = Setup(seed=number, tier=rng.choice(TIERS), gore=rng.choice(GORE_LEVELS))
    assert (
        compare(drivers, dressed_map(number), setup, rng.randrange(1500), rng.choice((None, "follow"))) > 20
    )


def test_a_disc_is_cut_to_its_circle_and_not_to_the_corners_that_play_uses(drivers):
    content = arenas.arena_content(
        arenas.block("saw", "map.saw", at=["0m", "4m"], radius="1m"),
        arenas.block("blade", "map.texture", parts=["saw"], image="steel", fit="stretch"),
        assets={"steel": media.image()},
    )
    [piece] = read_art(drivers[0], content, Setup(), 0, [-8000, 0, 8000, 9000])
    blade = Piece(piece, content)
    for degrees in range(1, 360, 7):
        for radius, layers in (0.995, 1), (1.005, 0):
            assert len(list(blade.samples(4j + cmath.rect(radius, math.radians(degrees))))) == layers


def test_the_triangles_are_bounded_by_the_view_whatever_a_pack_asks_for(drivers):
    image = {"image": "dot", "at": ["0m", "0m"]}
    repeated = {"width": "500m", "height": "500m", "fit": "repeat", "pixelsPerMetre": 4096}
    content = arenas.arena_content(
        arenas.block("dust", "map.art", kind="image", **image, **repeated),
        arenas.block(
            "tiles",
            "map.art",
            kind="tiles",
            **image,
            sheet={"width": 1, "height": 1},
            rows=["0 " * 200] * 200,
        ),
        assets={"dot": media.image(size=(2, 2))},
    )
    dust, tiles = read_art(drivers[0], content, Setup(), 0, [500, 500, 16_500, 9_500])
    assert 0 < len(Piece(dust, content).triangles) < 40_000
    assert len(Piece(tiles, content).triangles) == 2 * 17 * 10
