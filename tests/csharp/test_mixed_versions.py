"""The C# phone's whole life, with the real registry of release 1.0 and with today's."""

from functools import partial

from tests.compatibility.mixed_versions import ROOT, live_a_whole_life, unpack_release
from tests.compatibility.run_phone import launch
from tests.csharp.driver import Driver
from tests.csharp.phone import CSharpPhone


def test_it_lives_with_the_old_registry_and_asks_for_no_patch(tmp_path):
    old_code = unpack_release(tmp_path / "release")
    with Driver() as driver:
        requested, _ = live_a_whole_life(old_code, partial(launch, partial(CSharpPhone, driver)), tmp_path)
    assert not [path for path in requested if path.startswith("d/")]


def test_it_lives_with_todays_registry_and_uses_its_patches(tmp_path):
    with Driver() as driver:
        requested, named = live_a_whole_life(ROOT, partial(launch, partial(CSharpPhone, driver)), tmp_path)
    assert requested & named
