"""What a command line asks for, once it has been parsed."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from studio_cli.framework.command_table import Command
from studio_cli.framework.result import Result

# A shell sets this variable when it asks for completions.
COMPLETION_VARIABLE = "_STUDIO_COMPLETE"


class Invocation(NamedTuple):
    """A command to run with its arguments, or an answer that needs no command."""

    name: str
    # Whether `--text` was given.
    as_text: bool
    command: Command | None = None
    arguments: Mapping[str, Any] = {}
    # What to print when there is no command: a usage error, or the version.
    answer: Result = Result()
