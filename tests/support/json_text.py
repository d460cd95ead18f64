"""JSON values, and the many ways in which a person might write one down."""

import json
from random import Random

from hypothesis import strategies as st

seeded_randoms = st.integers(0, 2**32).map(Random)
_scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
)
json_values = st.recursive(
    _scalars,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=4),
    max_leaves=12,
)


def loosely_written(value, random, *, remarks=0.15, shuffled=False):
    """The value with comments, spacing and trailing commas wherever they can go; and those comments."""
    comments = []

    def gap():
        if random.random() >= remarks:
            return random.choice(["", "", " ", "\n", "\r\n\t", "\n\n  "])
        line = random.random() < 0.5
        comments.append(f'// c{len(comments)}, "x" /* ]' if line else f"/* c{len(comments)}, // }} */")
        return random.choice(["", " ", "\n"]) + comments[-1] + ("\n" if line else "") + gap()

    def write(value):
        if isinstance(value, dict):
            items = random.sample(list(value.items()), len(value)) if shuffled else value.items()
            members = [f"{json.dumps(key)}{gap()}:{gap()}{write(each)}" for key, each in items]
        elif isinstance(value, list):
            members = list(map(write, value))
        else:
            return json.dumps(value)
        inside = (
            ",".join(gap() + each + gap() for each in members)
            + (random.choice(["", ","]) if members else "")
            + gap()
        )
        return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"

    return gap() + write(value) + gap(), comments
