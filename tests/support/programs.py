"""Outside programs that some tests need. Without one, its tests are skipped, and the summary says so."""

import pytest

from tests.drills.processes import find_program


def need(*names):
    """The path of the first of these programs that is installed."""
    path = next(filter(None, map(find_program, names)), None)
    if path is None:
        pytest.skip(f"{names[0]} is not installed")
    return path
