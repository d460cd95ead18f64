"""The browser's painter gives the picture that `studio preview` gives."""

import base64
import io
import json
from dataclasses import replace

import pytest
from PIL import Image, ImageChops, ImageFilter, ImageStat

from packs.model.tile_rows import read_rows
from packs.model.tile_sheet import Sheet
from packs.preview.kinds import reel_of
from packs.preview.painter import paint
from packs.preview.reel import Options
from packs.preview.scene import (
    Camera,
    Capsule,
    Ellipse,
    Grade,
    Gradient,
    Group,
    Pattern,
    Polygon,
    Scene,
    Sprite,
    Stroke,
    Text,
    TileLayer,
    box,
    circle,
)
from packs.preview.scene_json import SceneSender
from tests.support.editor import Editor
from tests.support.examples import EXAMPLES

SIZE = 640, 360
# Out of 255. The mean is over the picture. The worst is after a blur, since the painters smooth edges differently.
# Pixel art differs most: the browser puts each tile on whole pixels, so that there are no seams.
MAX_MEAN_DIFFERENCE = 3
MAX_WORST_DIFFERENCE = 56

PAINT = """async ([json, [width, height]]) => {
  const { unpack } = await import("/paint/scene.js");
  const { paintScene } = await import("/paint/painter.js");
  window.scene = await unpack(JSON.parse(json), window.scene);
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  paintScene(canvas.getContext("2d"), window.scene);
  return canvas.toDataURL();
}"""


@pytest.fixture(scope="module")
def editor_on_examples(tmp_path_factory):
    with Editor(tmp_path_factory.mktemp("content")) as editor:
        editor.copy_examples()
        yield editor


@pytest.fixture(scope="module")
def paint_in_browser(browser, editor_on_examples):
    """Paints each scene from its changes since the one before, whatever that was."""
    page = browser.new_page()
    page.goto(f"{editor_on_examples.origin}/paint/scene.js")
    sender = SceneSender()

    def paint_in_browser(scene):
        sent = sender.send(scene, aspect=SIZE[0] / SIZE[1], since=page.evaluate("window.scene?.frame"))
        _, encoded = page.evaluate(PAINT, [json.dumps(sent), SIZE]).split(",")
        return Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGB")

    yield paint_in_browser
    page.close()


def is_alike(one, other):
    mean = max(ImageStat.Stat(ImageChops.difference(one, other)).mean)
    blur = ImageFilter.BoxBlur(2)
    blurred = ImageChops.difference(one.filter(blur), other.filter(blur))
    worst = max(highest for _, highest in blurred.getextrema())
    print(f"mean {mean:.2f}, worst {worst}")
    return mean <= MAX_MEAN_DIFFERENCE and worst <= MAX_WORST_DIFFERENCE


@pytest.mark.parametrize(
    "name", [path.relative_to(EXAMPLES).as_posix() for path in sorted(EXAMPLES.glob("*/*.json"))]
)
def test_every_example_matches_preview(name, editor_on_examples, paint_in_browser):
    content = editor_on_examples.session.folder.entry(name).last_good.loaded.content
    reel = reel_of(content, Options(bots=0))
    for tick in (reel.poster, reel.length // 3):
        scene = reel.scene(tick)
        assert is_alike(paint_in_browser(scene), paint(scene, SIZE))


def image_file():
    image = Image.merge("RGBA", [Image.linear_gradient("L").rotate(90 * turn) for turn in range(4)])
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


RAINBOW = "#ff0000", "#00ff0080", "#0000ff"
STAR = (0, 2), (1.2, -1.6), (-1.9, 0.6), (1.9, 0.6), (-1.2, -1.6)
TILES = TileLayer(
    data=image_file(),
    sheet=Sheet(100, 80, 10, 20),
    at=(-3, -1.5),
    cell_size=(1.5, 1.2),
    rows=read_rows(("0 1h . 2d", "3v 9 0dhv")),
)
SHAPES = {
    "outlined text": Text("Büro\nمرحبا 12", (-1, 0), 1, "#ffd166", "left", 0.03, "#802000"),
    "tile layer": TILES,
    "repeated image": Pattern(
        data=image_file(),
        source=(20, 40, 220, 200),
        bounds=(-3, -1, 2, 2),
        origin=(0.3, 0.2),
        size=(1.5, 1),
        tint="#ffff80",
    ),
    "stretched pixel art": Pattern(
        data=image_file(),
        source=(200, 200, 203, 202),
        bounds=(-2, -1, 2, 2),
        origin=(-2, 2),
        size=(4, 3),
        pixelated=True,
    ),
    "crossed polygon": Polygon(STAR, "#ffcc00"),
    "tapered capsule": Capsule((-2, 0), (2, 1), 0.8, Gradient(RAINBOW, "right"), 0.2),
    "turned ellipse": Ellipse((0, 0), (2.5, 1), Gradient(RAINBOW, "out"), 0.1),
    "crossed stroke": Stroke(STAR, 0.4, "#ffffff80", closed=True),
    "stroke with a gradient": Stroke(STAR, 0.4, Gradient(RAINBOW)),
    "tinted image": Sprite(image_file(), (0, 0), (4, 3), 0.05, "#ff8040c0"),
    "faded group": Group((circle((0, 0), 1, "#ff0000"), circle((1, 0), 1, "#00ff00")), opacity=0.5),
    "clipped group": Group((box(-3, 0, 3, 3, "#ffffff"),), clip=Stroke(STAR, 0.5, "#000000")),
}


def staged(*shapes, **settings):
    mirrored = Group(shapes, (0.5, 0.2), 0.07, 0.9, mirrored=True)
    return Scene(camera=Camera((0.3, 0), 5, 0.02), background="#203040", shapes=(mirrored,), **settings)


@pytest.mark.parametrize("name", SHAPES)
def test_every_sort_of_shape_matches_preview_and_its_absence_would_show(name, paint_in_browser):
    scene = staged(SHAPES[name])
    expected = paint(scene, SIZE)
    assert is_alike(paint_in_browser(scene), expected)
    assert not is_alike(paint(staged(), SIZE), expected)


def test_a_grade_matches_preview_and_spares_the_overlay(paint_in_browser):
    grade = Grade(saturation=1.5, contrast=1.3, brightness=0.8, vignette=0.7)
    scene = staged(*SHAPES.values(), grade=grade, overlay=(box(-0.8, -0.45, -0.4, 0, "#80c0a0"),))
    assert is_alike(paint_in_browser(scene), paint(scene, SIZE))


def test_an_animated_tile_changes_though_its_rows_are_not_sent_again(paint_in_browser):
    swapped = staged(replace(TILES, swaps=((0, 3), (1, 2))))
    assert not is_alike(paint_in_browser(staged(TILES)), paint(swapped, SIZE))
    assert is_alike(paint_in_browser(swapped), paint(swapped, SIZE))
