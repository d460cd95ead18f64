from datetime import UTC, datetime

import pytest


@pytest.fixture(autouse=True)
def clock(time_machine):
    """Time stands still until a test shifts it."""
    time_machine.move_to(datetime(2031, 3, 1, 9, tzinfo=UTC), tick=False)
    return time_machine
