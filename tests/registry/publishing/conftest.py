import pytest

from packs.phone import Config, Device, Limits, Phone
from packs.wire.paths import root_path
from registry.models import Channel
from tests.packs.phone.server import Server
from tests.registry.releases.conftest import clock  # noqa: F401
from tests.registry.releases.helpers import cdn_file, cdn_folder


class CdnFolder:
    def get(self, path):
        file = cdn_folder() / path
        return file.read_bytes() if file.is_file() else None


@pytest.fixture
def splash(root, tmp_path):
    """One launch of the reference phone, built with root 1, against the CDN's folder."""

    def launch(store="phone", channel="live"):
        head = Channel.named(channel).head_name
        config = Config(cdn=server.url, channel=channel, head=head, root=cdn_file(root_path(1)), floor=(1, 0))
        device = Device(id="phone", platform="android", api=1)
        with Phone(config, tmp_path / store, device, limits=Limits(retry_waits=())) as phone:
            return phone.splash()

    with Server(CdnFolder()) as server:
        launch.server = server
        yield launch
