"""Caddy on loopback, with the templates of `deploy/` and a certificate made on the spot."""

import os
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.drills.processes import Service

DEPLOY = Path(__file__).parents[2] / "deploy"
# Nothing but loopback: no admin port, no redirect from port 80, no call to a certificate authority.
_OPTIONS = """{
admin off
auto_https off
ocsp_stapling off
default_bind 127.0.0.1
default_sni 127.0.0.1
}
"""


def make_certificate(folder: Path, dns_name: str = "localhost") -> tuple[Path, Path]:
    names = [x509.IPAddress(ip_address("127.0.0.1")), x509.DNSName(dns_name)]
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=127.0.0.1")
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(hours=1))
        .not_valid_after(now + timedelta(days=90))
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, files = serialization.Encoding.PEM, (folder / "cert.pem", folder / "cert.key")
    files[0].write_bytes(certificate.public_bytes(pem))
    files[1].write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return files


def caddy(
    folder: Path, name: str, site: str, *, port: int, env: Mapping[str, str], options: str = _OPTIONS
) -> Service:
    file = folder / f"{name}.caddyfile"
    file.write_text(options + site)
    home = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    words = ["caddy", "run", "--adapter", "caddyfile", "--config", file]
    return Service(words, log=folder / f"{name}.log", env={**home, **env}, port=port)
