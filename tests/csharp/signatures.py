"""Makes Ed25519 signatures that honest signers never make, on which libraries are known to disagree."""

import hashlib
from collections.abc import Iterator
from functools import cache
from itertools import count, product
from random import Random
from typing import NamedTuple

from packs.wire.keys import PrivateKey

PRIME = 2**255 - 19
# The order of the base point. The whole curve has 8 times as many points.
ORDER = 2**252 + 27742317777372353535851937790883648493
_D = -121665 * pow(121666, -1, PRIME) % PRIME
_SIGN_BIT = 2**255

Point = tuple[int, int]
_IDENTITY = (0, 1)


class Case(NamedTuple):
    key: bytes
    message: bytes
    signature: bytes


def honest(random: Random) -> Case:
    """Return a true signature. The message's length crosses the edges of SHA-512's blocks."""
    key = PrivateKey(random.randbytes(32))
    message = random.randbytes(random.randrange(300))
    return Case(bytes.fromhex(key.public_key), message, key.sign(message))


def one_bit_flipped(random: Random) -> Iterator[Case]:
    """Yield a case for each bit of a key and a signature, and for the first bits of a message."""
    for part, bits in (("key", 256), ("signature", 512), ("message", 32)):
        for bit in range(bits):
            case = honest(random)
            changed = bytearray(getattr(case, part).ljust(bits // 8))
            changed[bit // 8] ^= 1 << bit % 8
            yield case._replace(**{part: bytes(changed)})


def unreduced_s(random: Random) -> Iterator[Case]:
    """Yield true signatures with a multiple of the order added to S. The equation still holds."""
    for multiple in list(range(1, 15)) * 4:
        key, message, signature = honest(random)
        s = _to_number(signature[32:]) + multiple * ORDER
        yield Case(key, message, signature[:32] + _to_bytes(s))
    # With the identity for both the key and R, the equation holds whenever S is a multiple of the order.
    for s in (ORDER - 1, ORDER, ORDER + 1, 2 * ORDER, 2**253, 2**256 - 1):
        yield Case(_encode(_IDENTITY), b"", _encode(_IDENTITY) + _to_bytes(s))


def wrong_lengths(random: Random) -> Iterator[Case]:
    key, message, signature = honest(random)
    for length in (0, 1, 31, 33, 64):
        yield Case((key + bytes(32))[:length], message, signature)
    for length in (0, 32, 63, 65, 128):
        yield Case(key, message, (signature + bytes(64))[:length])


def small_order(random: Random) -> Iterator[Case]:
    """Yield each spelling of each point of small order as the key, with each as R, and an S of 0."""
    for key, r, _ in product(small_order_spellings(), small_order_spellings(), range(4)):
        yield Case(key, random.randbytes(8), r + bytes(32))


def small_order_key(random: Random) -> Iterator[Case]:
    """Yield each spelling of a key of small order, with an R of large order that is made to fit it."""
    for key, torsion, _ in product(small_order_spellings(), _small_order_points(), range(4)):
        nonce, r = _random_multiple_of_base(random)
        yield Case(key, random.randbytes(8), _encode(_add(r, torsion)) + _to_bytes(nonce))


def mixed_order(random: Random) -> Iterator[Case]:
    """Yield signatures whose key and R each have a point of small order added.

    All pass the equation with the cofactor, and about one in eight passes the equation without it.
    """
    for key_torsion, r_torsion, _ in product(_small_order_points(), _small_order_points(), range(8)):
        secret, key_point = _random_multiple_of_base(random)
        nonce, r_point = _random_multiple_of_base(random)
        key = _encode(_add(key_point, key_torsion))
        r = _encode(_add(r_point, r_torsion))
        message = random.randbytes(8)
        challenge = _to_number(hashlib.sha512(r + key + message).digest())
        yield Case(key, message, r + _to_bytes((nonce + challenge * secret) % ORDER))


def edge_points(random: Random) -> Iterator[Case]:
    """Yield keys and Rs with a y near 0 or the prime, or above the prime. About half are on no curve."""
    for y, sign in product((*range(19), *range(PRIME - 19, 2**255)), (0, _SIGN_BIT)):
        key, message, signature = honest(random)
        yield Case(_to_bytes(y + sign), message, signature)
        yield Case(key, message, _to_bytes(y + sign) + signature[32:])


@cache
def small_order_spellings() -> list[bytes]:
    """Return the 8 points of small order, and their 6 other spellings: y plus the prime, or a sign on x = 0."""
    spellings = []
    for x, y in _small_order_points():
        signs = [x % 2 * _SIGN_BIT] if x else [0, _SIGN_BIT]
        for spelled_y, sign in product(range(y, 2**255, PRIME), signs):
            spellings.append(_to_bytes(spelled_y + sign))
    return spellings


@cache
def _small_order_points() -> list[Point]:
    """Return the multiples of a point of order 8. Any point times the base's order has a small order."""
    for y in count(2):
        point = _decode(_to_bytes(y))
        if point is None:
            continue
        torsion = _multiply(point, ORDER)
        if _multiply(torsion, 4) != _IDENTITY:
            break
    return [_multiply(torsion, factor) for factor in range(8)]


def _random_multiple_of_base(random: Random) -> tuple[int, Point]:
    """Return a number, and the base point times it. A key pair is just that, and is quick to make."""
    seed = random.randbytes(32)
    scalar = _to_number(hashlib.sha512(seed).digest()[:32])
    clamped = scalar % 2**254 // 8 * 8 + 2**254
    point = _decode(bytes.fromhex(PrivateKey(seed).public_key))
    assert point
    return clamped % ORDER, point


def _add(first: Point, second: Point) -> Point:
    (x1, y1), (x2, y2) = first, second
    cross = _D * x1 * x2 * y1 * y2
    x = (x1 * y2 + x2 * y1) * pow(1 + cross, -1, PRIME)
    y = (y1 * y2 + x1 * x2) * pow(1 - cross, -1, PRIME)
    return x % PRIME, y % PRIME


def _multiply(point: Point, factor: int) -> Point:
    total = _IDENTITY
    for bit in f"{factor:b}":
        total = _add(total, total)
        if bit == "1":
            total = _add(total, point)
    return total


def _encode(point: Point) -> bytes:
    x, y = point
    return _to_bytes(y + x % 2 * _SIGN_BIT)


def _decode(data: bytes) -> Point | None:
    sign, y = divmod(_to_number(data), _SIGN_BIT)
    x_squared = (y * y - 1) * pow(_D * y * y + 1, -1, PRIME) % PRIME
    x = pow(x_squared, (PRIME + 3) // 8, PRIME)
    if x * x % PRIME != x_squared:
        x = x * pow(2, (PRIME - 1) // 4, PRIME) % PRIME
    if x * x % PRIME != x_squared:
        return None
    if x % 2 != sign:
        x = PRIME - x
    return x, y


def _to_bytes(number: int) -> bytes:
    return number.to_bytes(32, "little")


def _to_number(data: bytes) -> int:
    return int.from_bytes(data, "little")
