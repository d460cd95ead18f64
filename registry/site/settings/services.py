"""The database, the CDN's storage, the keys and the jobs."""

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
# Left to the system, a query to a machine that has vanished waits for two hours.
_NOTICE_A_LOST_SERVER = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}


def _production_database() -> dict[str, Any]:
    # The parser's own complaints quote the address, with its password.
    with warnings.catch_warnings(action="ignore"), suppress(ValueError, ImproperlyConfigured):
        database = env.db_url("DATABASE_URL")
        if database.get("ENGINE") and database.get("NAME"):
            options = _NOTICE_A_LOST_SERVER if "postgresql" in database["ENGINE"] else {}
            options = options | database.get("OPTIONS", {})
            return {**database, "CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}
    sys.exit(
        "PACKHOUSE_DATABASE_URL cannot be read. Write it as postgres://USER:PASSWORD@HOST/NAME, "
        "and percent-encode any / ? # [ ] in the password."
    )


DATABASES: dict[str, dict[str, Any]] = {
    "default": _production_database() if PRODUCTION else _EMBEDDED_DATABASE
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# A folder or `s3://BUCKET/PREFIX`, which something offers to phones at PACKHOUSE_CDN_URL.
PACKHOUSE_STORAGE: str = env.str("STORAGE", "" if PRODUCTION else str(DATA / "cdn"))
# Apart from boto3's own variables, so that the bucket can be at R2 while the keys are at AWS.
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
PACKHOUSE_GRACE_DAYS: int = env.number("GRACE_DAYS", 7, 1, 3650)

# A folder of private keys. Which of them signs in which role is for the newest root to say.
PACKHOUSE_KEYS: str = env.str("KEYS", str(DATA / "keys"))

PACKHOUSE_BROKER_URL: str = env.str("BROKER_URL", "")
# What one check of an upload may use.
PACKHOUSE_GATE_SECONDS: int = env.number("GATE_SECONDS", 120, 1, 86_400)
PACKHOUSE_GATE_MEGABYTES: int = env.number("GATE_MEGABYTES", 2048, 1, 2**20)
