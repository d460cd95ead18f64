"""The environment's `PACKHOUSE_*` variables, and the two facts that the other settings turn on."""

import sys
from pathlib import Path
from typing import TypeVar

import environ

Number = TypeVar("Number", int, float)


class _Environment(environ.Env):  # type: ignore[misc]
    def number(self, name: str, default: Number, least: Number, most: Number) -> Number:
        """A wrong one stops the start: it would otherwise show only in a rollout, or switch off a safeguard."""
        text = self.str(name, "").strip()
        try:
            value = type(default)(text) if text else default
            if least <= value <= most:
                return value
        except ValueError:
            pass
        kind = "a whole number" if isinstance(default, int) else "a number"
        sys.exit(
            f"PACKHOUSE_{name} is {text!r}. Set it to {kind} from {least} to {most}, or unset it for {default}."
        )


env = _Environment()
env.prefix = "PACKHOUSE_"

# Naming a database is what makes a registry a production one, so that nobody can forget to say so.
PRODUCTION: bool = bool(env.str("DATABASE_URL", ""))
DATA = Path(env.str("DATA", "packhouse-data")).absolute()
