"""Tests that drive the C# programs. `make csharp` builds those, and then runs this folder."""

import pytest

from tests.csharp.programs import RUNTIMES


@pytest.fixture(params=RUNTIMES)
def runtime(request):
    """Run the test once on .NET and once on Mono."""
    return request.param
