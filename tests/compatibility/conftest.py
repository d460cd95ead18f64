import pytest

from tests.compatibility.mixed_versions import unpack_release


@pytest.fixture(scope="session")
def old_code(tmp_path_factory):
    """The folder that holds release 1.0's code."""
    return unpack_release(tmp_path_factory.mktemp("release"))
