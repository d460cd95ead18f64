from packs.phone import Table, agree
from tests.packs.phone import server as faults
from tests.packs.phone.test_rooms import *  # noqa: F403

# These open no phone. The conformance kit's vectors test the same rules in C#.
del test_the_pack_set_hash_ignores_order_and_repeats  # noqa: F821
del test_tables_and_members_travel_as_json  # noqa: F821
del test_a_table_from_another_phone_is_checked  # noqa: F821


def test_with_no_internet_the_room_has_what_all_hold_without_waiting_for_retries(
    world, publisher, server, join
):
    """With a 503, because .NET's HttpClient itself repeats a request on which the server hangs up."""
    both = publisher.release("map/both")
    world.sync(store="guest")
    publisher.release("map/host-only")
    table = Table.of(world.sync(store="host").items)
    server.faults[""] = faults.answers(503)
    server.forget()
    members = [join(table, store).member for store in ("host", "guest")]
    assert agree(table, members).table == Table.of({"map/both": both})
    assert len(server.requests) == 2
