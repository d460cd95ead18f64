from functools import partial

import pytest

from tests.csharp.phone import CSharpPhone
from tests.packs.phone.test_lack_of_room import *  # noqa: F403


@pytest.fixture
def limit_disk(driver, monkeypatch):
    """The C# phone writes in another process, so the driver plays the small disk."""

    def limit(size, *, tells_free_bytes=True):
        disk = {"size": size, "tellsFreeBytes": tells_free_bytes}
        monkeypatch.setattr("tests.packs.phone.world.Phone", partial(CSharpPhone, driver, disk=disk))

    return limit
