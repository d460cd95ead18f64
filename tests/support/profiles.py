"""Profiles as release 1.0 wrote them, and what that release can read."""

import gzip
import json
from pathlib import Path

from jsonschema import Draft202012Validator

from packs.engine.parse import declared_params

COMPATIBILITY = Path(__file__).parents[1] / "compatibility"
# Each behaviour of 1.0, with its signals, its slots, and each `SLOT=VALUE` of an enum.
FIRST_BEHAVIOURS = json.loads((COMPATIBILITY / "profile-1.0/behaviours.json").read_bytes())
FIRST_SCHEMA = json.loads((COMPATIBILITY / "profile-1.0/profile.schema.json").read_bytes())
FIRST_HASH = "69c302bc3b626e74a3fb0cc1a693bc3944771fcab988b31046a63a5f7b8f467c"


def first_profile(**changes):
    """A fresh copy of 1.0's built-in profile, which is also a whole profile of a game."""
    return (
        json.loads(gzip.decompress((COMPATIBILITY / "releases/1.0.0/profile.json.gz").read_bytes())) | changes
    )


def own_block(type, **keys):
    return {
        "type": type,
        "kinds": ["map"],
        "help": "Ours.",
        "effect": "sim",
        "status": "checked-only",
        "example": {},
    } | keys


def keys_at_every_depth(value):
    if not isinstance(value, dict):
        return None
    return {key: keys_at_every_depth(inner) for key, inner in value.items()}


def assert_first_release_reads(source):
    """1.0 refuses a profile that breaks its schema, has other keys among its numbers, or names what it lacks."""
    Draft202012Validator(FIRST_SCHEMA).validate(source)
    first = first_profile()
    for section in ("limits", "budgets", "fighter"):
        assert keys_at_every_depth(source[section]) == keys_at_every_depth(first[section])
    types = {block["type"] for block in source["blocks"]}
    for block in source["blocks"] + source["nodes"]:
        for form in (block, *block.get("modes", {}).values()):
            for binding in form.get("behaviours", ()):
                assert {*binding.get("slots", ()), *binding.get("ports", ())} <= set(
                    FIRST_BEHAVIOURS[binding["use"]]
                )
        for param, _ in declared_params(block, ""):
            assert {
                to.removeprefix("block:") for to in param.get("to", ()) if to.startswith("block:")
            } <= types
