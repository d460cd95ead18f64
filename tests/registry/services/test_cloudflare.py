from types import SimpleNamespace

import pytest
from django.db import connection

from packs.wire.fields import sha256
from packs.wire.paths import asset_path, pack_path
from registry.publishing.files import publisher_lock
from registry.publishing.publisher import publish_pending
from registry.storage.cloudflare import purge
from registry.storage.interface import StorageError
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import go_live, kill_now, on_cdn
from tests.registry.services.servers import json_service


@pytest.fixture
def cloudflare(settings):
    cloudflare = SimpleNamespace(working=True, batches=[])

    def answer(path, headers, request):
        if not cloudflare.working or (path, headers["Authorization"]) != (
            "/zones/zone/purge_cache",
            "Bearer token",
        ):
            return 429, {"success": False}
        cloudflare.batches.append(request["files"])
        return 200, {"success": True}

    with json_service(answer) as settings.PACKHOUSE_CLOUDFLARE_API:
        settings.PACKHOUSE_CLOUDFLARE_ZONE, settings.PACKHOUSE_CLOUDFLARE_TOKEN = "zone", "token"
        settings.PACKHOUSE_CDN_URL = "https://content.example.com"
        yield cloudflare


def test_a_request_names_at_most_a_hundred_files(cloudflare):
    purge([f"r/{number}.json" for number in range(1, 251)])
    assert [len(batch) for batch in cloudflare.batches] == [100, 100, 50]


def test_a_kill_goes_out_while_purging_fails_and_its_files_are_purged_later(cloudflare, agent, approver):
    go_live(agent, approver, revision := make_revision(agent, assets={"art": b"art"}))
    assert "https://content.example.com/h/live.json" in cloudflare.batches[-1]
    cloudflare.working = False
    kill_now(approver, revision)
    with pytest.raises(StorageError):
        publish_pending()
    assert on_cdn().killed == {revision.hash}
    cloudflare.working = True
    publish_pending()
    purged = [url.removeprefix("https://content.example.com/") for url in cloudflare.batches[-1]]
    assert purged == [pack_path(revision.hash), asset_path(sha256(b"art"))]


def test_no_purge_keeps_the_next_kill_waiting(transactional_db, settings, agent, approver):
    go_live(agent, approver, revision := make_revision(agent))
    free = []

    def answer(path, headers, request):
        with publisher_lock(wait=False) as held:
            free.append(held)
        connection.close()
        return 200, {"success": True}

    with json_service(answer) as settings.PACKHOUSE_CLOUDFLARE_API:
        settings.PACKHOUSE_CLOUDFLARE_ZONE = "zone"
        kill_now(approver, revision)
        publish_pending()
    assert set(free) == {True}
