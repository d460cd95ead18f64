"""The C# verifier gives the verdict of `cryptography`, with which the registry and the Python phone verify."""

import hashlib
from functools import cache
from random import Random

import cryptography_vectors
import pytest

from packs.wire.keys import is_valid_signature
from tests.csharp import signatures
from tests.csharp.signatures import Case
from tests.packs.wire.test_signatures import RFC_8032

# The last test of RFC 8032, section 7.1. Its test of 1,023 bytes is the last line of `sign.input`.
SHA_ABC = Case(
    bytes.fromhex("ec172b93ad5e563bf4932c70e1245034c35467ef2efd4d64ebf819683467e2bf"),
    hashlib.sha512(b"abc").digest(),
    bytes.fromhex(
        "dc2a4459e7369633a52b1bf277839a00201009a3efbf3ecb69bea2186c26b589"
        "09351fc9ac90b3ecfdfbc7c66431e0303dca179c138ac17ad9bef1177331a704"
    ),
)


def true_signatures(random):
    return [signatures.honest(random) for _ in range(500)]


@cache
def generate(make_cases):
    return list(make_cases(Random(8032)))


def agreed_verdicts(driver, cases):
    """Return the set of verdicts, after checking that the two verifiers agree on each case."""
    verdicts, _ = driver.verify(cases)
    for case, verdict in zip(cases, verdicts, strict=True):
        expected = is_valid_signature(case.key.hex(), case.signature, case.message)
        assert verdict == expected, [part.hex() for part in case]
    return set(verdicts)


def test_the_vectors_of_rfc_8032_verify(driver):
    cases = [Case(*map(bytes.fromhex, vector[1:])) for vector in RFC_8032]
    assert agreed_verdicts(driver, [*cases, SHA_ABC]) == {True}


def test_the_vectors_of_the_cryptography_package_verify(driver):
    cases = []
    with cryptography_vectors.open_vector_file("asymmetric/Ed25519/sign.input", "r") as file:
        for line in file:
            _, key, message, signed_message = map(bytes.fromhex, line.split(":")[:4])
            cases.append(Case(key, message, signed_message[:64]))
    assert len(cases) == 1024
    assert agreed_verdicts(driver, cases) == {True}


@pytest.mark.parametrize(
    ("make_cases", "verdicts"),
    [
        (true_signatures, {True}),
        (signatures.one_bit_flipped, {False}),
        (signatures.unreduced_s, {False}),
        (signatures.wrong_lengths, {False}),
        (signatures.edge_points, {False}),
        (signatures.small_order, {True, False}),
        (signatures.small_order_key, {True, False}),
        (signatures.mixed_order, {True, False}),
    ],
    ids=lambda value: getattr(value, "__name__", "verdicts"),
)
def test_generated_cases_get_the_same_verdict(driver, make_cases, verdicts):
    assert agreed_verdicts(driver, generate(make_cases)) == verdicts


def test_each_spelling_of_a_small_order_key_has_a_case_that_verifies():
    """Without one, a verifier that refused that spelling would seem to agree."""
    cases = generate(signatures.small_order_key)
    keys = {key for key, message, signature in cases if is_valid_signature(key.hex(), signature, message)}
    assert len(keys) == 14
