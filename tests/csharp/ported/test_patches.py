from tests.packs.phone.test_patches import *  # noqa: F403
