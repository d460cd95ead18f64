"""The environment's `PACKHOUSE_*` variables, and the two facts that the other settings turn on."""

from pathlib import Path

import environ

env = environ.Env()
env.prefix = "PACKHOUSE_"

# Naming a database is what makes a registry a production one, so that nobody can forget to say so.
PRODUCTION: bool = bool(env.str("DATABASE_URL", ""))
DATA = Path(env.str("DATA", "packhouse-data")).absolute()
