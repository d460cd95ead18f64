"""What each finding's `rule` means, for `studio explain RULE`: one TOML file of `name = "text"` an area."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path


@cache
def rules_by_area() -> Mapping[str, Mapping[str, str]]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}


def all_rules() -> dict[str, str]:
    return {name: text for area in rules_by_area().values() for name, text in area.items()}
