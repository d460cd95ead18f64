"""Runs the Python phone's own tests on the C# phone, against the same publisher and the same faulty server.

Each module imports all tests of its namesake in tests/packs/phone. It then replaces those that depend on the
Python phone's wording or insides, and says why.
"""

from functools import partial

import pytest

from tests.csharp.phone import CSharpPhone
from tests.packs.phone.conftest import publisher, server, world  # noqa: F401


@pytest.fixture(autouse=True)
def _the_worlds_phone_is_csharp(driver, monkeypatch):
    monkeypatch.setattr("tests.packs.phone.world.Phone", partial(CSharpPhone, driver))
