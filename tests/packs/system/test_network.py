"""Everything that calls out goes through the machine's proxy, and checks certificates with its trust store."""

import base64
import json
from contextlib import closing

import pytest
import truststore
from urllib3.exceptions import SSLError

from packs.system.network import Connections
from registry.models import Notice
from registry.storage.cloudflare import purge
from registry.webhooks import deliver_pending
from studio_cli.remote.client import Client
from tests.packs.phone import server as faults
from tests.packs.phone.publisher import Publisher
from tests.packs.phone.server import Handler, Server
from tests.packs.phone.world import World
from tests.support.proxies import HOST, ProxyHandler, TlsServer, resolve_only_loopback, write_certificate
from tests.support.studio import studio


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    resolve_only_loopback(monkeypatch)
    file = tmp_path / "certificate.pem"
    write_certificate(file)
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    return file


@pytest.fixture
def site(certificate):
    with TlsServer({"a": b"from the site"}, certificate) as site:
        yield site


@pytest.fixture
def proxy(monkeypatch):
    with Server({}) as proxy:
        proxy.RequestHandlerClass = ProxyHandler
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        yield proxy


@pytest.fixture
def world(site, tmp_path):
    publisher = Publisher()
    site.files = publisher.files
    return World(publisher, site, tmp_path)


def get(url):
    with closing(Connections(retries=False, timeout=10)) as connections:
        return connections.request("GET", url).data


def test_studio_goes_through_the_proxy(site, proxy):
    site.files["api/v1/items/"] = b'{"results": []}'
    assert Client(site.url, "token").get("items/") == {"results": []}
    assert proxy.requests == [(site.address, None)]


def test_the_phone_goes_through_the_proxy_and_asks_once_when_nothing_changed(world, site, proxy):
    pack = world.publisher.release("map/a")
    assert world.sync().items == {"map/a": pack}
    site.forget()
    proxy.forget()
    assert world.sync().items == {"map/a": pack}
    assert (site.requests, proxy.requests) == (["h/live.json"], [(site.address, None)])


@pytest.mark.parametrize("fault", [faults.stalls, faults.drips_headers, faults.answers(407)])
def test_a_broken_proxy_does_not_hold_the_splash(world, proxy, fault):
    pack = world.publisher.release("map/a")
    world.sync()
    proxy.faults[""] = fault
    outcome = world.sync(splash_seconds=0.2, stall_seconds=3600)
    assert (outcome.status, outcome.items) == ("offline", {"map/a": pack})


def test_a_webhook_goes_through_the_proxy(db, settings, site, proxy):
    settings.PACKHOUSE_WEBHOOK_URL, settings.PACKHOUSE_WEBHOOK_SECRET = site.url, "whsec_c2VjcmV0"
    Notice.objects.create(body='{"type": "killed"}')
    deliver_pending()
    assert (site.reports, proxy.requests) == ([{"type": "killed"}], [(site.address, None)])


def test_a_purge_goes_through_the_proxy(settings, site, proxy):
    class Cloudflare(Handler):
        def do_POST(self):
            site.reports.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.answer(200, b'{"success": true}')

    site.RequestHandlerClass = Cloudflare
    settings.PACKHOUSE_CLOUDFLARE_API, settings.PACKHOUSE_CLOUDFLARE_ZONE = site.url, "zone"
    purge(["h/live.json"])
    assert site.reports == [{"files": [f"{settings.PACKHOUSE_CDN_URL}/h/live.json"]}]
    assert proxy.requests == [(site.address, None)]


@pytest.mark.parametrize(
    ("no_proxy", "tunnels"),
    [(HOST, 0), ("a.test, .packhouse.test", 0), ("*", 0), ("house.test", 1), (f"{HOST}:1", 1), ("", 1)],
)
def test_no_proxy_names_the_hosts_to_reach_directly(site, proxy, monkeypatch, no_proxy, tunnels):
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert get(f"{site.url}/a") == b"from the site"
    assert len(proxy.requests) == tunnels


def test_http_has_its_own_variable_and_this_machine_is_always_reached_directly(proxy, monkeypatch):
    resolve_only_loopback(monkeypatch)
    with Server({"a": b"direct"}) as plain:
        assert get(f"http://{HOST}:{plain.server_port}/a") == b"direct"
        monkeypatch.setenv("http_proxy", proxy.url)
        assert get(f"http://{HOST}:{plain.server_port}/a") == b"from the proxy"
        for host in ("127.0.0.1", "localhost"):
            assert get(f"http://{host}:{plain.server_port}/a") == b"direct"


def test_a_password_in_the_address_goes_to_the_proxy(site, proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"ann:p%40ss@127.0.0.1:{proxy.server_port}")
    assert get(f"{site.url}/a") == b"from the site"
    assert proxy.requests == [(site.address, "Basic " + base64.b64encode(b"ann:p@ss").decode())]


def test_the_proxy_itself_may_speak_tls(site, certificate, monkeypatch):
    with TlsServer({}, certificate) as proxy:
        proxy.RequestHandlerClass = ProxyHandler
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        assert get(f"{site.url}/a") == b"from the site"
        assert proxy.requests == [(site.address, None)]


@pytest.mark.parametrize("setting", ["socks5://ann:hunter2@127.0.0.1:1", "http://ann:hunter2@127.0.0.1:port"])
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(site, monkeypatch, setting):
    monkeypatch.setenv("HTTPS_PROXY", setting)
    answer = studio("status", "--registry", site.url, "--token", "token")
    assert "HTTPS_PROXY is not an address" in answer.errors[0]["found"]
    assert "hunter2" not in repr(answer)
    assert site.requests == []


def test_a_proxy_that_refuses_is_blamed(site, proxy):
    proxy.faults[""] = faults.answers(407)
    (error,) = studio("status", "--registry", site.url, "--token", "token").errors
    assert "407" in error["found"]
    assert "HTTPS_PROXY" in error["hint"]


def test_a_certificate_must_be_trusted_and_for_this_host(site, proxy, monkeypatch):
    with pytest.raises(SSLError, match="mismatch"):
        get(f"https://other.packhouse.test:{site.server_port}/a")
    monkeypatch.delenv("SSL_CERT_FILE")
    (error,) = studio("status", "--registry", site.url, "--token", "token").errors
    assert "trust store" in error["hint"]
    assert site.requests == []


def test_a_certificate_in_the_systems_store_is_trusted(site, certificate, monkeypatch):
    class StoreWithOurCertificate(truststore.SSLContext):
        def __init__(self, protocol):
            super().__init__(protocol)
            self.load_verify_locations(certificate)

    monkeypatch.delenv("SSL_CERT_FILE")
    monkeypatch.setattr(truststore, "SSLContext", StoreWithOurCertificate)
    assert get(f"{site.url}/a") == b"from the site"
