import pytest

from packs.wire.report import LoadReport


@pytest.fixture
def packs(world, publisher):
    """An old and a new pack of one item, both held."""
    old = publisher.release("map/a")
    world.sync()
    new = publisher.release("map/a")
    world.sync()
    return old, new


def launch(world, ending=None, item="map/a", **app):
    """Start the app and load an item. With no `ending` it is closed before the load is confirmed."""
    with world.phone(**app) as phone:
        phone.splash()
        with phone.load(item) as load:
            if ending:
                getattr(load, ending)()
        phone.wait()
    return load.pack.hash


def reported(server):
    return [(report["pack"], report["outcome"]) for report in server.reports]


def test_after_a_failure_the_phone_takes_the_next_offer(world, server, packs):
    old, new = packs
    assert launch(world, "fail") == new
    assert world.offline_items() == {"map/a": old}
    assert reported(server) == [(new, "failed")]


def test_a_next_offer_that_is_not_held_comes_with_the_next_check(world, publisher):
    old, new = publisher.release("map/a"), publisher.release("map/a")
    assert [launch(world, "fail"), launch(world, "fail")] == [new, old]
    assert world.sync().items == {}


def test_closing_the_app_before_a_pack_loads_does_not_condemn_it(world, server, packs):
    endings = [None, None, "confirm", None, None, "confirm"]
    assert {launch(world, ending) for ending in endings} == {packs[1]}
    assert reported(server) == [(packs[1], "loaded")]


def test_three_loads_never_confirmed_do(world, server, packs):
    old, new = packs
    assert [launch(world) for _ in range(4)] == [new, new, new, old]
    assert reported(server) == [(new, "failed")]


def test_loads_that_overlap_count_once(world, packs):
    with world.phone() as phone:
        loads = [phone.load("map/a") for _ in range(5)]
        assert {load.pack.hash for load in loads} == {packs[1]}
    assert world.offline_items() == {"map/a": packs[1]}


def test_a_splash_counts_no_load(world, server, packs):
    assert [world.sync().items for _ in range(4)] == [{"map/a": packs[1]}] * 4
    assert server.reports == []


def test_pulled_back_and_approved_again_a_pack_is_taken_even_where_it_failed(world, publisher, packs):
    old, new = packs
    launch(world, "fail")
    publisher.pull(new)
    publisher.offer(new)
    publisher.publish()
    assert launch(world, "confirm") == new != old


def test_a_new_app_tries_a_failed_pack_again(world, packs):
    launch(world, "fail")
    assert launch(world, api=2) == packs[1]


def test_a_pack_listed_twice_is_left_after_failing_under_both_offers(world, publisher, server, packs):
    old, new = packs
    publisher.offer(new)
    publisher.publish()
    assert [launch(world, "fail") for _ in range(3)] == [new, new, old]
    assert server.reports[0]["id"] == server.reports[1]["id"]


def test_reports_have_a_random_id_per_pack_and_never_the_device_id(world, publisher, server):
    publisher.release("map/a")
    publisher.release("map/b")
    for store in ("one", "two"):
        for item in ("map/a", "map/b"):
            launch(world, "confirm", item, id="device-1234", store=store)
    launch(world, "fail", "map/b", id="device-1234", store="two")
    ids = [report["id"] for report in server.reports]
    assert (len(set(ids)), ids[4]) == (4, ids[3])
    assert "device-1234" not in str(server.reports)
    assert set(server.reports[0]) == {"format", *LoadReport.__slots__}


def test_a_report_that_the_registry_cannot_take_is_sent_later(world, server, packs):
    server.report_status = 503
    launch(world, "fail")
    server.report_status = 204
    with world.phone() as phone:
        assert phone.unsent_reports == 1
        phone.splash()
        phone.wait()
        assert phone.unsent_reports == 0
    assert reported(server) == [(packs[1], "failed")]


def test_with_no_reports_address_none_is_sent(world, publisher, server, packs):
    launch(world, "fail", config=publisher.config(server.url))
    assert server.reports == []
