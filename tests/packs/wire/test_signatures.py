import base64
import json

import pytest
from securesystemslib.dsse import Envelope as TheirEnvelope
from securesystemslib.exceptions import VerificationError
from securesystemslib.signer import CryptoSigner, SSlibKey

from packs.wire.dsse import MAX_MESSAGE_BYTES, MAX_SIGNATURES, MAX_SIGNED_FILE_BYTES, Signed
from packs.wire.errors import BadSignature, Malformed, WireError
from packs.wire.keys import PrivateKey, is_valid_signature
from packs.wire.paths import envelope_path
from packs.wire.root import Root
from packs.wire.submission import Submission
from tests.packs.phone.publisher import Publisher, key

# RFC 8032, section 7.1, tests 1 to 3: secret key, public key, message, signature.
RFC_8032 = [
    (
        "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
        "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
        "",
        "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
        "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
    ),
    (
        "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
        "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
        "72",
        "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da"
        "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00",
    ),
    (
        "c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7",
        "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025",
        "af82",
        "6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac"
        "18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a",
    ),
]
AUTHOR = key("author")
SUBMISSION = Submission(
    item="map/a",
    pack="a" * 64,
    source="b" * 64,
    compiler=1,
    profile="c" * 64,
    report="d" * 64,
    evidence='{"ms": 1.5}',
)


def their_key(public_key):
    return SSlibKey(public_key, "ed25519", "ed25519", {"public": public_key})


@pytest.mark.parametrize(("secret", "public", "message", "signature"), RFC_8032)
def test_the_vectors_of_rfc_8032(secret, public, message, signature):
    signer, message = PrivateKey(bytes.fromhex(secret)), bytes.fromhex(message)
    assert (signer.public_key, signer.sign(message).hex()) == (public, signature)
    assert is_valid_signature(public, bytes.fromhex(signature), message)
    assert not is_valid_signature(public, bytes.fromhex(signature), message + b"!")


def test_a_key_survives_pem_and_other_text_is_refused():
    assert PrivateKey.from_pem(AUTHOR.to_pem()).public_key == AUTHOR.public_key
    with pytest.raises(ValueError, match="Ed25519"):
        PrivateKey.from_pem(b"hello")


def test_securesystemslib_verifies_every_kind_of_signed_file():
    publisher = Publisher(root_keys=2, threshold=2)
    pack = publisher.release("map/a")
    for data, signers in [
        (publisher.files["r/1.json"], publisher.keys["root"]),
        (publisher.files["h/live.json"], publisher.keys["head"]),
        (publisher.files[envelope_path(publisher.offer_of(pack).envelope)], publisher.keys["live"]),
        (SUBMISSION.sign(AUTHOR), [AUTHOR]),
    ]:
        theirs, keys = TheirEnvelope.from_dict(json.loads(data)), [their_key(s.public_key) for s in signers]
        assert len(theirs.verify(keys, len(keys))) == len(keys)
        theirs.payload += b" "
        with pytest.raises(VerificationError):
            theirs.verify(keys, 1)


def test_we_verify_what_securesystemslib_signs():
    signer, theirs = CryptoSigner.generate_ed25519(), TheirEnvelope(b"hello", "text/plain", {})
    theirs.sign(signer)
    public = signer.public_key.keyval["public"]
    assert Signed.from_bytes(json.dumps(theirs.to_dict()).encode()).verify("text/plain", [public]) == {public}


def test_a_submission_with_any_one_byte_changed_is_refused():
    data = SUBMISSION.sign(AUTHOR)
    assert Submission.verify(data, AUTHOR.public_key) == SUBMISSION
    for at in range(len(data)):
        with pytest.raises(WireError):
            Submission.verify(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :], AUTHOR.public_key)


def test_a_submission_by_another_key_is_refused():
    with pytest.raises(BadSignature):
        Submission.verify(SUBMISSION.sign(key("other")), AUTHOR.public_key)


def test_both_base64_alphabets_are_read_with_or_without_padding():
    signed = Signed("t", b"\xfb\xff\xfe\xfb").signed_by(AUTHOR)
    file = signed.to_json() | {"payload": base64.urlsafe_b64encode(signed.payload).decode().rstrip("=")}
    assert (signed.to_json()["payload"], file["payload"]) == ("+//++w==", "-__--w")
    assert Signed.from_bytes(json.dumps(file).encode()) == signed


def test_a_root_gathers_its_signatures_one_machine_at_a_time():
    first, second = key("first"), key("second")
    keys = {"root": (first.public_key, second.public_key), "head": (), "live": (), "test": ()}
    root = Root(number=1, threshold=2, keys=keys)
    half = Signed.from_bytes(root.sign(first)).signed_by(first).to_bytes()
    with pytest.raises(BadSignature, match="by 1 trusted keys, and needs 2"):
        Root.trusted(half)
    assert Root.trusted(Signed.from_bytes(half).signed_by(second).to_bytes()) == root


def test_nothing_too_large_for_kms_is_signed_and_the_largest_file_fits_the_download_cap():
    with pytest.raises(Malformed, match="must stay under 4096"):
        Signed("t", bytes(MAX_MESSAGE_BYTES)).signed_by(AUTHOR)
    signers = [key(str(number)) for number in range(MAX_SIGNATURES + 1)]
    largest = Signed("t", bytes(MAX_MESSAGE_BYTES - 20)).signed_by(*signers[1:])
    assert len(largest.to_bytes()) <= MAX_SIGNED_FILE_BYTES
    with pytest.raises(Malformed, match="at most 32"):
        Signed.from_bytes(largest.signed_by(signers[0]).to_bytes())
