import threading

from packs.wire.paths import pack_path
from tests.packs.phone import server as faults
from tests.packs.phone.publisher import noise
from tests.packs.phone.test_splash import *  # noqa: F403
from tests.packs.phone.world import eventually

# This opens no phone. SizeTests.cs has it in C#.
del test_progress_text  # noqa: F821


def test_the_total_is_fixed_once_shown_and_the_count_only_rises_to_it(world, publisher, server):
    """The driver passes the progress on only at the end, so the server cannot wait for it."""
    film = publisher.pack("film/bow", assets={"twang": noise(300_000)})
    packs = [
        publisher.release(f"skin/{name}", deps=[film], assets={"art": noise(200_000, name)}) for name in "ab"
    ]
    shown = []
    server.faults["b/"] = faults.delays(0.1, faults.drops_after(90_000))
    world.sync(progress=shown.append)
    total = 700_000 + sum(len(publisher.files[pack_path(pack)]) for pack in (film, *packs))
    counts = [progress.done for progress in shown]
    assert {progress.total for progress in shown} == {total}
    assert counts == sorted(counts)
    assert 0 == counts[0] < counts[1] < counts[-1] == total


def test_what_misses_the_deadline_arrives_in_the_background(world, publisher, server):
    """The C# phone's `wait` has no timeout."""
    old = publisher.release("map/slow")
    world.sync()
    slow, quick = publisher.release("map/slow", assets={"music": b"music"}), publisher.release("map/quick")
    later = threading.Event()
    server.faults["b/"] = faults.waits_for(later)
    with world.phone(splash_seconds=0.1) as phone:
        outcome = phone.splash()
        assert (outcome.items["map/slow"], outcome.note) == (old, "new content waiting")
        eventually(lambda: phone.items() == {"map/slow": old, "map/quick": quick})
        later.set()
        assert phone.wait().status == "current"
        assert phone.items()["map/slow"] == slow
