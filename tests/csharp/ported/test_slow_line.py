from tests.packs.phone.test_slow_line import *  # noqa: F403
