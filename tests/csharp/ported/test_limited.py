from tests.packs.phone.test_limited import *  # noqa: F403
