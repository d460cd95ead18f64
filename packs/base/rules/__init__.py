"""Explains each finding's `rule`, for `studio explain RULE`.

Each area of the product has one TOML file here, with a `name = "text"` line for each of its rules.
"""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path


@cache
def rules_by_area() -> Mapping[str, Mapping[str, str]]:
    """Return the explanation of every rule, by area and then by the rule's name."""
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}


def all_rules() -> dict[str, str]:
    """Return the explanation of every rule, by the rule's name."""
    rules: dict[str, str] = {}
    for area_rules in rules_by_area().values():
        rules.update(area_rules)
    return rules
