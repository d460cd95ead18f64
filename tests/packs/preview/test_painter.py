import io
import struct

import pytest
from PIL import Image

from packs.base.findings import Refusal
from packs.preview.lettering import text_size
from packs.preview.painter import paint
from packs.preview.scene import (
    Camera,
    Capsule,
    Grade,
    Gradient,
    Group,
    Scene,
    Sprite,
    Stroke,
    Text,
    box,
    circle,
)
from packs.preview.textures import sprite_image

BLACK, WHITE, RED, BLUE = (0, 0, 0), (255, 255, 255), (255, 0, 0), (0, 0, 255)
TEN_METRES = Camera((0, 0), 10)


def painted(*shapes, camera=TEN_METRES, **more):
    return paint(Scene(camera=camera, background="#000000", shapes=shapes, **more), (200, 100))


def at(image, x, y):
    """The pixel at a point in metres, under the usual camera."""
    return image.getpixel((100 + 10 * x, 50 - 10 * y))


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def red_over_blue():
    image = Image.new("RGB", (8, 8), BLUE)
    image.paste(RED, (0, 0, 8, 4))
    return png(image)


def test_y_is_up_and_metres_are_square():
    assert painted(box(1, 1, 3, 2, "#ffffff")).getbbox() == pytest.approx((110, 30, 130, 40), abs=1)


def test_edges_are_anti_aliased():
    assert len(painted(circle((0, 0), 3, "#ffffff")).getcolors()) >= 8


def test_alpha_blends_with_what_is_under():
    assert at(painted(box(-2, -2, 2, 2, "#ff0000"), circle((0, 0), 1, "#0000ff80")), 0, 0) == (127, 0, 128)


def test_a_translucent_stroke_does_not_darken_where_it_crosses_itself():
    image = painted(Stroke(((-3, 0), (3, 0), (0, 3), (0, -3)), 1, "#ffffff80"))
    assert at(image, 0, 0) == at(image, -2, 0) == (128, 128, 128)


def test_a_capsule_tapers():
    image = painted(Capsule((-5, 0), (5, 0), 2, "#ffffff", 0.2))
    assert (at(image, -5, 1), at(image, 5, 1)) == (WHITE, BLACK)


@pytest.mark.parametrize(
    ("direction", "first", "last"),
    [("down", (0, 3.8), (0, -3.8)), ("right", (-3.8, 0), (3.8, 0)), ("out", (0, 0), (3.8, 0))],
)
def test_a_gradient_runs_its_way(direction, first, last):
    image = painted(box(-4, -4, 4, 4, Gradient(("#ff0000", "#0000ff"), direction)))
    assert at(image, *first) == pytest.approx(RED, abs=16)
    assert at(image, *last) == pytest.approx(BLUE, abs=16)


def test_a_group_is_mirrored_then_turned_then_moved():
    image = painted(Group((circle((2, 0), 0.4, "#ffffff"),), at=(5, 1), angle=0.25, scale=2, mirrored=True))
    assert at(image, 5, -3) == WHITE


def test_a_group_fades_as_one_and_stays_inside_its_clip():
    both = box(-9, -4, 9, 4, "#ff0000"), box(-9, -4, 9, 4, "#0000ff")
    image = painted(Group(both, opacity=0.5, clip=circle((0, 0), 2, "#000000")))
    assert (at(image, 0, 0), at(image, 3, 0)) == ((0, 0, 128), BLACK)


def test_a_sprite_is_upright_and_turns_anticlockwise():
    upright, turned = (painted(Sprite(red_over_blue(), (0, 0), (6, 6), angle)) for angle in (0, 0.25))
    assert (at(upright, 0, 2), at(upright, 0, -2)) == (RED, BLUE)
    assert (at(turned, -2, 0), at(turned, 2, 0)) == (RED, BLUE)


def test_sixteen_bit_grey_keeps_its_tone():
    grey = png(Image.new("I;16", (2, 2), 0x8000))
    assert at(painted(Sprite(grey, (0, 0), (4, 4))), 0, 0) == pytest.approx((128, 128, 128), abs=1)


def test_the_overlay_ignores_the_camera_and_the_grade():
    image = painted(
        camera=Camera((90, 9), 3, 0.1), overlay=(box(-1, 0.4, 1, 0.5, "#ff0000"),), grade=Grade(saturation=0)
    )
    assert (image.getpixel((0, 0)), image.getpixel((199, 8)), image.getpixel((100, 12))) == (RED, RED, BLACK)


@pytest.mark.parametrize(
    "words", ["Hello", "Привет", "世界", "مرحبا", "नमस्ते", "🎉", "a\0b\ud800", "two\nlines", "W" * 9999]
)
def test_text_in_any_script_leaves_a_mark(words):
    assert painted(Text(words, (0, 0), 2, "#ffffff")).getbbox()


def test_text_is_as_wide_as_it_is_measured_and_reads_forwards_in_a_mirror():
    words = Text("Level 12", (0, 0), 3, "#ffffff")
    left, _, right, _ = painted(words).getbbox()
    assert (right - left) / 10 == pytest.approx(text_size("Level 12", 3)[0], rel=0.12)
    assert painted(Group((words,), mirrored=True)) == painted(words)


def test_a_font_that_cannot_be_drawn_gives_way_to_the_usual_one():
    assert painted(Text("Hi", (0, 0), 3, "#ffffff", font=b"not a font")) == painted(
        Text("Hi", (0, 0), 3, "#ffffff")
    )


def test_a_close_camera_on_a_vast_shape_still_fills_the_picture():
    image = painted(box(-1e6, -1e6, 1e6, 1e6, "#ffffff"), camera=Camera((0, 0), 0.001))
    assert image.getcolors() == [(200 * 100, WHITE)]


def test_shapes_with_no_size_draw_nothing():
    nothing = circle((0, 0), 0, "#ffffff"), Stroke((), 1, "#ffffff"), Sprite(red_over_blue(), (0, 0), (0, 0))
    assert (
        painted(
            *nothing, Group((box(0, 0, 1, 1, "#ffffff"),), scale=0), Text("x", (0, 0), 0, "#ffffff")
        ).getbbox()
        is None
    )


@pytest.mark.parametrize(
    "shapes",
    [[box(-10, -5, 10, 5, "#ffffff01")] * 5000, [Group((circle((99, 0), 1, "#ffffff"),) * 999)] * 999],
)
def test_endless_drawing_is_refused(shapes):
    with pytest.raises(Refusal) as refused:
        painted(*shapes)
    assert refused.value.findings[0].rule == "too-much-to-draw"


def exif_of(*entries):
    """Each is a tag, a type, a count and four bytes of value."""
    packed = b"".join(struct.pack(">HHI4s", *entry) for entry in entries)
    return b"Exif\0\0MM\0*\0\0\0\x08" + struct.pack(">H", len(entries)) + packed + bytes(4)


TURNED = (0x0112, 3, 1, b"\0\x06")
# A number's tag that holds text: Pillow reads it, and cannot write it again.
MISTYPED = (0x0118, 2, 4, b"abc")


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
@pytest.mark.parametrize(
    ("exif", "size"),
    [(exif_of(TURNED), (2, 4)), (exif_of(TURNED, MISTYPED), (2, 4)), (b"Exif\0\0not a TIFF header", (4, 2))],
    ids=["sound", "mistyped", "unreadable"],
)
def test_a_photo_is_turned_upright_as_far_as_its_metadata_can_be_read(format, exif, size):
    Image.new("RGB", (4, 2)).save(file := io.BytesIO(), format, exif=exif)
    assert sprite_image(file.getvalue()).size == size
