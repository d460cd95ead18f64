"""Changes one value of a file to one that its reader may not expect."""

import copy
import json
import re
from collections.abc import Iterator
from random import Random
from typing import Any

_NUMBERS = (0, 1, -1, 0.5, 2**31, 2**53, 10**400, 1e308, float("inf"), float("nan"))
_TEXTS = ("", " ", ".", "0", "-1", "²", "٣", "9" * 4400, "a\0b", "\ud800", "a\n", "~/", "😀", "a.b.c")
_OTHERS: tuple[Any, ...] = (None, True, False, [], {}, [[]], [None], [{}], {"": {}})
_NUMERALS = (b"0", b"-1", b"0.0001", b"1e-320", b"99999", b"-3e9", b"1e154", b"1e308", b"nan", b"inf")


def with_an_odd_number(data: bytes, random: Random) -> bytes | None:
    """For text of any format. None if it has no number."""
    if not (numbers := list(re.finditer(rb"-?[0-9][0-9.]*", data))):
        return None
    start, end = random.choice(numbers).span()
    return data[:start] + random.choice(_NUMERALS) + data[end:]


def with_an_odd_value(data: bytes, random: Random) -> bytes | None:
    """None unless the bytes are a JSON object or list with something in it."""
    try:
        root = json.loads(data)
        places = list(_places(root))
    except (ValueError, RecursionError):
        return None
    if not places:
        return None
    holder, key = random.choice(places)
    other, other_key = random.choice(places)
    match random.randrange(6):
        case 0:
            del holder[key]
        case 1:
            holder[key] = copy.deepcopy(other[other_key])
        case 2 if isinstance(holder, dict):
            holder[random.choice([*_TEXTS, str(other_key)])] = holder.pop(key)
        case _:
            holder[key] = random.choice(random.choice((_NUMBERS, _TEXTS, _OTHERS)))
    return json.dumps(root).encode()


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
