"""Tests that drive the C# programs. `make csharp` builds those, and then runs this folder."""

import pytest

from tests.csharp.driver import Driver
from tests.csharp.programs import RUNTIMES


@pytest.fixture(params=RUNTIMES)
def runtime(request):
    """Run the test once on .NET and once on Mono."""
    return request.param


@pytest.fixture(scope="session", params=RUNTIMES)
def driver(request):
    """The C# core in a process that stays open: once on .NET, and once on Mono."""
    with Driver(request.param) as started:
        yield started
