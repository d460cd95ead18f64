"""The product's settings, but for what only slows tests down. `conftest.py` sets the folders."""

import os

from registry.site.settings import *  # noqa: F403
from registry.site.settings import DATABASES

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if os.environ.get("PACKHOUSE_TEST_DATABASE") == "postgres":
    DATABASES["default"] = {"ENGINE": "django.db.backends.postgresql", "NAME": "postgres", "USER": "postgres"}
else:
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
