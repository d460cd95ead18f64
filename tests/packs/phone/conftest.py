import pytest

from tests.packs.phone.publisher import Publisher
from tests.packs.phone.server import Server
from tests.packs.phone.world import World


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
