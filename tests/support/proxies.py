"""A proxy and TLS servers on loopback. Their host's name leads to loopback, and no look-up leaves the machine."""

import select
import socket
import ssl
from datetime import UTC, datetime
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.packs.phone.server import Handler, Server

HOST = "service.packhouse.test"


def write_certificate(file):
    """Write a key and a self-signed certificate for HOST into one file."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string(f"CN={HOST}")
    builder = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=1,
        not_valid_before=datetime(2020, 1, 1, tzinfo=UTC),
        not_valid_after=datetime(2100, 1, 1, tzinfo=UTC),
    )
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(HOST)]), critical=False)
    certificate = builder.sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(private + certificate.public_bytes(pem))


def resolve_only_loopback(monkeypatch):
    """Make every name under packhouse.test lead to loopback, and any other fail."""
    look_up = socket.getaddrinfo

    def look_up_here(host, *arguments):
        assert host in ("127.0.0.1", "localhost") or host.endswith(".packhouse.test")
        return look_up("127.0.0.1", *arguments)

    monkeypatch.setattr(socket, "getaddrinfo", look_up_here)


class TlsServer(Server):
    def __init__(self, files, certificate):
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(certificate)
        super().__init__(files)
        self.address = f"{HOST}:{self.server_port}"
        self.url = f"https://{self.address}"

    def get_request(self):
        connection, address = super().get_request()
        return self.context.wrap_socket(connection, server_side=True), address


class ProxyHandler(Handler):
    """Tunnels to loopback only. The server's `requests` holds each target, with the credentials that were sent."""

    def do_CONNECT(self):
        self.server.requests.append((self.path, self.headers["Proxy-Authorization"]))
        self.close_connection = True
        if "" in self.server.faults:
            self.server.faults[""](self, None)
            return
        with socket.create_connection(("127.0.0.1", urlsplit(f"//{self.path}").port)) as upstream:
            self.begin(200, None)
            other_end = {self.connection: upstream, upstream: self.connection}
            while True:
                for sender in select.select(list(other_end), [], [])[0]:
                    data = sender.recv(65536)
                    if not data:
                        return
                    other_end[sender].sendall(data)

    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Proxy-Authorization"]))
        self.answer(200, b"from the proxy")
