"""A short, seeded run of the comparison that `make fuzz ARGS=csharp_patches` runs at length."""

from random import Random

from packs.wire.patch import Copy, Delta, write_patch
from tests.csharp.patch_readers import compare_patch
from tests.csharp.test_readers import with_changed_bytes
from tests.fuzz.oddities import with_an_odd_number, with_an_odd_value
from tests.fuzz.patch_inputs import RESULTS, seeds


def test_a_chain_builds_each_of_its_versions(driver):
    assert compare_patch(driver, seeds()[-1]) == ["none", *RESULTS[1:]]


def test_both_stop_a_patch_that_takes_too_much_work(driver):
    loop = Delta(base=RESULTS[1], result=RESULTS[1], pieces=(Copy(0, 2**25),))
    assert compare_patch(driver, write_patch([loop] * 9)) == ["none", "refused", "none", "none"]


def test_changed_patches_build_the_same(driver):
    random = Random(3284)
    patches = seeds()
    seen = set()
    for _ in range(1000):
        change = random.choice([with_changed_bytes, with_an_odd_number, with_an_odd_value])
        seen.update(compare_patch(driver, change(random.choice(patches), random) or b"") or ["malformed"])
    assert seen > {"malformed", "refused", "none", *RESULTS[1:]}
