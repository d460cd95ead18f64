"""The cost of a pack's images grows with their number, and not by steps."""

import io

from PIL import Image

from packs.packing.opening import open_pack
from packs.preview import textures
from packs.preview.image_cache import ImageCache
from packs.preview.kinds import reel_of
from packs.preview.output import still
from packs.preview.reel import Options
from tests.support.arenas import arena_content, block
from tests.support.documents import Packs
from tests.support.media import image


def flat_image(red):
    file = io.BytesIO()
    Image.new("RGB", (128, 128), (red, 7, 9)).save(file, "PNG")
    return file.getvalue()


def test_later_frames_decode_no_image_even_when_the_decoded_images_do_not_fit_in_memory(monkeypatch):
    assets = {f"image-{number}": flat_image(number) for number in range(20)}
    art = [
        block(name, "map.art", kind="image", image=name, at=["0m", "2m"], width="1m", opacity="50%")
        for name in assets
    ]
    reel = reel_of(arena_content(*art, assets=assets), Options(bots=0))
    decoded = []
    decode = textures._decode
    monkeypatch.setattr(textures, "_decode", lambda data: decoded.append(data) or decode(data))
    monkeypatch.setattr(textures, "_decoded_sprites", ImageCache(max_pixels=4 * 128 * 128))
    # One that earlier tests have filled would drop some of these images at random.
    monkeypatch.setattr(textures, "_prepared_sprites", ImageCache(max_pixels=64 * 128 * 128))
    still(reel, 0, (160, 90))
    assert set(decoded) == set(assets.values())
    decoded.clear()
    still(reel, 3, (160, 90))
    assert decoded == []


def test_one_image_more_than_fits_costs_a_few_misses_and_not_all():
    cache = ImageCache(max_pixels=8 * 256 * 256)
    made = []
    for _frame in range(20):
        for key in range(9):
            cache.get(key, lambda: made.append(1) or Image.new("L", (256, 256)))
    assert 9 + 19 <= len(made) < 60


def test_one_file_under_many_names_is_held_once():
    class Copying(Packs):
        """Gives new bytes each time, as a database does."""

        def asset(self, hash):
            return bytes(bytearray(super().asset(hash)))

    content = arena_content(assets=dict.fromkeys([f"name-{number}" for number in range(256)], image()))
    opened = open_pack(content.hash, profile=content.profile, packs=Copying(content))
    assert len(opened.assets) == 256
    assert len({id(opened.asset(name).data) for name in opened.assets}) == 1
