"""A pack whose Android files are in an asset bundle, and whose iOS files are plain."""

import pytest

from packs.wire.fields import sha256
from packs.wire.paths import asset_path, pack_path
from tests.packs.documents.test_bundles import FILES, packed
from tests.support.bundles import UNITY


@pytest.fixture
def item(publisher):
    content = packed()
    for data in FILES.values():
        publisher.put(asset_path, data)
    publisher.offer(publisher.put(pack_path, content.pack))
    publisher.publish()
    return publisher.read(content.hash).item


@pytest.mark.parametrize(("platform", "names"), [("android", ["a.bundle"]), ("ios", ["hit.wav", "sign.png"])])
def test_a_phone_fetches_only_its_platforms_files_each_once(world, server, item, platform, names):
    assert list(world.sync(platform=platform, api=2).items) == [item]
    fetched = sorted(path for path in server.requests if path.startswith("b/"))
    assert fetched == sorted(asset_path(sha256(FILES[name])) for name in names)


def test_the_game_is_told_which_object_to_load(world, item):
    world.sync(api=2)
    with world.phone(api=2) as phone, phone.load(item) as load:
        assert load.pack.assets["hit"].read_bytes() == FILES["a.bundle"]
        told = load.asset_descriptions["hit"]
    assert (told["object"], told["class"], told["unityVersion"]) == ("assets/0/hit", "AudioClip", UNITY)
