"""The profile's JSON Schema is a plain file, so the lists that it shares with the code are compared here."""

import json
from typing import get_args

import pytest

from packs.engine.checks.declarations import SCHEMA_FILE
from packs.engine.kinds import KINDS
from packs.engine.specs import ASSET_TYPES, TIERS, Effect, ParamType, Signal

DEFINITIONS = json.loads(SCHEMA_FILE.read_bytes())["$defs"]
SHARED_LISTS = {
    "asset types": (DEFINITIONS["exampleWith"]["properties"]["assets"]["additionalProperties"], ASSET_TYPES),
    "kinds": (DEFINITIONS["kind"], KINDS),
    "tiers": (DEFINITIONS["cost"]["propertyNames"], TIERS),
    "effects": (DEFINITIONS["effect"], get_args(Effect)),
    "signals": (DEFINITIONS["ports"]["items"]["properties"]["signal"], get_args(Signal)),
    "parameter types": (DEFINITIONS["param"]["properties"]["type"], get_args(ParamType)),
}


@pytest.mark.parametrize("name", SHARED_LISTS)
def test_the_schema_allows_what_the_code_knows(name):
    schema, known = SHARED_LISTS[name]
    assert schema["enum"] == list(known)
