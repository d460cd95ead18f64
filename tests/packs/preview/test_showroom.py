"""What the previews of skins and taunts show beside the figure, and how large."""

from PIL import Image

from packs.preview.kinds import reel_of
from packs.preview.output import cell_size, still
from packs.preview.reel import Options
from tests.support.content_folder import write
from tests.support.documents import content_of
from tests.support.figures import block, film, skin, taunt
from tests.support.studio import ok

GREEN = (0, 255, 0)


def shelf(content):
    return still(reel_of(content, Options()), 0, (480, 270)).crop((0, 0, 480, 75))


def test_the_large_weapon_has_the_art_that_is_on_it_and_no_other():
    def shows(**anchor):
        disc = {"kind": "circle", "at": ["0m", "0m"], "radius": "0.1m", "colour": "#00ff00"}
        content = content_of(skin(block("charm", "cos.art", shapes=[disc], **anchor), weapon="revolver"))
        return GREEN in {colour for _, colour in shelf(content).getcolors(480 * 75)}

    assert (shows(on="item"), shows(joint="shinR")) == (True, False)


def test_a_kill_film_is_shown_by_its_title():
    def picture(title):
        pinned = content_of(film(title=title))
        return shelf(
            content_of(skin(block("extras", "cos.premium", film=pinned.item)), deps=[pinned])
        ).tobytes()

    assert picture("Last Toll") != picture("High Noon")


def test_a_sheet_has_the_grid_that_suits_its_frames():
    assert cell_size(12, (1280, 720)) == (315, 234)
    assert cell_size(12, (1280, 720), aspect=2.4) == (421, 175)


def test_a_taunt_is_large_on_a_sheet(tmp_path):
    ok(
        "preview",
        write(tmp_path / "taunt.json", taunt()),
        "--sheet",
        "--frames",
        12,
        "--out",
        tmp_path / "s.png",
    )
    with Image.open(tmp_path / "s.png") as sheet:
        _, top, _, bottom = (
            sheet.convert("L").crop((0, 40, 120, 330)).point(lambda level: level > 220).getbbox()
        )
    assert bottom - top > 120
