import hashlib
import json
from contextlib import ExitStack
from dataclasses import replace

import pytest

from packs.phone import Member, NotPlayable, Table, WireError, agree
from tests.packs.phone import server as faults
from tests.packs.phone.world import device_in


@pytest.fixture
def join(world):
    with ExitStack() as room:

        def join(table, store, sim_version=1, progress=None, **app):
            phone = room.enter_context(world.phone(store=store, **app))
            return room.enter_context(phone.join(table, sim_version=sim_version, progress=progress))

        yield join


def test_the_pack_set_hash_ignores_order_and_repeats():
    a, b = "a" * 64, "b" * 64
    table = Table.of({"skin/x": b, "map/y": a}, {"skin/x": b})
    assert table.hash == hashlib.sha256(f"{a}\n{b}\n".encode()).hexdigest()


def test_tables_and_members_travel_as_json():
    table = Table.of({"map/a": "a" * 64})
    member = Member(api=2, sim_version=3, formulas=False, packs=frozenset(table.packs))
    for value in (table, member):
        assert type(value).from_json(json.loads(json.dumps(value.to_json()))) == value


@pytest.mark.parametrize("change", [{"hash": "0" * 64}, {"packs": {"../../x": "map/a"}}, {"packs": []}])
def test_a_table_from_another_phone_is_checked(change):
    with pytest.raises(WireError):
        Table.from_json(Table.of({"map/a": "a" * 64}).to_json() | change)


def test_a_phone_outside_the_share_fetches_the_rooms_pack_and_plays_it_only_there(world, publisher, join):
    old, new = publisher.release("map/a"), publisher.release("map/a", share=1000)
    outside = device_in(1000, inside=False)
    world.sync(id=outside, store="guest")
    table, shown = Table.of(world.sync(id=device_in(1000), store="host").items), []
    seat = join(table, "guest", id=outside, progress=shown.append)
    assert agree(table, [seat.member]).table == table
    assert seat.load(new).pack.hash == new
    assert shown[-1].done == shown[-1].total > 0
    assert world.sync(id=outside, store="guest").items == {"map/a": old}


def test_an_older_app_gets_a_room_with_what_all_can_play(publisher, join):
    plain, fancy = publisher.release("map/plain"), publisher.release("map/fancy", api=2)
    table = Table.of({"map/plain": plain, "map/fancy": fancy})
    terms = agree(table, [join(table, "new", api=2).member, join(table, "old", api=1).member])
    assert (terms.table, terms.api) == (Table.of({"map/plain": plain}), 1)


def test_sim_versions_that_differ_leave_built_ins(publisher, join):
    table = Table.of({"map/a": publisher.release("map/a")})
    assert (
        agree(table, [join(table, "one").member, join(table, "two", sim_version=2).member]).table.packs == {}
    )


def test_formulas_are_on_only_if_on_for_all(join):
    member = join(Table({}), "one").member
    assert agree(Table({}), [member, member]).formulas
    assert not agree(Table({}), [member, replace(member, formulas=False)]).formulas


def test_with_no_internet_the_room_has_what_all_hold_without_waiting_for_retries(
    world, publisher, server, join
):
    both = publisher.release("map/both")
    world.sync(store="guest")
    publisher.release("map/host-only")
    table = Table.of(world.sync(store="host").items)
    server.faults[""] = faults.hangs_up
    server.forget()
    members = [join(table, store).member for store in ("host", "guest")]
    assert agree(table, members).table == Table.of({"map/both": both})
    assert len(server.requests) == 2


def test_joining_checks_for_kills_and_pull_backs(world, publisher, join):
    killed, pulled = publisher.release("map/killed"), publisher.release("map/pulled")
    table = Table.of(world.sync(store="guest").items)
    publisher.kill(killed)
    publisher.pull(pulled)
    seat = join(table, "guest")
    assert seat.member.packs == set()
    with pytest.raises(NotPlayable):
        seat.load(killed)


def test_a_host_cannot_bring_a_pack_that_the_list_does_not_offer(publisher, server, join):
    table = Table.of(
        {"map/a": publisher.release("map/a", channel="test"), "map/b": publisher.release("map/c")}
    )
    assert join(table, "guest").member.packs == set()
    assert not [path for path in server.requests if path.startswith("p/")]


def test_a_new_table_rereads_the_head_only_on_meeting_an_unknown_pack(publisher, server, join):
    known = {"skin/known": publisher.release("skin/known", required=False)}
    seat = join(Table({}), "guest")
    server.forget()
    assert seat.change(Table.of(known)).packs == set(known.values())
    assert "h/live.json" not in server.requests
    table = Table.of(known, {"skin/new": publisher.release("skin/new", required=False)})
    assert seat.change(table).packs == table.packs.keys()
