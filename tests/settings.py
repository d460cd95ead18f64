"""The product's settings, but for what only slows tests down. `conftest.py` sets the folders."""

from registry.site.settings import *  # noqa: F403
from registry.site.settings import DATABASES
from tests import postgres

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if postgres.WANTED:
    DATABASES["default"] = {"ENGINE": "django.db.backends.postgresql", "NAME": "postgres", "USER": "postgres"}
else:
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
