"""The phone of release 1.0 with today's registry, and today's phone with the registry of release 1.0."""

from functools import partial

import pytest

from packs.phone import Phone
from tests.compatibility.mixed_versions import ROOT, live_a_whole_life, running, unpack_release
from tests.compatibility.run_phone import launch


@pytest.fixture(scope="module")
def old_code(tmp_path_factory):
    return unpack_release(tmp_path_factory.mktemp("release"))


def test_the_old_phone_lives_with_todays_registry_and_ignores_its_patches(old_code, tmp_path):
    with running("run_phone.py", old_code) as old_phone:
        requested, named = live_a_whole_life(ROOT, old_phone, tmp_path)
    assert named
    assert not [path for path in requested if path.startswith("d/")]


def test_todays_phone_lives_with_the_old_registry_and_asks_for_no_patch(old_code, tmp_path):
    requested, _ = live_a_whole_life(old_code, partial(launch, Phone), tmp_path)
    assert not [path for path in requested if path.startswith("d/")]
