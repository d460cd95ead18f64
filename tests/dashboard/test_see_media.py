import pytest

from packs.wire.fields import sha256
from registry.models import Preview
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import arena, beep, draw_plainly
from tests.registry.cast import make_revision


@pytest.fixture
def get(viewer):
    return Visitor(viewer).client.get


def test_a_sound_plays_in_parts_and_can_never_be_a_page(agent, get):
    path = f"/packs/{arena(agent, assets={'theme': beep()}).hash}/sounds/{sha256(beep())}"
    whole, part = get(path), get(path, headers={"Range": "bytes=0-3"})
    assert (whole.content, part.status_code, part.content) == (beep(), 206, b"RIFF")
    assert whole["Content-Type"].startswith("audio/")
    assert (whole["X-Content-Type-Options"], "sandbox" in whole["Content-Security-Policy"]) == (
        "nosniff",
        True,
    )


def test_no_other_upload_is_served(agent, get):
    markup = b"<p>An upload</p>"
    pack = make_revision(agent, assets={"art": markup})
    assert get(f"/packs/{pack.hash}/sounds/{sha256(markup)}").status_code == 404
    assert get(f"/packs/{pack.hash}/sounds/{pack.hash}").status_code == 404


def test_a_preview_is_served_only_as_a_plain_image(agent, get):
    path = f"/packs/{arena(agent).hash}/previews/still"
    draw_plainly()
    assert get(path)["Content-Type"] == "image/png"
    Preview.objects.update(media_type="image/svg+xml")
    assert get(path).status_code == 404
