from tests.packs.phone.test_trust import *  # noqa: F403
