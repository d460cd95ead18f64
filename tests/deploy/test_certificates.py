"""Which certificate real Caddy serves for each host, given Cloudflare's default Origin CA certificate."""

import socket
import ssl
from contextlib import suppress

from cryptography import x509

from tests.drills.caddy import DEPLOY, caddy, make_certificate
from tests.drills.processes import free_port, until
from tests.support.programs import need

# Caddy's own authority stands in for a public one, and nothing leaves loopback.
ON_LOOPBACK = """{{
admin off
local_certs
skip_install_trust
ocsp_stapling off
default_bind 127.0.0.1
http_port {http_port}
https_port {https_port}
"""


def names_served(host, port):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with (
        suppress(ssl.SSLError),
        socket.create_connection(("127.0.0.1", port)) as line,
        context.wrap_socket(line, server_hostname=host) as secured,
    ):
        certificate = x509.load_der_x509_certificate(secured.getpeercert(binary_form=True))
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName)
        return names.value.get_values_for_type(x509.DNSName)


def test_the_registry_gets_its_own_certificate_beside_a_wildcard_origin_certificate(tmp_path):
    need("caddy")
    port = free_port()
    certificate, key = make_certificate(tmp_path, "*.packhouse.test")
    env = {
        "REGISTRY_HOST": "registry.packhouse.test",
        "REGISTRY_TLS": "internal",
        "REGISTRY_UPSTREAM": f"127.0.0.1:{free_port()}",
        "CONTENT_HOST": "content.packhouse.test",
        "CONTENT_ROOT": str(tmp_path),
        "ORIGIN_CERT": str(certificate),
        "ORIGIN_KEY": str(key),
    }
    after_first_brace = (
        (DEPLOY / "Caddyfile").read_text().removeprefix("{").replace("import ", f"import {DEPLOY}/")
    )
    options = ON_LOOPBACK.format(http_port=free_port(), https_port=port)
    service = caddy(tmp_path, "both", after_first_brace, port=port, env=env, options=options)
    service.start()
    try:
        own = [env["REGISTRY_HOST"]]
        until("the registry has its own certificate", lambda: names_served(env["REGISTRY_HOST"], port) == own)
        assert names_served(env["CONTENT_HOST"], port) == ["*.packhouse.test"]
    finally:
        service.end()
