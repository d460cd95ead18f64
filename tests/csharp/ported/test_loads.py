from tests.packs.phone.test_loads import *  # noqa: F403
from tests.packs.phone.test_loads import launch, reported


def test_a_report_that_the_registry_cannot_take_is_sent_later(world, server, packs):
    """The C# phone has no count of unsent reports."""
    server.report_status = 503
    launch(world, "fail")
    assert reported(server) == []
    server.report_status = 204
    for _ in range(2):
        with world.phone() as phone:
            phone.splash()
            phone.wait()
        assert reported(server) == [(packs[1], "failed")]
