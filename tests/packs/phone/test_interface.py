"""A game's mistakes in calling the library are named at the call, and not swallowed by the background."""

import pytest

from packs.phone import Device, Limits, Phone, Table, agree


@pytest.mark.parametrize(
    ("launch", "words"),
    [
        ({"id": ""}, "device id is empty"),
        ({"platform": "Android 14"}, "such as 'android'"),
        ({"api": "1"}, "give an integer"),
        ({"api": -1}, "give an integer"),
        ({"connections": 0}, "`connections`"),
        ({"stall_seconds": 0}, "`stall_seconds`"),
    ],
)
def test_an_app_that_could_not_work_is_refused(world, launch, words):
    with pytest.raises(ValueError, match=words):
        world.phone(**launch)


def test_one_item_in_place_of_a_list_and_a_list_in_place_of_one_item(world):
    with world.phone() as phone:
        for call in (lambda: world.phone(owned="skin/a"), lambda: phone.splash(want="skin/a")):
            with pytest.raises(TypeError, match=r"such as \['skin/a'\]"):
                call()
        for call in (phone.fetch, phone.own, phone.skipped):
            with pytest.raises(TypeError, match="give each as text"):
                call(["skin/a"])


@pytest.mark.parametrize("told", [{"tags": "qa"}, {"tags": [7]}, {"app_version": 2.10}, {"region": ["DE"]}])
def test_what_the_app_tells_must_be_text(world, told):
    with pytest.raises(TypeError, match="such as"):
        world.phone(**told)


def test_folders_may_be_given_as_text(world, publisher, server):
    pack = publisher.release("map/a")
    world.sync(store="shipped")
    config, device = publisher.config(server.url), Device(id="a", platform="android", api=1)
    with Phone(
        config, str(world.store), device, shipped=str(world.folder / "shipped"), limits=Limits()
    ) as phone:
        assert phone.items() == {"map/a": pack}


def test_a_room_needs_a_member():
    with pytest.raises(ValueError, match="at least one member"):
        agree(Table.of(), [])
