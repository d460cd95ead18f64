"""A pack with an asset bundle, from its upload to its review page and a phone."""

from dataclasses import replace

import pytest

from packs.packing.assemble import pack_document
from packs.phone import Config, Device, Phone
from packs.wire.dsse import Signed
from packs.wire.fields import sha256
from packs.wire.paths import asset_path, envelope_path, root_path
from registry.access.profiles import install_profile
from registry.models import Revision
from tests.dashboard.pages import Visitor
from tests.packs.phone.server import Server
from tests.registry.api.calls import Caller
from tests.registry.cast import tiny_arena
from tests.registry.releases.helpers import EVERYONE, ask, cdn_file, cdn_folder, go_live, on_cdn
from tests.support import media
from tests.support.bundles import PROFILE, SPRITE, UNITY, bundle, bundle_profile, clip, listing, named
from tests.support.documents import content_of
from tests.support.profiles import assert_first_release_reads

ITEM = "map/tiny-arena"
FILES = {"hit.wav": media.sound(), "a.bundle": bundle(clip(), named(SPRITE, "<b>extra</b>"))}
DOCUMENT = tiny_arena(assets={"hit": {"android": listing(), "ios": "hit.wav"}})


@pytest.fixture
def author(admin, agent):
    install_profile(admin, PROFILE)
    return Caller(agent)


def upload(author, document=DOCUMENT):
    revision = author.upload(document, content=content_of(document, bundle_profile(), FILES))["revision"]
    assert revision["passed"]
    return Revision.objects.get(hash=revision["hash"])


def test_a_new_app_gets_the_bundle_and_an_old_one_keeps_the_plain_revision(author, agent, approver, tmp_path):
    plain = upload(author, tiny_arena(assets={"hit": "hit.wav"}))
    go_live(agent, approver, plain, plan=EVERYONE)
    go_live(agent, approver, upload(author), plan=EVERYONE)
    offers = on_cdn().entries[ITEM].offers
    new_envelope, old_envelope = (
        Signed.from_bytes(cdn_file(envelope_path(each.envelope))) for each in offers
    )
    assert f'"unityVersion":"{UNITY}"'.encode() in new_envelope.payload
    assert b"unityVersion" not in old_envelope.payload

    files = {str(file.relative_to(cdn_folder())): file.read_bytes() for file in cdn_folder().glob("*/*")}
    for api, wanted in {1: FILES["hit.wav"], 2: FILES["a.bundle"]}.items():
        with Server(files) as server:
            config = Config(
                cdn=server.url, channel="live", head="live", root=files[root_path(1)], floor=(1, 0)
            )
            with Phone(config, tmp_path / str(api), Device(id="a", platform="android", api=api)) as phone:
                assert phone.splash().status == "current"
                with phone.load(ITEM) as load:
                    assert load.pack.assets["hit"].read_bytes() == wanted
        assert [path for path in server.requests if path[0] == "b"] == [asset_path(sha256(wanted))]


def test_the_review_page_lists_every_object_and_says_that_nobody_compared_them(author, agent, approver):
    revision = upload(author)
    page = Visitor(approver).open(f"/releases/{ask(agent, revision).pk}/")
    assert "Nobody has checked that these objects match the plain files" in page.text
    assert "<code>hit</code></td><td>AudioClip</td>" in page.html
    assert "<code>&lt;b&gt;extra&lt;/b&gt;</code></td><td>Sprite</td>" in page.html
    sounds = f"/packs/{revision.hash}/sounds/"
    assert sounds + sha256(FILES["hit.wav"]) in page.images
    assert page.client.get(sounds + sha256(FILES["hit.wav"])).content == FILES["hit.wav"]
    assert page.client.get(sounds + sha256(FILES["a.bundle"])).status_code == 404


def test_the_registry_reads_the_bundle_itself(author):
    honest = content_of(DOCUMENT, bundle_profile(), FILES)
    files = dict(honest.assets["hit"])
    script = bundle(clip(), named(115))
    files["android"] = replace(
        files["android"], bundled=replace(files["android"].bundled, hash=sha256(script), data=script)
    )
    unchecked = pack_document(honest.document, honest.profile, {"hit": files}, {})
    submission = author.upload(DOCUMENT, content=unchecked)
    assert (submission["state"], submission["findings"][0]["rule"]) == ("refused", "bundle-content")


def test_the_first_release_pulls_the_profile_without_its_bundle_keys(author):
    assert_first_release_reads(author.get("profile/")["profile"])
    assert author.get("profile/?knows=1.1")["profile"]["unityVersion"] == UNITY
