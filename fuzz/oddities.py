"""Changes one value of a JSON file to one that its reader may not expect."""

import copy
import json
from collections.abc import Iterator
from random import Random
from typing import Any

_NUMBERS = (0, 1, -1, 0.5, 2**31, 2**53, 10**400, 1e308, float("inf"), float("nan"))
_TEXTS = ("", " ", ".", "0", "-1", "²", "٣", "9" * 4400, "a\0b", "\ud800", "a\n", "~/", "😀", "a.b.c")
_OTHERS: tuple[Any, ...] = (None, True, False, [], {}, [[]], [None], [{}], {"": {}})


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
