"""From the words of a command line to the command that they ask for."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from packs.base.findings import Finding
from studio_cli.framework import command_table

COMPLETION_VARIABLE = "_STUDIO_COMPLETE"


@dataclass(frozen=True, slots=True, kw_only=True)
class Invocation:
    """A command to run, or without one the answer itself: wrong usage, or the version."""

    name: str
    text: bool
    command: command_table.Command | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)
    errors: Sequence[Finding] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    says: str = ""


def parse(words: Sequence[str]) -> Invocation | None:
    """None when the words were answered in a protocol of their own: `--help`, or shell completion."""
    if _only_validates(words):
        # Agents run this after every edit, and importing click takes longer than validating does.
        docs = [Path(word) for word in words[1:]]
        return Invocation(
            name="validate", text=False, command=command_table.load("validate"), arguments={"docs": docs}
        )
    from studio_cli.framework.click_adapter import parse_with_click

    return parse_with_click(words)


def _only_validates(words: Sequence[str]) -> bool:
    plain = not any(word.startswith("-") for word in words) and COMPLETION_VARIABLE not in os.environ
    return plain and len(words) > 1 and words[0] == "validate"
