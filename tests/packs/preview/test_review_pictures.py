import io

import pytest
from PIL import Image, ImageChops

from packs.engine.kinds import KINDS
from packs.engine.templates import find_templates
from packs.preview.review_pictures import before_and_after, review_pictures
from tests.support.arenas import arena_content, block
from tests.support.documents import content_of

NAMES = {
    "map": ["thumbnail", "still", "animation", "navigation"],
    "film": ["thumbnail", "still", "gore-low", "gore-medium", "gore-extreme"],
    "skin": ["thumbnail", "still", "animation"],
    "taunt": ["thumbnail", "still", "animation"],
    "data": ["thumbnail", "still"],
}


@pytest.mark.parametrize("kind", NAMES)
def test_a_reviewer_gets_distinct_stills_and_animations(kind):
    pictures = review_pictures(
        content_of(find_templates(kind, None)[KINDS[kind].default_template].read_bytes())
    )
    assert [picture.name for picture in pictures] == NAMES[kind]
    assert len({picture.data for picture in pictures}) == len(pictures)
    for picture in pictures:
        image = Image.open(io.BytesIO(picture.data))
        assert (image.get_format_mimetype(), image.n_frames > 1) == (
            picture.media_type,
            "webp" in picture.media_type,
        )


def test_before_and_after_differ_only_in_what_changed():
    added = block("ledge", "map.solid", x0="1m", y0="2m", x1="4m", y1="3m")
    same, other = (
        Image.open(io.BytesIO(before_and_after(arena_content(), new).data))
        for new in (arena_content(), arena_content(added))
    )
    left, _, right, _ = ImageChops.difference(same, other).getbbox()
    assert same.width * 0.75 < left < right < same.width * 0.9
