"""Real boto3 against a loopback stand-in that speaks KMS's protocol: moto has no Ed25519 keys."""

from base64 import b64decode, b64encode
from pathlib import Path
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from packs.base.findings import Failure
from registry.embedded import make_first_root
from registry.policy import OPERATOR
from registry.publishing.roots import install_root, newest_root
from registry.signing.drafts import next_root
from registry.signing.keyring import held_keys, open_key
from registry.signing.kms import KmsKey, kms_key
from tests.registry.releases.helpers import published, refused
from tests.registry.services.servers import json_service

ARN = "arn:aws:kms:eu-west-1:111122223333:key/1234abcd"


@pytest.fixture
def kms(monkeypatch):
    kms = SimpleNamespace(key=ed25519.Ed25519PrivateKey.generate(), enabled=True, signed=[])

    def answer(path, headers, request):
        if not kms.enabled or request["KeyId"] != ARN:
            return 400, {"__type": "DisabledException", "message": "The key is disabled"}
        if headers["X-Amz-Target"] == "TrentService.GetPublicKey":
            der = kms.key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
            return 200, {"PublicKey": b64encode(der).decode()}
        kms.signed.append((request["SigningAlgorithm"], request["MessageType"]))
        return 200, {"Signature": b64encode(kms.key.sign(b64decode(request["Message"]))).decode()}

    kms_key.cache_clear()
    with json_service(answer) as endpoint:
        monkeypatch.setenv("AWS_ENDPOINT_URL_KMS", endpoint)
        yield kms


def test_a_head_signed_in_kms_verifies(kms, db, settings):
    make_first_root()
    (file := Path(settings.PACKHOUSE_KEYS, "head-2.kms")).write_text(ARN + "\n")
    draft = next_root(newest_root(), added={"head": [open_key(file).public_key]}, revoked=(), threshold=None)
    install_root(OPERATOR, draft.sign(open_key(file.with_name("root.pem"))))
    assert published().head.root == 2
    assert set(kms.signed) == {("ED25519_SHA_512", "RAW")}


def test_a_disabled_key_does_not_stop_the_others(kms, db, settings):
    make_first_root()
    Path(settings.PACKHOUSE_KEYS, "retired.kms").write_text(ARN)
    kms.enabled = False
    assert len(held_keys()) == 4


def test_a_signature_that_does_not_verify_is_never_used(kms):
    key = KmsKey(ARN)
    kms.key = ed25519.Ed25519PrivateKey.generate()
    with pytest.raises(Failure, match="does not verify"):
        key.sign(b"head")


def test_only_an_ed25519_key_named_by_its_arn_will_do(kms):
    with refused("bad-key", "not a KMS key's ARN"):
        KmsKey("arn:aws:kms:eu-west-1:111122223333:alias/head")
    kms.key = ec.generate_private_key(ec.SECP256R1())
    with refused("bad-key", "not an Ed25519 key"):
        KmsKey(ARN)
