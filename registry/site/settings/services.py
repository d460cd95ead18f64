"""Settings for the database, the CDN's storage, the keys and the jobs."""

import sys
import warnings
from contextlib import suppress
from typing import Any

from django.core.exceptions import ImproperlyConfigured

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
# With the system's defaults, a query to a machine that has vanished waits for two hours.
_POSTGRES_NETWORK_TIMEOUTS = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}


def _production_database() -> dict[str, Any]:
    """Return Django's database settings for PACKHOUSE_DATABASE_URL. End the process if it cannot be read."""
    database: dict[str, Any] = {}
    # The parser's own warnings and errors are hidden, because they quote the address with its password.
    with warnings.catch_warnings(action="ignore"), suppress(ValueError, ImproperlyConfigured):
        database = env.db_url("DATABASE_URL")
    if not database.get("ENGINE") or not database.get("NAME"):
        sys.exit(
            "PACKHOUSE_DATABASE_URL cannot be read. Write it as postgres://USER:PASSWORD@HOST/NAME, "
            "and percent-encode any / ? # [ ] in the password."
        )
    options = database.get("OPTIONS", {})
    if "postgresql" in database["ENGINE"]:
        options = _POSTGRES_NETWORK_TIMEOUTS | options
    return database | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}


DATABASES: dict[str, dict[str, Any]] = {"default": _EMBEDDED_DATABASE}
if PRODUCTION:
    DATABASES["default"] = _production_database()
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# A folder or `s3://BUCKET/PREFIX`, which a web server or CDN serves to phones at PACKHOUSE_CDN_URL.
PACKHOUSE_STORAGE: str = env.str("STORAGE", "" if PRODUCTION else str(DATA / "cdn"))
# These are separate from boto3's own variables, so that the bucket can be at R2 while the keys are at AWS.
PACKHOUSE_S3: dict[str, str | None] = {
    "endpoint_url": env.str("S3_ENDPOINT", "") or None,
    "region_name": env.str("S3_REGION", "") or None,
    "aws_access_key_id": env.str("S3_ACCESS_KEY_ID", "") or None,
    "aws_secret_access_key": env.str("S3_SECRET_ACCESS_KEY", "") or None,
}
PACKHOUSE_CLOUDFLARE_ZONE: str = env.str("CLOUDFLARE_ZONE", "")
PACKHOUSE_CLOUDFLARE_TOKEN: str = env.str("CLOUDFLARE_TOKEN", "")
PACKHOUSE_CLOUDFLARE_API: str = env.str("CLOUDFLARE_API", "https://api.cloudflare.com/client/v4")

# How long a file stays on the CDN after the last head that led to it.
PACKHOUSE_GRACE_DAYS: int = env.number("GRACE_DAYS", default=7, minimum=1, maximum=3650)

# A folder of private keys. The newest root says which of them signs in which role.
PACKHOUSE_KEYS: str = env.str("KEYS", str(DATA / "keys"))

PACKHOUSE_BROKER_URL: str = env.str("BROKER_URL", "")
# The time and memory that the check of one upload may use.
PACKHOUSE_GATE_SECONDS: int = env.number("GATE_SECONDS", default=120, minimum=1, maximum=86_400)
PACKHOUSE_GATE_MEGABYTES: int = env.number("GATE_MEGABYTES", default=2048, minimum=1, maximum=2**20)
