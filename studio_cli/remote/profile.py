"""Fetches the registry's engine profile."""

from typing import Any

from packs.engine.loading import builtin_additions
from studio_cli.remote.client import Client


def fetch_profile(client: Client) -> Any:
    """Return the registry's answer about its profile, with every addition that this Packhouse can read."""
    return client.get("profile/", knows=",".join(builtin_additions()))
