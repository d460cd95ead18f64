"""The database, the CDN's storage, the keys and the jobs."""

from typing import Any

from registry.site.settings.environment import DATA, PRODUCTION, env

PACKHOUSE_PRODUCTION = PRODUCTION
PACKHOUSE_DATA = DATA

_EMBEDDED_DATABASE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA / "registry.sqlite3",
    "OPTIONS": {
        # IMMEDIATE makes every transaction the only writer, which is all the locking that SQLite offers.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    },
}
DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url("DATABASE_URL") if PRODUCTION else _EMBEDDED_DATABASE
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# A folder, which some web server offers to phones at PACKHOUSE_CDN_URL.
PACKHOUSE_STORAGE: str = env.str("STORAGE", str(DATA / "cdn"))
# A folder of private keys. Which of them signs in which role is for the newest root to say.
PACKHOUSE_KEYS: str = env.str("KEYS", str(DATA / "keys"))

# What one check of an upload may use.
PACKHOUSE_GATE_SECONDS: int = env.int("GATE_SECONDS", 120)
PACKHOUSE_GATE_MEGABYTES: int = env.int("GATE_MEGABYTES", 2048)
