import pytest

from tests.phone.publisher import Publisher
from tests.phone.server import Server
from tests.phone.world import World


@pytest.fixture
def publisher():
    return Publisher()


@pytest.fixture
def server(publisher):
    with Server(publisher.files) as server:
        yield server


@pytest.fixture
def world(publisher, server, tmp_path):
    return World(publisher, server, tmp_path)
