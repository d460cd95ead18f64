"""Reading the `PACKHOUSE_*` environment variables, and the two values that many other settings depend on."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import environ

Number = TypeVar("Number", int, float)


class _Environment(environ.Env):  # type: ignore[misc]
    """django-environ's reader, with a method for numbers that have limits."""

    def number(self, name: str, *, default: Number, minimum: Number, maximum: Number) -> Number:
        """Return the variable as a number of the default's type. End the process if it is wrong or out of range.

        A wrong value would otherwise show only during a rollout, or switch off a safeguard.
        """
        text = self.str(name, "").strip()
        if not text:
            return default
        number_type = type(default)
        with suppress(ValueError):
            value = number_type(text)
            if minimum <= value <= maximum:
                return value
        expected = "a whole number" if number_type is int else "a number"
        sys.exit(
            f"PACKHOUSE_{name} is {text!r}. "
            f"Set it to {expected} from {minimum} to {maximum}, or unset it for {default}."
        )


env = _Environment()
env.prefix = "PACKHOUSE_"

# A registry that is given a database is a production registry. There is no separate switch to forget.
PRODUCTION: bool = bool(env.str("DATABASE_URL", ""))
# The embedded registry keeps everything in this folder.
DATA = Path(env.str("DATA", "packhouse-data")).absolute()
