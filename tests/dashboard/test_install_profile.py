import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from packs.engine.loading import BUILTIN_FOLDER, profile_files
from registry.access.profiles import current_profile
from registry.models import EngineProfile
from tests.dashboard.pages import Visitor


def install(admin, files):
    uploads = [SimpleUploadedFile(name, data) for name, data in files.items()]
    return Visitor(admin).open("/admin/profiles/").submit("install/", files=uploads)


def test_a_folders_files_become_the_profile_in_force(admin):
    files = {file.name: file.read_bytes() for file in profile_files(BUILTIN_FOLDER)}
    files["profile.json"] = json.dumps(json.loads(files["profile.json"]) | {"name": "our-game"}).encode(
        "utf-16"
    )
    assert "The profile our-game" in install(admin, files).text
    assert current_profile().name == "our-game"


@pytest.mark.parametrize(
    ("keys", "said"),
    [({}, "No additions since"), ({"api": 4, "adopts": {"1.1": 4}}, "Packhouse 1.1, from API 4")],
)
def test_the_page_says_what_the_profile_adopts(admin, keys, said):
    assert said in install(admin, {"game.json": json.dumps({"extends": "builtin", **keys}).encode()}).text


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "Choose the JSON files"),
        ({"big.json": b" " * 5_000_000}, "at most"),
        ({"지도.json": b'{\n"name": }'}, "지도.json:2"),
        ({"list.json": b"[]"}, "list.json"),
        ({"a.json": b'{"name": "a"}', "b.json": b'{"name": "b"}'}, "b.json:1 /name"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_installs_nothing(admin, files, said):
    page = install(admin, files)
    assert (page.status, EngineProfile.objects.exists()) == (400, False)
    assert said in page.text
